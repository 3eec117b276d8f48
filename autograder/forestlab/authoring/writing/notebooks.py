"""Assembles a variant's student notebook and its solution."""

import base64
import hashlib
import json
import re

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from ...checking.receipts import cell_digest
from ...errors import UserError
from ...grading.writing import ANSWER, MEMBERS
from ...model.assignment import FIGURES, test_file_of
from ...model.cell import Cell, CellKind
from ...model.stamp import Stamp
from ..proving.draft import Draft, Notebooks
from ..reading.course import Course
from ..reading.prose import OURS, fill_in
from .files import package_files, render, zip_bytes

SUMMARY = "grader.summary()"
FOLDED = {"cellView": "form", "jupyter": {"source_hidden": True}}  # for Colab, and for Jupyter
CELL_METADATA: dict[CellKind, dict[str, object]] = {
    # The second tag is Jupyter's own, which lets "Run All" go on after an error.
    CellKind.ANSWER: {"tags": ["otter_answer_cell", "raises-exception"]},
    CellKind.WRITTEN: {"forestlab": ANSWER},
    CellKind.MEMBERS: {"forestlab": MEMBERS},
}
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def assemble(course: Course, draft: Draft) -> Notebooks:
    """Puts our guide and set-up cell below the assignment's title, and our summary at its end."""
    assignment, public = draft.assignment, draft.public
    _refuse_unknown_quotes(draft)
    payload = _payload(draft)
    context = {
        "course": course,
        "variant": public,
        "stamp": Stamp.of(public.data, public.answers),
        "first": next(iter(assignment.questions)),
        "is_published": public.section not in course.config.makeup,
        "predicts": any(cell.code.guesses for cell in assignment.cells),
    }
    packed = base64.b64encode(zip_bytes(payload)).decode()
    setup = render("setup_cell.py.j2", packed=packed, **context).strip()
    banner = render("banner.md.j2", **context).strip()
    guide = render("guide.md.j2", **context).strip()
    hand_in = OURS + render("hand_in.md.j2").strip()

    def notebook(solved: bool) -> NotebookNode:
        title, *body = (_cell(cell, draft.facts, solved) for cell in assignment.cells)
        heading, _, introduction = title.source.partition("\n")
        title.source = f"{heading}\n\n{banner}\n{introduction}".rstrip()
        start = [title, new_markdown_cell(guide), new_code_cell(setup, metadata=FOLDED)]
        cells = [*start, *body, new_markdown_cell(hand_in), new_code_cell(SUMMARY)]
        for position, cell in enumerate(cells):  # so that the same input gives the same bytes
            cell.id = hashlib.sha256(f"{assignment.name}/{position}".encode()).hexdigest()[:8]
        return new_notebook(cells=cells, metadata=METADATA, nbformat_minor=5)

    title, *body = assignment.cells
    sources = [title, None, None, *body, None, None]
    return Notebooks(notebook(solved=False), notebook(solved=True), payload, sources)


def _refuse_unknown_quotes(draft: Draft) -> None:
    facts = draft.facts
    for cell in draft.assignment.cells:
        for name, line in cell.prose.quotes.items():
            if name not in facts:
                raise UserError(
                    f"{draft.assignment.where(line)}: variant.py gives no {name}. Return it from "
                    f"`draw` or `facts`. There are: {', '.join(facts) or 'none'}."
                )


def _payload(draft: Draft) -> dict[str, bytes]:
    """Gives the files that the set-up cell carries."""
    assignment = draft.assignment
    files = package_files("model", "checking", "student")
    for name, question in assignment.public_questions.items():
        files[test_file_of(name)] = question.test_file.encode()
    files[FIGURES] = assignment.files[FIGURES].encode()
    files["variant.json"] = draft.public.to_json().encode()
    # By these digests of the code cells, a set-up cell knows an untouched handout.
    code = [_cell(cell, {}, solved=False).source for cell in assignment.cells if cell.is_code]
    files["handout.json"] = json.dumps([cell_digest(one) for one in (*code, SUMMARY)]).encode()
    return files


def _cell(cell: Cell, facts: dict[str, str], solved: bool) -> NotebookNode:
    text = cell.solution if solved else cell.student
    metadata = CELL_METADATA.get(cell.kind, {})
    if not cell.is_code:
        return new_markdown_cell(fill_in(text, facts), metadata=metadata)
    if cell.is_folded:
        # A folded cell shows its first line: in Jupyter any, and in Colab one that is a title.
        return new_code_cell(re.sub(r"\A# ?(@title ?)?", "#@title ", text), metadata=FOLDED)
    return new_code_cell(text, metadata=metadata)


def to_bytes(notebook: NotebookNode) -> bytes:
    return (nbformat.writes(notebook) + "\n").encode()
