"""The files of an upload, read once and within the limits. The judge unpacks nothing to disk."""

import io
import os
import zipfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO

from ..sandbox.limits import MB
from .results import Flag, Status

MAX_BYTES = 100 * MB  # after unpacking, outputs included
MAX_FILES = 200
LITTER = {"__macosx", "__pycache__", ".git", ".venv", "venv", ".ds_store", "thumbs.db"}
LITTER |= {"desktop.ini", ".otter_log", ".vscode", ".idea", ".virtual_documents"}
ZIP_DEPTH = 3
SEND_ONE = "Upload only the notebook."

Contents = dict[str, bytes]  # by each file's path in the upload


@dataclass(frozen=True)
class File:
    """One that has not been read yet."""

    size: int
    open: Callable[[], IO[bytes]]

    @classmethod
    def on_disk(cls, path: Path) -> "File":
        return cls(path.stat().st_size, lambda: path.open("rb"))


class Rejected(Exception):
    """The upload cannot be graded. The message is for the student."""

    def __init__(self, status: Status, message: str, flags: dict[Flag, str] | None = None) -> None:
        super().__init__(message)
        self.status, self.flags = status, flags or {}


def read_upload(upload: Path | Mapping[str, File]) -> Contents:
    """From a file, a folder or a zip, or from a part of a class's download. Raises Rejected."""
    reader = _Reader()
    for name, file in _walk(upload) if isinstance(upload, Path) else sorted(upload.items()):
        _must_stay_inside(name, ".." in name.split("/"))
        reader.spend(file.size)
        try:
            with file.open() as stream:
                content = stream.read(file.size)  # and no more, whatever a zip really holds
        except Exception:  # zipfile has a different error for each kind of damage
            problem = f"{name} is damaged or locked in the copy that the course staff hold."
            raise Rejected(Status.UNREADABLE, f"{problem} Tell them.") from None
        reader.add(name, content, 0)
    return reader.contents


def is_litter(name: str) -> bool:
    parts = PurePosixPath(name.casefold()).parts
    return any(part in LITTER or part.startswith("._") for part in parts)


def _walk(path: Path) -> Iterator[tuple[str, File]]:
    if not path.is_dir():
        yield path.name, File.on_disk(path)
    for root, folders, names in os.walk(path):
        folders[:] = sorted(name for name in folders if not is_litter(name))
        for name in sorted(names):
            file = Path(root, name)
            # A link could point at a solution on the grader's own disk.
            if file.is_file() and not file.is_symlink() and not is_litter(name):
                yield file.relative_to(path).as_posix(), File.on_disk(file)


def _must_stay_inside(name: str, leaves: bool) -> None:
    if leaves:
        problem = f"The upload has a path that leaves its folder: {name[:80]}."
        raise Rejected(Status.REFUSED, f"{problem} {SEND_ONE}")


class _Reader:
    def __init__(self) -> None:
        self.contents: Contents = {}
        self.count = 0
        self.size = 0

    def spend(self, size: int) -> None:
        self.count += 1
        self.size += size
        if self.count > MAX_FILES:
            message = f"The upload has more than the limit of {MAX_FILES} files."
            raise Rejected(Status.REFUSED, f"{message} {SEND_ONE}")
        if self.size > MAX_BYTES:
            raise Rejected(
                Status.REFUSED,
                f"The upload is larger than the limit of {MAX_BYTES // MB} MB. {SEND_ONE} If that "
                "is what is large, clear its longest outputs and save it again.",
            )

    def add(self, name: str, content: bytes, depth: int) -> None:
        name = name.encode(errors="replace").decode()
        if not content.startswith(b"PK\x03\x04") or depth >= ZIP_DEPTH:
            self.contents[name] = content
            return
        if not depth:
            self.size -= len(content)  # its members count instead
        try:
            members = self.unzip(content)
        except Rejected:
            raise
        except Exception:  # zipfile has a different error for each kind of damage
            self.contents[name] = content
            return
        for member, inner in members:
            self.add(f"{name}/{member}", inner, depth + 1)

    def unzip(self, content: bytes) -> list[tuple[str, bytes]]:
        members = []
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for member in archive.infolist():
                place = PureWindowsPath(member.filename)  # reads either kind of slash
                _must_stay_inside(member.filename, bool(place.anchor) or ".." in place.parts)
                if member.is_dir() or is_litter(place.as_posix()):
                    continue
                # Only deflate can be read a bounded piece at a time.
                if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    message = f"The zip's compression is unusual. {SEND_ONE}"
                    raise Rejected(Status.UNREADABLE, message)
                self.spend(member.file_size)
                with archive.open(member) as stream:
                    members.append((place.as_posix(), stream.read(member.file_size)))
        return members
