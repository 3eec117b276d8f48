"""What a build proves of each edition before it replaces any file."""

import tempfile
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from rich.console import Console

from ..checking.verdict import State
from ..errors import UserError
from ..grading.bundle import Bundle
from ..grading.grade import grade
from ..grading.render import overview
from ..grading.results import Result, Source
from ..sandbox.launch import Launcher, launcher
from . import leaks
from .answer_sheet import annotate, sheet_of
from .assemble import to_bytes
from .autograder import autograder_zip, with_plan
from .blame import shown
from .cache import Built
from .course import Assignment, Course
from .editions import Edition, make_editions
from .kernel import boxes, execute
from .lesson_plan import make_plan
from .lock import Lock
from .progress import in_parallel


def prove_all(
    course: Course,
    stale: list[tuple[Assignment, str, str]],
    lock: Lock,
    private: Path,
    console: Console,
) -> list[Built]:
    """For each assignment, section and fingerprint. Seeds that are new go into `lock`."""
    if not stale:
        return []

    def prove(at: int) -> Built:
        edition = editions[at]
        autograder = autograder_zip(course, edition, private)
        solution = _verify(edition, autograder, workers)
        annotate(solution, edition)
        plan = make_plan(edition, solution)
        return Built(
            fingerprint=stale[at][2],
            seeds={name: found.entry for name, found in edition.draws.items()},
            student=to_bytes(edition.notebooks.student),
            solution=to_bytes(solution),
            autograder=with_plan(autograder, edition.section, plan),
            sheet=sheet_of(edition, solution, plan),
            notes=edition.notes,
        )

    with launcher(confined=False, many=True) as workers:
        editions = make_editions(course, [one[:2] for one in stale], lock, workers, console)
        return in_parallel("Proving solutions and blanks", prove, [*range(len(stale))], console)


def _verify(edition: Edition, autograder: bytes, launcher: Launcher) -> NotebookNode:
    """Returns the solution, executed."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "autograder.zip").write_bytes(autograder)
        bundle = Bundle.read(Path(folder, "autograder.zip"))

    def graded(notebook: NotebookNode) -> Result:
        return grade(bundle, {f"{edition.name}.ipynb": to_bytes(notebook)}, launcher)

    leaks.check_edition(edition)
    _blank_scores_nothing(edition, graded(edition.notebooks.student))
    # Its cells run afresh, and each check holds their results against the key.
    executed = execute(edition.notebooks.solution)
    _runs_green(edition, executed)
    _solution_scores_everything(edition, graded(executed))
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


def _solution_scores_everything(edition: Edition, result: Result) -> None:
    for question, mark in result.marks.items():
        if mark.state is not State.CORRECT or mark.source is not Source.RECEIPT:
            where = edition.activity.where(edition.activity.answer_cell(question).line)
            details = "\n".join([*mark.lines, overview(result), *result.tracebacks])
            raise UserError(
                f"{where}: the {edition.name} solution fails {question} when it is run again from "
                "its receipt. Seed whatever is random in it, or raise the limits in course.toml."
                f"\n{details}"
            )


def _is_trouble(facts: dict[str, Any]) -> bool:
    return "notice" not in facts and facts.get("state") != State.CORRECT


def _runs_green(edition: Edition, executed: NotebookNode) -> None:
    activity = edition.activity
    for cell in executed.cells:
        outputs = cell.get("outputs", [])
        problems = [f"{out.ename}: {out.evalue}" for out in outputs if out.output_type == "error"]
        problems += [text for facts, text in boxes(cell) if _is_trouble(facts)]
        if problems:
            line = next((own.line for own in activity.cells if own.solution == cell.source), 1)
            raise UserError(
                f"{activity.where(line)}: in a kernel, {edition.name} shows: {problems[0]}"
            )
