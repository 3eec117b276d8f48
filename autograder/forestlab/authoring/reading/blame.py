"""Runs an author's Python files, and reports their errors by file and line."""

import contextlib
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from ...errors import UserError
from ...model.source_file import shown
from .text import read_text


@contextlib.contextmanager
def blame(path: Path) -> Iterator[None]:
    """Turns any error into a message that names the last line of this file that led to it."""
    try:
        yield
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        if isinstance(error, SyntaxError) and error.filename == str(path):
            lines.append(error.lineno)
        if isinstance(error, UserError) and not lines:
            raise
        cause = str(error) if isinstance(error, UserError) else f"{type(error).__name__}: {error}"
        raise UserError(f"{shown(path)}, line {lines[-1] if lines else 1}: {cause}") from None


def run_script(path: Path) -> dict[str, Any]:
    """Runs an author's Python file, and gives its variables."""
    module = ModuleType(f"forestlab_source_{path.parent.name}_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # dataclasses look their module up
    source = read_text(path)
    with blame(path):
        exec(compile(source, str(path), "exec"), vars(module))
    return vars(module)
