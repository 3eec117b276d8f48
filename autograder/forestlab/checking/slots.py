"""A place in the key, together with the terms on which an answer is compared with it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..model.key import Slot
from .comparing.compare import Comparison


@dataclass(frozen=True)
class ComparedSlot(Slot):
    """A slot for a function's result, with the terms on which the answer is compared."""

    function: str = ""  # the name of the student's function that gives the result
    terms: Comparison = field(default_factory=Comparison)
    errors: Sequence[tuple[str, ...]] = ()  # as the test file passed them to `expect_call`
