"""Decides when to judge a question and which cells to run again, from what has happened so far.

Cells are saved in one order and were run in another, so one pass from the top is not enough. A cell
is *put off* when `grader.ready` tells it to wait, which it does on every cell's first run. Nothing
here runs any code.
"""

import math
from collections.abc import Collection
from dataclasses import dataclass, field

from ..checking.mistake_ids import NAME_REUSED
from ..checking.verdict import State, Verdict
from ..sandbox.steps import Step

MAX_RUNS = 4  # of one cell
MAX_PROBLEMS = 20  # that are kept of one run


@dataclass
class CellRun:
    """What the latest run of one cell did. Its times are values of `History.time`."""

    count: int = 1  # how often the cell has run
    # These four sum up the fields of the same names in its steps.
    binds: set[str] = field(default_factory=set)
    reads: set[str] = field(default_factory=set)
    uses: set[str] = field(default_factory=set)
    bound: set[str] = field(default_factory=set)
    undefined: dict[str, int] = field(default_factory=dict)  # with when each was missed
    problems: list[Step] = field(default_factory=list)
    waited: bool = False  # `grader.ready` said no, so some of the cell was put off
    ended: int = 0  # the time of its last step
    steps: int = 0  # that it took, with the one that was halted

    @property
    def halted(self) -> bool:
        """Whether a limit or a crash ended it."""
        return any(step.halted for step in self.problems)


@dataclass
class History:
    """What the cells have done so far, and when. A cell is known by its position."""

    time: int = 0  # counts the statements that could change a verdict
    runs: dict[int, CellRun] = field(default_factory=dict)  # by the cell's position
    bound_at: dict[str, int] = field(default_factory=dict)  # the time when each name was last set
    bound_in: dict[str, int] = field(default_factory=dict)  # the cell that last set each name
    judged_at: dict[str, int] = field(default_factory=dict)  # when each question was last judged
    above_check: dict[str, int] = field(default_factory=dict)  # the cell above a question's check
    put_off: dict[int, set[str]] = field(default_factory=dict)  # by cell: the names left unset
    changed_in: dict[str, int] = field(default_factory=dict)  # the last cell to set or spoil a name

    def begin(self, cell: int) -> CellRun:
        """Starts the record of a cell's run, in place of that of its last."""
        runs_before = self.runs[cell].count if cell in self.runs else 0
        self.runs[cell] = CellRun(count=runs_before + 1)
        return self.runs[cell]

    def note(self, cell: int, step: Step) -> None:
        """Records one step of the run that `begin` started."""
        run = self.runs[cell]
        is_parsing = bool(step.binds or step.reads)
        if step.bound or not (step.checked or is_parsing):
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
        """Whether any of these names was set after that time."""
        return any(self.bound_at.get(name, -1) > time for name in names)

    def needs(self, names: set[str], last_cell: float = math.inf) -> set[str]:
        """Gives these names, and all that the cells which set them use, at any remove."""
        runs = [run for cell, run in self.runs.items() if cell <= last_cell]
        needed = set(names)
        while True:
            used = {name for run in runs if run.binds & needed for name in run.uses}
            if used <= needed:
                return needed
            needed |= used


def is_due(question: str, last: Verdict | None, history: History) -> bool:
    """Whether a question should be judged now: it never was, or code has run that may matter."""
    if last is None or question not in history.judged_at:
        return True
    if last.halted:  # the same code would run into the same limit
        return history.any_bound_since([*last.uses, last.subject], history.judged_at[question])
    return history.time > history.judged_at[question]


def replaces(new: Verdict, last: Verdict | None) -> bool:
    """Whether a new verdict should take the place of a question's last. More points win."""
    if last is None:
        return True
    if not new.correct and new.credit != last.credit:
        return new.credit > last.credit
    # A wrong answer says more about itself than a later reuse of its name does.
    return not (last.state is State.NOT_YET and new.mistake == NAME_REUSED)


def to_run_again(history: History, wanted: set[str], missed: set[str]) -> list[int]:
    """Gives the cells that may settle a question if they run once more, after the others.

    `wanted` holds the unsettled questions' own names, and `missed` those that their checks lacked.
    """
    lacking = wanted | missed | {name for run in history.runs.values() for name in run.undefined}
    lacking -= history.bound_at.keys()

    def is_worth_it(run: CellRun) -> bool:
        if run.count >= MAX_RUNS or run.halted:
            return False
        if run.waited and run.binds & lacking:  # it was put off, and would set what is lacking
            return True
        if any(history.any_bound_since([name], time) for name, time in run.undefined.items()):
            return True  # a name that it missed has been set since
        sets_an_answer = bool(run.binds & wanted)
        return sets_an_answer and history.any_bound_since(run.reads, run.ended)

    return [cell for cell, run in sorted(history.runs.items()) if is_worth_it(run)]


def to_run_in_place(history: History, wanted: set[str]) -> list[int]:
    """Gives the put-off cells that the `wanted` names need, and that cannot be run at the end.

    A cell below has deleted or changed something that they need, or that a cell which builds on
    them needs, so the grader must go back.
    """
    if not history.put_off:
        return []
    needed = history.needs(wanted)
    return [
        cell
        for cell, unset in sorted(history.put_off.items())
        if unset & needed and _is_too_late(history, cell, needed)
    ]


def _is_too_late(history: History, cell: int, needed: set[str]) -> bool:
    """Whether running a put-off cell at the end would not do what running it in place does."""
    run, unset = history.runs[cell], history.put_off[cell]
    if run.halted:  # it would do no better in place
        return False
    if run.problems or _is_spoilt(history, cell, unset):
        return True
    for later, later_run in history.runs.items():
        if later > cell and later_run.binds & needed:
            builds_on_it = unset & history.needs(later_run.uses)
            if builds_on_it and _is_spoilt(history, later, set()):
                return True
    return False


def _is_spoilt(history: History, cell: int, also: set[str]) -> bool:
    """Whether a cell below this one has changed a name that this one needs, or one of `also`."""
    names = also | history.needs(history.runs[cell].uses, last_cell=cell)
    return any(history.changed_in.get(name, 0) > cell for name in names)
