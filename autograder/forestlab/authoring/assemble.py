"""Assembles a section's student notebook and its solution."""

import base64
import hashlib
import json
import re
from dataclasses import dataclass

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from ..checking.receipts import cell_digest
from ..checking.stamp import Stamp
from ..checking.variant import Variant
from ..errors import UserError
from ..grading.writing import GIVEN, mark
from .cells import SourceCell
from .course import Course
from .files import package_files, render, zip_bytes
from .source import Activity

ANSWER_TAG = "otter_answer_cell"
MAY_RAISE_TAG = "raises-exception"  # Jupyter's own, which lets "Run All" go on after an error
SUMMARY = "grader.summary()"
FOLDED = {"cellView": "form", "jupyter": {"source_hidden": True}}  # for Colab, and for Jupyter
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


@dataclass(frozen=True)
class Notebooks:
    student: NotebookNode
    solution: NotebookNode
    payload: dict[str, bytes]  # what the set-up cell unpacks
    open_from: int | None  # the position of the open part's first cell


def assemble(
    course: Course, activity: Activity, public: Variant, facts: dict[str, str]
) -> Notebooks:
    payload = {
        **package_files("checking", "student"),
        **{f"tests/{name}.py": test.text.encode() for name, test in activity.public_tests.items()},
        "figures.py": activity.optional_file("figures.py").encode(),
        "variant.json": public.to_json().encode(),
        "handout.json": json.dumps(_digests(activity, facts)).encode(),
    }
    context = {"course": course, "variant": public, "first": next(iter(activity.questions))}
    context["is_published"] = public.section not in course.config.makeup
    context["predicts"] = any("grader.predict(" in cell.student for cell in activity.cells)
    context["stamp"] = Stamp.of(public.data, public.answers)
    packed = base64.b64encode(zip_bytes(payload)).decode()
    setup = render("setup_cell.py.j2", packed=packed, **context)
    banner, guide = render("banner.md.j2", **context), render("guide.md.j2", **context)

    def notebook(solved: bool) -> NotebookNode:
        cells = [_cell(activity, cell, facts, solved) for cell in activity.cells]
        title, _, introduction = cells[0].source.partition("\n")
        cells[0].source = f"{title}\n\n{banner.strip()}\n{introduction}".rstrip()
        cells[1:1] = [
            new_markdown_cell(guide.strip()),
            new_code_cell(setup.strip(), metadata=FOLDED),
        ]
        cells += [new_markdown_cell(f"{mark(GIVEN)}\n\n{render('hand_in.md.j2').strip()}")]
        cells += [new_code_cell(SUMMARY)]
        for position, cell in enumerate(cells):
            cell.id = hashlib.sha256(f"{activity.name}/{position}".encode()).hexdigest()[:8]
        return new_notebook(cells=cells, metadata=METADATA, nbformat_minor=5)

    open_from = None if activity.open_from is None else activity.open_from + 2
    return Notebooks(notebook(False), notebook(True), payload, open_from)


def _digests(activity: Activity, facts: dict[str, str]) -> list[str]:
    """Lists the student's code cells, by which a set-up cell knows an untouched handout."""
    cells = [_cell(activity, cell, facts, solved=False) for cell in activity.cells if cell.is_code]
    return [cell_digest(source) for source in (*(cell.source for cell in cells), SUMMARY)]


def _cell(
    activity: Activity, cell: SourceCell, facts: dict[str, str], solved: bool
) -> NotebookNode:
    text = cell.solution if solved else cell.student
    metadata = {"forestlab": cell.written} if cell.written else {}
    if cell.is_code and "folded" in cell.tags and not cell.blocks:
        # Each shows only the first line: Jupyter any, and Colab one that is a title.
        return new_code_cell(re.sub(r"\A# ?(@title ?)?", "#@title ", text), metadata=FOLDED)
    if cell.is_code:
        tagged = {"tags": [ANSWER_TAG, MAY_RAISE_TAG]}
        return new_code_cell(text, metadata=tagged if cell.answers else metadata)

    def quote(found: re.Match[str]) -> str:
        if found[1] not in facts:
            line = cell.line + text[: found.start()].count("\n")
            raise UserError(
                f"{activity.where(line)}: variant.py gives no {found[1]}. Return it from `draw` or "
                f"`facts`. There are: {', '.join(facts) or 'none'}."
            )
        return facts[found[1]]

    return new_markdown_cell(re.sub(r"\{\{ (\w+) \}\}", quote, text), metadata=metadata)


def to_bytes(notebook: NotebookNode) -> bytes:
    return (nbformat.writes(notebook) + "\n").encode()
