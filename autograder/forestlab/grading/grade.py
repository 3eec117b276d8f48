"""Grades one upload. Gradescope, `forestlab grade` and `grade-class` all come through here."""

import traceback
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from .bundle import Bundle
from .choose import Choice, check_roster, choose_document, choose_section
from .judge import Judge
from .launch import Launcher
from .open_part import read_open_part
from .results import GRADER_FAULT, Report
from .roster import Student
from .session import Session
from .upload import Rejected

SHOWN_INCIDENTS = 10
SOME_CODE_FAILED = "Some code did not finish. That costs marks only where a question below says so:"


def grade(
    bundle: Bundle,
    path: Path,
    launcher: Launcher,
    submitters: Sequence[Student] = (),
    on_progress: Callable[[dict[str, Any]], None] | None = None,
) -> dict[str, Any]:
    """results.json, whatever the upload. `on_progress` gets a valid one after every verdict."""
    report = Report(bundle.questions)

    def publish() -> None:
        if on_progress:
            on_progress(report.to_gradescope())

    publish()
    try:
        choice = choose_document(bundle, path)
        report.file = choice.document.name
        choose_section(bundle, choice, submitters)
        not_theirs = check_roster(bundle, choice, submitters)
        report.section, report.flags = choice.section, choice.flags
        name = bundle.variants[choice.section].name
        report.messages = [f"Graded {report.file} as {name}.", *choice.notes]
        _run(bundle, choice, launcher, report, (lambda: None) if not_theirs else publish)
        report.status = "graded"
        if not_theirs:
            # It was run all the same, so that staff can honour a change of section.
            report.flags.append(f"Another section's notebook. It would score {report.score():g}.")
            report.status, report.messages, report.verdicts = "wrong section", [not_theirs], {}
    except Rejected as rejection:
        report.status, report.messages = rejection.status, [str(rejection)]
        report.flags.append(f"Not graded: {rejection.status}.")
    except Exception:
        report.status = "grader fault"
        report.messages.append(GRADER_FAULT)
        report.flags.append("The grader failed on this upload.")
        report.tracebacks.append(traceback.format_exc())
    publish()
    return report.to_gradescope()


def _run(
    bundle: Bundle, choice: Choice, launcher: Launcher, report: Report, publish: Callable[[], None]
) -> None:
    variant, cells = bundle.variants[choice.section], choice.document.cells
    handout = bundle.handouts[choice.section]
    if variant.has_open_part:
        report.open_answer = read_open_part(cells, handout)
    with Session(launcher, variant.data, bundle.preload, bundle.limits) as session:
        judge = Judge(session, variant, bundle.questions, handout.lines, publish)
        report.verdicts = judge.verdicts
        judge.run(cells)
    # Limits and crashes first: the student may never have seen those in class.
    steps = sorted((incident.step for incident in judge.incidents), key=lambda s: not s.halted)
    if steps:
        lines = [f"- {step.problem}" for step in steps[:SHOWN_INCIDENTS]]
        more = len(steps) - len(lines)
        lines += [f"- and {more} more"] * (more > 0)
        report.messages.append("\n".join([SOME_CODE_FAILED, *lines]))
    if judge.out_of_time:
        report.messages.append(judge.out_of_time)
    if judge.out_of_time or any(verdict.halted for verdict in judge.verdicts.values()):
        report.flags.append("A question was lost to a time limit, a memory limit or a crash.")
