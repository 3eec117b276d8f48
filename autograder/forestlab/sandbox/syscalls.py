"""A seccomp filter for what file rules leave open: sockets, processes, signals and file modes.

It lists what is allowed. A list of what is denied would miss each call that is newer than the
machine's libseccomp, such as fchmodat2.
"""

import ctypes
import errno
import os
import socket
import sys
from types import ModuleType

ALLOWED = """
    read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 lseek _llseek
    open openat creat close close_range dup dup2 dup3 pipe pipe2 sendfile copy_file_range
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2
    readlink readlinkat getdents getdents64 getcwd chdir fchdir umask
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 symlink symlinkat
    ftruncate fsync fdatasync fadvise64 flock
    brk mmap munmap mremap mprotect madvise msync mincore mbind get_mempolicy membarrier
    futex futex_waitv set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu
    sched_getparam sched_getscheduler sched_get_priority_min sched_get_priority_max
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait
    sigaltstack pause alarm getitimer setitimer restart_syscall exit exit_group wait4 waitid
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait
    epoll_pwait2 eventfd2 recvfrom sendto shutdown getsockname getpeername getsockopt
    nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times getrusage
    getpid gettid getppid getuid geteuid getgid getegid getresuid getresgid getgroups getpgrp
    getrlimit setrlimit getrandom uname sysinfo
"""
ONLY_ON_ITSELF = ("kill", "tgkill", "prlimit64")  # allowed if the first argument is this process
CLONE_THREAD = 0x10000


def _libseccomp() -> ModuleType | None:
    """Gives the binding to libseccomp, or None where it cannot be loaded."""
    if sys.platform != "linux":
        return None
    try:
        import pyseccomp
    except (ImportError, RuntimeError, OSError):  # it raises these where the C library is missing
        return None
    return pyseccomp


def can_restrict() -> bool:
    """Whether both the library and the kernel support seccomp filters."""
    if not _libseccomp():
        return False
    # A kernel with filters complains of the null filter's address; one without, of the request.
    set_seccomp, filter_mode = 22, 2
    ctypes.CDLL(None, use_errno=True).prctl(set_seccomp, filter_mode, None, 0, 0)
    return ctypes.get_errno() == errno.EFAULT


def has_library() -> bool:
    """Whether libseccomp is installed, whatever the kernel supports."""
    return _libseccomp() is not None


def restrict() -> None:
    """Makes every system call that is not allowed fail from now on. It needs `available()`."""
    import fcntl
    import termios

    seccomp = _libseccomp()
    assert seccomp
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, *conditions: object) -> None:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:  # Arm has no `open`, say
            rules.add_rule(seccomp.ALLOW, name, *conditions)

    for name in ALLOWED.split():
        allow(name)
    for name in ONLY_ON_ITSELF:
        for itself in (0, os.getpid()):
            allow(name, seccomp.Arg(0, seccomp.EQ, itself))
    # Threads, and no process: none is then left behind, or has a memory limit of its own.
    allow("clone", seccomp.Arg(0, seccomp.MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
    # clone3 hides its flags from a filter; told that it does not exist, libc uses clone.
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    # asyncio wakes itself through a pair of stream sockets, which can reach nothing else.
    allow("socketpair", seccomp.Arg(1, seccomp.MASKED_EQ, 0xF, socket.SOCK_STREAM))
    # Not the requests that set a file's attributes, or aim a signal at another process.
    for request in (termios.TCGETS, termios.FIONBIO, termios.FIOCLEX, termios.FIONCLEX):
        allow("ioctl", seccomp.Arg(1, seccomp.EQ, request))
    allow("fcntl", seccomp.Arg(1, seccomp.LE, fcntl.F_SETLKW))
    allow("fcntl", seccomp.Arg(1, seccomp.EQ, fcntl.F_DUPFD_CLOEXEC))
    rules.load()
