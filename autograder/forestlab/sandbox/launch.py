"""Starts workers: each afresh, which works anywhere, or forked from a nursery, which is quick."""

import contextlib
import json
import os
import signal
import site
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from ..errors import UserError
from . import confine


@dataclass(frozen=True)
class Process:
    """A running worker, as the pipes to and from it and the means to end it."""

    requests: IO[bytes]
    replies: IO[bytes]
    stop: Callable[[], int]  # kills it, and gives its exit status


class Launcher:
    """Starts each worker as a new Python process."""

    def __init__(self, policy: str, font_cache: str = "", python: str = sys.executable) -> None:
        self.policy = policy  # one of those in confine.py
        self.python = python
        self.font_cache = font_cache  # a folder with matplotlib's, to save each worker making one

    def start(self, preload: list[str]) -> Process:
        """Starts a worker that imports the `preload` modules and then waits for its set-up."""
        child = _start_python(
            self.python, "worker", preload, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )

        def stop() -> int:
            if sys.platform != "win32":
                with contextlib.suppress(ProcessLookupError, PermissionError):
                    os.killpg(child.pid, signal.SIGKILL)
            child.kill()
            return child.wait()

        assert child.stdin and child.stdout
        return Process(child.stdin, child.stdout, stop)

    def close(self) -> None:
        """Frees what the launcher itself holds, which for this kind is nothing."""


class ForkingLauncher(Launcher):
    """Has a nursery (see nursery.py) fork each worker. Several threads may share one."""

    def __init__(self, policy: str, python: str = sys.executable) -> None:
        super().__init__(policy, python=python)
        self.lock = threading.Lock()
        self.channel, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self.nursery = _start_python(
                python,
                "nursery",
                [str(theirs.fileno())],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
            )

    def _ask(self, message: dict[str, Any], pipes: list[int]) -> int:
        """Sends the nursery a message, and gives the process id or exit status that it answers."""
        with self.lock:
            socket.send_fds(self.channel, [json.dumps(message).encode()], pipes)
            return int(self.channel.recv(64))

    def start(self, preload: list[str]) -> Process:
        their_in, requests = os.pipe()
        replies, their_out = os.pipe()
        try:
            child = self._ask({"start": preload}, [their_in, their_out])
        finally:
            os.close(their_in)
            os.close(their_out)
        return Process(
            os.fdopen(requests, "wb"),
            os.fdopen(replies, "rb"),
            lambda: self._ask({"stop": child}, []),
        )

    def close(self) -> None:
        self.channel.shutdown(socket.SHUT_RDWR)  # the nursery then kills its workers
        self.nursery.wait()
        self.channel.close()


def cores() -> int:
    """Gives how many workers to run at once. Each may take over half a gigabyte."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, 8)


@contextlib.contextmanager
def launcher(confined: bool = True, many: bool = False) -> Iterator[Launcher]:
    """Gives a launcher for this machine, or raises UserError if it cannot confine as asked.

    `many` says that enough workers are coming to repay a nursery.
    """
    if confined and not confine.landlock_version():
        raise UserError(
            "This machine cannot confine a student's code: that takes Linux 5.13 or later, with "
            "Landlock on. The code could read and change your files. Grade on Gradescope or on "
            "such a machine or, for uploads that you trust, add --unconfined."
        )
    policy = confine.REQUIRE_LANDLOCK if confined else confine.UNCONFINED
    can_fork = sys.platform == "linux" and hasattr(os, "fork")
    made = ForkingLauncher(policy) if many and can_fork else Launcher(policy)
    try:
        yield made
    finally:
        made.close()


def _start_python(
    python: str, module: str, args: list[str], **options: Any
) -> "subprocess.Popen[bytes]":
    """Runs a module of this package, without the user's environment or their Ctrl-C."""
    environment = {
        "PYTHONPATH": str(Path(__file__).parents[2]),
        "PYTHONUSERBASE": site.getuserbase(),
        "PYTHONUTF8": "1",
        "PYTHONHASHSEED": "0",  # the order of a set must not change a score between runs
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",  # `show` frees the figures
        "MALLOC_ARENA_MAX": "1",
        "JOBLIB_MULTIPROCESSING": "0",
    }
    for library in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        environment[library] = "1"
    if sys.platform == "win32":
        environment["SYSTEMROOT"] = os.environ["SYSTEMROOT"]
    command = [python, "-P", "-m", f"{__package__}.{module}", *args]
    return subprocess.Popen(command, env=environment, start_new_session=True, **options)
