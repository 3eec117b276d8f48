"""Recognises a function whose results were typed in, and are not computed from its parameters."""

import ast
from collections.abc import Iterator
from typing import Any

from .comparing.compare import matches
from .names import ignores_parameters
from .source_clues import parse_function

ROUGHLY = 1e-6  # a literal that is this close to an expected value was copied from it
EDGE_CASE_RESULTS = (0, 0.5, 1, None, "")


def is_typed_in(source: str, expected: list[Any]) -> bool:
    """Whether a function ignores its parameters, or returns an expected value as a literal."""
    function = parse_function(source)
    if function is None:
        return False
    if ignores_parameters(function):
        return True
    # Honest code returns a count or a class as a literal too.
    telling = [want for want in expected if not isinstance(want, int | str)]
    for returned in _returned_outside_guards(function):
        if any(_spells_out(choice, telling) for choice in _choices_in(returned)):
            return True
    return False


def _returned_outside_guards(function: ast.FunctionDef) -> list[ast.expr]:
    """Lists what a function returns, other than for an empty input."""
    guarded: list[ast.stmt] = []
    for node in ast.walk(function):
        if isinstance(node, ast.If) and _tests_for_nothing(node.test):
            guarded += node.body
    returns = [node for node in ast.walk(function) if isinstance(node, ast.Return)]
    return [node.value for node in returns if node.value and node not in guarded]


def _choices_in(returned: ast.expr) -> Iterator[ast.expr]:
    """Yields an expression, and each part of it that it may pass on as its value."""
    waiting = [returned]
    while waiting:
        node = waiting.pop()
        yield node
        match node:
            case ast.IfExp(test, first, second) if not _tests_for_nothing(test):
                waiting += [first, second]
            case ast.Subscript(ast.Dict(values=values)):  # {...}[key]
                waiting += values
            case ast.Call(ast.Attribute(ast.Dict(values=values))):  # {...}.get(key)
                waiting += values
            case ast.Call(ast.Attribute(attr="array" | "Series"), [argument]):
                waiting.append(argument)


def _spells_out(node: ast.expr, expected: list[Any]) -> bool:
    """Whether an expression is a literal for one of the expected values."""
    try:
        value = ast.literal_eval(node)
        if _is_edge_case_result(node):
            return False
        return any(matches(value, want, ROUGHLY) for want in expected)
    except (ValueError, TypeError, RecursionError, MemoryError):
        return False


def _is_edge_case_result(node: ast.AST) -> bool:
    """Whether a literal holds only constants that honest code returns too, as `0, 0` does."""
    constants = (part.value for part in ast.walk(node) if isinstance(part, ast.Constant))
    return all(value in EDGE_CASE_RESULTS for value in constants)


def _tests_for_nothing(test: ast.expr) -> bool:
    """Whether a condition is a guard's, such as `not rows`, `x is None` or `len(x) < 2`."""
    match test:
        case ast.BoolOp(values=parts):
            return all(map(_tests_for_nothing, parts))
        case ast.Compare(_, [ast.Lt()], [ast.Constant(1 | 2)]):
            return True
        case ast.Compare(_, [ast.Eq() | ast.LtE() | ast.Is()], [ast.Constant(0 | None | "")]):
            return True
        case ast.Compare(_, [ast.Eq()], [ast.List([])]):
            return True
        case ast.UnaryOp(ast.Not()) | ast.Attribute(attr="empty"):
            return True
    return False
