"""Lists a folder or a zip as one kind of tree, without reading or unpacking any file."""

import contextlib
import os
import re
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
STAFF_FILE = re.compile(
    r"\..*|readme(\..*)?|index\.html|.*\.(csv|tsv|xlsx?|md|toml|lock|yml)", re.IGNORECASE
)

Place = tuple[str, ...]  # the folders that lead from the download's top to one inside it


@dataclass
class Folder:
    """A folder on disk or in a zip, with its files and folders by name."""

    files: dict[str, File] = field(default_factory=dict)
    folders: dict[str, "Folder"] = field(default_factory=dict)

    def walk(self, prefix: str = "") -> Iterator[tuple[str, File]]:
        """Gives every file below, with its path from here."""
        for name, file in sorted(self.files.items()):
            yield prefix + name, file
        for name, folder in sorted(self.folders.items()):
            yield from folder.walk(f"{prefix}{name}/")

    def students_files(self) -> dict[str, File]:
        """Gives the files here, less those that staff or a platform keep beside the uploads."""
        return {name: file for name, file in self.files.items() if not STAFF_FILE.fullmatch(name)}

    def visible_folders(self) -> dict[str, "Folder"]:
        """Gives the folders here whose names do not start with a dot."""
        return {name: below for name, below in self.folders.items() if not name.startswith(".")}

    def possible_uploads(self) -> list[str]:
        """Names the files and folders here that may be, or may hold, an upload."""
        return sorted([*self.students_files(), *self.visible_folders()])


@contextlib.contextmanager
def open_listing(path: Path, leave_out: set[Path], notes: list[str]) -> Iterator[Folder]:
    """Lists a folder or a zip. Its files can be opened, from any thread, until the block ends.

    Whatever has to be left out, other than the paths in `leave_out`, is explained in `notes`.
    """
    if path.is_dir():
        yield _list_folder(path.resolve(), {other.resolve() for other in leave_out}, notes, depth=0)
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
        yield _list_zip(archive, notes)


def _tidy(name: str) -> str:
    """Makes a name printable, and joins to its letter each accent that macOS stores apart."""
    printable = "".join(letter if letter.isprintable() else "_" for letter in name)
    return unicodedata.normalize("NFC", printable)


def _list_folder(path: Path, leave_out: set[Path], notes: list[str], depth: int) -> Folder:
    folder = Folder()
    if depth >= MAX_DEPTH:
        return folder
    try:
        for entry in sorted(path.iterdir()):
            name = _tidy(entry.name)
            if entry in leave_out or is_litter(name):
                continue
            if entry.is_symlink():  # it could point at a solution, or at another upload
                notes.append(f"Left out {_tidy(str(entry))}: it is a link.")
            elif entry.is_file():
                folder.files[name] = File.on_disk(entry)
            elif entry.is_dir() and not _is_graded_folder(entry):
                below = _list_folder(entry, leave_out, notes, depth + 1)
                # A folder that only leads to --out or to the autograder is no empty upload.
                leads_to_ours = any(entry in other.parents for other in leave_out)
                if not leads_to_ours or any(below.walk()):
                    folder.folders[name] = below
    except OSError as error:
        notes.append(f"Cannot read {_tidy(str(path))}: {error.strerror}.")
    return folder


def _is_graded_folder(path: Path) -> bool:
    """Whether an earlier `grade-class` wrote this folder."""
    return os.path.exists(path / STATE_FOLDER)


def _list_zip(archive: zipfile.ZipFile, notes: list[str]) -> Folder:
    root = Folder()
    for member in archive.infolist():
        path = PureWindowsPath(member.filename)  # reads either kind of slash
        parts = [_tidy(part) for part in path.parts]
        # A ".." further down stays in the tree, and that one upload is refused.
        if path.anchor or parts[:1] == [".."]:
            notes.append(f"Left out {_tidy(member.filename)}: its path leaves the zip.")
        elif not parts or len(parts) > MAX_DEPTH or is_litter("/".join(parts)):
            continue
        elif member.filename.endswith(("/", "\\")):
            _make_folders(root, parts)
        else:
            *parents, name = parts
            file = File(member.file_size, partial(archive.open, member))
            _make_folders(root, parents).files[name] = file
    return root


def _make_folders(root: Folder, names: list[str]) -> Folder:
    """Gives the folder that these names lead to, and adds any on the way that are missing."""
    folder = root
    for name in names:
        folder = folder.folders.setdefault(name, Folder())
    return folder
