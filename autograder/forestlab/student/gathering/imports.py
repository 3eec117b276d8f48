"""Reads import statements: which modules they load, and which names they bring."""

import ast
import importlib.util
import sys
from collections.abc import Iterator

from .routes import (
    WHOLE,
    Route,
    attribute,
)


def absolute_name(node: ast.ImportFrom, package: str) -> str:
    """Gives the full name of the module that a `from` import reads, or nothing if it has none."""
    try:
        return importlib.util.resolve_name("." * node.level + (node.module or ""), package)
    except ImportError:  # it failed in the kernel too
        return ""


def imports_in(tree: ast.AST, package: str) -> Iterator[tuple[str, str, str, Route]]:
    """Yields four things for each imported name.

    They are the name, the module that is loaded for it, the module that holds its value, and the
    route from that module to the value.
    """
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                source = alias.name if alias.asname else alias.name.partition(".")[0]
                yield alias.asname or source, alias.name, source, WHOLE
        elif isinstance(node, ast.ImportFrom) and (source := absolute_name(node, package)):
            for alias in _spelt_out(node, package):
                child = f"{source}.{alias.name}"
                if child in sys.modules and _holds_module(source, alias.name):
                    yield alias.asname or alias.name, child, child, WHOLE
                else:
                    yield alias.asname or alias.name, source, source, (attribute(alias.name),)


def _holds_module(package: str, name: str) -> bool:
    """Whether a package's name for a module still means it, and not a function from it."""
    held = getattr(sys.modules.get(package), "__dict__", {})
    return held.get(name) is sys.modules[f"{package}.{name}"]


def modules_named(node: ast.stmt, package: str) -> list[str]:
    """Lists the modules that an import statement gives a name to."""
    if not isinstance(node, ast.Import | ast.ImportFrom):
        return []
    return [loaded for _, loaded, _, start in imports_in(node, package) if not start]


def loading_of(node: ast.stmt, package: str) -> list[ast.stmt]:
    """Gives a statement for what `from ours import x` does besides setting `x`: it runs `ours`."""
    source = absolute_name(node, package) if isinstance(node, ast.ImportFrom) else ""
    return ast.parse(f"import {source} as _loaded").body if source not in ("", "__future__") else []


def _spelt_out(node: ast.ImportFrom, package: str) -> list[ast.alias]:
    """Lists the names of an import, with `*` replaced by those that it brought."""
    if node.names[0].name != "*":
        return node.names
    held = getattr(sys.modules.get(absolute_name(node, package)), "__dict__", {})
    public = [name for name in held if not name.startswith("_")]
    return [ast.alias(name) for name in held.get("__all__", public)]


def one_name_each(node: ast.stmt, package: str) -> list[ast.stmt]:
    """Splits an import into one statement for each name, so that any can be left out."""
    parts: list[ast.stmt] = [node]
    if isinstance(node, ast.Import):
        parts = [ast.Import([alias]) for alias in node.names]
    elif isinstance(node, ast.ImportFrom):
        aliases = _spelt_out(node, package)
        parts = [ast.ImportFrom(node.module, [alias], node.level) for alias in aliases]
    return [ast.fix_missing_locations(part) for part in parts]
