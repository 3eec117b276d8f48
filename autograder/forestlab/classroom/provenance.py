"""Tells the exports that Gradescope wrote from what a student has made to look like one.

An export's metadata says who handed each upload in, when, and with what result. A student can
write such a file too, so it is believed only where no student could have put it.
"""

import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..errors import UserError
from ..grading.upload import MAX_BYTES, File
from ..people.roster import Roster
from .formats import STAFF_FILE, Format, read_name
from .listing import Folder
from .metadata import METADATA, SUBMISSION

Place = tuple[str, ...]  # the folders that lead from the download's top to one inside it

# Gradescope's download is submissions.zip, and the folder in it is assignment_123_export.
DOWNLOAD_NAME = re.compile(r"((assignment_\d+_)?export|submissions)([ (-]+\d+\)?)?", re.IGNORECASE)


@dataclass(frozen=True)
class Provenance:
    """What is known of a class, by which a folder's name says whose it is."""

    sections: Sequence[str]
    roster: Roster
    asked: Format | None

    def exports_in(self, root: Folder) -> set[Place]:
        """Gives the places of the exports to believe. Raises UserError if only staff can tell."""
        found = {
            place: folder
            for place, folder in _look_alikes(root, ())
            if not any(map(self.is_a_students, place))
        }
        if self.asked:
            return set(found) if self.asked is Format.GRADESCOPE else set()
        # Among other uploads, a folder is one more upload, whatever it is called or holds.
        if not found or _has_other_work(root, (), set(found)):
            return set()
        for place, export in found.items():
            if METADATA in export.files:
                self._check_beyond_doubt(root, place)
        return set(found)

    def is_a_students(self, name: str) -> bool:
        """Whether the roster, or the way that a platform names uploads, makes it a student's."""
        named = read_name(name, self.roster, None)
        return bool(self.roster.look_up(name) or named and not named.is_loose)

    def is_section(self, name: str) -> bool:
        return name.casefold() in map(str.casefold, self.sections)

    def check_lone(self, name: str, shown: str) -> None:
        """Raises UserError unless a lone folder or zip with an export in it is named as staff's."""
        if not (self.asked or self.is_section(name) or DOWNLOAD_NAME.fullmatch(name)):
            raise _doubt(f"{shown} may hold a Gradescope export, or one student's upload.")

    def _check_beyond_doubt(self, root: Folder, place: Place) -> None:
        folder = root
        for depth, name in enumerate(place, 1):
            # One student can fill a lone folder, but not every one of several.
            if len(_work_in(folder)) == 1:
                self.check_lone(name, "/".join(place[:depth]))
            folder = folder.folders[name]
        if others := [name for name in _work_in(folder) if not SUBMISSION.fullmatch(name)]:
            metadata = "/".join((*place, METADATA))
            raise _doubt(f"{metadata} stands beside {others[0]}, which Gradescope did not export.")


def _doubt(cause: str) -> UserError:
    return UserError(
        f"{cause} If the {METADATA} there is Gradescope's own, add --format gradescope. "
        "If a student may have written it, add --format plain."
    )


def _work_in(folder: Folder) -> list[str]:
    """Names the files and folders here that may be, or may hold, an upload."""
    files = [name for name in folder.files if not STAFF_FILE.fullmatch(name)]
    return sorted(files + [name for name in folder.folders if not name.startswith(".")])


def _look_alikes(folder: Folder, place: Place) -> Iterator[tuple[Place, Folder]]:
    """Finds the outermost folders that are laid out as an export, with its metadata or without."""
    submissions = [name for name in folder.folders if SUBMISSION.fullmatch(name)]
    has_only_those = not folder.files and len(submissions) == len(folder.folders)
    if submissions and (METADATA in folder.files or has_only_those):
        yield place, folder
        return
    for name, below in folder.folders.items():
        if not name.startswith("."):
            yield from _look_alikes(below, (*place, name))


def _has_other_work(folder: Folder, place: Place, exports: set[Place]) -> bool:
    """Whether anything here that may be an upload lies outside those exports."""
    return place not in exports and any(
        name in folder.files or _has_other_work(folder.folders[name], (*place, name), exports)
        for name in _work_in(folder)
    )


def holds_metadata(files: dict[str, File]) -> bool:
    """Whether an upload has a file with the metadata's name, loose or in a zip."""
    names = list(files)
    for name, file in files.items():
        if name.casefold().endswith(".zip") and file.size <= MAX_BYTES:
            names += _names_in_zip(file)
    return any(name.rpartition("/")[2] == METADATA for name in names)


def _names_in_zip(file: File) -> list[str]:
    try:
        with file.open() as stream, zipfile.ZipFile(stream) as archive:
            return archive.namelist()
    except Exception:  # zipfile has a different error for each kind of damage
        return []
