"""What a build proves of each edition before it replaces any file."""

import tempfile
from pathlib import Path

from nbformat import NotebookNode

from ..checking.verdict import State
from ..errors import UserError
from ..grading.bundle import Bundle
from ..grading.grade import grade
from ..grading.render import overview
from ..grading.results import Result, Source
from ..sandbox.launch import Launcher
from . import leaks
from .assemble import to_bytes
from .blame import shown
from .editions import Edition
from .kernel import boxes, execute


def verify(edition: Edition, autograder: bytes, launcher: Launcher) -> NotebookNode:
    """Returns the solution, executed."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "autograder.zip").write_bytes(autograder)
        bundle = Bundle.read(Path(folder, "autograder.zip"))

    def graded(notebook: NotebookNode) -> Result:
        return grade(bundle, {f"{edition.name}.ipynb": to_bytes(notebook)}, launcher)

    _blank_scores_nothing(edition, graded(edition.notebooks.student))
    leaks.check_edition(edition)
    # It has no outputs yet, so its cells run: a receipt's stored results would prove less.
    _solution_scores_everything(edition, graded(edition.notebooks.solution), Source.CELLS)
    executed = execute(edition.notebooks.solution)
    _runs_green(edition, executed)
    _solution_scores_everything(edition, graded(executed), Source.RECEIPT)
    return executed


def _blank_scores_nothing(edition: Edition, result: Result) -> None:
    activity = edition.activity
    for question, mark in result.marks.items():
        if mark.score:
            case = activity.questions[question].cases[0].test_func.__code__.co_firstlineno
            raise UserError(
                f"{shown(activity.test_path(question))}, line {case}: a blank answer passes this "
                f"check. Make it test the answer; or, if the solution is outside its markers at "
                f"{activity.where(activity.answer_cell(question).line)}, move it inside."
            )
    for incident in result.incidents:
        source = edition.notebooks.student.cells[incident.cell].source
        line = next((cell.line for cell in activity.cells if cell.student == source), 1)
        raise UserError(
            f'{activity.where(line)}: "Run all" on the blank notebook stops with '
            f'{incident.problem}. Put code that needs an answer under `if grader.ready("q..."):`.'
        )


def _solution_scores_everything(edition: Edition, result: Result, source: Source) -> None:
    for question, mark in result.marks.items():
        if not mark.score or mark.source is not source:
            where = edition.activity.where(edition.activity.answer_cell(question).line)
            details = "\n".join([*mark.lines, overview(result), *result.tracebacks])
            raise UserError(
                f"{where}: the {edition.name} solution fails {question} when it is run again from "
                f"its {source}. Seed whatever is random in it, or raise the limits in course.toml."
                f"\n{details}"
            )


def _runs_green(edition: Edition, executed: NotebookNode) -> None:
    activity = edition.activity
    for cell in executed.cells:
        outputs = cell.get("outputs", [])
        problems = [f"{out.ename}: {out.evalue}" for out in outputs if out.output_type == "error"]
        problems += [text for facts, text in boxes(cell) if facts.get("state") != State.CORRECT]
        if problems:
            line = next((own.line for own in activity.cells if own.solution == cell.source), 1)
            raise UserError(
                f"{activity.where(line)}: in a kernel, {edition.name} shows: {problems[0]}"
            )
