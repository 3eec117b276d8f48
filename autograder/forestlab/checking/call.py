"""One call of a student's function, set beside what the key says that it should give."""

from dataclasses import dataclass
from typing import Any

from .comparing.containers import WrongForm
from .comparing.differences import Difference
from .env import Function, Outcome
from .slots import ComparedSlot


@dataclass(frozen=True)
class Call:
    """A call that failed its case, with all that a diagnosis needs to know of it."""

    slot: ComparedSlot
    function: Function
    outcome: Outcome
    want: Any  # what the solution gave

    def is_right(self, value: Any) -> bool:
        """Whether the case would pass if the function gave this value."""
        return self.slot.terms.matches(value, self.want)

    def evidence(self) -> Any:
        """Gives the call's value in the key's containers and order, as far as it fits them.

        The build stores an author's mistake in this form, so a student's is looked up in it too.
        """
        try:
            return self.slot.terms.conform(self.outcome.value, self.want)
        except WrongForm:
            return self.outcome.value

    def fault_in(self, value: Any) -> Difference | WrongForm | None:
        """Finds what is wrong with a value: its form, or else the first part that differs."""
        terms = self.slot.terms
        try:
            return terms.difference(terms.conform(value, self.want), self.want)
        except WrongForm as problem:
            return problem
