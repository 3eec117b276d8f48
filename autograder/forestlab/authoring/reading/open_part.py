"""Gives each written answer of the open part a cell of its own.

Our own text around the answers is labelled, so that the grader can tell it from a group's words.
"""

from itertools import zip_longest

from ...grading.writing import (
    ANSWER,
    GIVEN,
    MEMBERS,
    PLACEHOLDER,
    label,
    members_cell,
    names_members,
)
from ...model.cell import Cell, CellKind, MarkedLines
from . import markers
from .code_cells import read_code
from .prose import OUR_TEXT_LABEL, text_cell, with_prose


def add_markdown(cells: list[Cell], whole: Cell, source: str, tags: list[str]) -> None:
    """Adds a Markdown cell of the open part to `cells`, split at its sample answers.

    `source` is its text with the markers still in it.
    """
    for text, sample in zip_longest(markers.around_answers(source), whole.solutions):
        if text.strip():
            cells.append(text_cell(whole.line, OUR_TEXT_LABEL + text.strip(), is_open=True))
        if sample:
            _add_answer(cells, sample, tags)


def _add_answer(cells: list[Cell], sample: MarkedLines, tags: list[str]) -> None:
    """Adds an answer's cell, and labels the last line above it as its prompt."""
    follows_our_text = cells and cells[-1].kind is CellKind.TEXT and cells[-1].is_open
    above = cells.pop() if follows_our_text else text_cell(sample.line, label(GIVEN), is_open=True)
    prompt = above.student.rpartition("\n")[2]
    is_members = (MEMBERS in tags or names_members(prompt)) and ANSWER not in tags
    labelled = f"{above.student} {label(MEMBERS if is_members else ANSWER, prompt)}"
    cells.append(text_cell(above.line, labelled, is_open=True))
    cells.append(_members(sample) if is_members else _written(sample))


def _written(sample: MarkedLines) -> Cell:
    text = "\n".join(sample.lines)
    cell = Cell(CellKind.WRITTEN, sample.line, PLACEHOLDER, text, (sample,), is_open=True)
    return with_prose(cell)


def _members(sample: MarkedLines) -> Cell:
    blank, listed = members_cell(), members_cell(", ".join(sample.lines))
    code = read_code(listed)
    return Cell(CellKind.MEMBERS, sample.line, blank, listed, (sample,), is_open=True, code=code)
