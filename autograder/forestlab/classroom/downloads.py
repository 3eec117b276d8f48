"""Finds the uploads in a platform's download, or in a plain folder."""

import contextlib
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import UserError
from ..grading.upload import File
from ..people.roster import Roster
from .listing import Folder, Place, open_listing
from .named_uploads import gather, named_in
from .platforms.clues import Clues
from .platforms.interface import ExportReader
from .platforms.registry import Format, export_readers
from .uploads import Upload

WORK_SUFFIX = re.compile(r"\.(ipynb|py|zip|json|txt)$", re.IGNORECASE)
SUFFIXES = re.compile(r"(\.(ipynb|py|zip|json|txt|pdf|html?|docx?|png|jpe?g))+$", re.IGNORECASE)


@dataclass
class Download:
    """What was found in the folder or zip that staff gave."""

    clues: Clues
    exports: dict[Place, ExportReader] = field(default_factory=dict)  # whose metadata is believed
    uploads: list[Upload] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # what was left out, and why

    def leads_to_export(self, place: Place) -> bool:
        """Whether the folder at `place` is an export, or has one somewhere inside it."""
        return any(export[: len(place)] == place for export in self.exports)


@contextlib.contextmanager
def open_download(
    path: Path,
    sections: Sequence[str] = (),
    leave_out: Iterable[Path] = (),
    roster: Roster | None = None,
    asked: Format | None = None,
) -> Iterator[Download]:
    """Finds the uploads at `path`, whose files can be read until the block ends."""
    clues = Clues(sections, roster or Roster(), asked)
    download = Download(clues)
    with contextlib.ExitStack() as stack:
        root = stack.enter_context(open_listing(path, set(leave_out), download.notes))
        for reader in export_readers():
            download.exports |= dict.fromkeys(reader.find(root, clues), reader)
        download.uploads = _uploads_in(root, (), "", download)
        if inner := _open_lone_zip(path, download, stack):
            download.uploads = inner.uploads
            download.notes += inner.notes
        else:
            for reader in export_readers():
                for upload in download.uploads:
                    reader.flag_imitation(upload, download.notes)
        _require_uploads(path, download)
        yield download


def _require_uploads(path: Path, download: Download) -> None:
    """Raises UserError if there is no upload, or none from the platform that staff named."""
    if not download.uploads:
        advice = (
            f"Found no uploads in {path}. Give your platform's download of the submissions, "
            "or a folder with a file or a folder for each student."
        )
        raise UserError("\n".join([advice, *download.notes]))
    asked = download.clues.asked
    if asked and not any(upload.source is asked for upload in download.uploads):
        raise UserError(
            f"Nothing in {path} is named as in a {asked.platform.download}. Leave out --format."
        )


def _open_lone_zip(path: Path, outer: Download, stack: contextlib.ExitStack) -> Download | None:
    """Opens a platform's zip, if `path` is a folder that holds nothing else."""
    if len(outer.uploads) != 1 or outer.uploads[0].source is not Format.PLAIN:
        return None
    [lone] = outer.uploads
    clues = outer.clues
    zip_path = path / next(iter(lone.files), "")
    if clues.is_a_students(lone.label) or not zipfile.is_zipfile(zip_path):
        return None
    try:
        opened = open_download(zip_path, clues.sections, (), clues.roster, clues.asked)
        inner = stack.enter_context(opened)
    except UserError:
        return None
    for reader in inner.exports.values():
        reader.require_staffs_name(lone.label, zip_path.name, clues)
    return None if inner.uploads[0].source is Format.PLAIN else inner


def _uploads_in(folder: Folder, place: Place, prefix: str, download: Download) -> list[Upload]:
    """Finds the uploads in the folder at `place`. Their labels start with `prefix`."""
    if place in download.exports:
        return download.exports[place].read(folder, prefix, download.notes)
    clues = download.clues
    files, folders = folder.students_files(), folder.visible_folders()
    named = named_in(folder, clues, download.notes)
    if not files and not named and len(folders) == 1:
        [(name, below)] = folders.items()
        if download.leads_to_export((*place, name)) or _holds_a_class(name, below, clues):
            return _uploads_in(below, (*place, name), prefix, download)

    uploads = gather(folder, named, prefix, clues.roster)
    for name in sorted(folder.files.keys() - files.keys() - named.keys()):
        if not name.startswith("."):
            download.notes.append(f"Left out {prefix}{name}: it is not an upload.")

    # ada.ipynb and ada.pdf are one student's, and so are ada.zip and the folder ada.
    plain: dict[str, dict[str, File]] = defaultdict(dict)
    for name in files.keys() - named.keys():
        plain[SUFFIXES.sub("", name) or name][name] = files[name]
    for name in sorted(folders.keys() - named.keys()):
        if download.leads_to_export((*place, name)) or clues.is_section(name):
            uploads += _uploads_in(folders[name], (*place, name), f"{prefix}{name}/", download)
        else:
            has_loose_files = bool(plain[name])
            plain[name].update(folders[name].walk(f"{name}/" if has_loose_files else ""))
    return uploads + [Upload(prefix + name, Format.PLAIN, plain[name]) for name in sorted(plain)]


def _holds_a_class(name: str, folder: Folder, clues: Clues) -> bool:
    """Whether a lone folder holds a class's uploads, rather than one student's work."""
    if clues.is_a_students(name):
        return False
    stems = {SUFFIXES.sub("", file) for file in folder.files if WORK_SUFFIX.search(file)}
    if len(stems) > 1:
        return True
    if any(reader.resembles(folder) for reader in export_readers()):
        return False  # it would pass for an export, and is not one
    return bool(folder.visible_folders() or named_in(folder, clues, notes=[]))
