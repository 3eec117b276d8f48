"""Finds the mistakes that a test file names in `expect_that`.

They are read from its source, as running it on the solution would skip those behind an `if`. Those
in `errors=` are known exactly once the solution has run: see proving/recording.py.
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
    return list(dict.fromkeys(mistakes))


def _from_expect_that(call: ast.Call) -> Iterator[KnownMistake]:
    given = dict(zip(("holds", "seen", "advice", "mistake"), call.args, strict=False))
    given |= {str(keyword.arg): keyword.value for keyword in call.keywords}
    texts = {name: str(one.value) for name, one in given.items() if isinstance(one, ast.Constant)}
    if name := texts.get("mistake"):
        yield KnownMistake(texts.get("id") or name, name, texts.get("advice", ""))
