"""Reads otter test files."""

import contextlib
import importlib
import importlib.util
import sys
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from ..model.question import Question

_importing = threading.Lock()


def read_question(source: str, path: str) -> Question:
    with _importing, _otter_test_files() as otter:
        test_file = otter.ExceptionTestFile.from_string(source, path)
    resolved = sorted(test_file.test_cases, key=lambda case: case.hidden)
    if not resolved:
        raise ValueError("it has no function marked @test_case()")
    names = resolved[0].body.test_func.__globals__
    title = (names.get("__doc__") or "").strip().split("\n")[0].rstrip(".")
    points = names["points"] if isinstance(names.get("points"), int | float) else test_file.possible
    hints, cases = _listed(names.get("hints") or []), [case.body for case in resolved]
    shares = [] if names.get("all_or_nothing", True) else [case.points for case in resolved]
    return Question(test_file.name, title, round(points, 6), hints, cases, shares, source)


def _listed(hints: Any) -> list[str]:
    """One text is one hint, and not a hint for each letter."""
    return list(hints) if isinstance(hints, Iterable) and not isinstance(hints, str) else [hints]


@contextlib.contextmanager
def _otter_test_files() -> Iterator[ModuleType]:
    """Otter's own test-file classes, without the rest of otter.

    `import otter` brings in nbconvert and widgets: one to four seconds of every grading, and
    libraries that the grading image then needs. So its two packages are stood in for, by empty
    ones with the same paths, only while a test file is being read.
    """
    module = "otter.test_files.exception_test"
    if "otter" in sys.modules:
        yield importlib.import_module(module)
        return
    spec = importlib.util.find_spec("otter")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("otter-grader is not installed")
    root = Path(spec.origin).parent
    for name, folder in (("otter", root), ("otter.test_files", root / "test_files")):
        sys.modules[name] = ModuleType(name)
        sys.modules[name].__path__ = [str(folder)]
    try:
        loaded = importlib.import_module(module)
        vars(sys.modules["otter.test_files"])["test_case"] = loaded.test_case
        yield loaded
    finally:
        for name in [name for name in sys.modules if name.split(".")[0] == "otter"]:
            del sys.modules[name]
