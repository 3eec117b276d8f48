"""The names that a top-level statement sets and reads, as Python's compiler sees them."""

import __future__

import ast
import dis
import inspect
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from types import CodeType

# Annotations are never evaluated, so nothing depends on the names in them.
LAZY_ANNOTATIONS = __future__.annotations.compiler_flag


@dataclass(frozen=True)
class Names:
    """The notebook's variables that some top-level statements set and read."""

    binds: set[str] = field(default_factory=set)
    reads: set[str] = field(default_factory=set)  # when they run
    later: set[str] = field(default_factory=set)  # when a function that they define is called

    @property
    def uses(self) -> set[str]:
        return self.reads | self.later


def names_in(*statements: ast.stmt) -> Names:
    """Finds the names that these statements set and read, from the code that they compile to."""
    names = Names()
    for statement in statements:
        _add_names(statement, names)
    return names


def _add_names(statement: ast.stmt, names: Names) -> None:
    flags = LAZY_ANNOTATIONS | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    try:
        with warnings.catch_warnings(action="ignore"):
            top = compile(ast.Module([statement], []), "", "exec", flags)
    except SyntaxError:  # such as a `return` outside a function, which parses
        return
    defines = isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
    for code in nested(top):
        waits = defines and code.co_flags & inspect.CO_OPTIMIZED
        for step in dis.get_instructions(code):
            if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
                (names.later if waits else names.reads).add(step.argval)
            elif step.opname in ("STORE_NAME", "STORE_GLOBAL") and code is top:
                names.binds.add(step.argval)


def altered(node: ast.AST) -> Iterator[tuple[str, bool]]:
    """The objects that a statement changes, and whether by a call, as `model.fit(X, y)` does."""
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef() | ast.Lambda():
            return
        case ast.Expr(ast.Call(func=ast.Attribute() as part)):
            yield _root(part), True
        case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
            yield _root(node), False
        case _:
            for child in ast.iter_child_nodes(node):
                yield from altered(child)


def _root(node: ast.AST) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested(constant)


def code_lines(source: str) -> list[str]:
    return [code for line in source.split("\n") if (code := line.split("#")[0].strip())]


def defined_name(line: str) -> str:
    """The name that a top-level line defines, even if the rest of its cell is not Python."""
    found = re.match(r"def (\w+)|(\w+) *=(?!=)", line)
    return (found[1] or found[2]) if found else ""
