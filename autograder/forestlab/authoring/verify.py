"""What a build proves of each edition before it replaces any file."""

import tempfile
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from ..errors import UserError
from ..grading.bundle import Bundle
from ..grading.grade import SOME_CODE_FAILED, grade
from ..grading.launch import Launcher
from ..student.verdict import CORRECT
from . import leaks
from .editions import Edition
from .kernel import boxes, execute
from .notebooks import to_bytes
from .scripts import shown


def verify(edition: Edition, autograder: bytes, launcher: Launcher) -> NotebookNode:
    """Returns the solution, executed."""
    with tempfile.TemporaryDirectory() as folder:
        archive, upload = Path(folder, "autograder.zip"), Path(folder, f"{edition.name}.ipynb")
        archive.write_bytes(autograder)
        bundle = Bundle.read(archive)
        upload.write_bytes(to_bytes(edition.notebooks.student))
        _blank_scores_nothing(edition, grade(bundle, upload, launcher))
        leaks.check_edition(edition)
        upload.write_bytes(to_bytes(edition.notebooks.solution))
        _solution_scores_everything(edition, grade(bundle, upload, launcher))
    executed = execute(edition.notebooks.solution)
    _runs_green(edition, executed)
    return executed


def _rows(results: dict[str, Any]) -> list[tuple[str, dict[str, Any]]]:
    return [(row["extra_data"]["question"], row) for row in results["tests"] if "score" in row]


def _blank_scores_nothing(edition: Edition, results: dict[str, Any]) -> None:
    activity = edition.activity
    for question, row in _rows(results):
        if row["score"]:
            case = activity.questions[question].cases[0].test_func.__code__.co_firstlineno
            raise UserError(
                f"{shown(activity.test_path(question))}, line {case}: a blank answer passes this "
                f"check. Make it test the answer; or, if the solution is outside its markers at "
                f"{activity.where(activity.answer_cell(question).line)}, move it inside."
            )
    if SOME_CODE_FAILED in results["output"]:
        problem = results["output"].split(SOME_CODE_FAILED)[1].strip().split("\n")[0][2:]
        code = problem.rpartition(": `")[2].removesuffix("`)")
        line = next((cell.line for cell in activity.cells if code in cell.student), 1)
        raise UserError(
            f'{activity.where(line)}: "Run all" on the blank notebook stops with {problem}. '
            'Put code that needs an answer under `if grader.ready("q..."):`.'
        )


def _solution_scores_everything(edition: Edition, results: dict[str, Any]) -> None:
    for question, row in _rows(results):
        if row["status"] != "passed":
            where = edition.activity.where(edition.activity.answer_cell(question).line)
            details = "\n".join(
                [row["output"], results["output"], *results["extra_data"]["tracebacks"]]
            )
            raise UserError(
                f"{where}: the {edition.name} solution fails {question} when it is run again. Seed "
                f"whatever is random in it, or raise the limits in course.toml.\n{details}"
            )


def _runs_green(edition: Edition, executed: NotebookNode) -> None:
    activity = edition.activity
    for cell in executed.cells:
        outputs = cell.get("outputs", [])
        problems = [f"{out.ename}: {out.evalue}" for out in outputs if out.output_type == "error"]
        problems += [text for facts, text in boxes(cell) if facts.get("state") != CORRECT]
        if problems:
            line = next((own.line for own in activity.cells if own.solution == cell.source), 1)
            raise UserError(
                f"{activity.where(line)}: in a kernel, {edition.name} shows: {problems[0]}"
            )
