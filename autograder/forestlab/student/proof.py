"""Before a check shows green, it proves that the receipt would pass in the grader."""

import contextlib
import os
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from IPython.utils.capture import capture_output

from ..checking.env import Env
from ..checking.questions import Question
from ..checking.receipts import Rebuilt, Receipt
from ..checking.variant import Variant
from ..checking.verdict import State, Verdict, examine
from ..checking.workspace import Workspace, quietly

NOT_ALONE = "would not pass in the grader"
# The grader's processor may be slower than this one. It also runs hidden cases, on half a CPU.
SHARE_OF_A_CALL, SHARE_OF_THE_TOTAL = 1 / 2, 1 / 4
DENIED = dict.fromkeys(("socket.connect", "socket.getaddrinfo"), "the network")
DENIED |= dict.fromkeys(("subprocess.Popen", "os.system", "os.fork"), "another process")
DENIED |= dict.fromkeys(("os.posix_spawn", "_winapi.CreateProcess"), "another process")
SYSTEM = ("/proc", "/sys", "/dev", "/etc", "/usr/share", "/System", sys.prefix, sys.base_prefix)


class Proof:
    """Runs receipts through their public cases, alone and with only what the grader has."""

    def __init__(self, variant: Variant) -> None:
        self.variant = variant
        self._seconds: dict[str, float] = {}  # what each receipt that passed took
        self._guard: _Guard | None = None

    def objection(
        self, question: Question, verdict: Verdict, receipt: Receipt, left_out: list[str]
    ) -> Verdict | None:
        """What to change, if anything."""
        self._seconds.pop(question.name, None)
        self._guard = guard = self._guard or _Guard()
        with guard.watching(), capture_output(), _one_process():
            workspace = _Timed({}, {})
            with workspace.timing(), quietly():
                rebuilt = Rebuilt(receipt, self.variant.data, self.variant.libraries)
            workspace.namespace = rebuilt.namespace
            alone = examine(question, Env(workspace, self.variant))
        if alone.state is State.FAULT:
            return alone
        if alone.score(question) < verdict.score(question):
            return refusal(question.name, *_cause(alone, rebuilt, guard.denied, left_out))
        longest, total = max(workspace.seconds), sum(workspace.seconds)
        room = self.variant.total_seconds * SHARE_OF_THE_TOTAL - sum(self._seconds.values())
        if longest > self.variant.cell_seconds * SHARE_OF_A_CALL or total > room:
            advice = "Take out any waiting, and work on whole columns in place of row by row."
            return refusal(question.name, f"is too slow: it took {total:.1f} seconds", advice)
        self._seconds[question.name] = total
        return None


def refusal(question: str, cause: str, advice: str) -> Verdict:
    seen = f"your answer is right here, but would fail in the grader, as it {cause}."
    return Verdict(question, State.NOT_YET, seen, advice, NOT_ALONE)


def _cause(
    alone: Verdict, rebuilt: Rebuilt, denied: list[str], left_out: list[str]
) -> tuple[str, str]:
    if rebuilt.refused:
        library = rebuilt.refused[-1]
        return f"uses `{library}`, which the grader does not have", f"Do without `{library}`."
    if denied:
        return f"uses {denied[-1]}", "Take that out of the answer, and out of what it calls."
    if left_out:
        return f"needs `{left_out[0]}`, and no cell shows how that was made", (
            f"Set `{left_out[0]}` in a cell, with `def`, `import` or `=`. Run that cell, and then "
            "this check."
        )
    return "does not stand alone", (
        f"Alone, {(rebuilt.problems or [alone.seen])[0].rstrip('.')}. Make what it needs inside "
        "the function, or run the cells that it relies on again, in order."
    )


class _Timed(Workspace):
    def __init__(self, namespace: dict[str, Any], data: dict[str, Any]) -> None:
        super().__init__(namespace, data)
        self.seconds: list[float] = []

    @contextlib.contextmanager
    def timing(self) -> Iterator[None]:
        """Waiting counts too, at a discount, as the grader stops sleepers later than workers."""
        cpu, wall = time.process_time(), time.monotonic()
        yield
        self.seconds.append(max(time.process_time() - cpu, (time.monotonic() - wall) / 2))

    def call(self, name: str, args: list[Any], kwargs: dict[str, Any]) -> dict[str, Any]:
        with self.timing():
            return super().call(name, args, kwargs)


def _one_process() -> contextlib.AbstractContextManager[Any]:
    """As the grader takes `n_jobs`."""
    joblib = sys.modules.get("joblib")
    return joblib.parallel_config(backend="sequential") if joblib else contextlib.nullcontext()


class _Guard:
    """Denies what the grader would: the student's files, other processes and the network.

    It is a courtesy to honest code, and no defence. Python cannot remove an audit hook, so the
    one hook stays, and is idle between proofs.
    """

    def __init__(self) -> None:
        self.denied: list[str] = []
        self._bystanders: set[int | None] | None = None  # the kernel's own threads
        self._made: set[Path] = set()
        sys.addaudithook(self._audit)

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        folders = (".", "/tmp", "/var/tmp", "/content", tempfile.gettempdir())
        self.denied, self._made = [], {Path(os.path.abspath(folder)) for folder in folders}
        self._bystanders = {one.ident for one in threading.enumerate()} - {threading.get_ident()}
        try:
            yield
        finally:
            self._bystanders = None

    def _audit(self, event: str, args: tuple[Any, ...]) -> None:
        if self._bystanders is None or threading.get_ident() in self._bystanders:
            return
        what = DENIED.get(event)
        if event in ("open", "os.mkdir") and not isinstance(args[0], int):
            creates = event == "os.mkdir" or args[2] & os.O_CREAT
            path = Path(os.path.abspath(os.fsdecode(args[0])))
            if creates and path.parent in self._made:
                self._made.add(path)
            elif path not in self._made and not _is_installed(path):
                what = f"the file `{path.name}`"
        if what:
            self.denied.append(what)
            raise PermissionError(f"the grader does not have {what}")


def _is_installed(path: Path) -> bool:
    library = {"site-packages", "dist-packages"} & set(path.parts)
    return bool(library) or path.suffix in (".py", ".pyc") or any(map(path.is_relative_to, SYSTEM))
