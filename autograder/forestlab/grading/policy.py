"""When to judge a question, and which cells to run again. Pure: it sees only what has happened.

Cells are saved in one order and were run in another, so one pass from the top is not enough.
"""

from collections.abc import Collection
from dataclasses import dataclass, field

from ..checking.diagnose import NAME_REUSED
from ..checking.verdict import State, Verdict
from ..sandbox.steps import Step

MAX_RUNS = 4  # of one cell
MAX_PROBLEMS = 20  # that are kept of one run


@dataclass
class Run:
    """The latest run of one cell. Times are the history's."""

    count: int = 1
    binds: set[str] = field(default_factory=set)
    reads: set[str] = field(default_factory=set)
    bound: set[str] = field(default_factory=set)
    undefined: dict[str, int] = field(default_factory=dict)  # with when each was missed
    problems: list[Step] = field(default_factory=list)
    waited: bool = False
    ended: int = 0


@dataclass
class History:
    time: int = 0  # counts the statements that could change a verdict
    runs: dict[int, Run] = field(default_factory=dict)  # by the cell's position
    bound_at: dict[str, int] = field(default_factory=dict)
    bound_in: dict[str, int] = field(default_factory=dict)  # the cell
    judged_at: dict[str, int] = field(default_factory=dict)
    above_check: dict[str, int] = field(default_factory=dict)  # the cell above a question's check

    def begin(self, cell: int) -> Run:
        self.runs[cell] = Run(self.runs[cell].count + 1 if cell in self.runs else 1)
        return self.runs[cell]

    def note(self, cell: int, step: Step) -> None:
        run = self.runs[cell]
        is_only_reading = bool(step.binds or step.reads)
        if step.bound or not (step.checked or is_only_reading):
            self.time += 1
        run.ended = self.time
        run.binds.update(step.binds)
        run.reads.update(step.reads)
        run.bound.update(step.bound)
        run.waited |= step.waited
        if step.undefined:
            run.undefined[step.undefined] = self.time
        if step.problem and (len(run.problems) < MAX_PROBLEMS or step.halted):
            run.problems.append(step)
        self.bound_at.update(dict.fromkeys(step.bound, self.time))
        self.bound_in.update(dict.fromkeys(step.bound, cell))

    def any_bound_since(self, names: Collection[str], time: int) -> bool:
        return any(self.bound_at.get(name, -1) > time for name in names)


def is_due(question: str, last: Verdict | None, history: History) -> bool:
    """Whether judging it again could give anything new."""
    if last is None or question not in history.judged_at:
        return True
    if last.halted:  # the same code would run into the same limit
        return history.any_bound_since([*last.uses, last.subject], history.judged_at[question])
    return history.time > history.judged_at[question]


def replaces(new: Verdict, last: Verdict | None) -> bool:
    """More points win. A wrong answer says more about itself than a reuse of its name does."""
    if last and not new.correct and new.credit != last.credit:
        return new.credit > last.credit
    return not (last and last.state is State.NOT_YET and new.mistake == NAME_REUSED)


def to_run_again(history: History, wanted: set[str], missed: set[str]) -> list[int]:
    """`wanted` holds the open questions' own names, and `missed` those that their checks lacked."""
    lacking = wanted | missed | {name for run in history.runs.values() for name in run.undefined}
    lacking -= history.bound_at.keys()

    def is_worth_it(run: Run) -> bool:
        if run.count == MAX_RUNS or any(step.halted for step in run.problems):
            return False
        return (
            (run.waited and bool(run.binds & lacking))  # a demonstration that was put off
            or any(history.any_bound_since([name], time) for name, time in run.undefined.items())
            or (bool(run.binds & wanted) and history.any_bound_since(run.reads, run.ended))
        )

    return [cell for cell, run in sorted(history.runs.items()) if is_worth_it(run)]
