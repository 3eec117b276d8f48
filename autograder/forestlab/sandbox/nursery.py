"""A process that imports the libraries once, and forks a worker whenever the judge wants one.

It sees no key and no upload, so no worker can find one in the memory that it inherits.
"""

import contextlib
import json
import os
import signal
import socket
import sys
import traceback

from . import comforts, worker


def main(channel: socket.socket) -> None:
    """Starts and stops workers for a `ForkingLauncher`, and kills the rest when it hangs up."""
    children: set[int] = set()
    preloaded: list[str] | None = None
    with contextlib.suppress(ConnectionError):
        while True:
            message, pipes, _, _ = socket.recv_fds(channel, 65536, 2)
            if not message:
                break
            match json.loads(message):
                case {"start": modules}:
                    if modules != preloaded:
                        worker.preload([*modules, "IPython.core.interactiveshell"])
                        preloaded = modules
                    child = _fork(channel, pipes)
                    children.add(child)
                    channel.send(str(child).encode())
                case {"stop": child}:
                    children.remove(child)
                    channel.send(str(_stop(child)).encode())
    for child in children:
        _stop(child)


def _fork(channel: socket.socket, pipes: list[int]) -> int:
    """Forks a worker whose standard input and output are these pipes, and gives its process id."""
    child = os.fork()
    if child:
        for pipe in pipes:
            os.close(pipe)
        return child
    try:
        os.setsid()
        channel.close()
        for target, pipe in enumerate(pipes):
            os.dup2(pipe, target)
            os.close(pipe)
        worker.serve()
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def _stop(child: int) -> int:
    """Kills a worker and its process group, and gives its exit status."""
    for kill in (os.kill, os.killpg):  # it may not have made its own group yet
        with contextlib.suppress(ProcessLookupError):
            kill(child, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


if __name__ == "__main__":
    comforts.redirect_files()
    main(socket.socket(fileno=int(sys.argv[1])))
    os._exit(0)
