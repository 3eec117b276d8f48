"""A student at a real kernel: runs cells in any order, and saves what an editor would."""

import os
import subprocess
import sys
import tempfile

from jupyter_client.manager import KernelManager
from nbformat.v4 import output_from_msg

from forestlab.authoring.kernel import OnePython

OUTPUTS = ("stream", "display_data", "execute_result", "error")


class Classmate:
    def __init__(self, notebook, folder, python=sys.executable, env=None):
        self.notebook, self.folder, self.python = notebook, folder, python
        self.env = {
            **os.environ,
            "OMP_NUM_THREADS": "1",
            "OPENBLAS_NUM_THREADS": "1",
            **(env or {}),
        }
        folder.mkdir(exist_ok=True)

    def __enter__(self):
        self.private = tempfile.TemporaryDirectory()
        specs = OnePython()
        specs.python = self.python
        self.manager = KernelManager(kernel_spec_manager=specs)
        if sys.platform == "linux":
            self.manager.transport, self.manager.ip = "ipc", f"{self.private.name}/kernel"
        env = {**self.env, "TMPDIR": self.private.name, "IPYTHONDIR": self.private.name}
        self.manager.start_kernel(cwd=self.folder, env=env, stderr=subprocess.DEVNULL)
        self.client = self.manager.client()
        self.client.start_channels()
        self.client.wait_for_ready(120)
        return self

    def __exit__(self, *details):
        self.client.stop_channels()
        self.manager.shutdown_kernel(now=True)
        self.private.cleanup()

    def restart(self):
        self.__exit__()
        return self.__enter__()

    def run(self, cell):
        """A cell of the notebook, or the source of one that is deleted afterwards."""
        cell = {"source": cell} if isinstance(cell, str) else cell
        cell["outputs"] = []

        def keep(message):
            if message["msg_type"] in OUTPUTS:
                cell["outputs"].append(output_from_msg(message))

        self.client.execute_interactive(
            cell["source"], output_hook=keep, timeout=300, allow_stdin=False, stop_on_error=False
        )
        return shown(cell)

    def run_all(self, until=None):
        """From the top, to the last cell or to just above a question's answer."""
        end = until and self.notebook.check_of(until) - 1
        for cell in self.notebook.cells[:end]:
            if cell["cell_type"] == "code":
                self.run(cell)
        return self

    def set_up(self):
        return self.run(self.notebook.cells[self.notebook.position("_packed")])

    def answer(self, question, source=None):
        if source is not None:
            self.notebook.answer(question, source)
        return self.run(self.notebook.answer_cell(question))

    def check(self, question):
        return self.run(self.notebook.cells[self.notebook.check_of(question)])

    def summary(self):
        return self.run(self.notebook.cells[self.notebook.position("grader.summary()")])


def shown(cell):
    """The text under a cell."""
    return "\n".join(
        output.get("text")
        or output.get("data", {}).get("text/plain")
        or f"{output.get('ename')}: {output.get('evalue')}"
        for output in cell.get("outputs", [])
    )
