"""Finds a published cell that repeats an answer, however short that is.

A short piece of text can stand anywhere by chance, so this compares whole statements.
"""

import ast
import contextlib
import re
from collections.abc import Sequence

from ...checking.names import names_in
from ...model.cell import Cell
from ..reading.answers import marked_statements
from ..reading.code_cells import parse


def repeating_cell(cells: Sequence[Cell], answer: Cell, names: list[str]) -> Cell | None:
    """Finds the first cell that shows students how the answer cell sets one of these names."""
    solutions = [node for node in marked_statements(answer) if names_in(node).binds & set(names)]
    for cell in cells:
        statements = _statements(cell.student) if cell.is_code else []
        if any(_repeats(statements, solution) for solution in solutions):
            return cell
    return None


def _statements(code: str) -> list[ast.stmt]:
    """Gives a cell's statements or, if it is all commented out, those that the comments spell."""
    statements = parse(code).body
    if not statements:
        with contextlib.suppress(SyntaxError):
            return parse(re.sub(r"(?m)^# ?", "", code)).body
    return statements


def _repeats(statements: list[ast.stmt], solution: ast.stmt) -> bool:
    """Whether a cell sets the same name in the same way, or does nothing but the same work."""
    same_work = [node for node in statements if _work(node) == _work(solution)]
    same_name = any(names_in(node).binds == names_in(solution).binds for node in same_work)
    others = [node for node in statements if node not in same_work and not _only_shows(node)]
    if _is_commonplace(solution):
        return same_name and not others
    return same_name or (bool(same_work) and not others)


def _work(node: ast.stmt) -> str:
    """Describes what a statement computes, whatever it calls the result."""
    match node:
        case ast.FunctionDef():
            body = node.body[1:] if ast.get_docstring(node) is not None else node.body
            return " ".join(map(ast.dump, body))
        case ast.Expr(ast.Call(ast.Name("print" | "display"), [*_, value])):
            return ast.dump(value)
        case ast.Assign(value=value) | ast.Expr(value):
            return ast.dump(value)
    return ast.dump(node)


def _is_commonplace(node: ast.stmt) -> bool:
    """Whether it is such as `k = 3`, `best = tree` or `model = Ridge()`, as given code often is."""
    if not isinstance(node, ast.Assign):
        return False
    called = [part.func for part in ast.walk(node.value) if isinstance(part, ast.Call)]
    variables = [part for part in ast.walk(node.value) if isinstance(part, ast.Name)]
    return isinstance(node.value, ast.Name) or all(part in called for part in variables)


def _only_shows(node: ast.stmt) -> bool:
    """Whether it is such as `total`, `print(total)` or `mean([1, 2])`."""
    return isinstance(node, ast.Expr) and not (
        isinstance(node.value, ast.Call) and isinstance(node.value.func, ast.Attribute)
    )
