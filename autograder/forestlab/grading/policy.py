"""When to judge a question, and which cells to run again. Pure: it sees only what has happened.

Cells are saved in one order and were run in another, so one pass from the top is not enough.
"""

import math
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
    uses: set[str] = field(default_factory=set)
    bound: set[str] = field(default_factory=set)
    undefined: dict[str, int] = field(default_factory=dict)  # with when each was missed
    problems: list[Step] = field(default_factory=list)
    waited: bool = False
    ended: int = 0
    steps: int = 0  # that it took, with the one that was halted


@dataclass
class History:
    time: int = 0  # counts the statements that could change a verdict
    runs: dict[int, Run] = field(default_factory=dict)  # by the cell's position
    bound_at: dict[str, int] = field(default_factory=dict)
    bound_in: dict[str, int] = field(default_factory=dict)  # the cell
    judged_at: dict[str, int] = field(default_factory=dict)
    above_check: dict[str, int] = field(default_factory=dict)  # the cell above a question's check
    put_off: dict[int, set[str]] = field(default_factory=dict)  # by cell: the names left unset
    changed_in: dict[str, int] = field(default_factory=dict)  # the lowest cell to set or spoil it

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
        run.uses.update(step.uses)
        run.bound.update(step.bound)
        run.steps += 1
        run.waited |= step.waited
        if run.waited:
            self.put_off[cell] = run.binds - run.bound
        for name in (*step.bound, *step.spoilt):
            self.changed_in[name] = max(cell, self.changed_in.get(name, cell))
        if step.undefined:
            run.undefined[step.undefined] = self.time
        if step.problem and (len(run.problems) < MAX_PROBLEMS or step.halted):
            run.problems.append(step)
        self.bound_at.update(dict.fromkeys(step.bound, self.time))
        self.bound_in.update(dict.fromkeys(step.bound, cell))

    def any_bound_since(self, names: Collection[str], time: int) -> bool:
        return any(self.bound_at.get(name, -1) > time for name in names)

    def needs(self, names: set[str], last_cell: float = math.inf) -> set[str]:
        """These names, and all that the cells which set them use, at any remove."""
        runs = [run for cell, run in self.runs.items() if cell <= last_cell]
        needed = set(names)
        while more := {name for run in runs if run.binds & needed for name in run.uses} - needed:
            needed |= more
        return needed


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
        if run.count >= MAX_RUNS or any(step.halted for step in run.problems):
            return False
        return (
            (run.waited and bool(run.binds & lacking))  # a demonstration that was put off
            or any(history.any_bound_since([name], time) for name, time in run.undefined.items())
            or (bool(run.binds & wanted) and history.any_bound_since(run.reads, run.ended))
        )

    return [cell for cell, run in sorted(history.runs.items()) if is_worth_it(run)]


def to_run_in_place(history: History, wanted: set[str]) -> list[int]:
    """The put-off cells that an open question needs, and that cannot be made up for at the end.

    A cell below has deleted or changed something that they need, or that a cell which builds on
    them needs, so the grader must go back.
    """
    needed = history.needs(wanted) if history.put_off else set()

    def is_spoilt(cell: int, names: set[str]) -> bool:
        names = names | history.needs(history.runs[cell].uses, last_cell=cell)
        return any(history.changed_in.get(name, 0) > cell for name in names)

    def is_too_late(cell: int, unset: set[str]) -> bool:
        problems = history.runs[cell].problems
        if any(step.halted for step in problems):
            return False
        building_on_it = (
            later
            for later, run in history.runs.items()
            if later > cell and run.binds & needed and unset & history.needs(run.uses)
        )
        return (
            bool(problems)
            or is_spoilt(cell, unset)
            or any(is_spoilt(later, set()) for later in building_on_it)
        )

    put_off = sorted(history.put_off.items())
    return [cell for cell, unset in put_off if unset & needed and is_too_late(cell, unset)]
