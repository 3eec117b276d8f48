"""Reads one upload out of an export, within the grader's limits."""

import contextlib
import hashlib
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from ..grading import limits
from ..grading.upload import SEND_ONE, Rejected
from .exports import Upload


def fingerprint(upload: Upload) -> str:
    """Changes when a file's name or content does. Raises Rejected."""
    digest = hashlib.sha256()
    for name, content in _contents(upload):
        digest.update(name.encode() + hashlib.sha256(content).digest())
    return digest.hexdigest()


@contextlib.contextmanager
def staged(upload: Upload) -> Iterator[Path]:
    """A temporary folder that holds this upload and no other. Raises Rejected."""
    with tempfile.TemporaryDirectory(prefix="forestlab-upload-") as folder:
        for name, content in _contents(upload):
            target = Path(folder, *map(_portable, name.split("/")))
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content)
        yield Path(folder)


def _contents(upload: Upload) -> Iterator[tuple[str, bytes]]:
    if len(upload.files) > limits.UPLOAD_FILES:
        problem = f"The upload has more than the limit of {limits.UPLOAD_FILES} files."
        raise Rejected("refused", f"{problem} {SEND_ONE}")
    if sum(file.size for file in upload.files.values()) > limits.UPLOAD_BYTES:
        problem = f"The upload is larger than the limit of {limits.UPLOAD_BYTES // limits.MB} MB."
        advice = "If that is what is large, clear its outputs and save it again."
        raise Rejected("refused", f"{problem} {SEND_ONE} {advice}")
    for name, file in sorted(upload.files.items()):
        if ".." in name.split("/"):
            problem = f"The upload has a path that leaves its folder: {name[:80]}."
            raise Rejected("refused", f"{problem} {SEND_ONE}")
        try:
            with file.open() as stream:
                content = stream.read(file.size)  # and no more, whatever a zip really holds
        except Exception:  # zipfile has a different error for each kind of damage
            problem = f"{name} is damaged or locked in the copy that the course staff hold."
            raise Rejected("unreadable", f"{problem} Tell them.") from None
        yield name, content


def _portable(name: str) -> str:
    """A name that every file system takes as one step down. The end of it says what it is."""
    return re.sub(r'[<>:"|?*\\]', "_", name).encode()[-240:].decode(errors="ignore")
