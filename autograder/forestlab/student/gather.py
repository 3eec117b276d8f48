"""Makes an answer's receipt: what it uses, from the kernel as it is now, and nothing else."""

import ast
import importlib.util
import sys
import sysconfig
import tokenize
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import numpy as np
import pandas as pd

from ..checking.plain import MAX_DEPTH, encode, is_whole
from ..checking.receipts import Receipt
from ..checking.workspace import Workspace
from .origins import Origin, Statement

SUPPLIED = ("grader", "show", "get_ipython", "open")  # a kernel's, for which a receipt has its own
LARGE = 100_000  # characters of a value, past which the statement that made it travels instead


class Gatherer:
    def __init__(self, question: str, workspace: Workspace, origins: dict[str, Origin]) -> None:
        self.receipt = Receipt(question)
        self.left_out: list[str] = []  # names that it uses, and that no cell is known to have made
        self._workspace, self._namespace, self._origins = workspace, workspace.namespace, origins
        self._seen: set[str | Statement] = set()

    def gather(self, asked: Iterable[str]) -> Receipt:
        """`asked` names what the check looked at: a function, or else a value as it stands."""
        for name in asked:
            if callable(self._namespace.get(name)):
                self._add(name)
            elif name in self._namespace:
                self._add_value(name, encode(self._namespace[name]))
        self.receipt.statements = list(_imports_once(self.receipt.statements))
        self.receipt.cells = sorted(set(self.receipt.cells))
        return self.receipt

    def _add(self, name: str) -> None:
        if name in self._seen or name not in self._namespace:
            return
        self._seen.add(name)
        value, origin = self._namespace[name], self._origins.get(name)
        if name in SUPPLIED and not (origin and isinstance(value, FunctionType)):
            return
        if name in self._workspace.data and not self._workspace.changed([name]):
            self.receipt.given.append(name)
        elif line := _import_line(name, value):
            self._add_code(line, ast.parse(line))
        elif is_whole(encoded := encode(value)) and (
            not origin or (is_exact(value) and len(str(encoded)) < LARGE)
        ):
            self._add_value(name, encoded)
        elif origin:
            for statement in origin.statements:
                self._add_statement(statement)
        else:
            self.left_out.append(name)

    def _add_value(self, name: str, encoded: Any) -> None:
        self._seen.add(name)
        self.receipt.values[name] = encoded
        if name in self._origins:
            self.receipt.cells.append(self._origins[name].statements[0].cell)

    def _add_statement(self, statement: Statement) -> None:
        if statement in self._seen:
            return
        self._seen.add(statement)
        for name in sorted(statement.names.reads):
            self._add(name)
        self._add_code(statement.source, statement.node)
        self.receipt.cells.append(statement.cell)
        for name in sorted(statement.names.later):
            self._add(name)

    def _add_code(self, source: str, tree: ast.AST) -> None:
        for module in self._submodules(tree):
            self._add_module(module)
            # Under a spare name, as the student's `os` or `sklearn` may mean something else.
            self.receipt.statements.append(f"import {module} as _submodule")
        for module in _imported(tree, ""):
            self._add_module(module)
        self.receipt.statements.append(source)

    def _submodules(self, tree: ast.AST) -> list[str]:
        """Such as `concurrent.futures`, which importing only `concurrent` does not bring."""

        def module(node: ast.AST) -> ModuleType | None:
            value = None
            if isinstance(node, ast.Name):
                value = self._namespace.get(node.id)
            elif isinstance(node, ast.Attribute) and (parent := module(node.value)):
                value = sys.modules.get(f"{parent.__name__}.{node.attr}")
            return value if isinstance(value, ModuleType) else None

        parts = (node for node in ast.walk(tree) if isinstance(node, ast.Attribute))
        return sorted({found.__name__ for part in parts if (found := module(part))})

    def _add_module(self, name: str) -> None:
        """A module of the student's own travels as its source, with those that it imports."""
        module = sys.modules.get(name)
        if name in self.receipt.modules or module is None or not _is_own(module):
            return
        try:
            with tokenize.open(str(module.__file__)) as file:
                tree = ast.parse(source := file.read())
        except (OSError, SyntaxError, ValueError):  # deleted or spoilt since it was imported
            self.left_out.append(name)
            return
        self.receipt.modules[name] = source
        parent = name
        while parent := parent.rpartition(".")[0]:
            self._add_module(parent)
            self.receipt.modules.setdefault(parent, "")  # a folder with no __init__.py
        for imported in _imported(tree, module.__package__ or ""):
            self._add_module(imported)


def _imports_once(statements: list[str]) -> Iterator[str]:
    for at, statement in enumerate(statements):
        if not (statement.startswith("import ") and statement in statements[:at]):
            yield statement


def _imported(tree: ast.AST, package: str) -> Iterator[str]:
    """The names that may be modules, in a tree's import statements."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            name = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield from (name, *(f"{name}.{alias.name}" for alias in node.names))


def _is_own(module: ModuleType) -> bool:
    path = Path(getattr(module, "__file__", None) or "")
    installed = {"site-packages", "dist-packages"} & set(path.parts)
    standard = path.is_relative_to(sysconfig.get_path("stdlib"))
    ours = module.__name__.partition(".")[0] in ("forestlab", "__main__")
    return path.suffix == ".py" and not (installed or standard or ours)


def _import_line(name: str, value: Any) -> str:
    """From the shortest path that has it: private ones differ between a library's versions."""
    if isinstance(value, ModuleType):
        return f"import {value.__name__} as {name}"
    own_name = getattr(value, "__name__", None) if callable(value) else None
    if not isinstance(own_name, str):
        return ""
    owner = type(getattr(value, "__self__", value))  # of np.log2, or np.random.permutation
    parts = str(getattr(value, "__module__", None) or owner.__module__).split(".")
    for module in (".".join(parts[: end + 1]) for end in range(len(parts))):
        held = getattr(sys.modules.get(module), "__dict__", {})
        if module != "__main__" and held.get(own_name) is value:
            return f"from {module} import {own_name} as {name}"
    return ""


def is_exact(value: Any, depth: int = 0) -> bool:
    """Whether it comes back from plain data as the same kind of thing. A Counter does not."""
    if type(value) in (list, tuple, dict):
        items = [*value, *value.values()] if isinstance(value, dict) else value
        return depth < MAX_DEPTH and all(is_exact(item, depth + 1) for item in items)
    simple = (type(None), bool, int, float, str, np.ndarray, pd.Series, pd.DataFrame)
    return type(value) in simple or isinstance(value, np.generic)
