"""The judge's line to a worker: time limits, and a new worker in the same state after a mishap."""

import contextlib
import json
import math
import queue
import shutil
import signal
import tempfile
import threading
import time
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from ..checking.env import Halted
from ..checking.receipts import WORKER_MEMORY
from . import limits
from .launch import Launcher, Process

TICK = 0.25  # seconds between looks at the clock


class Stop(Enum):
    CPU = auto()
    CLOCK = auto()  # the backstop, which may be the machine's doing and not the code's
    MEMORY = auto()
    CRASH = auto()


class Stopped(Exception):
    """The worker is gone. The message completes a sentence about the code that was running."""

    def __init__(self, stop: Stop, message: str) -> None:
        super().__init__(message)
        self.stop = stop


class OutOfTime(Stopped):
    """The whole upload's time is spent."""


class Session:
    def __init__(
        self,
        launcher: Launcher,
        data: dict[str, Any],
        preload: list[str],
        time_limits: limits.TimeLimits,
        clock_seconds: float = math.inf,
    ) -> None:
        """`clock_seconds` is for a host that has a deadline of its own."""
        self.launcher = launcher
        self.data = data
        self.preload = preload
        self.limits = time_limits
        self.clock_seconds = min(clock_seconds, limits.PATIENCE * time_limits.total_seconds)
        self.cpu = self.clock = 0.0  # seconds used
        self.stops: set[Stop] = set()  # every kind that has happened, whatever it cost
        self.journal: list[list[Any]] = []  # the requests that made the worker's state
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
        if remember:
            self.journal.append(list(request))
        return reply

    def revive(self) -> "_Worker":
        while self.worker is None:
            self._time_left()
            started = time.monotonic()
            worker = self.worker = _Worker(self.launcher, self.preload)
            self.clock += min(time.monotonic() - started, TICK) + worker.begin(self.data)
            for position, request in enumerate(self.journal):
                try:
                    self._exchange(worker, request, 0)
                except OutOfTime:
                    raise
                except Stopped:  # it worked once and not again: go on without it
                    del self.journal[position]
                    break
        return self.worker

    def _time_left(self) -> tuple[float, float]:
        cpu, clock = self.limits.total_seconds - self.cpu, self.clock_seconds - self.clock
        if min(cpu, clock) > 0:
            return cpu, clock
        self.stops.add(stop := Stop.CPU if cpu <= 0 else Stop.CLOCK)
        limit = self.limits.total_seconds if cpu <= 0 else self.clock_seconds
        raise OutOfTime(stop, f"ran past the limit of {limit:g} seconds in all")

    def _exchange(self, worker: "_Worker", request: list[Any], spent: float) -> Any:
        # After a time-out each cell gets a share of what is left, so that a notebook full of
        # endless loops still has its last questions reached.
        share = 1 / 5 if self.stops & {Stop.CPU, Stop.CLOCK} else 1
        cpu_left, clock_left = self._time_left()
        is_ours = request[0] == "start_cells"  # it only imports IPython
        limit = limits.START_SECONDS if is_ours else min(self.limits.cell_seconds, cpu_left * share)
        allowed = max(limit - spent, 0.1)
        patience = min(limits.PATIENCE * limit, max(clock_left * share, 1))
        try:
            match worker.exchange([allowed, *request], patience):
                case {"out of memory": True}:  # what the statement hoarded is still held
                    most = WORKER_MEMORY // limits.MB
                    stop, cause = Stop.MEMORY, f"ran out of memory (the limit is {most} MB)"
                case {"cpu": float(used), "answer": answer} if used >= 0:
                    self.cpu += min(used, allowed)
                    return answer
                case _:
                    raise ValueError
        except queue.Empty:
            stop, cause = (
                Stop.CLOCK,
                f"was still waiting at the time limit of {patience:.3g} seconds",
            )
        except EOFError:
            stop, cause = _describe_exit(worker.stop(), limit)
            self.cpu += allowed * (stop is Stop.CPU)
        except (ValueError, RecursionError):
            stop, cause = Stop.CRASH, "interfered with the grader"
        finally:
            self.clock += worker.waited
        self.stops.add(stop)
        self.discard()
        raise Stopped(stop, cause)


@dataclass(frozen=True)
class Remote:
    """What a check sees of a receipt or of the cells: the `Observer` of checking/workspace.py."""

    session: Session
    place: str

    def look(self, name: str) -> Any:
        return self._observe(name, "look", name)

    def call(self, name: str, args: list[Any], kwargs: dict[str, Any]) -> Any:
        return self._observe(name, "call", name, args, kwargs)

    def changed(self, names: list[str]) -> Any:
        return self._observe("", "changed", names)

    def edited(self, name: str, args: list[Any], given: list[str]) -> Any:
        with contextlib.suppress(Stopped):  # it is only for advice
            return self.session.ask("edited", self.place, name, args, given)

    def _observe(self, name: str, operation: str, *args: Any) -> Any:
        try:
            return self.session.ask(operation, self.place, *args)
        except OutOfTime as cause:
            raise Halted(f"the notebook {cause}.", "", "out of time") from None
        except Stopped as cause:
            raise Halted(f"`{name}` {cause}.", "", "a limit or a crash", name) from None


def _describe_exit(status: int, limit: float) -> tuple[Stop, str]:
    if status >= 0:
        return Stop.CRASH, "made Python exit"
    if status == -signal.SIGPROF:
        return Stop.CPU, f"was stopped at the time limit of {limit:.3g} seconds (an endless loop?)"
    if status == -signal.SIGKILL:
        return Stop.MEMORY, "crashed Python: it was killed, which usually means that memory ran out"
    return Stop.CRASH, f"crashed Python ({signal.strsignal(-status)})"


class _Worker:
    """The pipes are worked by a thread, so that no read or write can outlast a time limit."""

    def __init__(self, launcher: Launcher, preload: list[str]) -> None:
        self.launcher = launcher
        self.process: Process = launcher.start(preload)
        self.scratch = tempfile.mkdtemp(prefix="forestlab-worker-")
        self.status: int | None = None
        self.waited = 0.0  # seconds, for the last reply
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

    def begin(self, data: dict[str, Any]) -> float:
        start = {"scratch": self.scratch, "data": data, "policy": self.launcher.policy}
        try:
            self.exchange({**start, "font_cache": self.launcher.font_cache}, limits.START_SECONDS)
        except (queue.Empty, EOFError, ValueError) as error:
            raise RuntimeError("the worker did not start: see its standard error") from error
        return self.waited

    def exchange(self, request: Any, seconds: float) -> Any:
        self.outbox.put(json.dumps(request).encode() + b"\n")
        self.waited, line = 0.0, None
        while line is None:
            if self.waited >= seconds:
                raise queue.Empty
            started = time.monotonic()
            with contextlib.suppress(queue.Empty):
                line = self.inbox.get(timeout=TICK)
            # A longer gap is time during which this machine, or this program, was suspended.
            self.waited += min(time.monotonic() - started, 2 * TICK)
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
