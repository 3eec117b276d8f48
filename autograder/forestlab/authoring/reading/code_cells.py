"""Reads from a code cell what it sets and uses, and what it asks of `grader` and `show`."""

import ast
import re
from collections.abc import Iterator
from functools import lru_cache

from IPython.core.inputtransformer2 import TransformerManager

from ...checking.names import names_in
from ...model.cell import Code, PredictCall, ShowCall

# It is matched in the text, so that it is found under a cell magic too.
CHECK = re.compile(r"""^grader\.check\(["'](\w+)["']\)""", re.MULTILINE)


def parse(source: str) -> ast.Module:
    """Parses a cell, with its magics turned into the calls that IPython makes of them."""
    return ast.parse(_as_python(source))


@lru_cache(maxsize=1024)
def _as_python(source: str) -> str:
    return str(TransformerManager().transform_cell(source))


def read_code(solution: str) -> Code:
    """Reads a solved code cell."""
    tree = parse(solution)
    names = names_in(*tree.body)
    on_grader = list(_calls_on("grader", tree))
    return Code(
        sets=frozenset(names.binds),
        uses=frozenset(names.uses),
        imports=tuple(_imports(tree)),
        loads=_texts_passed(on_grader, "load"),
        checks=tuple(CHECK.findall(solution)),
        mentions=_texts_passed(on_grader, "ready", "hint"),
        predictions=tuple(_prediction(call) for method, call in on_grader if method == "predict"),
        shows=tuple(ShowCall(figure, len(call.args)) for figure, call in _calls_on("show", tree)),
    )


def _calls_on(owner: str, tree: ast.Module) -> Iterator[tuple[str, ast.Call]]:
    """Yields each call such as `grader.load(...)`, with its method's name."""
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Attribute(ast.Name(name), method)) if name == owner:
                yield method, node


def _texts_passed(calls: list[tuple[str, ast.Call]], *methods: str) -> tuple[str, ...]:
    arguments = (argument for method, call in calls if method in methods for argument in call.args)
    return tuple(str(one.value) for one in arguments if isinstance(one, ast.Constant))


def _imports(tree: ast.Module) -> Iterator[str]:
    for node in tree.body:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module


def _prediction(call: ast.Call) -> PredictCall:
    """Reads `grader.predict(name, guess, options)`. A name that is computed is left empty."""
    given = dict(zip(("name", "guess", "options"), call.args, strict=False))
    given |= {str(keyword.arg): keyword.value for keyword in call.keywords}
    name = given.get("name")
    listed = ast.walk(given["options"]) if "options" in given else ()
    options = tuple(str(part.value) for part in listed if isinstance(part, ast.Constant))
    return PredictCall(str(name.value) if isinstance(name, ast.Constant) else "", options)
