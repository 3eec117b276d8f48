"""Imports the libraries once and forks a worker on request. It sees no key and no upload."""

import contextlib
import json
import os
import signal
import socket
import sys
import traceback

from . import comforts, worker


def main(channel: socket.socket) -> None:
    children: set[int] = set()
    preloaded: list[str] | None = None
    with contextlib.suppress(ConnectionError):
        while True:
            message, pipes, _, _ = socket.recv_fds(channel, 65536, 2)
            if not message:
                break
            verb, detail = json.loads(message)
            if verb == "stop":
                children.remove(detail)
                answer = _stop(detail)
            else:
                if detail != preloaded:
                    preloaded = detail
                    worker.preload([*detail, "IPython.core.interactiveshell"])
                children.add(answer := _fork(channel, pipes))
            channel.send(json.dumps(answer).encode())
    for child in children:
        _stop(child)


def _fork(channel: socket.socket, pipes: list[int]) -> int:
    if child := os.fork():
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
    for kill in (os.kill, os.killpg):  # it may not have made its own group yet
        with contextlib.suppress(ProcessLookupError):
            kill(child, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


if __name__ == "__main__":
    comforts.redirect_files()
    main(socket.socket(fileno=int(sys.argv[1])))
    os._exit(0)
