"""Runs a student's cells in an IPython shell, one top-level statement at a time."""

import ast
import builtins
import getpass
import linecache
import re
import sys
from types import ModuleType
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from ..student.workspace import Workspace, describe_error
from .stand_ins import Inert, InertModules, QuietGrader

COLAB_PYTHON = (3, 13)
INSTALLERS = ["pip", "conda", "mamba", "uv"]
SKIPPED_MAGICS = [*INSTALLERS, "matplotlib", "timeit", "debug", "pdb", "sx", "system", "load_ext"]
_WRAPPING_MAGIC = re.compile(r"\A(\s*)%%(?:time|capture|prun)\b.*")
_NEWER_SYNTAX = re.compile(r"""\bf["']|^\s*type \w|^\s*(def|class) \w+\[""", re.MULTILINE)
_ABSENT = object()


class Shell:
    def __init__(self, data: dict[str, Any]) -> None:
        config = Config({"HistoryManager": {"enabled": False, "hist_file": ":memory:"}})
        self.ipython = InteractiveShell.instance(config=config)
        self.namespace: dict[str, Any] = self.ipython.user_ns
        self.workspace = Workspace(self.namespace, data)
        self.workspace.supply()
        self.grader = QuietGrader(data)
        self.statements: list[ast.stmt] = []
        self.filename = ""
        # Set once a cell reaches for something that exists only in class: from then on an error
        # says nothing about the student's work, and the rest of the cell still runs.
        self.excused = False
        self.kept: dict[str, Any] = {}
        self.displaced: dict[str, Any] = {}
        self._stand_in()

    def _stand_in(self) -> None:
        def excuse(*args: Any, **kwargs: Any) -> str:
            self.excused = True
            return ""

        self.ipython.system = self.ipython.getoutput = excuse  # type: ignore[method-assign]
        for name in SKIPPED_MAGICS:
            self.ipython.register_magic_function(excuse, "line", name)
        vars(builtins).update(input=excuse, breakpoint=excuse, get_ipython=lambda: self.ipython)
        getpass.getpass = excuse
        sys.meta_path.append(InertModules(Inert(excuse)))
        # The upload's own set-up cell runs, and gets these in place of what it carries.
        given = self.grader, Inert()
        for platform in ("notebook", "nbgrader"):
            module = sys.modules[f"forestlab.student.{platform}"] = ModuleType(platform)
            vars(module)["start"] = lambda *args: given
        self.namespace.update(grader=given[0], show=given[1], exit=sys.exit, quit=sys.exit)

    def open(self, label: str, source: str) -> dict[str, Any]:
        """Parses a cell, and gives the line on which each of its statements starts."""
        self.filename, self.statements, self.excused = f"<at {label}>", [], False
        lines = [line + "\n" for line in source.split("\n")]
        linecache.cache[self.filename] = (len(source), None, lines, self.filename)
        source = _WRAPPING_MAGIC.sub(r"\1", source)
        dropped = source[: len(source) - len(source.lstrip())].count("\n")  # by IPython
        try:
            python = "\n" * dropped + self.ipython.transform_cell(source)
            self.statements = ast.parse(python, self.filename).body
        except SyntaxError as error:
            return {"error": _describe_syntax_error(error, label, source)}
        except Exception as error:
            return {"error": f"{describe_error(error, self.namespace)} ({label})"}
        return {"lines": [statement.lineno for statement in self.statements]}

    def step(self, index: int, passed: list[str]) -> dict[str, Any]:
        self.grader.passed, self.grader.asked = passed, []
        before = dict(self.namespace)
        statement = self.statements[index]
        reply: dict[str, Any] = {}
        try:
            code = compile(ast.Module([statement], []), self.filename, "exec")
            self.excused |= "get_ipython" in code.co_names
            exec(code, self.namespace)
        except MemoryError:
            return {"out of memory": True}
        except BaseException as error:
            self.excused |= isinstance(error, ImportError | OSError)
            reply = {"error": describe_error(error, self.namespace), "go on": self.excused}
            if isinstance(error, SyntaxError) and error.filename == self.filename:
                reply["error"] += f" ({self.filename[4:-1]}, line {statement.lineno})"
            reply["undefined"] = error.name if isinstance(error, NameError) else None
        now = list(self.namespace.items())
        bound = [name for name, value in now if before.get(name, _ABSENT) is not value]
        if isinstance(statement, ast.Import | ast.ImportFrom):
            self.keep(bound)
        return {**reply, "bound": bound, "checked": self.grader.asked}

    def keep(self, names: list[str]) -> None:
        """Remembers what these names mean now, in case a later cell reuses one."""
        self.kept |= {name: self.namespace[name] for name in names if name in self.namespace}

    def mend(self, names: list[str]) -> list[str]:
        """Gives reused names and shadowed builtins their meaning back, until `unmend`."""
        for name in names:
            meant = self.kept.get(name, vars(builtins).get(name, _ABSENT))
            if meant is not _ABSENT and self.namespace.get(name, meant) is not meant:
                self.displaced[name], self.namespace[name] = self.namespace[name], meant
        return list(self.displaced)

    def unmend(self) -> None:
        self.namespace.update(self.displaced)
        self.displaced = {}


def _describe_syntax_error(error: SyntaxError, label: str, source: str) -> str:
    lines = source.split("\n")
    number = min(error.lineno or 1, len(lines))
    line = lines[number - 1].strip()
    text = f"{type(error).__name__}: {error.msg} ({label}, line {number}: `{line[:120]}`)"
    if sys.version_info < (3, 12) and ("f-string" in error.msg or _NEWER_SYNTAX.search(line)):
        text += (
            ". If the cell runs in Colab, the cause is the Python version: this grading ran on "
            "Python {}.{}, and Colab and Gradescope have Python {}.{}"
        ).format(*sys.version_info[:2], *COLAB_PYTHON)
    return text
