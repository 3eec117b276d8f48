"""A comparison that a check is about to make, and the key's known mistakes for it."""

from dataclasses import dataclass, field
from typing import Any

from ..model.key import Slot
from ..model.plan import read_mistake
from .comparing.compare import Comparison

EITHER = " or "  # joins the ids of mistakes that cannot be told apart
MOST_OFFERED = 3


@dataclass(frozen=True)
class ComparedSlot(Slot):
    """A slot for a function's result, with the terms on which the answer is compared."""

    function: str = ""
    terms: Comparison = field(default_factory=Comparison)


def one_of(stored: list[dict[str, Any]]) -> tuple[str, str] | None:
    """Gives the id and the hint for these mistakes of the key's, which all fit an answer.

    Where there are several, we cannot know which was made. So the student is asked.
    """
    mistakes = [read_mistake(fields) for fields in stored]
    hints = list(dict.fromkeys(mistake.hint for mistake in mistakes))
    if not hints:
        return None
    if len(hints) == 1:
        return mistakes[0].id, hints[0]
    listed = " ".join(f"({letter}) {hint}" for letter, hint in zip("abc", hints, strict=False))
    ids = EITHER.join(mistake.id for mistake in mistakes[:MOST_OFFERED])
    return ids, f"More than one mistake gives this. Is one of these yours? {listed}"
