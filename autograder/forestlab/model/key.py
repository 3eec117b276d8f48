"""The key: what the solution gave, and what known mistakes give, in each comparison of a check."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from .plain import digest, encode, leaves, without

FORMAT = 3  # the version of the stored forms that a build writes


class SlotKind(StrEnum):
    """The kinds of thing that a check compares with the key."""

    CALL = "call"  # what a function gives for a case's arguments
    RESULT = "result"  # a variable that given code computes with the student's function
    TYPED = "typed"  # a number or a word that the student types


@dataclass(frozen=True)
class Slot:
    """One comparison that a check makes, for which the key holds one right value."""

    kind: SlotKind
    name: str  # the student's function or variable
    args: tuple[Any, ...] = ()  # of a call
    shown: str = ""  # a call, as the student reads it


@dataclass
class Key:
    """The right values and the known mistakes, each under its slot's id.

    Values are encoded as in plain.py, but a typed answer stands here only as a digest.
    """

    right: dict[str, Any] = field(default_factory=dict)
    wrong: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    format: int = FORMAT  # that of the autograder or the notebook which holds it

    @property
    def rounding(self) -> float:
        """How far a stored float may be from the solution's. Earlier formats kept nine places."""
        return 0 if self.format >= 3 else 1e-9

    def id_of(self, slot: Slot) -> str:
        """Gives the id under which a slot is stored. A call's id has a digest of its arguments."""
        if slot.kind is not SlotKind.CALL:
            return f"{slot.kind}/{slot.name}/"
        # The same test file makes int32 arrays on Windows and int64 ones elsewhere.
        args = without(encode(slot.args), "dtype")
        tiny = [repr(leaf) for leaf in leaves(args) if _is_typed_and_tiny(leaf)]
        ending = digest(tiny) if tiny and self.format >= 3 else ""
        return f"{slot.kind}/{slot.name}/{digest(args)}{ending}"

    def expected(self, slot: Slot, observed: Any) -> Any:
        """Gives the solution's value. `observed` is for the build's subclass, which records it."""
        return self.right[self.id_of(slot)]

    def mistakes(self, slot: Slot) -> list[dict[str, Any]]:
        """Lists a slot's known mistakes, each with its name, its hint and the value it gives."""
        return self.wrong.get(self.id_of(slot), [])

    def values(self, kind: SlotKind, name: str = "") -> list[Any]:
        """Lists the solution's values of one kind, for one name or for all."""
        start = f"{kind}/{name}/" if name else f"{kind}/"
        return [value for slot, value in self.right.items() if slot.startswith(start)]


def _is_typed_and_tiny(value: Any) -> bool:
    """Whether it is a short number such as 2e-7, which `digest` would round away.

    Such a number was typed and not computed, so it is the same on every machine.
    """
    if not isinstance(value, float):
        return False
    return value == float(f"{value:.4g}") and value != round(value, 6)


def mistake_id(stored: dict[str, Any]) -> str:
    """Gives the id of a mistake in a key or a plan. In formats 1 and 2 its name is its id."""
    return str(stored.get("id", stored["name"]))
