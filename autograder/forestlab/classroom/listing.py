"""Lists a folder or a zip as one kind of tree, without reading or unpacking any file."""

import contextlib
import os
import unicodedata
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PureWindowsPath

from ..errors import UserError
from ..grading.upload import File, is_litter
from .state import STATE_FOLDER

MAX_DEPTH = 40  # below this, a folder is taken to be empty


@dataclass
class Folder:
    files: dict[str, File] = field(default_factory=dict)
    folders: dict[str, "Folder"] = field(default_factory=dict)

    def walk(self, prefix: str = "") -> Iterator[tuple[str, File]]:
        """Every file below, with its path from here."""
        for name, file in sorted(self.files.items()):
            yield prefix + name, file
        for name, folder in sorted(self.folders.items()):
            yield from folder.walk(f"{prefix}{name}/")


@contextlib.contextmanager
def listing(path: Path, leave_out: set[Path], notes: list[str]) -> Iterator[Folder]:
    """The files can be opened, from any thread, until the block ends."""
    if path.is_dir():
        yield _on_disk(path.resolve(), {other.resolve() for other in leave_out}, notes, 0)
        return
    try:
        # Canvas and macOS write UTF-8 names without saying so.
        archive = zipfile.ZipFile(path, metadata_encoding="utf-8")
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise UserError(
            f"The names in {path} are not UTF-8. Unpack it, and give the folder."
        ) from None
    except (zipfile.BadZipFile, NotImplementedError):
        raise UserError(
            f"{path} is neither a folder nor a whole zip. If it is a download that was cut off, "
            "fetch it again; unpack any other archive. For one upload, use `forestlab grade`."
        ) from None
    with archive:
        yield _in_zip(archive, notes)


def _tidy(name: str) -> str:
    """macOS stores an accent apart from its letter, and Linux allows names that are not text."""
    printable = "".join(letter if letter.isprintable() else "_" for letter in name)
    return unicodedata.normalize("NFC", printable)


def _on_disk(path: Path, leave_out: set[Path], notes: list[str], depth: int) -> Folder:
    folder = Folder()
    try:
        for entry in sorted(path.iterdir()) if depth < MAX_DEPTH else ():
            name = _tidy(entry.name)
            if entry in leave_out or is_litter(name):
                continue
            if entry.is_symlink():  # it could point at a solution, or at another upload
                notes.append(f"Left out {_tidy(str(entry))}: it is a link.")
            elif entry.is_file():
                folder.files[name] = File.on_disk(entry)
            elif entry.is_dir() and not os.path.exists(entry / STATE_FOLDER):  # an earlier run's
                below = _on_disk(entry, leave_out, notes, depth + 1)
                if any(below.walk()) or not any(entry in other.parents for other in leave_out):
                    folder.folders[name] = below
    except OSError as error:
        notes.append(f"Cannot read {_tidy(str(path))}: {error.strerror}.")
    return folder


def _in_zip(archive: zipfile.ZipFile, notes: list[str]) -> Folder:
    root = Folder()
    for member in archive.infolist():
        place = PureWindowsPath(member.filename)  # reads either kind of slash
        parts = [_tidy(part) for part in place.parts]
        if place.anchor or parts[:1] == [".."]:
            notes.append(f"Left out {_tidy(member.filename)}: its path leaves the zip.")
        elif 0 < len(parts) <= MAX_DEPTH and not is_litter("/".join(parts)):
            # A ".." further down stays in the tree, and that one upload is refused.
            is_folder = member.filename.endswith(("/", "\\"))
            folder = root
            for part in parts if is_folder else parts[:-1]:
                folder = folder.folders.setdefault(part, Folder())
            if not is_folder:
                folder.files[parts[-1]] = File(member.file_size, partial(archive.open, member))
    return root
