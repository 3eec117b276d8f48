"""The files of an upload, within the limits. Nothing is ever unpacked to disk."""

import io
import os
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath, PureWindowsPath

from . import limits

LITTER = {"__macosx", "__pycache__", ".git", ".venv", "venv", ".ds_store", "thumbs.db"}
LITTER |= {"desktop.ini", ".otter_log", ".vscode", ".idea", ".virtual_documents"}
ZIP_DEPTH = 3
SEND_ONE = "Upload only the notebook."


class Rejected(Exception):
    """The upload cannot be graded. The message is for the student."""

    def __init__(self, status: str, message: str) -> None:
        super().__init__(message)
        self.status = status


def read_files(path: Path) -> list[tuple[str, bytes]]:
    """Each file's name and content, from a file, a folder or a zip."""
    reader = _Reader()
    for file in _walk(path) if path.is_dir() else [path]:
        reader.spend(file.stat().st_size)
        name = file.relative_to(path).as_posix() if path.is_dir() else file.name
        reader.add(name, file.read_bytes(), 0)
    return reader.files


def is_litter(name: str) -> bool:
    parts = PurePosixPath(name.casefold()).parts
    return any(part in LITTER or part.startswith("._") for part in parts)


def _walk(folder: Path) -> Iterator[Path]:
    for root, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not is_litter(name))
        for name in sorted(names):
            file = Path(root, name)
            # A link could point at a solution on the grader's own disk.
            if file.is_file() and not file.is_symlink() and not is_litter(name):
                yield file


class _Reader:
    def __init__(self) -> None:
        self.files: list[tuple[str, bytes]] = []
        self.count = 0
        self.size = 0

    def spend(self, size: int) -> None:
        self.count += 1
        self.size += size
        if self.count > limits.UPLOAD_FILES:
            message = f"The upload has more than the limit of {limits.UPLOAD_FILES} files."
            raise Rejected("refused", f"{message} {SEND_ONE}")
        if self.size > limits.UPLOAD_BYTES:
            raise Rejected(
                "refused",
                f"The upload is larger than the limit of {limits.UPLOAD_BYTES // limits.MB} MB. "
                f"{SEND_ONE} If that is what is large, clear its outputs and save it again.",
            )

    def add(self, name: str, content: bytes, depth: int) -> None:
        name = name.encode(errors="replace").decode()
        if not content.startswith(b"PK\x03\x04") or depth >= ZIP_DEPTH:
            self.files.append((name, content))
            return
        if not depth:
            self.size -= len(content)  # its members count instead
        try:
            members = self.unzip(content)
        except Rejected:
            raise
        except Exception:  # zipfile has a different error for each kind of damage
            self.files.append((name, content))
            return
        for member, inner in members:
            self.add(f"{name}/{member}", inner, depth + 1)

    def unzip(self, content: bytes) -> list[tuple[str, bytes]]:
        members = []
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for member in archive.infolist():
                place = PureWindowsPath(member.filename)  # reads either kind of slash
                if place.anchor or ".." in place.parts:
                    problem = f"The zip has a path that leaves its folder: {member.filename[:80]}."
                    raise Rejected("refused", f"{problem} {SEND_ONE}")
                if member.is_dir() or is_litter(place.as_posix()):
                    continue
                # Only deflate can be read a bounded piece at a time.
                if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise Rejected("unreadable", f"The zip's compression is unusual. {SEND_ONE}")
                self.spend(member.file_size)
                with archive.open(member) as stream:
                    members.append((place.as_posix(), stream.read(member.file_size)))
        return members
