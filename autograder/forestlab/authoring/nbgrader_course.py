"""`forestlab nbgrader`: the same editions as a course for nbgrader, which is never imported."""

import copy
import math
import re
import shlex
from dataclasses import replace
from pathlib import Path

from nbformat import NotebookNode
from rich.console import Console

from ..errors import UserError
from ..grading.writing import GIVEN, PLACEHOLDER, mark
from ..sandbox.launch import launcher
from ..student.nbgrader import pack
from . import hand_edits, leaks
from .assemble import to_bytes
from .cells import SourceCell
from .course import Assignment, Course
from .editions import Edition, make_editions
from .files import Files, render, replace_files
from .lock import LOCK, read_lock

CONFIG = "nbgrader_config.py"
# nbgrader acts on these words wherever in a line they stand.
MARKER = re.compile(r"(BEGIN|END) (SOLUTION|HIDDEN TESTS|MARK SCHEME)")
# nbgrader times a whole cell: all the calls of a check, or the first imports on a busy hub.
MIN_TIMEOUT = 60


def write_course(
    course: Course, pairs: list[tuple[Assignment, str]], folder: Path, console: Console
) -> None:
    _check_folder(course, folder)
    config = _config(course)
    lacking = _lacking(folder / CONFIG, config)
    lock = read_lock(course.root)
    # With no address, a notebook gets no "Open in Colab" badge.
    course = replace(course, config=course.config.model_copy(update={"publish_url": ""}))
    with launcher(confined=False, many=True) as workers:
        editions = make_editions(course, pairs, lock, workers, console)
    files: Files = {}
    for edition in editions:
        leaks.check_edition(edition)
        path = folder / "source" / edition.name / f"{edition.name}.ipynb"
        files[path] = to_bytes(source_notebook(edition))
    if not (folder / CONFIG).exists():
        files[folder / CONFIG] = config.encode()
    aside = hand_edits.keep_aside(files, folder, folder)
    replace_files(aside.files | files | {course.root / LOCK: lock.to_bytes()})
    text = render(
        "nbgrader_next_steps.txt",
        names=[edition.name for edition in editions],
        folder=folder,
        quoted=shlex.quote(str(folder)),
        lacking=lacking,
        notes=aside.notes,
        lock=course.root / LOCK,
    )
    console.print(text, markup=False, highlight=False, soft_wrap=True)


def _check_folder(course: Course, folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder} is a file. Give a folder for the nbgrader course.")
    if folder.resolve().is_relative_to((course.root / "notebooks").resolve()):
        raise UserError(
            f"{folder} would hold answers, and notebooks/ is what you publish. Give another folder."
        )


def _config(course: Course) -> str:
    # The id names a folder in the exchange, and is matched there as a glob.
    words = re.findall(r"\w+", course.config.name.casefold())
    return render(
        "nbgrader_config.py.j2",
        course_id="-".join(words)[:60] or "course",
        placeholder=PLACEHOLDER,
        timeout=max(MIN_TIMEOUT, math.ceil(2 * course.time_limits.cell_seconds)),
    )


def _lacking(path: Path, config: str) -> list[str]:
    """Our lines whose settings an existing config does not mention. It is read, and never run."""
    if not path.exists():
        return []
    theirs = re.sub(r"(?m)^\s*#.*", "", path.read_text("utf-8", errors="replace"))
    settings = re.finditer(r"(?m)^c\.([\w.]+) = (\[[^]]*]|.*)", config)
    return [line for found in settings if found[1] not in theirs for line in found[0].split("\n")]


def source_notebook(edition: Edition) -> NotebookNode:
    """What `nbgrader generate_assignment` turns back into the student notebook."""
    activity = edition.activity
    notebook = copy.deepcopy(edition.notebooks.student)
    title, guide, setup, *body, hand_in, _ = notebook.cells
    context = {"name": edition.name, "first": next(iter(activity.questions))}
    guide.source = render("nbgrader_guide.md.j2", **context).strip()
    hand_in.source = f"{mark(GIVEN)}\n\n{render('nbgrader_hand_in.md.j2', **context).strip()}"
    setup.source = setup.source.replace("forestlab.student.notebook", "forestlab.student.nbgrader")
    for cell in notebook.cells:
        _label(cell, f"given-{cell.id}", locked=True)
    for position, (cell, own) in enumerate(zip([title, *body], activity.cells, strict=True)):
        _check_words(edition, cell, own)
        in_open_part = activity.open_from is not None and position >= activity.open_from
        if own.checks:
            _make_test(cell, own.checks, edition)
        elif own.blocks and own.is_code and not own.written:
            _make_answer(cell, own)
        elif own.blocks and not own.is_code:
            _make_written_answer(cell, own)
        elif own.is_code and (in_open_part or "ungraded" in own.tags):
            del cell.metadata["nbgrader"]  # the student's to change, with nothing to strip
    return notebook


def _check_words(edition: Edition, cell: NotebookNode, own: SourceCell) -> None:
    where = edition.activity.where(own.line)
    if found := MARKER.search(f"{cell.source}\n{own.solution}"):
        raise UserError(
            f"{where}: in {edition.name} this cell says `{found[0]}`, which nbgrader would take "
            "for a marker. Word it differently."
        )
    if not own.checks.isascii():
        raise UserError(f"{where}: nbgrader needs ASCII names for questions. Rename {own.checks}.")


def _make_answer(cell: NotebookNode, own: SourceCell) -> None:
    """The skeleton, and below it the whole cell again, solved.

    nbgrader puts one and the same stub in place of each region, so a region cannot become
    `gain = ...`. And a stub that raises, as the default does, costs no marks at the cell's end.
    """
    cell.source += (
        "\n### BEGIN SOLUTION\n# The same cell, solved. Students get only what is above.\n"
        f"{own.solution}\n### END SOLUTION"
    )
    _label(cell, f"answer-{own.answers or cell.id}", solution=True)


def _make_written_answer(cell: NotebookNode, own: SourceCell) -> None:
    for _, sample in own.blocks:
        region = "\n".join(["### BEGIN SOLUTION", *sample, "### END SOLUTION"])
        cell.source = cell.source.replace(PLACEHOLDER, region, 1)
    # No points, as in our own grader: it counts for participation.
    _label(cell, f"open-{cell.id}", solution=True, points=0)


def _make_test(cell: NotebookNode, question: str, edition: Edition) -> None:
    """The hidden region comes first, so that one check runs every case and gives one verdict."""
    whole, public = edition.recording.variant.key.right, edition.recording.public.key.right
    hidden = {slot: value for slot, value in whole.items() if slot not in public}
    packed = pack(edition.activity.tests[question].text, hidden)
    cell.source = (
        f'### BEGIN HIDDEN TESTS\ngrader.add_hidden("{question}", "{packed}")\n'
        f"### END HIDDEN TESTS\n{cell.source}"
    )
    _label(cell, question, locked=True, points=edition.activity.questions[question].points)


def _label(
    cell: NotebookNode,
    name: str,
    *,
    locked: bool = False,
    solution: bool = False,
    points: float | None = None,
) -> None:
    cell.metadata["nbgrader"] = {
        "schema_version": 3,
        "grade_id": name,
        "grade": points is not None,
        "solution": solution,
        "locked": locked,
        "task": False,
        **({} if points is None else {"points": points}),
    }
