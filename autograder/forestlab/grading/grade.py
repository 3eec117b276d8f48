"""Grades one upload. Gradescope, `forestlab grade` and `grade-class` all come through here."""

import contextlib
import math
import time
import traceback
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from ..checking.comparing.describe import preview
from ..checking.names import defined_name
from ..checking.receipts import Receipt
from ..checking.verdict import Verdict
from ..model.plain import decode
from ..model.stamp import STAMP
from ..people.roster import Student
from ..sandbox.launch import Launcher
from ..sandbox.session import Session
from . import format1
from .autograder import Autograder
from .choose import Choice, check_roster, check_stamp, choose_document, choose_section
from .explain import FROM_RECEIPT, explain
from .pasted import pasted_questions
from .reference import Exported, Reference
from .results import Flag, Mark, Result, Source, Status, Writing, printable
from .runner import Runner
from .upload import Contents, Rejected, read_upload
from .writing import MAX_TEXT, read_writing

MAX_VALUES_SHOWN = 30  # of one receipt, as each can be slow to decode


def grade(
    autograder: Autograder,
    upload: Path | Contents,
    launcher: Launcher,
    submitters: Sequence[Student] = (),
    on_progress: Callable[[Result], None] = lambda result: None,
    *,
    use_receipts: bool = True,
    clock_seconds: float = math.inf,
) -> Result:
    """A result, whatever the upload. `on_progress` gets it after every verdict."""
    result, started = blank(autograder), time.monotonic()

    def publish() -> None:
        result.seconds = time.monotonic() - started
        on_progress(result)

    publish()
    try:
        contents = read_upload(upload) if isinstance(upload, Path) else upload
        choice, not_theirs = _read(autograder, contents, submitters, result)
        variant = autograder.variants[choice.section]
        if not use_receipts:
            choice.saved.receipts.clear()
        with Session(
            launcher, variant.data, autograder.preload, autograder.limits, clock_seconds
        ) as session:
            _judge(autograder, choice, session, result, (lambda: None) if not_theirs else publish)
        result.status = Status.FAULT if Flag.CHECK_FAILED in result.flags else Status.GRADED
        if not_theirs:  # it was run all the same, so that staff can honour a change of section
            _withhold(autograder, result, not_theirs)
    except Rejected as rejection:
        result = rejected(autograder, rejection, result.file)
    except Exception:
        result.status, result.flags[Flag.GRADER_FAILED] = Status.FAULT, ""
        result.tracebacks.append(traceback.format_exc())
    publish()
    return result


def recall(
    autograder: Autograder, contents: Contents, submitters: Sequence[Student], exported: Exported
) -> Result | None:
    """The marks that this zip gave on Gradescope, with the rest read from the files. Runs nothing.

    The section is checked again, as Gradescope's grader may have seen only the uploader.
    Raises BrokenSeal if the result was changed, or was given to other files.
    """
    result = blank(autograder)
    if not (earlier := Reference(autograder, contents).read(exported, result)):
        return None
    try:
        choice, not_theirs = _read(autograder, contents, submitters, result)
    except Rejected as rejection:
        return rejected(autograder, rejection, result.file)
    except Exception:  # `grade` will report it, for this upload alone
        return None
    if earlier.status not in (Status.GRADED, Status.WRONG_SECTION):
        return None
    if earlier.section not in (None, choice.section):  # it names none, and the group has changed
        return None
    result.status, result.marks = Status.GRADED, earlier.marks
    for name, mark in result.marks.items():
        receipts = choice.saved.receipts.get(name) if mark.source is Source.RECEIPT else None
        mark.code = _code(autograder, choice, name, receipts[0] if receipts else None)
        if earlier.status is Status.WRONG_SECTION:  # its rows were left blank
            mark.lines = [f"{mark.state.capitalize()}."]
    of_the_group = Flag.NOT_ON_ROSTER, Flag.OTHER_SECTION
    result.flags |= {flag: text for flag, text in earlier.flags.items() if flag not in of_the_group}
    if not_theirs:
        _withhold(autograder, result, not_theirs)
    elif earlier.status is Status.WRONG_SECTION:
        result.flags[Flag.CLEARED_SINCE] = ""
    else:
        result.messages = [earlier.overview]
    return result


def rejected(autograder: Autograder, rejection: Rejected, file: str = "") -> Result:
    flags = {Flag.NOT_GRADED: str(rejection.status), **rejection.flags}
    messages = [str(rejection)]
    return replace(
        blank(autograder), status=rejection.status, file=file, messages=messages, flags=flags
    )


def blank(autograder: Autograder) -> Result:
    marks = {q.name: Mark(q.name, q.title, q.points) for q in autograder.questions}
    return Result(marks)


def _read(
    autograder: Autograder, contents: Contents, submitters: Sequence[Student], result: Result
) -> tuple[Choice, str]:
    """Enters all that can be known without running code. Also gives why the section is wrong."""
    choice = choose_document(autograder, contents)
    result.file = choice.document.name
    choose_section(autograder, choice, submitters)
    check_stamp(autograder, choice)
    result.section, result.flags, result.trails = choice.section, choice.flags, choice.saved.trails
    name = autograder.variants[choice.section].name
    result.messages = [f"Graded {result.file} as {name}.", *choice.notes]
    _read_open_part(autograder, choice, result)
    return choice, check_roster(
        autograder, choice, submitters, (result.writing or Writing()).members
    )


def _withhold(autograder: Autograder, result: Result, why: str) -> None:
    result.flags[Flag.OTHER_SECTION] = f"{result.score:g}"
    result.status, result.messages, result.incidents = Status.WRONG_SECTION, [why], []
    result.marks, result.withheld = blank(autograder).marks, result.marks


def _code(autograder: Autograder, choice: Choice, question: str, receipt: Receipt | None) -> str:
    """The receipt that was judged, or else the saved cells that define the answer."""
    names = autograder.variants[choice.section].answers[question]
    if receipt:
        parts = [*receipt.statements, *receipt.modules.values()]
        for name, value in list(receipt.values.items())[:MAX_VALUES_SHOWN]:
            with contextlib.suppress(Exception):  # a value is only shown, and may be forged
                if name not in autograder.variants[choice.section].given_names():
                    parts.append(f"{name} = {preview(decode(value), 10)}")
    else:
        cells = (cell.source for cell in choice.document.cells if cell.is_code)
        parts = [code for code in cells if {*map(defined_name, code.split("\n"))} & {*names}]
    return printable("\n\n".join(part.strip() for part in parts)[:MAX_TEXT])


def _read_open_part(autograder: Autograder, choice: Choice, result: Result) -> None:
    variant = autograder.variants[choice.section]
    if not (variant.has_open_part or variant.lists_members):
        return
    handout, cells = autograder.handouts[choice.section], choice.document.cells
    writing = read_writing(cells, set(handout.code))
    if writing is None and not choice.document.find(STAMP):
        cells = format1.with_marks(cells, autograder.activity, handout.prompts)
        writing = read_writing(cells, set(handout.code))
    if variant.has_open_part and not (writing and writing.asked):
        result.flags[Flag.WRITING_NOT_FOUND] = ""
    result.writing = writing or Writing()
    result.writing.asked = variant.has_open_part


def _judge(
    autograder: Autograder,
    choice: Choice,
    session: Session,
    result: Result,
    publish: Callable[[], None],
) -> None:
    def enter(verdict: Verdict, receipt: Receipt | None) -> None:
        mark = result.marks[verdict.question]
        mark.state, mark.mistake, mark.lines = verdict.state, verdict.mistake, verdict.lines()
        mark.score = verdict.score(runner.questions[verdict.question])
        mark.source = Source.RECEIPT if receipt else Source.CELLS
        mark.code = _code(autograder, choice, verdict.question, receipt)
        if receipt and choice.saved.differs(receipt):
            mark.lines.append(FROM_RECEIPT)
        publish()

    runner = Runner(session, autograder.variants[choice.section], autograder.questions, enter)
    runner.run_receipts(choice.saved.receipts)
    runner.run_cells(choice.document.cells, choice.beside)
    explain(runner, choice.document.cells, choice.lacking, result)
    counted = [receipt for receipt in runner.judged_on.values() if receipt]
    if pasted := pasted_questions(autograder, choice, counted):
        result.flags[Flag.PASTED_RECEIPTS] = ", ".join(pasted)
    for name in runner.unsettled():
        enter(runner.verdicts[name], runner.judged_on[name])
