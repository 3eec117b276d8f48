"""Notes, as cells run, which statements made each of the kernel's names.

It stays in the kernel. Only the statements that a right answer uses go into its receipt.
"""

import ast
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from types import FunctionType
from typing import Any
from weakref import WeakKeyDictionary

from IPython.core.inputtransformer2 import TransformerManager

from ..checking.receipts import cell_digest
from ..checking.statements import Names, defined_name, names_in

RUNS_ITS_TEXT = ("time", "capture", "prun")  # magics whose code sets names as usual
MAX_STATEMENTS = 50  # behind one name
_ABSENT = object()


@dataclass(frozen=True, eq=False)
class Statement:
    source: str
    node: ast.stmt
    names: Names
    cell: str  # the digest of the cell that it stood in

    @property
    def always_binds(self) -> bool:
        return not isinstance(self.node, ast.If | ast.For | ast.While | ast.Try | ast.Match)


@dataclass(frozen=True)
class Origin:
    value: Any
    statements: tuple[Statement, ...]  # the one that set it, and those that built on that


class Origins:
    def __init__(self, namespace: dict[str, Any]) -> None:
        self.namespace = namespace
        self._failed: set[str] = set()  # names whose cell, when it last ran, failed to set them
        self._known: dict[str, Origin] = {}
        # Also for a function whose name has been taken, as it may be put back without a statement.
        self._functions: WeakKeyDictionary[Any, tuple[Statement, ...]] = WeakKeyDictionary()
        self._before: dict[str, Any] = {}
        self.running = ""

    def watch(self, shell: Any) -> None:
        for self.running in shell.history_manager.input_hist_raw:  # the cells before the set-up
            self._known = self.now()
        self.running = ""
        shell.events.register("pre_run_cell", self._before_cell)
        shell.events.register("post_run_cell", self._after_cell)

    def _before_cell(self, info: Any) -> None:
        self.running, self._before = info.raw_cell, dict(self.namespace)
        self._failed -= set(map(defined_name, self.running.split("\n")))

    def _after_cell(self, result: Any) -> None:
        finished = bool(result and result.success)
        self._known = self.now(finished)
        for origin in self._known.values():
            if isinstance(origin.value, FunctionType):
                self._functions.setdefault(origin.value, origin.statements)
        if not finished:
            defined = map(defined_name, self.running.split("\n"))
            self._failed |= {name for name in defined if name and not self._is_new(name)}
        self.running, self._before = "", {}

    def _is_new(self, name: str) -> bool:
        return self.namespace.get(name, _ABSENT) is not self._before.get(name, _ABSENT)

    def failed(self, name: str) -> bool:
        """Whether the kernel holds, at best, a value from before the student's last edit."""
        return name in self._failed

    def now(self, finished: bool = False) -> dict[str, Origin]:
        """With what the running cell has done so far, since it may hold a check too."""
        known = dict(self._known)
        for function, statements in self._functions.items():
            name = function.__name__
            is_back = name not in known or known[name].value is not function
            if is_back and self.namespace.get(name) is function:
                known[name] = Origin(function, statements)
        for statement in statements_of(self.running):
            for name in statement.names.binds & self.namespace.keys():
                if self._is_new(name) or (finished and statement.always_binds):
                    afresh = statement.always_binds and name not in statement.names.reads
                    earlier = () if afresh or name not in known else known[name].statements
                    known[name] = Origin(self.namespace[name], (*earlier, statement))
            for name, by_call in set(altered(statement.node)):
                if (origin := known.get(name)) and statement not in origin.statements[-1:]:
                    is_code = isinstance(origin.value, type | FunctionType)
                    if not (by_call and is_code):
                        known[name] = Origin(origin.value, (*origin.statements, statement))
        return {
            name: Origin(origin.value, origin.statements[-MAX_STATEMENTS:])
            for name, origin in known.items()
            if self.namespace.get(name, _ABSENT) is origin.value
        }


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


@lru_cache(maxsize=1)
def statements_of(cell: str) -> list[Statement]:
    digest = cell_digest(cell)
    return [Statement(source, node, names_in(node), digest) for source, node in _split(cell)]


def _split(cell: str) -> Iterator[tuple[str, ast.stmt]]:
    try:
        with warnings.catch_warnings(action="ignore"):  # the student has seen them once
            python = TransformerManager().transform_cell(cell)
            nodes, lines = ast.parse(python).body, python.encode().splitlines()
    except Exception:  # whatever it is, the kernel could not run it either
        return
    for node in nodes:
        match node:
            case ast.Expr(
                ast.Call(
                    func=ast.Attribute(attr="run_cell_magic" | "run_line_magic"),
                    args=[ast.Constant(magic), *_, ast.Constant(str(text))],
                )
            ) if magic in RUNS_ITS_TEXT:
                yield from _split(text)
            case _:
                yield _source_of(node, lines), node


def _source_of(node: ast.stmt, lines: list[bytes]) -> str:
    """With its decorators. `ast.get_source_segment` takes seconds on the set-up cell."""
    own = lines[node.lineno - 1 : node.end_lineno]
    own[-1] = own[-1][: node.end_col_offset]
    own[0] = own[0][node.col_offset :]
    first = min((one.lineno for one in getattr(node, "decorator_list", [])), default=node.lineno)
    return b"\n".join([*lines[first - 1 : node.lineno - 1], *own]).decode()
