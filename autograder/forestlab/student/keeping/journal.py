"""Keeps a copy of what checks have saved, for a restart that comes before the editor's next save.

The copy lies beside the kernel's connection file, which a restart keeps and a new kernel does not
share. So it reaches only the same kernel, never the next person who opens the same notebook.
"""

import contextlib
import json
import os
from dataclasses import dataclass, field
from pathlib import Path

import ipykernel

MARK = ".forestlab-"  # between the connection file's name and the variant's


@dataclass(frozen=True)
class JournalEntry:
    """All that the set-up cell's box held at one moment."""

    saved: list[str] = field(default_factory=list)  # packed
    file_saved_at: int | None = None  # when the notebook had last been saved, at that moment


class Journal:
    """One kernel's copy on disk of what its checks have saved.

    A failure to read or write it is passed over, as the outputs hold the same.
    """

    def __init__(self, variant_name: str) -> None:
        self._path: Path | None = None
        with contextlib.suppress(RuntimeError, OSError):  # no kernel, as in a plain IPython
            connection = Path(ipykernel.get_connection_file())
            self._path = connection.with_name(f"{connection.name}{MARK}{variant_name}")
            _delete_those_of_ended_kernels(connection.parent)

    def read(self) -> JournalEntry:
        """Gives the last entry, or an empty one."""
        try:
            return (
                JournalEntry(**json.loads(self._path.read_bytes()))
                if self._path
                else JournalEntry()
            )
        except (OSError, ValueError, TypeError):
            return JournalEntry()

    def write(self, entry: JournalEntry) -> None:
        """Replaces the entry. Only this user can read it."""
        if not self._path:
            return
        with contextlib.suppress(OSError):
            draft = self._path.with_name(f"{self._path.name}.new")  # a restart may come mid-write
            with open(draft, "w", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                json.dump(vars(entry), file)
            draft.replace(self._path)


def _delete_those_of_ended_kernels(folder: Path) -> None:
    for journal in folder.glob(f"*{MARK}*"):
        if not journal.with_name(journal.name.partition(MARK)[0]).exists():
            journal.unlink(missing_ok=True)
