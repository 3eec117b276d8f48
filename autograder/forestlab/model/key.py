"""What the solution gave, and what known mistakes give, in each comparison that a check makes."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from .plain import digest, encode, leaves, without

FORMAT = 3


class Kind(StrEnum):
    CALL = "call"
    RESULT = "result"
    TYPED = "typed"


@dataclass(frozen=True)
class Slot:
    """One comparison."""

    kind: Kind
    name: str  # the student's function or variable
    args: tuple[Any, ...] = ()  # of a call
    shown: str = ""  # a call, as the student reads it


@dataclass
class Key:
    """By each slot's id. A typed answer stands here only as a digest."""

    right: dict[str, Any] = field(default_factory=dict)
    wrong: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    format: int = FORMAT  # that of the zip or the notebook which holds it

    @property
    def rounding(self) -> float:
        """How far a stored float may be from the solution's. Earlier formats kept nine places."""
        return 0 if self.format >= 3 else 1e-9

    def id_of(self, slot: Slot) -> str:
        if slot.kind is not Kind.CALL:
            return f"{slot.kind}/{slot.name}/"
        # The same test file makes int32 arrays on Windows and int64 ones elsewhere.
        args = without(encode(slot.args), "dtype")
        tiny = [repr(leaf) for leaf in leaves(args) if _is_typed_and_tiny(leaf)]
        ending = digest(tiny) if tiny and self.format >= 3 else ""
        return f"{slot.kind}/{slot.name}/{digest(args)}{ending}"

    def expected(self, slot: Slot, observed: Any) -> Any:
        """The solution's value. `observed` is for the build's subclass, which records it."""
        return self.right[self.id_of(slot)]

    def mistakes(self, slot: Slot) -> list[dict[str, Any]]:
        return self.wrong.get(self.id_of(slot), [])

    def values(self, kind: Kind, name: str = "") -> list[Any]:
        """All that the solution gave for one name, or for any."""
        start = f"{kind}/{name}/" if name else f"{kind}/"
        return [value for slot, value in self.right.items() if slot.startswith(start)]


def _is_typed_and_tiny(value: Any) -> bool:
    """Recognises numbers such as 2e-7, which a digest rounds away. They are alike everywhere."""
    if not isinstance(value, float):
        return False
    return value == float(f"{value:.4g}") and value != round(value, 6)
