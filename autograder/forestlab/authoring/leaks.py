"""Proves that nothing private would be published."""

import re
import zipfile
from pathlib import Path

from ..errors import UserError
from ..grading.bundle import MANIFEST
from ..grading.document import read_document
from ..grading.upload import Rejected
from .blame import shown
from .editions import Edition
from .source import Activity

# Shorter code than this, such as `return total`, can stand anywhere without giving much away.
TELLING_LENGTH = 25


def check_edition(edition: Edition) -> None:
    activity, notebooks = edition.activity, edition.notebooks
    visible = "\n".join(cell.source for cell in notebooks.student.cells)
    carried = {name: content.decode() for name, content in notebooks.payload.items()}
    own = {name: text for name, text in carried.items() if not name.startswith("forestlab/")}
    for place, text in {"the student notebook, outside the markers": visible, **own}.items():
        if line := solution_in(activity, text):
            raise UserError(
                f"{activity.where(line)}: this solution also stands in {place}, where students can "
                "read it. Remove it there, or word it differently."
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


def solution_in(activity: Activity, text: str) -> int:
    """The line of the first marked solution that stands whole in a text, or 0."""
    for cell in activity.cells:
        for line, block in cell.blocks:
            code = [part.strip() for part in block if part.strip() and part.strip()[0] != "#"]
            if len("".join(code)) >= TELLING_LENGTH and all(part in text for part in code):
                return line
    return 0


def check_folder(folder: Path, replaced: set[Path], activities: list[Activity]) -> None:
    """The files that are in notebooks/ already, and would be published with the new ones."""
    for path in sorted(folder.rglob("*")):
        looked_at = path.is_file() and path not in replaced and ".git" not in path.parts
        if looked_at and _is_private(path, activities):
            raise UserError(
                f"{path} holds answers, and {folder.name}/ is what you publish. Move it elsewhere."
            )


def _is_private(path: Path, activities: list[Activity]) -> bool:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            return MANIFEST in archive.namelist()
    if path.suffix not in (".ipynb", ".py"):
        return path.name.endswith("-answers.html")
    try:
        document = read_document(path.name, path.read_bytes())
    except Rejected:
        return False
    text = "\n".join(cell.source for cell in document.cells)
    # Another activity's handout may well give, as given code, what this one asks for.
    named = [
        a for a in activities if not document.variant or document.variant.startswith(f"{a.name}-")
    ]
    return any(solution_in(activity, text) for activity in named)
