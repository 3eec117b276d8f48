"""Looks at a student's variables and calls their functions.

This runs beside the student's code: in their kernel, or in the grader's worker. It only
observes, and answers in JSON. Judging is done from these observations, elsewhere.
"""

import ast
import builtins
import contextlib
import dis
import inspect
import io
import itertools
import linecache
import random
import sys
import time
import tokenize
import traceback
import warnings
from collections.abc import Iterable, Iterator
from types import CodeType, FunctionType
from typing import Any, Protocol

import numpy as np
import pandas as pd

from ..model.plain import MAX_VALUES, decode, encode
from .names import nested
from .small_edits import small_edits
from .source_clues import parse_function

MAX_SOURCE = 5000
EDIT_SECONDS, EDITED = 1, "<edited>"


class Observer(Protocol):
    def look(self, name: str) -> Any: ...
    def call(self, name: str, args: list[Any], kwargs: dict[str, Any]) -> Any: ...
    def changed(self, names: list[str]) -> Any: ...
    def edited(self, name: str, args: list[Any], given: list[str]) -> Any: ...


class Workspace:
    def __init__(self, namespace: dict[str, Any], data: dict[str, Any]) -> None:
        self.namespace = namespace
        self.data = data

    def supply(self) -> None:
        """Sets the given variables ahead of their cells, so that deleting one costs nothing."""
        for name, value in self.data.items():
            self.namespace.setdefault(name, decode(value))

    def look(self, name: str) -> dict[str, Any]:
        if name not in self.namespace:
            return {"missing": True}
        value = self.namespace[name]
        if not callable(value):
            return {"value": encode(value)}
        function = inspect.unwrap(value)
        if not isinstance(function, FunctionType):
            return {"empty": False, "holes": False, "reads": [], "shadowed": [], "source": ""}
        codes, reads = list(nested(function.__code__)), sorted(self._globals_read(function))
        return {
            "empty": _does_nothing(function.__code__),
            "holes": any(constant is ... for code in codes for constant in code.co_consts),
            "reads": reads,
            "shadowed": shadowed_builtins(reads, self.namespace),
            "source": _source(function),
        }

    def _globals_read(self, function: FunctionType) -> set[str]:
        """The notebook's names that a function uses, itself or through the student's others."""
        names: set[str] = set()
        waiting = [function]
        while waiting:
            for code in nested(waiting.pop().__code__):
                for step in dis.get_instructions(code):
                    if step.opname == "LOAD_GLOBAL" and step.argval not in names:
                        names.add(step.argval)
                        used = self.namespace.get(step.argval)
                        if isinstance(used, FunctionType) and used.__globals__ is self.namespace:
                            waiting.append(used)
        return names

    def call(self, name: str, args: list[Any], kwargs: dict[str, Any]) -> dict[str, Any]:
        inputs = decode(args)
        outcome: dict[str, Any] = {"value": None, "error": "", "undefined": ""}
        with _fixed_chance() as drew, quietly() as screen:
            try:
                value = self.namespace[name](*inputs, **{k: decode(v) for k, v in kwargs.items()})
                if isinstance(value, Iterator):  # nothing could interrupt `list` of an endless one
                    value = list(itertools.islice(value, MAX_VALUES + 1))
                outcome["value"] = encode(value)
            except (Exception, SystemExit) as error:
                outcome["error"] = describe_error(error, self.namespace)
                outcome["undefined"] = undefined_name(error)
            outcome["random"] = drew()
        outcome["printed"] = screen.used
        outcome["altered"] = any(
            isinstance(now, np.ndarray | pd.Series | pd.DataFrame) and not _same(now, before)
            for now, before in zip(inputs, decode(args), strict=True)
        )
        return outcome

    def edited(self, name: str, args: list[Any], given: list[str]) -> list[list[Any]]:
        """What small edits of a function give, for a second at most. `given` lines are left be."""
        function = self.namespace.get(name)
        source = _source(function) if isinstance(function, FunctionType) else ""
        if not isinstance(function, FunctionType) or not (tree := parse_function(source)):
            return []
        lines, deadline = source.split("\n"), time.process_time() + EDIT_SECONDS
        own = {at for at, line in enumerate(lines, 1) if line.split("#")[0].strip() not in given}
        tried = []
        for slip in small_edits(tree, own):
            if time.process_time() > deadline:
                break
            with contextlib.suppress(Exception, _OutOfTime), _fixed_chance(), quietly():
                names = dict(function.__globals__)  # so that it calls its edited self
                exec(compile(ast.Module([slip.apply()], []), EDITED, "exec"), names)
                with _until(min(deadline, time.process_time() + EDIT_SECONDS / 4)):
                    value = encode(names[tree.name](*decode(args)))
                if len(str(value)) < 20_000:
                    tried.append([slip.kind, lines[slip.line - 1].strip()[:120], value])
        return tried

    def changed(self, names: list[str]) -> list[str]:
        """Those of these given variables that no longer hold what the notebook gave."""
        held = (name for name in names if name in self.data and name in self.namespace)
        return [name for name in held if not _same(self.namespace[name], decode(self.data[name]))]


def shadowed_builtins(names: Iterable[str], namespace: dict[str, Any]) -> list[str]:
    """Python's own functions among these names, where a variable has taken their place."""
    taken = (name for name in names if name in namespace and not callable(namespace[name]))
    return [name for name in taken if callable(getattr(builtins, name, None))]


def undefined_name(error: BaseException | None) -> str:
    return (error.name or "") if isinstance(error, NameError) else ""


def _same(now: Any, was: Any) -> bool:
    if isinstance(was, pd.Series | pd.DataFrame):
        return bool(was.equals(now))
    return repr(encode(now)) == repr(encode(was))  # as text, so that NaN equals NaN


def _source(function: FunctionType) -> str:
    try:
        return inspect.getsource(function)[:MAX_SOURCE]
    except (OSError, SyntaxError, tokenize.TokenError):  # made by exec, say
        return ""


def _does_nothing(code: CodeType) -> bool:
    """True of a body that is only a docstring, `...`, `pass` or `return ...`."""
    return all(
        step.opname in ("RESUME", "NOP", "RETURN_VALUE")
        or (step.opname in ("LOAD_CONST", "RETURN_CONST") and step.argval in (None, ...))
        for step in dis.get_instructions(code)
    )


class _OutOfTime(BaseException):
    pass


@contextlib.contextmanager
def _until(deadline: float) -> Iterator[None]:
    """Stops an edit that has made a loop endless, on any system and in any thread."""

    def trace(frame: Any, event: str, arg: Any) -> Any:
        if frame.f_code.co_filename != EDITED:
            return None
        if time.process_time() > deadline:
            raise _OutOfTime
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(before)


class _Screen(io.TextIOBase):
    """Notes that something was printed, and keeps none of it."""

    used = False

    def write(self, text: str) -> int:
        self.used = True
        return len(text)


@contextlib.contextmanager
def quietly() -> Iterator[_Screen]:
    with contextlib.redirect_stdout(_Screen()) as screen, warnings.catch_warnings(action="ignore"):
        yield screen


@contextlib.contextmanager
def _fixed_chance() -> Iterator[Any]:
    """Makes unseeded code repeatable, so that it cannot pass in class by luck and fail later."""

    def states() -> tuple[Any, ...]:
        _, words, position, *_ = np.random.get_state(legacy=True)
        return np.asarray(words).tobytes(), position, random.getstate()

    saved = np.random.get_state(), random.getstate()
    np.random.seed(987_654_321)
    random.seed(987_654_321)
    start = states()
    try:
        yield lambda: states() != start
    finally:
        np.random.set_state(saved[0])
        random.setstate(saved[1])


def describe_error(error: BaseException, namespace: dict[str, Any]) -> str:
    """An exception and the student's own line that led to it.

    The grader compiles cells under names like `<at cell 12>`; a kernel's names mean nothing.
    """
    # Where a library quotes a traceback, as cross-validation does, its last line is the cause.
    quoted = str(error).strip().partition("Traceback (most recent call last):")[2]
    message = quoted.rpartition("\n")[2] or f"{type(error).__name__}: {error}"
    if isinstance(error, SystemExit):
        text = "exit() was called"
    elif isinstance(error, MemoryError):
        text = "MemoryError: it ran out of memory"
    else:
        text = " ".join(message.split())[:320].removesuffix(":")
    return text + own_lines(error, namespace)


def own_lines(error: BaseException, namespace: dict[str, Any]) -> str:
    """Quotes the student's own lines that led to an error, in brackets, to follow its text."""
    own = [
        (frame.f_code, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals is namespace
    ]
    if not own:
        return ""
    # The line at fault may be the one that passed a helper the wrong thing.
    in_functions = [(code, line) for code, line in own if not code.co_name.startswith("<")]
    callers = [(code, line) for code, line in in_functions if code is not in_functions[-1][0]]
    quotes = [_quote(*at) for at in [*callers[-1:], own[-1]]]
    if callers and "`raise " in quotes[-1]:  # it would only repeat the message
        quotes.pop()
    return f" ({', which led to '.join(quotes)})"


def _quote(code: CodeType, line: int) -> str:
    filename = code.co_filename
    place = f"{filename[4:-1]}, line {line}: " if filename.startswith("<at ") else ""
    return f"{place}`{linecache.getline(filename, line).strip()[:120]}`"
