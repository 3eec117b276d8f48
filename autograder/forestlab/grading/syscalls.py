"""A seccomp filter for what file rules leave open: sockets, processes, signals and file modes."""

import ctypes
import errno
import os
import platform
import struct
import sys

MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}  # column below, audit number
DENIED = {
    # The network, and local services.
    "socket": (41, 198),
    "socketpair": (53, 199),
    "io_uring_setup": (425, 425),
    # With no new process, none is left behind and none has a memory limit of its own.
    "fork": (57, None),
    "vfork": (58, None),
    "execve": (59, 221),
    "execveat": (322, 281),
    "setsid": (112, 157),
    "setpgid": (109, 154),
    "unshare": (272, 97),
    # Other processes.
    "ptrace": (101, 117),
    "process_vm_readv": (310, 270),
    "process_vm_writev": (311, 271),
    "tkill": (200, 130),
    "rt_sigqueueinfo": (129, 138),
    "rt_tgsigqueueinfo": (297, 240),
    "pidfd_open": (434, 434),
    "pidfd_send_signal": (424, 424),
    "setpriority": (141, 140),
    # What Landlock does not cover about files.
    "chmod": (90, None),
    "fchmod": (91, 52),
    "fchmodat": (268, 53),
    "fchmodat2": (452, 452),
    "chown": (92, None),
    "fchown": (93, 55),
    "lchown": (94, None),
    "fchownat": (260, 54),
    "setxattr": (188, 5),
    "lsetxattr": (189, 6),
    "setxattrat": (463, 463),
    "removexattr": (197, 14),
    "lremovexattr": (198, 15),
    "removexattrat": (466, 466),
    "utime": (132, None),
    "utimes": (235, None),
    "futimesat": (261, None),
    "utimensat": (280, 88),
    "truncate": (76, 45),
    "open_by_handle_at": (304, 265),
    # Stores that outlive the process, or escape its memory limit.
    "keyctl": (250, 219),
    "add_key": (248, 217),
    "request_key": (249, 218),
    "shmget": (29, 194),
    "shmat": (30, 196),
    "msgget": (68, 186),
    "semget": (64, 190),
    "memfd_create": (319, 279),
}
ONLY_ON_ITSELF = {"kill": (62, 129), "tgkill": (234, 131), "prlimit64": (302, 261)}
CLONE, CLONE3, CLONE_THREAD = (56, 220), 435, 0x10000

LOAD, IF_EQUAL, IF_AT_LEAST, IF_BITS, RETURN = 0x20, 0x15, 0x35, 0x45, 0x06
NUMBER, ARCHITECTURE, FIRST_ARGUMENT = 0, 4, 16  # offsets in struct seccomp_data
ALLOW = (RETURN, 0, 0, 0x7FFF0000)
DENY = (RETURN, 0, 0, 0x50000 | errno.EPERM)
PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS, FILTER_MODE = 22, 38, 2


def available() -> bool:
    if sys.platform != "linux" or platform.machine() not in MACHINES or sys.maxsize < 2**32:
        return False
    # A kernel with filters complains of the null filter's address; one without, of the request.
    ctypes.CDLL(None, use_errno=True).prctl(PR_SET_SECCOMP, FILTER_MODE, None, 0, 0)
    return ctypes.get_errno() == errno.EFAULT


def restrict() -> None:
    libc = ctypes.CDLL(None, use_errno=True)
    libc.prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    if not available():
        return
    steps = _program(*MACHINES[platform.machine()])
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    program = struct.pack("HP", len(steps), ctypes.addressof(code))
    if libc.prctl(PR_SET_SECCOMP, FILTER_MODE, program, 0, 0):
        raise OSError(ctypes.get_errno(), "could not install the seccomp filter")


def _program(column: int, architecture: int) -> list[tuple[int, int, int, int]]:
    """Each step is (operation, steps to skip if true, steps to skip if false, operand)."""
    steps = [(LOAD, 0, 0, ARCHITECTURE), (IF_EQUAL, 1, 0, architecture), DENY]
    steps += [(LOAD, 0, 0, NUMBER), (IF_AT_LEAST, 0, 1, 0x40000000), DENY]  # the x32 calls
    for numbers in DENIED.values():
        if (number := numbers[column]) is not None:
            steps += [(IF_EQUAL, 0, 1, number), DENY]
    for pair in ONLY_ON_ITSELF.values():
        steps += [(IF_EQUAL, 0, 5, pair[column]), (LOAD, 0, 0, FIRST_ARGUMENT)]
        steps += [(IF_EQUAL, 2, 0, os.getpid()), (IF_EQUAL, 1, 0, 0), DENY, ALLOW]
    # clone3 hides its flags from a filter; told that it does not exist, libc uses clone.
    steps += [(IF_EQUAL, 0, 1, CLONE3), (RETURN, 0, 0, 0x50000 | errno.ENOSYS)]
    steps += [(IF_EQUAL, 0, 3, CLONE[column]), (LOAD, 0, 0, FIRST_ARGUMENT)]
    return [*steps, (IF_BITS, 1, 0, CLONE_THREAD), DENY, ALLOW]
