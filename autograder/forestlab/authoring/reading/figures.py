"""Reads from figures.py which questions each figure waits for, and which variables it takes."""

import ast
from pathlib import Path

from ...checking.names import parameters_of
from ...model.assignment import Figure
from .blame import blame


def read_figures(text: str, path: Path) -> dict[str, Figure]:
    """Finds the functions that are marked `@figure(...)`. The file is parsed, and never run."""
    with blame(path):
        body = ast.parse(text, path).body
    figures = {}
    for function in (node for node in body if isinstance(node, ast.FunctionDef)):
        for decorator in function.decorator_list:
            match decorator:
                case ast.Call(ast.Name("figure"), arguments):
                    after = [str(one.value) for one in arguments if isinstance(one, ast.Constant)]
                    parameters = parameters_of(function)
                    figures[function.name] = Figure(function.name, tuple(after), tuple(parameters))
    return figures
