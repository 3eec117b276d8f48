"""The judge's line to a worker: time limits, and a new worker in the same state after a mishap."""

import contextlib
import json
import queue
import shutil
import signal
import tempfile
import threading
import time
from typing import Any

from ..student.env import Halted
from . import limits
from .launch import Launcher, Process

OUT_OF_MEMORY = f"ran out of memory (the limit is {limits.WORKER_MEMORY // limits.MB} MB)"


class Stopped(Exception):
    """The worker is gone. The message completes a sentence about the code that was running."""


class OutOfTime(Stopped):
    """The whole upload's time is spent."""


class Session:
    def __init__(
        self,
        launcher: Launcher,
        data: dict[str, Any],
        preload: list[str],
        time_limits: limits.TimeLimits,
    ) -> None:
        self.launcher = launcher
        self.data = data
        self.preload = preload
        self.limits = time_limits
        self.deadline = time.monotonic() + time_limits.total_seconds
        self.journal: list[list[Any]] = []  # the requests that made the worker's state
        self.timeouts = 0
        self.worker: _Worker | None = None

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *details: Any) -> None:
        self.discard()

    def discard(self) -> None:
        """Ends the worker. The next request gets a new one, brought up to the journal."""
        worker, self.worker = self.worker, None
        if worker:
            worker.close()

    def ask(self, *request: Any, spent: float = 0, remember: bool = False) -> Any:
        """`spent` is how much of its time limit the cell has used already."""
        reply = self._exchange(self.revive(), list(request), spent)
        if isinstance(reply, dict) and reply.get("out of memory"):
            self.discard()  # what the statement hoarded is still held
            raise Stopped(OUT_OF_MEMORY)
        if remember:
            self.journal.append(list(request))
        return reply

    def revive(self) -> "_Worker":
        while self.worker is None:
            self._time_left()
            worker = self.worker = _Worker(self.launcher, self.preload)
            worker.begin(self.data)
            for position, request in enumerate(self.journal):
                try:
                    self._exchange(worker, request, 0)
                except OutOfTime:
                    raise
                except Stopped:  # it worked once and not again: go on without it
                    del self.journal[position]
                    break
        return self.worker

    def _time_left(self) -> float:
        left = self.deadline - time.monotonic()
        if left <= 0:
            raise OutOfTime(f"ran past the limit of {self.limits.total_seconds:g} seconds in all")
        return left

    def _exchange(self, worker: "_Worker", request: list[Any], spent: float) -> Any:
        # After a time-out each cell gets a share of what is left, so that a notebook full of
        # endless loops still has its last questions reached.
        left = self._time_left()
        allowed = min(self.limits.cell_seconds, left / 5 if self.timeouts else left)
        try:
            return worker.exchange(request, max(allowed - spent, 0.1))
        except queue.Empty:
            self.timeouts += 1
            cause = f"was stopped at the time limit of {allowed:.3g} seconds (an endless loop?)"
        except EOFError:
            cause = _describe_exit(worker.stop())
        except (ValueError, RecursionError):
            cause = "interfered with the grader"
        self.discard()
        raise Stopped(cause)

    # What a check sees: the `Observer` of student/workspace.py.

    def look(self, name: str) -> Any:
        return self._observe(name, "look", name)

    def call(self, name: str, args: list[Any], kwargs: dict[str, Any]) -> Any:
        return self._observe(name, "call", name, args, kwargs)

    def changed(self) -> Any:
        return self._observe("", "changed")

    def _observe(self, name: str, *request: Any) -> Any:
        try:
            return self.ask(*request)
        except OutOfTime as cause:
            raise Halted(f"the notebook {cause}.", "", "out of time") from None
        except Stopped as cause:
            raise Halted(f"`{name}` {cause}.", "", "a limit or a crash", name) from None


def _describe_exit(status: int) -> str:
    if status >= 0:
        return "made Python exit"
    if status == -signal.SIGKILL:
        return "crashed Python: it was killed, which usually means that memory ran out"
    return f"crashed Python ({signal.strsignal(-status)})"


class _Worker:
    """The pipes are worked by a thread, so that no read or write can outlast a time limit."""

    def __init__(self, launcher: Launcher, preload: list[str]) -> None:
        self.launcher = launcher
        self.process: Process = launcher.start(preload)
        self.scratch = tempfile.mkdtemp(prefix="forestlab-worker-")
        self.status: int | None = None
        self.outbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self.inbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._relay, daemon=True).start()

    def _relay(self) -> None:
        with (
            contextlib.suppress(OSError),
            self.process.requests as out,
            self.process.replies as back,
        ):
            while request := self.outbox.get():
                out.write(request)
                out.flush()
                self.inbox.put(back.readline(limits.REPLY_BYTES))
        self.inbox.put(b"")

    def begin(self, data: dict[str, Any]) -> None:
        start = {"scratch": self.scratch, "data": data, "policy": self.launcher.policy}
        try:
            self.exchange({**start, "font_cache": self.launcher.font_cache}, limits.START_SECONDS)
        except (queue.Empty, EOFError, ValueError) as error:
            raise RuntimeError("the worker did not start: see its standard error") from error

    def exchange(self, request: Any, seconds: float) -> Any:
        self.outbox.put(json.dumps(request).encode() + b"\n")
        line = self.inbox.get(timeout=seconds)
        if not line:
            raise EOFError
        return json.loads(line)

    def stop(self) -> int:
        if self.status is None:
            self.status = self.process.stop()
        return self.status

    def close(self) -> None:
        self.outbox.put(b"")
        try:
            self.stop()
        finally:
            with contextlib.suppress(RecursionError):  # folders nested out of spite
                shutil.rmtree(self.scratch, ignore_errors=True)
