"""The process in which a student's code runs. It answers the judge, one line of JSON each way.

It is started afresh, or forked from a nursery that was: never from a process that has held a key.
"""

import contextlib
import ctypes
import gc
import importlib
import json
import os
import shutil
import signal
import sys
import time
import warnings
from pathlib import Path
from typing import Any

from ..checking.receipts import WORKER_MEMORY
from . import comforts, limits
from .confine import confine

PR_SET_PDEATHSIG = 1
HEADROOM = 60 * limits.MB  # what the cells after a greedy one must be left with


def preload(modules: list[str]) -> None:
    gc.disable()  # imports make a million objects and no garbage
    # Ours come first: once it is confined, a worker cannot read them.
    for module in (f"{__package__}.operations", "joblib", *modules):
        with contextlib.suppress(ImportError):  # the cell that needs it will say so
            importlib.import_module(module)
    gc.freeze()
    gc.enable()


def serve() -> None:
    """Takes the pipes off standard input and output, where printing would corrupt them."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    loads, dumps, cpu = json.loads, json.dumps, time.process_time

    def reply(answer: Any) -> None:
        replies.write(dumps(answer).encode() + b"\n")
        replies.flush()

    start = loads(requests.readline())
    _settle_in(Path(start["scratch"]), start["font_cache"])
    from .operations import Operations

    operations = Operations(start["data"])
    ceiling = _shut_in(Path(start["scratch"]), start["policy"])
    os.dup2(nothing, 2)
    reply("ready")

    for line in requests:
        seconds, name, *args = loads(line)
        started = cpu()
        _stop_after(seconds)
        try:
            answer = getattr(operations, name)(*args)
            if name == "step" and ceiling and _size() > ceiling - HEADROOM:
                raise MemoryError
        except MemoryError:
            reply({"out of memory": True})
        else:
            _stop_after(0)
            reply({"cpu": cpu() - started, "answer": answer})


def _stop_after(seconds: float) -> None:
    """The kernel ends this process after so much CPU time. Code that undoes it meets the clock."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds)


def _settle_in(scratch: Path, font_cache: str) -> None:
    home = scratch / "work"  # one level down, so that `%cd ..` still leads somewhere writable
    home.mkdir()
    if font_cache:
        shutil.copytree(font_cache, home / "MPLCONFIGDIR")
    for name in ("HOME", "USERPROFILE", "TEMP"):
        os.environ[name] = str(home)
    for name in ("IPYTHONDIR", "MPLCONFIGDIR", "TMPDIR"):
        (home / name).mkdir(exist_ok=True)
        os.environ[name] = str(home / name)
    os.chdir(home)
    if "tempfile" in sys.modules:
        sys.modules["tempfile"].tempdir = None  # type: ignore[attr-defined]
    warnings.simplefilter("ignore")
    comforts.settle_in(home, home / "TMPDIR")


def _shut_in(scratch: Path, policy: str) -> int:
    """Returns the memory ceiling, or 0 where none can be set."""
    if sys.platform != "linux":
        confine(policy, scratch)
        return 0
    import resource

    with contextlib.suppress(OSError):  # if the container runs out, this process goes first
        Path("/proc/self/oom_score_adj").write_text("1000")
    confine(policy, scratch)
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)  # after confine, which would clear it
    ceiling = _size() + WORKER_MEMORY
    for kind, most in (
        (resource.RLIMIT_AS, ceiling),
        (resource.RLIMIT_FSIZE, limits.WORKER_FILE_BYTES),
        (resource.RLIMIT_CORE, 0),
    ):
        with contextlib.suppress(ValueError):  # the limit is lower already
            resource.setrlimit(kind, (most, most))
    return ceiling


def _size() -> int:
    pages = int(Path("/proc/self/statm").read_bytes().split()[0])
    return pages * os.sysconf("SC_PAGE_SIZE")


if __name__ == "__main__":
    comforts.redirect_files()
    preload(sys.argv[1:])
    serve()
    os._exit(0)
