"""Grades one upload. Gradescope, `forestlab grade` and `grade-class` all come through here."""

import math
import time
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path

from ..checking.receipts import Receipt
from ..checking.verdict import Verdict
from ..sandbox.launch import Launcher
from ..sandbox.session import Session
from . import format1
from .bundle import Bundle
from .choose import Choice, check_roster, check_stamp, choose_document, choose_section
from .explain import FROM_RECEIPT, explain
from .results import Flag, Mark, Result, Source, Status, Writing
from .roster import Student
from .runner import Runner
from .stamp import STAMP
from .upload import Contents, Rejected, read_upload
from .writing import read_writing


def grade(
    bundle: Bundle,
    upload: Path | Contents,
    launcher: Launcher,
    submitters: Sequence[Student] = (),
    on_progress: Callable[[Result], None] = lambda result: None,
    *,
    use_receipts: bool = True,
    clock_seconds: float = math.inf,
) -> Result:
    """A result, whatever the upload. `on_progress` gets it after every verdict."""
    result, started = _blank(bundle), time.monotonic()

    def publish() -> None:
        result.seconds = time.monotonic() - started
        on_progress(result)

    publish()
    try:
        choice = choose_document(
            bundle, read_upload(upload) if isinstance(upload, Path) else upload
        )
        result.file = choice.document.name
        choose_section(bundle, choice, submitters)
        check_stamp(bundle, choice)
        not_theirs = check_roster(bundle, choice, submitters)
        variant = bundle.variants[choice.section]
        result.section, result.flags = choice.section, choice.flags
        result.messages = [f"Graded {result.file} as {variant.name}.", *choice.notes]
        result.trails = choice.saved.trails
        _read_open_part(bundle, choice, result)
        if not use_receipts:
            choice.saved.receipts.clear()
        with Session(
            launcher, variant.data, bundle.preload, bundle.limits, clock_seconds
        ) as session:
            _judge(bundle, choice, session, result, (lambda: None) if not_theirs else publish)
        result.status = Status.FAULT if Flag.CHECK_FAILED in result.flags else Status.GRADED
        if not_theirs:
            # It was run all the same, so that staff can honour a change of section.
            result.flags[Flag.OTHER_SECTION] = f"{result.score:g}"
            result.status, result.messages = Status.WRONG_SECTION, [not_theirs]
            result.marks, result.incidents = _blank(bundle).marks, []
    except Rejected as rejection:
        result = rejected(bundle, rejection, result.file)
    except Exception:
        result.status, result.flags[Flag.GRADER_FAILED] = Status.FAULT, ""
        result.tracebacks.append(traceback.format_exc())
    publish()
    return result


def rejected(bundle: Bundle, rejection: Rejected, file: str = "") -> Result:
    flags = {Flag.NOT_GRADED: str(rejection.status), **rejection.flags}
    return Result(_blank(bundle).marks, rejection.status, file, "", [str(rejection)], flags=flags)


def _blank(bundle: Bundle) -> Result:
    return Result({q.name: Mark(q.name, q.title, q.points) for q in bundle.questions})


def _read_open_part(bundle: Bundle, choice: Choice, result: Result) -> None:
    variant = bundle.variants[choice.section]
    if not (variant.has_open_part or variant.lists_members):
        return
    handout, cells = bundle.handouts[choice.section], choice.document.cells
    writing = read_writing(cells, set(handout.code))
    if writing is None and not choice.document.find(STAMP):
        cells = format1.with_marks(cells, bundle.activity, handout.prompts)
        writing = read_writing(cells, set(handout.code))
    if writing is None and variant.has_open_part:
        result.flags[Flag.WRITING_NOT_FOUND] = ""
    result.writing = writing or Writing()
    result.writing.asked = variant.has_open_part


def _judge(
    bundle: Bundle, choice: Choice, session: Session, result: Result, publish: Callable[[], None]
) -> None:
    def enter(verdict: Verdict, receipt: Receipt | None) -> None:
        mark = result.marks[verdict.question]
        mark.state, mark.mistake, mark.lines = verdict.state, verdict.mistake, verdict.lines()
        mark.score = verdict.score(runner.questions[verdict.question])
        mark.source = Source.RECEIPT if receipt else Source.CELLS
        if receipt and choice.saved.differs(receipt):
            mark.lines.append(FROM_RECEIPT)
        publish()

    runner = Runner(session, bundle.variants[choice.section], bundle.questions, enter)
    runner.run_receipts(choice.saved.receipts)
    runner.run_cells(choice.document.cells, choice.beside)
    explain(runner, choice.document.cells, choice.lacking, result)
    for name in runner.unsettled():
        enter(runner.verdicts[name], runner.judged_on[name])
