"""Finds the short ways in which a live value can be written into a receipt."""

import ast
import math
import sys
from types import ModuleType, SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

from ...model.plain import MAX_DEPTH

LARGE = 100_000  # characters of a value, past which the statement that made it travels instead


def is_exact(value: Any, depth: int = 0) -> bool:
    """Whether a value comes back from plain data as the same kind of thing. A Counter does not."""
    if type(value) in (list, tuple, dict):
        items = [*value, *value.values()] if isinstance(value, dict) else value
        return depth < MAX_DEPTH and all(is_exact(item, depth + 1) for item in items)
    simple = (type(None), bool, int, float, str, np.ndarray, pd.Series, pd.DataFrame)
    return type(value) in simple or isinstance(value, np.generic)


def namespace_source(value: Any) -> str:
    """Writes an expression for a small value of literals and namespaces. Any other has none."""

    def spell(part: Any) -> str:
        if type(part) is SimpleNamespace:
            return f"_types.SimpleNamespace(**{spell(vars(part))})"
        if type(part) is dict:
            return "{" + ", ".join(f"{spell(key)}: {spell(part[key])}" for key in part) + "}"
        if type(part) in (list, tuple):
            items = "".join(f"{spell(item)}, " for item in part)
            return f"[{items}]" if type(part) is list else f"({items})"
        is_finite = type(part) is float and math.isfinite(part)
        if is_finite or type(part) in (type(None), bool, int, str):
            return repr(part)
        raise ValueError("not a literal")

    try:
        source = ast.unparse(ast.parse(spell(value)))
    except (ValueError, SyntaxError, RecursionError, MemoryError):
        return ""
    return source if len(source) < LARGE else ""


def import_line(name: str, value: Any) -> str:
    """Writes an import that gives a name this module or function, if one does.

    It uses the shortest path that has it, as private paths differ between a library's versions.
    """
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
