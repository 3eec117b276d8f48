"""Words the summary that ends a notebook, and what a check says of an earlier pass."""

from dataclasses import dataclass

from ..checking.verdict import State, Verdict
from ..model.question import Question
from . import advice
from .display import STYLES


@dataclass(frozen=True)
class Standing:
    """Where a question stands: by its answer as it is now, and by the receipts that are kept."""

    question: Question
    verdict: Verdict
    kept: float  # the points of its best receipt

    @property
    def rests_on_earlier_pass(self) -> bool:
        """Whether a kept receipt earns more than the answer does now."""
        return self.kept > self.verdict.score(self.question)

    @property
    def points(self) -> float:
        return max(self.kept, self.verdict.score(self.question))

    @property
    def is_unrun(self) -> bool:
        return advice.is_unrun(self.verdict) and self.points < self.question.points

    def note(self) -> str:
        """Reassures a student whose check has just failed."""
        if self.points < self.question.points:
            return f"Your earlier part credit is kept: {self._out_of()}."
        return f"Your earlier pass is kept: {self.question.name} still earns its full marks."

    def line(self) -> str:
        """Gives the question's line in the summary."""
        state, is_full = self.verdict.state, self.points == self.question.points
        said = "not run" if self.is_unrun else str(state)
        if self.rests_on_earlier_pass and is_full:
            state, said = State.CORRECT, "correct earlier, and that pass is kept"
        elif self.points and not is_full:
            said += f", {self._out_of()} so far"
        return f"{STYLES[state][0]} {self.question.name} {self.question.title}: {said}"

    def _out_of(self) -> str:
        return f"{self.points:g} of {self.question.points:g} points"


def is_complete(standings: list[Standing]) -> bool:
    """Whether every question has its full marks."""
    return all(one.points == one.question.points for one in standings)


def score_lines(standings: list[Standing]) -> list[str]:
    """Gives the total, and then a line for each question."""
    earned = sum(one.points for one in standings)
    total = f"{earned:g} of {sum(one.question.points for one in standings):g} points"
    lines = [f"{total}."]
    if any(one.is_unrun for one in standings):
        so_far = f"{total} so far" if earned else "No total yet"
        lines = [f"{so_far}: some cells have not run in this kernel.", advice.RUN_ABOVE]
    return [*lines, *(one.line() for one in standings)]
