"""Records the code that a cell brings in with `%run` or `exec`, at the moment that it runs.

Python's audit events show the very text, however it was put together, and whatever becomes of
its file afterwards.
"""

import ast
import contextlib
import importlib.util
import shlex
import sys
import traceback
from dataclasses import dataclass
from pathlib import Path
from types import FrameType
from typing import Any

from .routes import literal_key

MAX_TEXTS = 200  # for one cell, which may call `exec` in a loop


@dataclass(frozen=True, eq=False)
class Brought:
    """Code that a cell ran with `%run` or `exec`."""

    text: str
    line: int  # of the cell, where it was brought in
    script_globals: dict[str, Any] | None = None  # from `%run` without `-i`


class Listener:
    """Collects the code that the running cell brings in.

    Python cannot remove an audit hook, so this one stays, and returns at once from any other event.
    """

    def __init__(self, namespace: dict[str, Any]) -> None:
        self.brought: list[Brought] = []
        self._namespace = namespace
        self._compiled: dict[str, str | bytes] = {}  # the latest text under each file name

    def start(self) -> None:
        sys.addaudithook(self._hear)

    def _hear(self, event: str, args: tuple[Any, ...]) -> None:
        if event == "compile" or event == "exec":
            with contextlib.suppress(Exception):  # or it would be raised in the student's cell
                self._note(event, args, sys._getframe(1))

    def _note(self, event: str, args: tuple[Any, ...], frame: FrameType) -> None:
        """Takes the text from an event, if a cell or `%run` caused it in this frame."""
        code, in_ipython = frame.f_code, _package_of(frame) == "IPython"
        by_a_cell = frame.f_globals is self._namespace and {"exec", "compile"} & {*code.co_names}
        if in_ipython and code.co_name == "ast_parse" and _is_in_another_notebook(frame):
            self._add(args[0], frame)
        elif not (by_a_cell or (in_ipython and code.co_name == "execfile")):
            return
        elif event == "compile":
            self._compiled[str(args[1])] = args[0]
        else:
            ran_in = frame.f_locals["glob"] if in_ipython else self._namespace
            text = self._compiled[args[0].co_filename]
            self._add(text, frame, None if ran_in is self._namespace else ran_in)

    def _add(self, text: str | bytes, frame: FrameType, own: dict[str, Any] | None = None) -> None:
        """Keeps a text, with the line of the cell that led to it. `own` is a script's variables."""
        line = 0
        for caller, number in traceback.walk_stack(frame):
            if caller.f_code.co_name == "run_code" and not _is_in_another_notebook(caller):
                break
            if _package_of(caller) == "forestlab":  # a check is calling the answer
                return
            line = number
        if len(self.brought) < MAX_TEXTS:
            source = text if isinstance(text, str) else importlib.util.decode_source(text)
            self.brought.append(Brought(source, line, own))


def _package_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]


def _is_in_another_notebook(frame: FrameType) -> bool:
    """Whether a frame runs under `%run other.ipynb`."""
    callers = (caller.f_code.co_name for caller, _ in traceback.walk_stack(frame))
    return "safe_execfile_ipy" in callers


def brought_earlier(node: ast.stmt, line: int, namespace: dict[str, Any]) -> list[Brought]:
    """Finds what a statement brought in before anything listened, by the text or file it names."""
    with contextlib.suppress(OSError, ValueError):
        match node:
            case ast.Expr(ast.Call(ast.Name("exec"), [ast.Constant(str(text)), *_])):
                return [Brought(text, line)]
            case ast.Expr(
                ast.Call(ast.Attribute(), [ast.Constant("run"), ast.Constant(str(rest))])
            ):
                words = shlex.split(rest)
                for name in [word for word in words if not word.startswith("-")][:1]:
                    text = Path(name).with_suffix(".py").read_text("utf-8")
                    return [Brought(text, line, None if "-i" in words else dict(namespace))]
        calls = [part for part in ast.walk(node) if isinstance(part, ast.Call) and part.args]
        first_arguments = {ast.unparse(call.func): call.args[0] for call in calls}
        opened = first_arguments.get("open") or first_arguments.get("Path")
        if "exec" in first_arguments and opened and isinstance(name := literal_key(opened), str):
            return [Brought(Path(name).read_text("utf-8"), line)]
    return []
