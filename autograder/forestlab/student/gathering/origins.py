"""Notes, as cells run, which statements made each of the kernel's names.

It stays in the kernel. Only the statements that a right answer uses go into its receipt.
"""

import ast
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from types import FunctionType
from typing import Any
from weakref import WeakKeyDictionary

from IPython.core.inputtransformer2 import TransformerManager

from ...checking.names import Names, altered, defined_name, names_in
from ...checking.receipts import cell_digest
from .brought import Brought, Listener, brought_earlier
from .own_modules import Module, one_name_each, top_level
from .routes import literal_key

RUNS_ITS_TEXT = ("time", "capture", "prun")  # magics whose code sets names as usual
MAX_STATEMENTS = 50  # behind one name
_ABSENT = object()


@dataclass(frozen=True, eq=False)
class Statement:
    source: str
    node: ast.stmt
    names: Names
    cell: str  # the digest of the cell that it stood in
    line: int = 0  # in that cell
    script: Module | None = None  # code with variables of its own, from which it takes its names
    is_brought: bool = False  # by `%run` or `exec`
    # The statements behind each name that it read, when it ran. Those names may be gone since.
    inputs: dict[str, tuple["Statement", ...]] = field(default_factory=dict)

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
        self._listener = Listener(namespace)
        self._statements_brought: dict[Brought, list[Statement]] = {}
        self.running = ""

    def watch(self, shell: Any) -> None:
        for self.running in shell.history_manager.input_hist_raw:  # the cells before the set-up
            self._listener.brought = [
                brought
                for statement in statements_of(self.running)
                for brought in brought_earlier(statement.node, statement.line, self.namespace)
            ]
            self._known = self.now()
        self._end_cell()
        self._listener.start()
        shell.events.register("pre_run_cell", self._before_cell)
        shell.events.register("post_run_cell", self._after_cell)

    def _before_cell(self, info: Any) -> None:
        self._end_cell()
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
        self._end_cell()

    def _end_cell(self) -> None:
        self.running, self._before = "", {}
        self._listener.brought, self._statements_brought = [], {}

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
        makers = {name: origin.statements for name, origin in known.items()}
        for statement in self._statements_run():
            for name in statement.names.reads & makers.keys():
                statement.inputs[name] = makers[name]
            makers |= dict.fromkeys(statement.names.binds, (statement,))
            # A cell goes on after a script has failed, and `exec` may have set only local names.
            surely_ran = finished and not statement.is_brought
            for name in statement.names.binds & self.namespace.keys():
                if self._is_new(name) or (surely_ran and statement.always_binds):
                    afresh = statement.always_binds and name not in statement.names.reads
                    earlier = () if afresh or name not in known else known[name].statements
                    known[name] = Origin(self.namespace[name], (*earlier, statement))
            for name, by_call in {*altered(statement.node), *_filled_by_exec(statement)}:
                if (origin := known.get(name)) and statement not in origin.statements[-1:]:
                    is_code = isinstance(origin.value, type | FunctionType)
                    if not (by_call and is_code):
                        known[name] = Origin(origin.value, (*origin.statements, statement))
                        makers[name] = known[name].statements
        return {
            name: Origin(origin.value, origin.statements[-MAX_STATEMENTS:])
            for name, origin in known.items()
            if self.namespace.get(name, _ABSENT) is origin.value
        }

    def _statements_run(self) -> list[Statement]:
        """The running cell's statements, each followed by those that it brought in."""
        own = statements_of(self.running)
        following: dict[Statement, list[Statement]] = {statement: [] for statement in own}
        for brought in self._listener.brought if own else ():
            bringer = _bringer(own, brought.line)
            if brought not in self._statements_brought:
                self._statements_brought[brought] = _statements_in(brought, bringer, self.namespace)
            following[bringer] += self._statements_brought[brought]
        run = (one for statement in own for one in (statement, *following[statement]))
        return [one for statement in run for one in _without_star(statement)]


def _without_star(statement: Statement) -> list[Statement]:
    """`from ours import *` as an import of each name that it brought."""
    node = statement.node
    if not (isinstance(node, ast.ImportFrom) and node.names[0].name == "*"):
        return [statement]
    return [
        Statement(ast.unparse(one), one, names_in(one), statement.cell, is_brought=True)
        for one in one_name_each(node, "")
    ]


def _bringer(statements: list[Statement], line: int) -> Statement:
    """The statement at a line. Several share one after a semicolon, or under `%%time`."""
    start = max((one.line for one in statements if one.line <= line), default=statements[0].line)
    there = [one for one in statements if one.line == start]
    return next((one for one in there if {"exec", "get_ipython"} & one.names.reads), there[0])


def _statements_in(
    brought: Brought, bringer: Statement, namespace: dict[str, Any]
) -> list[Statement]:
    """Statements that set the notebook's names as the code that was brought in did."""
    try:
        with warnings.catch_warnings(action="ignore"):
            body = top_level(ast.parse(brought.text).body, is_main=True)
    except (SyntaxError, ValueError):
        return []
    script, name = None, f"_script_{cell_digest(brought.text)}"
    if brought.script_globals is not None:
        script = Module(name, "", body, brought.script_globals)
        names = sorted(one for one in script.namespace if not one.startswith("__"))
        made = set().union(*script.makers.values())
        body = [ast.parse(f"from {name} import {one}").body[0] for one in names if one in made]
    elif (given := dict_given_to_exec(bringer.node)) and type(namespace.get(given)) is dict:
        script = Module(name, "", body, namespace[given])
        body = ast.parse(f"exec(..., {given})").body  # the receipt fills in what is reached
    return [
        Statement(ast.unparse(node), node, names_in(node), bringer.cell, bringer.line, script, True)
        for node in body
    ]


def dict_given_to_exec(tree: ast.AST) -> str:
    """The name `space`, if the statement has `exec(text, space)`."""
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Name("exec"), [_, ast.Name(name)]):
                return name
    return ""


def _filled_by_exec(statement: Statement) -> list[tuple[str, bool]]:
    name = dict_given_to_exec(statement.node) if statement.script else ""
    return [(name, False)] if name else []


@lru_cache(maxsize=1)
def statements_of(cell: str) -> list[Statement]:
    digest = cell_digest(cell)
    return [
        Statement(source, node, names_in(node), digest, line) for source, node, line in _split(cell)
    ]


def _split(cell: str) -> Iterator[tuple[str, ast.stmt, int]]:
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
                yield from ((source, inner, node.lineno) for source, inner, _ in _split(text))
            case ast.Assign(
                value=ast.Call(ast.Attribute(attr="run_line_magic"), [ast.Constant("env"), asked])
            ) if str(name := literal_key(asked)).isidentifier():
                # A receipt has no magics, and its proof must see which variable is asked for.
                node.value = ast.parse(f"__import__('os').environ[{name!r}]", mode="eval").body
                yield ast.unparse(node), node, node.lineno
            case _:
                yield _source_of(node, lines), node, node.lineno


def _source_of(node: ast.stmt, lines: list[bytes]) -> str:
    """With its decorators. `ast.get_source_segment` takes seconds on the set-up cell."""
    own = lines[node.lineno - 1 : node.end_lineno]
    own[-1] = own[-1][: node.end_col_offset]
    own[0] = own[0][node.col_offset :]
    first = min((one.lineno for one in getattr(node, "decorator_list", [])), default=node.lineno)
    return b"\n".join([*lines[first - 1 : node.lineno - 1], *own]).decode()
