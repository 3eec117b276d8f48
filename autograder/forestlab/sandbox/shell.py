"""Runs a student's cells through IPython, as a kernel would, one top-level statement at a time."""

import ast
import builtins
import getpass
import linecache
import re
import sys
from types import ModuleType
from typing import Any

from ..checking.names import altered, names_in
from ..checking.receipts import GRADERS_PYTHON
from ..checking.stand_ins import Inert, InertModules, QuietGrader
from ..checking.workspace import Workspace, describe_error, undefined_name

INSTALLERS = ["pip", "conda", "mamba", "uv"]
SKIPPED_MAGICS = [*INSTALLERS, "matplotlib", "timeit", "debug", "pdb", "sx", "system", "load_ext"]
# These change no result. Without them, an error in the cell keeps its line.
_TIMING_MAGIC = re.compile(r"\A(\s*)%%(?:time|prun)\b.*")
_NEWER_SYNTAX = re.compile(r"""\bf["']|^\s*type \w|^\s*(def|class) \w+\[""", re.MULTILINE)
_ABSENT = object()


class Shell:
    def __init__(self, data: dict[str, Any]) -> None:
        # Imported here, as an upload whose receipts settle everything never needs IPython.
        from IPython.core.interactiveshell import InteractiveShell
        from traitlets.config import Config

        config = Config({"HistoryManager": {"enabled": False, "hist_file": ":memory:"}})
        self.ipython: Any = InteractiveShell.instance(config=config)
        self.namespace: dict[str, Any] = self.ipython.user_ns
        self.workspace = Workspace(self.namespace, data)
        self.workspace.supply()
        self.grader = QuietGrader(data)
        self.statements: list[ast.stmt] = []
        self.filename = ""
        self.error: BaseException | None = None
        # Set once a cell reaches for something that exists only in class: from then on an error
        # says nothing about the student's work, and the rest of the cell still runs.
        self.excused = False
        self._stand_in()

    def _stand_in(self) -> None:
        def excuse(*args: Any, **kwargs: Any) -> str:
            self.excused = True
            return ""

        def note_error(*args: Any, **kwargs: Any) -> None:
            self.error = self.error or sys.exception()

        ipython = self.ipython
        ipython.showtraceback = ipython.showsyntaxerror = note_error
        ipython.display_formatter.format = lambda *args, **kwargs: ({}, {})  # nothing is drawn
        ipython.system = ipython.getoutput = ipython.enable_gui = excuse
        for name in SKIPPED_MAGICS:
            ipython.register_magic_function(excuse, "line_cell", name)
        vars(builtins).update(input=excuse, breakpoint=excuse, get_ipython=lambda: ipython)
        getpass.getpass = excuse
        sys.meta_path.append(InertModules(Inert(excuse)))
        # The upload's own set-up cell runs, and gets these in place of what it carries.
        given = self.grader, Inert()
        for platform in ("notebook", "nbgrader"):
            module = sys.modules[f"forestlab.student.{platform}"] = ModuleType(platform)
            vars(module)["start"] = lambda *args: given
        self.namespace.update(grader=given[0], show=given[1], exit=sys.exit, quit=sys.exit)

    def open(self, label: str, source: str, ready: bool) -> dict[str, Any]:
        """Parses a cell. `ready` is what `grader.ready` says in it."""
        self.ipython.events.trigger("post_execute")  # of the last cell: it frees the figures
        self.filename, self.statements, self.excused = f"<at {label}>", [], False
        self.grader.is_ready = ready
        lines = [line + "\n" for line in source.split("\n")]
        linecache.cache[self.filename] = (len(source), None, lines, self.filename)
        source = _TIMING_MAGIC.sub(r"\1", source)
        dropped = source[: len(source) - len(source.lstrip())].count("\n")  # by IPython
        try:
            python = "\n" * dropped + self.ipython.transform_cell(source)
            self.statements = self.ipython.compile.ast_parse(python, self.filename).body
        except SyntaxError as error:
            return {"error": _describe_syntax_error(error, label, source)}
        except Exception as error:
            return {"error": f"{describe_error(error, self.namespace)} ({label})"}
        names = [names_in(statement) for statement in self.statements]
        return {
            "lines": [statement.lineno for statement in self.statements],
            "binds": sorted({name for one in names for name in one.binds}),
            "reads": sorted({name for one in names for name in one.reads}),
            "uses": sorted({name for one in names for name in one.reads | one.later}),
        }

    def step(self, index: int) -> dict[str, Any]:
        self.grader.asked, self.grader.waited, self.error = [], False, None
        before, statement = dict(self.namespace), self.statements[index]
        self._execute(statement, is_last=index == len(self.statements) - 1)
        error, self.error = self.error, None
        if isinstance(error, MemoryError):
            raise error
        now = list(self.namespace.items())
        reply: dict[str, Any] = {
            "bound": [name for name, value in now if before.get(name, _ABSENT) is not value],
            "spoilt": [*(before.keys() - self.namespace.keys()), *self._may_change(statement)],
            "imports": isinstance(statement, ast.Import | ast.ImportFrom),
            "checked": self.grader.asked,
            "waited": self.grader.waited,
        }
        if error:
            # In class the library, the file or the name may well have been there.
            self.excused |= isinstance(error, ImportError | OSError | NameError)
            self.excused |= "get_ipython" in names_in(statement).reads
            text = describe_error(error, self.namespace)
            if isinstance(error, SyntaxError) and error.filename == self.filename:
                text += f" ({self.filename[4:-1]}, line {statement.lineno})"
            reply |= {"error": text, "go on": self.excused, "undefined": undefined_name(error)}
        return reply

    def _may_change(self, statement: ast.stmt) -> list[str]:
        """The variables that a statement may change in place, as `shuffle(rows)` does."""
        names = {name for name, _ in altered(statement)}
        if not isinstance(statement, ast.Assign | ast.FunctionDef | ast.ClassDef):
            names |= names_in(statement).reads
        ours = QuietGrader | Inert | ModuleType
        return [name for name in names if not issubclass(type(self.namespace.get(name)), ours)]

    def _execute(self, statement: ast.stmt, is_last: bool) -> None:
        ipython = self.ipython
        shown = "last_expr" if is_last else "none"  # which sets `_`
        running = ipython.run_ast_nodes([statement], self.filename, shown, ipython.compile)
        with ipython.builtin_trap, ipython.display_trap:
            if _awaits(statement):
                ipython.loop_runner(running)
            else:  # outside any event loop, so that the statement can start its own
                next(running.__await__(), None)


def _awaits(node: ast.AST) -> bool:
    if isinstance(node, ast.AsyncFunctionDef):
        return False
    is_async = isinstance(node, ast.Await | ast.AsyncFor | ast.AsyncWith)
    is_async |= isinstance(node, ast.comprehension) and bool(node.is_async)
    return is_async or any(map(_awaits, ast.iter_child_nodes(node)))


def _describe_syntax_error(error: SyntaxError, label: str, source: str) -> str:
    lines = source.split("\n")
    number = min(error.lineno or 1, len(lines))
    line = lines[number - 1].strip()
    text = f"{type(error).__name__}: {error.msg} ({label}, line {number}: `{line[:120]}`)"
    if sys.version_info < (3, 12) and ("f-string" in error.msg or _NEWER_SYNTAX.search(line)):
        text += (
            ". If the cell runs in Colab, the cause is the Python version: this grading ran on "
            "Python {}.{}, and Colab and Gradescope have Python {}.{}"
        ).format(*sys.version_info[:2], *GRADERS_PYTHON)
    return text
