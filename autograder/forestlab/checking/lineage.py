"""The runs that one copy of a notebook has had, by which a receipt from another copy is known."""

from dataclasses import dataclass, field
from typing import Any

from .packing import pack

MAX_REMEMBERED = 1000


@dataclass
class Lineage:
    """A run enters it by running the set-up cell. A receipt that names a run does not add it."""

    runs: list[str] = field(default_factory=list)
    is_whole: bool = True  # false once a run has started that could not see those before it

    def add(self, other: "Lineage") -> None:
        self.runs = list(dict.fromkeys([*self.runs, *other.runs]))[:MAX_REMEMBERED]
        self.is_whole = self.is_whole and other.is_whole

    def pack(self) -> str:
        return pack("runs", vars(self))

    @classmethod
    def read(cls, fields: dict[str, Any]) -> "Lineage":
        """Gives an empty one for anything of another shape."""
        match fields:
            case {"runs": list(runs), "is_whole": bool(is_whole)}:
                return cls([run[:16] for run in runs if isinstance(run, str)], is_whole)
        return cls()
