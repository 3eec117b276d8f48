"""Keeps aside any file that a command would replace or remove, unless it wrote that file itself."""

import contextlib
import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from .files import Files, dated_folder

FOLDER = "kept"
RECORD = ".written.json"  # a digest of each file, as it was last written
# Jupyter's hidden copies of what is open, by the names under which they are kept in view.
EDITORS_FOLDERS = {".ipynb_checkpoints": "checkpoints", ".virtual_documents": "virtual_documents"}
MOST_NAMED = 6


@dataclass(frozen=True)
class Kept:
    """The files to write beside the new ones, and what to tell the author of them."""

    files: Files
    notes: list[str]


def editors_copies(folder: Path) -> list[Path]:
    """Finds the hidden copies that Jupyter has left in a folder. They hold whatever was typed."""
    found = (path for name in EDITORS_FOLDERS for path in folder.glob(f"**/{name}/**/*"))
    return sorted(path for path in found if path.is_file())


def keep_aside(files: Files, root: Path, private: Path) -> Kept:
    """Copies each file under `root` that writing `files` would destroy, unless we wrote it.

    The copies go in `private`, with a new record of what was written.
    """
    written = _read_record(private / RECORD)
    ours = {*written.values(), *(_digest(content) for content in files.values() if content)}
    folder = dated_folder(private / FOLDER)
    copies: Files = {}
    changed, unrecorded, hidden = [], [], []
    for path, new in files.items():
        name = path.relative_to(root).as_posix()
        recorded = written.pop(name, None)
        if new is not None:
            written[name] = _digest(new)
        old = path.read_bytes() if path.is_file() else None
        if old is None or old == new or _digest(old) == recorded:
            continue
        parts = path.relative_to(root).parts
        if EDITORS_FOLDERS.keys() & parts:
            if _digest(old) in ours:  # Jupyter copies a notebook as soon as it is opened
                continue
            hidden.append(name)
        elif recorded:
            changed.append(name)
        else:
            unrecorded.append(name)
        copies[folder.joinpath(*(EDITORS_FOLDERS.get(part, part) for part in parts))] = old

    record = json.dumps(written, indent=1, sort_keys=True).encode()
    return Kept(copies | {private / RECORD: record}, _notes(folder, changed, unrecorded, hidden))


def _notes(folder: Path, changed: list[str], unrecorded: list[str], hidden: list[str]) -> list[str]:
    """Tells the author which files were kept in `folder`, and why."""
    notes = []
    if changed:
        notes.append(
            f"{_listed(changed)} had changed since forestlab last wrote here. What was there is "
            f"kept in {folder}. For a change to last, make it in the course's sources."
        )
    if unrecorded:
        notes.append(
            f"There is no record of how {_listed(unrecorded)} came to be here, as after a clone "
            f"or an upgrade. In case you need it, what was there is kept in {folder}."
        )
    if hidden:
        notes.append(
            f"Jupyter's hidden {_listed(hidden)} could hold answers, and moved to {folder}."
        )
    return notes


def _read_record(path: Path) -> dict[str, str]:
    """Gives each file's digest as it was last written. A lost or damaged record has none."""
    with contextlib.suppress(OSError, ValueError, AttributeError):
        return {name: str(digest) for name, digest in json.loads(path.read_bytes()).items()}
    return {}


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _listed(names: list[str]) -> str:
    more = len(names) - MOST_NAMED
    return ", ".join(sorted(names)[:MOST_NAMED]) + (f" and {more} more" if more > 0 else "")
