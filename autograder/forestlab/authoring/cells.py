"""The cells of activity.py or activity.ipynb, each as students get it and as it is solved."""

import ast
import bisect
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from pathlib import Path

import jupytext
from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode

from ..errors import UserError
from ..grading.writing import ANSWER, GIVEN, MEMBERS, PLACEHOLDER, mark, members_cell, names_members
from . import author_only, foreign_marks, markers
from .blame import shown
from .course import SOURCES, read_text

PREVIEW = re.compile(r"^(from|import) forestlab\.authoring\.preview\b", re.MULTILINE)


@dataclass
class SourceCell:
    line: int  # of its first line in the source
    is_code: bool
    student: str
    solution: str
    blocks: list[tuple[int, list[str]]]
    tags: list[str]
    answers: str = ""  # the question, in an answer cell
    checks: str = ""  # the question, in a check cell
    written: str = ""  # what the group writes here, in a cell of the open part


@dataclass
class Source:
    path: Path
    cells: list[SourceCell] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)  # a notebook's lines are counted through

    @property
    def loaded(self) -> list[str]:
        """The names that it asks `grader.load` for."""
        trees = (parse(cell.solution) for cell in self.cells if cell.is_code)
        calls = (node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Call))
        args = (
            arg for call in calls if ast.unparse(call.func) == "grader.load" for arg in call.args
        )
        return sorted({str(arg.value) for arg in args if isinstance(arg, ast.Constant)})

    def where(self, line: int) -> str:
        if not self.starts:
            return f"{shown(self.path)}, line {line}"
        cell = bisect.bisect(self.starts, line)
        return f"{shown(self.path)}, cell {cell}, line {line - self.starts[cell - 1] + 1}"


def parse(source: str) -> ast.Module:
    return ast.parse(TransformerManager().transform_cell(source))


def read_source(folder: Path) -> Source:
    """A pair that jupytext keeps in step is one source."""
    first, *others = (_read(folder / name) for name in SOURCES if (folder / name).exists())
    for other in others:
        if [cell.solution for cell in other.cells] != [cell.solution for cell in first.cells]:
            raise UserError(
                f"{shown(folder)} has both {' and '.join(SOURCES)}, and they differ. Keep the one "
                "that you mean, and move the other away."
            )
    return first


def _read(path: Path) -> Source:
    source = Source(path)
    cells = source.cells
    for line, cell in _numbered(source):
        is_code = cell.cell_type == "code"
        line += len(cell.source) - len(cell.source.lstrip("\n"))
        if cell.cell_type == "raw":
            foreign_marks.check_raw(cell.source.strip("\n"), source.where, line)
        is_preview = is_code and PREVIEW.search(cell.source)
        if not cell.source.strip() or is_preview or author_only.is_author_only(cell):
            continue
        text = _with_pictures(cell).strip("\n")
        blocks = markers.solution_blocks(text, is_code, source.where, line)
        foreign_marks.check_cell(cell, bool(blocks), source.where(line))
        student, solution = markers.for_students(text, is_code), markers.filled_in(text, is_code)
        if is_code:
            _must_parse(text, source, line, "{}. Mend the code.")
            mend = "For an answer of several lines, use `# BEGIN SOLUTION` and `# END SOLUTION`."
            broken = "without its solution this cell is not Python"
            _must_parse(student, source, line, f"{broken} ({{}}). {mend}")
        whole = SourceCell(line, is_code, student, solution, blocks, author_only.tags_of(cell))
        if not is_code and any("open" in other.tags for other in (*cells, whole)):
            cells += _split_at_answers(whole, text, cells[-1] if cells else whole)
        else:
            cells.append(whole)
    return source


def _numbered(source: Source) -> Iterator[tuple[int, NotebookNode]]:
    text, is_notebook = read_text(source.path), source.path.suffix == ".ipynb"
    try:
        cells = jupytext.reads(text, fmt="ipynb" if is_notebook else "py:percent").cells
    except Exception as error:  # nbformat has a different error for each kind of damage
        raise UserError(
            f"{shown(source.path)} cannot be read as a notebook: {str(error)[:200]}. Open it in "
            "Jupyter and save it again, or restore it."
        ) from None
    lines, at = text.split("\n"), 0
    for cell in cells:
        if is_notebook:
            source.starts.append(line := at + 1)
        else:  # jupytext keeps no line numbers, so find each cell's first line below the last cell
            first, below = cell.source.split("\n")[0].strip(), range(at, len(lines))
            found = (n for n in below if first in (lines[n].strip(), lines[n][2:].strip()))
            line = next(found, at) + 1
        at = line + cell.source.count("\n")
        yield line, cell


def _with_pictures(cell: NotebookNode) -> str:
    """A pasted picture goes into the text, as Colab shows no attachments."""
    text: str = cell.source
    for name, forms in cell.get("attachments", {}).items():
        for kind, content in forms.items():
            text = text.replace(f"attachment:{name}", f"data:{kind};base64,{content.strip()}")
    return text


def _split_at_answers(whole: SourceCell, source: str, above: SourceCell) -> list[SourceCell]:
    """Gives each written answer a cell of its own, and marks it and our text around it."""
    cells: list[SourceCell] = []
    for text, block in zip_longest(markers.around_answers(source), whole.blocks):
        if text := text.strip():
            given = f"{mark(GIVEN)}\n\n{text}"
            cells.append(above := SourceCell(whole.line, False, given, given, [], whole.tags))
        if not block:
            break
        if above.is_code or above.written or not above.student.startswith(mark(GIVEN)):
            cells.append(
                above := SourceCell(block[0], False, mark(GIVEN), mark(GIVEN), [], whole.tags)
            )
        prompt = above.student.rpartition("\n")[2]
        is_members = MEMBERS in whole.tags or names_members(prompt)
        kind = MEMBERS if is_members and ANSWER not in whole.tags else ANSWER
        above.student = above.solution = f"{above.student} {mark(kind, prompt)}"
        sample = "\n".join(block[1])
        above = SourceCell(block[0], False, PLACEHOLDER, sample, [block], whole.tags, written=kind)
        if kind == MEMBERS:
            listed = members_cell(", ".join(block[1]))
            above = replace(above, is_code=True, student=members_cell(), solution=listed)
        cells.append(above)
    return cells


def _must_parse(text: str, source: Source, first: int, complaint: str) -> None:
    try:
        parse(text)
    except SyntaxError as error:
        where = source.where(first + (error.lineno or 1) - 1)
        raise UserError(f"{where}: {complaint.format(error.msg)}") from None
