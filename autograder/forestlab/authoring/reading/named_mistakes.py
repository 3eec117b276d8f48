"""Finds the mistakes that a test file names itself: in `errors=`, and in `expect_that`.

They are read from its source. Running it on the solution would skip those behind an `if`.
"""

import ast
from collections.abc import Iterator

from ...model.question import KnownMistake


def mistakes_named_in(test_file: str) -> list[KnownMistake]:
    """Lists each mistake once, in the order in which the calls stand."""
    tree = ast.parse(test_file)
    mistakes: list[KnownMistake] = []
    for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
        if ast.unparse(call.func) == "expect_that":
            mistakes += _from_expect_that(call)
        for keyword in call.keywords:
            if keyword.arg == "errors":
                mistakes += _from_errors(keyword.value, tree)
    return list(dict.fromkeys(mistakes))


def _from_expect_that(call: ast.Call) -> Iterator[KnownMistake]:
    given = dict(zip(("holds", "seen", "advice", "mistake"), call.args, strict=False))
    given |= {str(keyword.arg): keyword.value for keyword in call.keywords}
    texts = {name: str(one.value) for name, one in given.items() if isinstance(one, ast.Constant)}
    if name := texts.get("mistake"):
        yield KnownMistake(texts.get("id") or name, name, texts.get("advice", ""))


def _from_errors(value: ast.expr, tree: ast.Module) -> Iterator[KnownMistake]:
    """Yields each `(pattern, name, hint)` or `(pattern, name, hint, id)` that a value holds."""
    for expression in _with_its_variables(value, tree):
        for node in ast.walk(expression):
            match node:
                case ast.Tuple([_, ast.Constant(str(name)), ast.Constant(str(hint)), *rest]):
                    ids = [str(one.value) for one in rest if isinstance(one, ast.Constant)]
                    yield KnownMistake(ids[0] if ids else name, name, hint)


def _with_its_variables(value: ast.expr, tree: ast.Module) -> list[ast.expr]:
    """Gives an expression, and all that the file assigns to the variables in it, at any remove."""
    assigned = [
        (ast.unparse(node.targets[0] if isinstance(node, ast.Assign) else node.target), node.value)
        for node in ast.walk(tree)
        if isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign) and node.value
    ]
    expressions = [value]
    for expression in expressions:  # which grows as it goes
        names = {node.id for node in ast.walk(expression) if isinstance(node, ast.Name)}
        expressions += [one for name, one in assigned if name in names and one not in expressions]
    return expressions
