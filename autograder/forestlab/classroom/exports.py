"""Finds the uploads in a platform's download or a plain folder."""

import contextlib
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from ..errors import UserError
from ..grading.reference import Exported
from ..grading.upload import File
from ..people.roster import Roster, Student
from .formats import STAFF_FILE, Format, Named, owner, read_name, read_names
from .listing import Folder, listing
from .metadata import METADATA, SUBMISSION, Submission, read_metadata
from .provenance import Place, Provenance, holds_metadata

WORK = re.compile(r"(\.(ipynb|py|zip|json|txt))+$", re.IGNORECASE)
SUFFIXES = re.compile(r"(\.(ipynb|py|zip|json|txt|pdf|html?|docx?|png|jpe?g))+$", re.IGNORECASE)


@dataclass
class Upload:
    label: str  # what the export calls it; no two are the same
    source: Format
    files: dict[str, File]
    submitters: list[Student] = field(default_factory=list)
    submitted: datetime | None = None
    exported: Exported | None = None  # its result on Gradescope
    late: bool | None = None  # None where the export does not say
    flags: list[str] = field(default_factory=list)  # for staff


@dataclass
class Export:
    known: Provenance
    believed: set[Place] = field(default_factory=set)  # the exports that Gradescope wrote
    uploads: list[Upload] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # what was left out, and why


@contextlib.contextmanager
def open_export(
    path: Path,
    sections: Sequence[str] = (),
    leave_out: Iterable[Path] = (),
    roster: Roster | None = None,
    asked: Format | None = None,
) -> Iterator[Export]:
    """The uploads' files can be read until the block ends."""
    known = Provenance(sections, roster or Roster(), asked)
    export = Export(known)
    with contextlib.ExitStack() as stack:
        root = stack.enter_context(listing(path, set(leave_out), export.notes))
        export.believed = known.exports_in(root)
        uploads = _uploads(root, (), "", export)
        if packed := _lone_download(path, uploads, known, stack):
            uploads, export.notes = packed.uploads, export.notes + packed.notes
        else:
            _flag_metadata(uploads, export.notes)
        if not uploads:
            advice = (
                f"Found no uploads in {path}. Give your platform's download of the submissions, "
                "or a folder with a file or a folder for each student."
            )
            raise UserError("\n".join([advice, *export.notes]))
        if asked and not any(upload.source is asked for upload in uploads):
            raise UserError(
                f"Nothing in {path} is named as in a {asked.described}. Leave out --format."
            )
        export.uploads = uploads
        yield export


def _lone_download(
    path: Path, uploads: list[Upload], known: Provenance, stack: contextlib.ExitStack
) -> Export | None:
    """Opens the downloaded zip in a folder that holds nothing else, as the folder stands for it."""
    if len(uploads) != 1 or uploads[0].source is not Format.PLAIN:
        return None
    name, inner = uploads[0].label, path / next(iter(uploads[0].files), "")
    if known.is_a_students(name) or not zipfile.is_zipfile(inner):
        return None
    try:
        opened = open_export(inner, known.sections, (), known.roster, known.asked)
        packed = stack.enter_context(opened)
    except UserError:
        return None
    if packed.believed:
        known.check_lone(name, inner.name)
    return None if packed.uploads[0].source is Format.PLAIN else packed


def _flag_metadata(uploads: list[Upload], notes: list[str]) -> None:
    for upload in uploads:
        if holds_metadata(upload.files):
            upload.flags.append(f"It holds a {METADATA} of its own, which was ignored.")
            if upload.source is Format.PLAIN:
                notes.append(
                    f"{upload.label} was read as one student's upload, and its {METADATA} was "
                    "ignored. If it is Gradescope's export, give it by itself, or unpacked and "
                    "with --format gradescope."
                )


def _uploads(folder: Folder, place: Place, prefix: str, export: Export) -> list[Upload]:
    """Finds the uploads in the folder at `place`. Their labels start with `prefix`."""

    def leads_to_export(name: str) -> bool:
        return any(other[: len(place) + 1] == (*place, name) for other in export.believed)

    if place in export.believed:
        return _gradescope(folder, prefix, export.notes)
    files = {name: file for name, file in folder.files.items() if not STAFF_FILE.fullmatch(name)}
    folders = {name: below for name, below in folder.folders.items() if not name.startswith(".")}
    named = _named(folder, export, export.notes)
    if not (files or named) and len(folders) == 1:
        [(name, below)] = folders.items()
        if leads_to_export(name) or _is_wrapper(name, below, export):
            return _uploads(below, (*place, name), prefix, export)

    uploads = _from_platform(folder, named, prefix, export.known.roster)
    for name in sorted(folder.files.keys() - files.keys() - named.keys()):
        if not name.startswith("."):
            export.notes.append(f"Left out {prefix}{name}: it is not an upload.")

    # ada.ipynb and ada.pdf are one student's, and so are ada.zip and the folder ada.
    plain: dict[str, dict[str, File]] = defaultdict(dict)
    for name in files.keys() - named.keys():
        plain[SUFFIXES.sub("", name) or name][name] = files[name]
    for name in sorted(folders.keys() - named.keys()):
        below = folders[name]
        if leads_to_export(name) or export.known.is_section(name):
            uploads += _uploads(below, (*place, name), f"{prefix}{name}/", export)
        else:
            plain[name].update(below.walk(f"{name}/" if plain[name] else ""))
    return uploads + [Upload(prefix + name, Format.PLAIN, plain[name]) for name in sorted(plain)]


def _named(folder: Folder, export: Export, notes: list[str]) -> dict[str, Named]:
    """The files and folders here that a platform has named."""
    files = [name for name in folder.files if not STAFF_FILE.fullmatch(name)]
    roster, asked = export.known.roster, export.known.asked
    found = read_names(files, roster, asked, notes)
    labels = {one.label for one in found.values()}
    # A student may hand in a CSV too, but grades_2026_10_05.csv is no student.
    for name in {*folder.files, *folder.folders} - {*files}:
        one = read_name(name, roster, asked)
        if one and (not one.is_loose or one.label in labels):
            found[name] = one
    return found


def _is_wrapper(called: str, folder: Folder, export: Export) -> bool:
    """Whether a lone folder holds a class, rather than one student's work."""
    if export.known.is_a_students(called):
        return False
    work = {SUFFIXES.sub("", name) for name in folder.files if WORK.search(name)}
    below = [name for name in folder.folders if not name.startswith(".")]
    if METADATA in folder.files and all(map(SUBMISSION.fullmatch, below)) and len(work) < 2:
        return False  # it would pass for an export, and is not one
    return bool(below or len(work) > 1 or _named(folder, export, []))


def _gradescope(folder: Folder, prefix: str, notes: list[str]) -> list[Upload]:
    entries = read_metadata(folder.files[METADATA]) if METADATA in folder.files else {}
    names = entries.keys() | {name for name in folder.folders if not name.startswith(".")}
    uploads = []
    for name in sorted(names):
        files = dict(folder.folders.get(name, Folder()).walk())
        entry = entries.get(name, Submission())
        uploads.append(upload := Upload(prefix + name, Format.GRADESCOPE, files, **vars(entry)))
        if not upload.submitters:
            upload.flags.append(f"{METADATA} does not say who handed this in.")
    for name in sorted(folder.files.keys() - {METADATA}):
        notes.append(f"Left out {prefix}{name}: it is in no submission's folder.")
    return uploads


def _from_platform(
    folder: Folder, named: dict[str, Named], prefix: str, roster: Roster
) -> list[Upload]:
    by_label = defaultdict(list)
    for name in sorted(named, key=lambda name: (int(named[name].order or 0), name)):
        by_label[named[name].label].append(name)

    uploads = []
    for label, names in sorted(by_label.items()):
        # The name that leaves least doubt speaks for them all.
        first = min((named[name] for name in names), key=lambda one: len(one.rivals))
        upload, receipt = Upload(prefix + label, first.format, {}, submitted=first.submitted), ""
        if first.format is Format.CANVAS:
            # Canvas calls a second trees.ipynb trees-1.ipynb, and gives it a higher id.
            newest = {re.sub(r"-\d+(?=\.\w+$)", "", named[name].file): name for name in names}
            if len(newest) < len(names):
                upload.flags.append("A file was handed in more than once. The newest was graded.")
            names = list(newest.values())
            if first.is_loose or not first.order or first.code:  # a quiz's names do not say
                upload.late = any(named[name].late for name in names)
        for name in names:
            if name in folder.folders:
                upload.files.update(folder.folders[name].walk())
            elif named[name].file:
                upload.files[named[name].file] = folder.files[name]
            else:
                receipt = _start_of(folder.files[name])
        upload.submitters = owner(first, receipt, roster)
        if first.rivals:
            upload.flags.append(
                f"Its Canvas id may be {' or '.join((first.user, *first.rivals))}. A roster with "
                "Canvas ids would settle it."
            )
        uploads.append(upload)
    _set_aside_foreign_logins(uploads, roster)
    return uploads


def _set_aside_foreign_logins(uploads: list[Upload], roster: Roster) -> None:
    """Lets names decide where a platform's logins are of another kind than the roster's emails.

    That shows when the roster lists no logins and finds nobody by theirs, but has several names.
    """
    people = {person for upload in uploads for person in upload.submitters if person.login}
    if any(student.login for student in roster) or any(map(roster.find, people)):
        return
    by_name = {person: row for person in people if (row := roster.find(Student(person.name)))}
    if len(by_name) > 1 and len(set(by_name.values())) == len(by_name):
        for upload in uploads:
            upload.submitters = [by_name.get(person, person) for person in upload.submitters]


def _start_of(file: File) -> str:
    try:
        with file.open() as stream:
            return stream.read(300).decode("utf-8-sig", "replace")
    except Exception:  # zipfile has a different error for each kind of damage
        return ""
