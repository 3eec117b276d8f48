"""Takes the given lines out of the functions that students write, for `scaffold = "none"`."""

import ast
import re
from dataclasses import replace

from ...model.cell import Cell, CellKind
from .code_cells import parse


def without_scaffold(cell: Cell) -> Cell:
    """Leaves only the signature and the docstring of each function that is to be written."""
    if cell.kind is not CellKind.ANSWER:
        return cell
    lines = cell.student.split("\n")
    solved = {ast.dump(node) for node in parse(cell.solution).body}
    for node in reversed(parse(cell.student).body):  # from the end, so that line numbers hold
        if not isinstance(node, ast.FunctionDef) or ast.dump(node) in solved:
            continue
        first = node.body[0]
        if first.lineno > node.lineno:  # a function on one line has no scaffold
            lines[_body_of(node, lines)] = [" " * first.col_offset + "..."]
    return replace(cell, student="\n".join(lines))


def _body_of(function: ast.FunctionDef, lines: list[str]) -> slice:
    """Finds the lines below a function's signature and docstring, with their comments."""
    first = function.body[0]
    if ast.get_docstring(function) is not None:
        start = first.end_lineno or first.lineno
    else:
        start = first.lineno - 1
        while lines[start - 1].strip()[:1] in ("", "#"):
            start -= 1
    end = function.end_lineno or function.lineno
    while end < len(lines) and re.match(r"\s+#", lines[end]):
        end += 1
    return slice(start, end)
