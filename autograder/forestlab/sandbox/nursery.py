"""A process that imports the libraries once, and forks a worker whenever the judge wants one.

It sees no key and no upload, so no worker can find one in the memory that it inherits. The
judge's `ForkingLauncher` sends it two messages over a socket:

    {"start": modules}, with two pipes    is answered with the new worker's process id
    {"stop": process id}                  is answered with that worker's exit status
"""

import contextlib
import json
import os
import signal
import socket
import sys
import traceback

from . import comforts, worker

MAX_MESSAGE_BYTES = 65536
STANDARD_STREAMS = (0, 1)  # input and output, for each of which a worker gets a pipe


def main(channel: socket.socket) -> None:
    """Answers the launcher's messages, and kills any remaining workers when it disconnects."""
    children: set[int] = set()
    preloaded: list[str] | None = None
    with contextlib.suppress(ConnectionError):
        while True:
            message, pipes, _, _ = socket.recv_fds(
                channel, MAX_MESSAGE_BYTES, len(STANDARD_STREAMS)
            )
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
        for stream, pipe in zip(STANDARD_STREAMS, pipes, strict=True):
            os.dup2(pipe, stream)
            os.close(pipe)
        worker.serve()
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)  # a fork must never return into the nursery's loop


def _stop(child: int) -> int:
    """Kills a worker and its process group, and gives its exit status."""
    for kill in (os.kill, os.killpg):  # it may not have made its own group yet
        with contextlib.suppress(ProcessLookupError):
            kill(child, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


if __name__ == "__main__":
    # So that each worker's /tmp can be its own. It must come before any library is imported.
    comforts.redirect_files()
    main(socket.socket(fileno=int(sys.argv[1])))
    os._exit(0)  # at once, as tidying up the libraries is slow and of no use
