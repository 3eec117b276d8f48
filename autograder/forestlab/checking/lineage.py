"""Records the runs of one copy of a notebook, to tell its own receipts from another copy's.

A run lasts from the set-up cell until the kernel restarts, and has a random id.
"""

from dataclasses import dataclass, field
from typing import Any

from .packing import pack

MAX_REMEMBERED = 1000  # runs
ID_LENGTH = 16


@dataclass
class Lineage:
    """The ids of the runs that are known to have happened in this copy of a notebook.

    A run is added when it runs the set-up cell, and never because a receipt names it.
    """

    runs: list[str] = field(default_factory=list)
    is_whole: bool = True  # false once a run has started that could not see those before it

    def add(self, other: "Lineage") -> None:
        """Takes in the runs of another record of the same notebook."""
        self.runs = list(dict.fromkeys([*self.runs, *other.runs]))[:MAX_REMEMBERED]
        self.is_whole = self.is_whole and other.is_whole

    def pack(self) -> str:
        """Gives the word in which an output saves this lineage."""
        return pack("runs", vars(self))

    @classmethod
    def read(cls, fields: dict[str, Any]) -> "Lineage":
        """Reads what `pack` saved. Fields of any other shape give an empty lineage."""
        match fields:
            case {"runs": list(runs), "is_whole": bool(is_whole)}:
                return cls([run[:ID_LENGTH] for run in runs if isinstance(run, str)], is_whole)
        return cls()
