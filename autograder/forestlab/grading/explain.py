"""Adds to the verdicts what only a whole run shows, for the student and for staff."""

import traceback

from ..checking.diagnose import ONLY_THE_EXAMPLES, RAISED, TYPED_IN
from ..checking.names import defined_name
from ..checking.verdict import State, Verdict, changed_note, point_to_cause
from ..sandbox.session import Stop
from .document import Cell
from .results import Flag, Incident, Result
from .runner import Runner

FROM_RECEIPT = (
    "This mark is for the answer as it was when its check last passed. A cell that it used has "
    "been edited or deleted since."
)


def explain(runner: Runner, cells: list[Cell], lacking: list[str], result: Result) -> None:
    """`lacking` names the questions that were added after the notebook was handed out."""
    for name in runner.unsettled():
        verdict = runner.verdicts[name]
        _add_cause(verdict, runner, cells)
        if failed := runner.failed_receipts.get(name):
            verdict.notes.append(f"Its check was green, but what passed fails here: {failed.seen}")
        if name in lacking and verdict.state is not State.FAULT:
            verdict.state, verdict.mistake, verdict.notes = State.NOT_ATTEMPTED, "", []
            verdict.seen = "your notebook was handed out before this question was added."
            verdict.advice = "The course staff have been told."
    for at, run in sorted(runner.history.runs.items()):
        result.incidents += [Incident(at, step.problem, step.halted) for step in run.problems]
    changed = (name for verdict in runner.verdicts.values() for name in verdict.changed)
    mended = sorted({name for names in runner.mended.values() for name in names})
    notes = [changed_note(list(dict.fromkeys(changed)))]
    if mended:
        notes.append(
            f"Note: an answer needs `{'`, `'.join(mended)}`, which another cell reuses or no cell "
            "sets any more. That cost you nothing here."
        )
    if runner.out_of_time:
        notes.append(f"The notebook {runner.out_of_time}, so the rest of it was not run.")
    result.messages += filter(None, notes)
    _flag(runner, lacking, result)


def _add_cause(verdict: Verdict, runner: Runner, cells: list[Cell]) -> None:
    """The error in the answer's own cell, or an earlier question."""
    name, history = verdict.question, runner.history
    own = runner.variant.own_names(name)
    steps = [
        step
        for at, run in sorted(history.runs.items())
        if run.problems
        and (
            at == history.above_check.get(name)
            or own & set(map(defined_name, cells[at].source.split("\n")))
        )
        for step in run.problems
    ]
    # After a missing name the cell runs on, and later errors only follow from the first.
    problem = next((step.problem for step in steps if step.halted), steps and steps[0].problem)
    if problem and verdict.state is State.NOT_ATTEMPTED:
        verdict.state, verdict.mistake = State.NOT_YET, RAISED
        verdict.seen = f"the answer's cell did not finish. {problem}."
        verdict.advice = "Mend that line, and run the cell again."
        verdict.halted = any(step.halted for step in steps)
    elif problem and not verdict.raised:
        verdict.notes.append(f"The answer's cell did not finish. {problem}.")
    elif verdict.halted and verdict.subject in history.bound_in:
        verdict.notes.append(f"It is defined in {cells[history.bound_in[verdict.subject]].label}.")
    verdict.uses = (*verdict.uses, *(step.undefined for step in steps))
    point_to_cause(verdict, runner.variant, runner.verdicts.__getitem__)


def _flag(runner: Runner, lacking: list[str], result: Result) -> None:
    lost = [runner.verdicts[name] for name in runner.unsettled()]
    tried = [*lost, *(v for v in runner.failed_receipts.values() if v.question in result.lost)]
    faults = [verdict for verdict in tried if verdict.error]
    result.tracebacks += ["".join(traceback.format_exception(v.error)) for v in faults]
    questions = {
        Flag.CHECK_FAILED: [verdict.question for verdict in faults],
        Flag.LACKS_QUESTIONS: lacking,
        Flag.TYPED_IN: [verdict.question for verdict in tried if verdict.mistake == TYPED_IN],
        Flag.HIDDEN_CASE: [v.question for v in tried if v.mistake == ONLY_THE_EXAMPLES],
        Flag.GREEN_BUT_FAILED: [name for name in result.lost if name in runner.failed_receipts],
        Flag.HALTED: [verdict.question for verdict in lost if verdict.halted],
    }
    result.flags |= {flag: ", ".join(dict.fromkeys(qs)) for flag, qs in questions.items() if qs}
    for stop, flag in ((Stop.CPU, Flag.TIMED_OUT), (Stop.CLOCK, Flag.TIMED_OUT_BY_CLOCK)):
        if stop in runner.session.stops:
            result.flags[flag] = ""
