"""Runs a notebook in a real kernel, alone in an empty folder, as a student would."""

import copy
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from typing import Any

from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbformat import NotebookNode

# Importing the libraries makes a million objects and no garbage, so it is collected less often.
START = "import gc, runpy; gc.set_threshold(100_000);"
START += "runpy.run_module('ipykernel_launcher', {}, '__main__')"
# A build that is started from a notebook inherits these, and they are not true of a new kernel.
INHERITED = ("MPLBACKEND", "JPY_SESSION_NAME")


class OnePython(KernelSpecManager):
    """Starts every kernel with this Python, whatever kernels the user has registered."""

    python = sys.executable

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        argv = [self.python, "-c", START, "-f", "{connection_file}"]
        return KernelSpec(argv=argv, language="python")


def execute(notebook: NotebookNode, python: str = sys.executable) -> NotebookNode:
    """Runs a notebook, and gives a copy with outputs. An error is left in its cell's outputs."""
    executed = copy.deepcopy(notebook)
    specs = OnePython()
    specs.python = python
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        environment = {name: value for name, value in os.environ.items() if name not in INHERITED}
        environment |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "TMPDIR": folder}
        manager = AsyncKernelManager(kernel_spec_manager=specs)
        manager.connection_file = os.path.join(folder, "kernel.json")  # checks write beside it
        if sys.platform == "linux":  # ports picked by kernels that start together can collide
            manager.transport, manager.ip = "ipc", os.path.join(folder, "kernel")
        client = NotebookClient(
            executed, manager, timeout=600, allow_errors=True, record_timing=False
        )
        client.execute(cwd=folder, env=environment, stderr=subprocess.DEVNULL, cleanup_kc=True)
    executed.metadata = copy.deepcopy(notebook.metadata)
    return executed


def boxes(cell: NotebookNode) -> Iterator[tuple[dict[str, Any], str]]:
    """Yields the facts and the text of each box that the grader showed under a cell."""
    for output in cell.get("outputs", []):
        if facts := output.get("metadata", {}).get("forestlab"):
            yield facts, output.data["text/plain"]
