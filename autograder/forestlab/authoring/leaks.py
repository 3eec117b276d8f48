"""Proves that nothing private would be published."""

import contextlib
import re
import zipfile
from pathlib import Path

from ..errors import UserError
from ..grading.bundle import MANIFEST
from ..grading.document import read_document
from ..grading.upload import Rejected
from . import author_only
from .blame import shown
from .cells import SourceCell, read_source
from .course import Course, available
from .editions import Edition
from .repeats import repeating_cell

# Shorter code than this, such as `return total`, can stand anywhere without giving much away.
TELLING_LENGTH = 25


def check_edition(edition: Edition) -> None:
    activity, notebooks = edition.activity, edition.notebooks
    for asked_in, names in edition.recording.variant.answers.items():
        if copy := repeating_cell(activity.cells, activity.answer_cell(asked_in), names):
            raise UserError(
                f"{activity.where(copy.line)}: this cell repeats the solution to {asked_in}, where "
                f"students can read it. Change it, or delete it. {author_only.ADVICE}"
            )
    visible = "\n".join(cell.source for cell in notebooks.student.cells)
    carried = {name: content.decode() for name, content in notebooks.payload.items()}
    own = {name: text for name, text in carried.items() if not name.startswith("forestlab/")}
    for place, text in {"the student notebook, outside the markers": visible, **own}.items():
        if line := solution_in(activity.cells, text):
            raise UserError(
                f"{activity.where(line)}: this solution also stands in {place}, where students can "
                f"read it. Remove it there, or word it differently. {author_only.ADVICE}"
            )
    for question in activity.public_questions.values():
        if any(case.hidden for case in question.cases):
            raise UserError(
                f"{shown(activity.test_path(question.name))}, line 1: a hidden case would ship in "
                "the notebook. Write each as a top-level function, under @test_case(hidden=True)."
            )
    for asked_in, answers in edition.recording.typed.items():
        for name, value in answers.items():
            for cell in notebooks.student.cells:
                if (
                    isinstance(value, float)
                    and not value.is_integer()
                    and _quotes(cell.source, value)
                ):
                    raise UserError(
                        f"{activity.where(activity.answer_cell(asked_in).line)}: {edition.name} "
                        f"shows the answer to `{name}`, {value:.3f}, in the cell that starts "
                        f"{cell.source[:40]!r}. Take the number out of that cell."
                    )


def _quotes(text: str, value: float) -> bool:
    numbers = re.findall(r"(?<![\w.])\d+\.\d{3,}", text)
    return any(abs(float(number) - value) <= 0.0005 for number in numbers)


def solution_in(cells: list[SourceCell], text: str) -> int:
    """The line of the first marked solution that stands whole in a text, or 0."""
    for cell in cells:
        for line, block in cell.blocks:
            code = [part.strip() for part in block if part.strip() and part.strip()[0] != "#"]
            if len("".join(code)) >= TELLING_LENGTH and all(part in text for part in code):
                return line
    return 0


def check_folder(course: Course, folder: Path, known: set[Path]) -> None:
    """The other files in notebooks/, which would be published with the new ones."""
    files = (path for path in sorted(folder.rglob("*")) if path.is_file())
    others = [path for path in files if path not in known and ".git" not in path.parts]
    sources = {}
    for name, place in available(course.root).items() if others else ():
        with contextlib.suppress(UserError):  # one that is half written is not being built
            sources[name] = read_source(place).cells
    cut_from = {one.name: one.activity for one in course.assignments}
    handouts = {folder / f"{one.name}-{section}.ipynb" for one, section in course.editions()}
    for path in others:
        if _is_private(path, sources, {name: name for name in sources} | cut_from):
            mend = "Move it elsewhere."
            if path in handouts:
                mend = "Build without --activity and --section: that keeps it aside, and renews it."
            raise UserError(f"{path} holds answers, and {folder.name}/ is what you publish. {mend}")


def _is_private(path: Path, sources: dict[str, list[SourceCell]], cut_from: dict[str, str]) -> bool:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            return MANIFEST in archive.namelist()
    if path.suffix not in (".ipynb", ".py"):
        return path.name.endswith("-answers.html")
    try:
        document = read_document(path.name, path.read_bytes())
    except Rejected:
        return False
    if any(token.startswith("forestlab-receipt") for token in document.saved):
        return True
    text = "\n".join(cell.source for cell in document.cells)
    # Another activity's handout may well give, as given code, what this one asks for.
    own = {source for name, source in cut_from.items() if document.variant.startswith(f"{name}-")}
    return any(solution_in(sources[name], text) for name in own & sources.keys() or sources)
