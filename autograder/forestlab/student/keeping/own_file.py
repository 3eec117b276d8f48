"""Reads the notebook that this kernel serves, as far as its editor allows."""

import json
import os
import sys
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...checking.packing import PACKED
from ...checking.receipts import cell_digest
from ...model.stamp import VARIANT_LINE

COLAB_SECONDS = 10  # to wait for the browser's copy of the notebook


@dataclass(frozen=True)
class OwnFile:
    """The parts of a notebook that its set-up cell needs."""

    code: list[str]
    text: list[str]
    saved: list[str]  # what checks saved in its outputs, still packed

    def is_untouched(self, handout: Collection[str]) -> bool:
        """Whether it is as it was handed out. `handout` holds the digests of those code cells."""
        own = (code for code in self.code if code.strip() and not VARIANT_LINE.search(code))
        return not self.saved and all(cell_digest(code) in handout for code in own)


class Editor:
    """Colab hands over the notebook as it stands. JupyterLab and VS Code name its saved file."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self._is_colab = "google.colab" in sys.modules
        in_vs_code = namespace.get("__vsc_ipynb_file__")
        named = in_vs_code or os.environ.get("JPY_SESSION_NAME")
        self._path = Path(str(named)).absolute() if named and not self._is_colab else None
        # VS Code starts each kernel anew, so nothing there remembers a run that was never saved.
        # Colab erases the set-up cell's output, which lists the runs, before that cell reads it.
        self.shows_every_run = not (in_vs_code or self._is_colab)

    def saved_at(self) -> int | None:
        """Gives the time of the file's last save, or None if there is no file to see."""
        try:
            return self._path.stat().st_mtime_ns if self._path else None
        except OSError:
            return None

    def read(self) -> OwnFile | None:
        """Gives the notebook, or None if the editor does not show it."""
        try:
            cells = self._notebook()["cells"]
            outputs = json.dumps([cell.get("outputs") for cell in cells]).encode()
            return OwnFile(
                code=["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"],
                text=["".join(cell["source"]) for cell in cells if cell["cell_type"] != "code"],
                saved=[packed.decode() for packed in PACKED.findall(outputs)],
            )
        except Exception:  # whatever went wrong, the notebook must still start
            return None

    def _notebook(self) -> Any:
        if self._is_colab:
            from google.colab import _message

            return _message.blocking_request("get_ipynb", timeout_sec=COLAB_SECONDS)["ipynb"]
        return json.loads(self._path.read_bytes()) if self._path else None
