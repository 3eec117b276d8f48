"""Provides what honest code has in class and confinement would deny: /tmp, copies and pools.

None of this protects anything. Code that goes round it meets the kernel's rules.
"""

import builtins
import functools
import io
import multiprocessing.context
import multiprocessing.pool
import os
import shutil
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

TEMPORARY = ("/tmp/", "/var/tmp/")
COLAB_HOME = "/content/"

_stat = os.stat  # as it is before `redirect_files`
_private: dict[str, str] = {}  # each shared folder's stand-in, once this worker has a home


def redirect_files() -> None:
    """Wraps Python's file functions, so that /tmp and /content can lead somewhere private.

    Call it before the activity's libraries are imported, as some keep the functions that they find.
    """
    builtins.open = io.open = _redirected(io.open, 1)
    for name in ("open", "stat", "lstat", "mkdir", "rmdir", "remove", "unlink", "chdir", "listdir"):
        setattr(os, name, _redirected(getattr(os, name), 1))
    os.rename, os.replace = _redirected(os.rename, 2), _redirected(os.replace, 2)


def settle_in(home: Path, temporary: Path) -> None:
    """Points the shared folders at this worker's own, and makes copies and pools work in it."""
    _private.update({**dict.fromkeys(TEMPORARY, f"{temporary}/"), COLAB_HOME: f"{home}/"})
    # No file's mode can be set, and `shutil.copy` would try. IPython's own start calls it.
    shutil.copymode = shutil.copystat = lambda *args, **kwargs: None
    # A pool's size and kind change no result, and each process would cost memory.
    if "joblib" in sys.modules:
        sys.modules["joblib"].parallel_config(backend="sequential")
    os.cpu_count = vars(os)["process_cpu_count"] = lambda: 1
    context: Any = multiprocessing.context.BaseContext
    context.Lock = lambda self: threading.Lock()  # the real one lives in /dev/shm
    multiprocessing.Pool = multiprocessing.pool.ThreadPool  # type: ignore[assignment]


def _redirected(function: Callable[..., Any], paths: int) -> Any:
    """Wraps a function, so that its first `paths` arguments pass through `_own_path`."""

    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        return function(*map(_own_path, args[:paths]), *args[paths:], **kwargs)

    return call


def _own_path(path: Any) -> Any:
    """Gives the private stand-in for a path in a shared folder, and any other path unchanged."""
    text = os.fspath(path) if isinstance(path, str | os.PathLike) else None
    if not isinstance(text, str):  # bytes, or a file descriptor
        return path
    for shared, private in _private.items():
        if f"{text}/".startswith(shared):
            rest = text[len(shared) :]
            # A folder that really is there stays what it is: it may hold Python, or be private.
            if not _is_real_folder(shared + rest.partition("/")[0]):
                return private + rest
    return path


def _is_real_folder(path: str) -> bool:
    try:
        _stat(f"{path}/")
    except OSError:
        return False
    return True
