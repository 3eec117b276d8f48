"""What honest code takes for granted in class, and confinement would deny: /tmp, copies, pools.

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

_stat = os.stat
_private: dict[str, str] = {}  # each shared folder's stand-in, once this worker has a home


def redirect_files() -> None:
    """Before any library is imported, as some keep the functions that they find."""
    builtins.open = io.open = _redirected(io.open, 1)
    for name in ("open", "stat", "lstat", "mkdir", "rmdir", "remove", "unlink", "chdir", "listdir"):
        setattr(os, name, _redirected(getattr(os, name), 1))
    os.rename, os.replace = _redirected(os.rename, 2), _redirected(os.replace, 2)


def settle_in(home: Path, temporary: Path) -> None:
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
    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        return function(*map(_own_path, args[:paths]), *args[paths:], **kwargs)

    return call


def _own_path(path: Any) -> Any:
    """A folder that really is in /tmp stays what it is: it may hold Python, or be private."""
    text = os.fspath(path) if isinstance(path, str | os.PathLike) else None
    for shared, private in _private.items() if isinstance(text, str) else ():
        assert isinstance(text, str)
        if f"{text}/".startswith(shared):
            rest = text[len(shared) :]
            try:
                _stat(f"{shared}{rest.partition('/')[0]}/")
            except OSError:
                return private + rest
    return path
