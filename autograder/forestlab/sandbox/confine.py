"""Shuts the calling process in, with whatever Linux offers. See docs/grading.md for the gaps."""

import ctypes
import os
import site
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

from . import syscalls

# The policies, which say what a worker must achieve before it runs any code. Under the last
# two it tries every protection, and they differ only in which one it cannot do without.
UNCONFINED = "unconfined"  # only for code that the user trusts
REQUIRE_LANDLOCK = "landlock"  # an instructor's machine: file rules are required
REQUIRE_NOBODY = "other user"  # Gradescope: an unprivileged user is required

NOBODY = 65534  # the id of the user who owns nothing
LANDLOCK_LIMITS_TCP_FROM, LANDLOCK_LIMITS_SIGNALS_FROM = 4, 6  # its versions
PR_SET_KEEPCAPS, PR_SET_NO_NEW_PRIVS = 8, 38
CAPABILITY_VERSION_3 = 0x20080522
DAC_OVERRIDE, DAC_READ_SEARCH = 1 << 1, 1 << 2  # capabilities that pass over a file's permissions
# What libraries read outside their own folders.
SYSTEM_FILES = [
    "/proc/self",  # threadpoolctl reads its maps
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/sys/devices/system/cpu",
    "/sys/fs/cgroup",
    "/dev/urandom",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/mime.types",
    "/usr/share/zoneinfo",
    "/usr/share/fonts",
]


def landlock_version() -> int:
    """Gives the version of the kernel's Landlock, or 0 where there is none."""
    if sys.platform != "linux":
        return 0
    from py_landlock import LandlockError, get_abi_version

    try:
        return int(get_abi_version())
    except LandlockError:
        return 0


def gaps() -> list[str]:
    """Lists what this machine cannot stop, given that it has Landlock's file rules."""
    if syscalls.can_restrict():
        return []
    version = landlock_version()
    missing = ["starting processes", "UDP and Unix sockets", "changes to file permissions"]
    if version < LANDLOCK_LIMITS_TCP_FROM:
        missing.append("TCP connections")
    if version < LANDLOCK_LIMITS_SIGNALS_FROM:
        missing.append("signals")
    return missing


def confine(policy: str, scratch: Path) -> None:
    """Confines this process for good, with all that the machine offers.

    Where there is Landlock, it can then write only in `scratch`. Raises RuntimeError if the policy
    requires more than the machine has.
    """
    if policy == UNCONFINED:
        return
    has_landlock, has_seccomp = landlock_version() > 0, syscalls.can_restrict()
    if policy == REQUIRE_LANDLOCK and not has_landlock:
        raise RuntimeError("Landlock is not available")
    if has_landlock:
        _restrict_files(scratch)
    if os.geteuid() == 0:
        _leave_root(scratch, keep_reading=policy == REQUIRE_LANDLOCK)
    if policy == REQUIRE_NOBODY and os.geteuid() != NOBODY:
        raise RuntimeError("could not become an unprivileged user")
    ctypes.CDLL(None).prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    if has_seccomp:
        syscalls.restrict()


def _restrict_files(scratch: Path) -> None:
    """Has Landlock deny every file but the libraries, a few of the system's, and `scratch`."""
    from py_landlock import AccessFs, Landlock

    rules = Landlock(strict=False)  # older kernels have file rules only
    packages = _package_folders()
    # Importing needs to list these. Reading is granted entry by entry, as rules can only allow.
    rules.add_path_rule(*packages, access=AccessFs.READ_DIR)
    for path in {*_libraries(packages), *map(Path, SYSTEM_FILES)}:
        if os.path.isdir(path):
            rules.allow_read(path)
        elif os.path.exists(path):
            rules.add_path_rule(path, access=AccessFs.READ_FILE)
    rules.add_path_rule(os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE)
    rules.allow_read_write(scratch)
    rules.add_path_rule(scratch, access=AccessFs.REFER)  # to move files between its folders
    rules.apply()


def _package_folders() -> set[Path]:
    """Finds the folders that hold the standard library and the installed packages."""
    folders = {*site.getsitepackages(), site.getusersitepackages()}
    folders |= {sysconfig.get_path("stdlib"), os.path.dirname(os.__file__)}
    # They may be somewhere else again. numpy, which every worker has imported, shows where.
    folders.add(str(Path(str(sys.modules["numpy"].__file__)).parents[1]))
    return {Path(folder) for folder in folders if os.path.isdir(folder)}


def _libraries(packages: set[Path]) -> Iterator[Path]:
    """Yields the paths of Python's packages and the shared libraries, but none of forestlab's.

    An installed forestlab holds the activities, with their solutions.
    """
    # The standard library's folder may hold the packages' own, and with it forestlab.
    left_out = ("forestlab", "site-packages", "dist-packages")
    for folder in packages:
        for entry in folder.iterdir():
            if not entry.name.casefold().startswith(left_out):
                yield entry
    for prefix in {sys.base_prefix, sys.prefix, "/usr", "/usr/local", "/"}:
        for name in ("lib", "lib64"):
            yield from Path(prefix, name).glob("*.so*")
            yield from Path(prefix, name).glob("*-linux-*")  # such as x86_64-linux-gnu


class _CapabilitySets(ctypes.Structure):
    """A process's capabilities as the kernel passes them: the first 32, and then the rest."""

    _fields_ = [
        ("effective", ctypes.c_uint32),
        ("permitted", ctypes.c_uint32),
        ("inheritable", ctypes.c_uint32),
        ("later_ones", ctypes.c_uint32 * 3),
    ]


def _leave_root(scratch: Path, keep_reading: bool) -> None:
    """Becomes the user nobody, and gives up root's capabilities.

    Landlock cannot stop a file's owner from changing its mode, and nobody owns only `scratch`.
    With `keep_reading`, one capability stays, since Python may be installed under /root. Landlock
    then decides what can be read and written.
    """
    libc = ctypes.CDLL(None, use_errno=True)
    header = (ctypes.c_uint32 * 2)(CAPABILITY_VERSION_3, 0)  # 0 stands for this process
    held = _CapabilitySets()
    libc.capget(header, ctypes.byref(held))
    kept = _capability_to_read(held.permitted) if keep_reading else 0
    libc.prctl(PR_SET_KEEPCAPS, 1, 0, 0, 0)  # or changing user would clear that one too
    try:
        os.setgroups([])
        os.setgid(NOBODY)
        for path in (scratch, *scratch.rglob("*")):
            os.chown(path, NOBODY, NOBODY)
        os.setuid(NOBODY)
    except OSError:  # a container with no user but root: stay root, with no capabilities
        kept = 0
    if libc.capset(header, ctypes.byref(_CapabilitySets(effective=kept, permitted=kept))):
        raise OSError(ctypes.get_errno(), "could not give up root's capabilities")


def _capability_to_read(permitted: int) -> int:
    """Picks the capability that passes over only read permissions, or else the wider one."""
    if permitted & DAC_READ_SEARCH:
        return DAC_READ_SEARCH
    return permitted & DAC_OVERRIDE
