"""Finds the uploads in Gradescope's export, Canvas's bulk download or a plain folder."""

import contextlib
import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

import yaml

from ..errors import UserError
from ..grading.roster import Student
from ..grading.upload import File
from .listing import Folder, listing

GRADESCOPE, CANVAS, PLAIN = "Gradescope export", "Canvas download", "folder of uploads"
METADATA = "submission_metadata.yml"
SUBMISSION = re.compile(r"submission_\d+")
CANVAS_FILE = re.compile(
    # Under anonymous grading there is no name, and a code stands in place of the id.
    r"(?:(?P<anonymous>(?:LATE_)?anon_[A-Za-z0-9]{5})"
    r"|(?P<name>[^ .]*?)(?P<late>_LATE|_late)?_(?P<user>\d+))"
    r"_(?:(?P<attachment>\d+)_(?P<file>.+)|(?P<page>text|link)\.html)"
)
WORK = re.compile(r"(\.(ipynb|py|zip|json|txt))+$", re.IGNORECASE)
SUFFIXES = re.compile(r"(\.(ipynb|py|zip|json|txt|pdf|html?|docx?|png|jpe?g))+$", re.IGNORECASE)
STAFF_FILE = re.compile(r"\..*|readme(\..*)?|.*\.(csv|tsv|xlsx?|md|toml|lock|yml)", re.IGNORECASE)


@dataclass
class Upload:
    label: str  # what the export calls it; no two are the same
    source: str
    files: dict[str, File]
    submitters: list[Student] = field(default_factory=list)
    late: bool | None = None  # None where the export does not say
    submitted: datetime | None = None
    flags: list[str] = field(default_factory=list)  # for staff


@dataclass
class Export:
    uploads: list[Upload]
    notes: list[str]  # what was left out, and why


@contextlib.contextmanager
def open_export(
    path: Path, sections: Sequence[str] = (), leave_out: Iterable[Path] = ()
) -> Iterator[Export]:
    """The uploads' files can be read until the block ends."""
    notes: list[str] = []
    with contextlib.ExitStack() as stack:
        root = stack.enter_context(listing(path, set(leave_out), notes))
        uploads = _uploads(root, "", sections, notes)
        if len(uploads) == 1 and (inner := _packed_export(path, uploads[0])):
            uploads = stack.enter_context(open_export(inner, sections)).uploads or uploads
        if not uploads:
            advice = (
                f"Found no uploads in {path}. Give Gradescope's submissions export, Canvas's "
                "bulk download, or a folder with a file or a folder for each student."
            )
            raise UserError("\n".join([advice, *notes]))
        yield Export(uploads, notes)


def _packed_export(path: Path, upload: Upload) -> Path | None:
    """A folder that holds only the downloaded zip stands for that zip."""
    inner = path / next(iter(upload.files), "")
    if upload.source != PLAIN or not path.is_dir() or not zipfile.is_zipfile(inner):
        return None
    with contextlib.suppress(UserError), open_export(inner) as export:
        if export.uploads[0].source != PLAIN:
            return inner
    return None


def _uploads(
    folder: Folder, prefix: str, sections: Sequence[str], notes: list[str]
) -> list[Upload]:
    if METADATA in folder.files or _all_submissions(folder):
        return _gradescope(folder, prefix, notes)
    files = {name: file for name, file in folder.files.items() if not STAFF_FILE.fullmatch(name)}
    folders = {name: below for name, below in folder.folders.items() if not name.startswith(".")}
    if not files and len(folders) == 1 and _is_wrapper(*folders.values()):
        return _uploads(next(iter(folders.values())), prefix, sections, notes)

    from_canvas = _canvas_names(folder)
    uploads = _canvas(folder, from_canvas, prefix)
    for name in sorted(folder.files.keys() - files.keys() - from_canvas.keys()):
        if not name.startswith("."):
            notes.append(f"Left out {prefix}{name}: it is not an upload.")

    # ada.ipynb and ada.pdf are one student's, and so are ada.zip and the folder ada.
    plain: dict[str, dict[str, File]] = defaultdict(dict)
    for name in files.keys() - from_canvas.keys():
        plain[SUFFIXES.sub("", name) or name][name] = files[name]
    for name, below in sorted(folders.items()):
        if METADATA in below.files or name.casefold() in map(str.casefold, sections):
            uploads += _uploads(below, f"{prefix}{name}/", sections, notes)
        else:
            plain[name].update(below.walk(f"{name}/" if plain[name] else ""))
    return uploads + [Upload(prefix + name, PLAIN, plain[name]) for name in sorted(plain)]


def _is_wrapper(folder: Folder) -> bool:
    """Whether a lone folder holds a class, rather than one student's work."""
    work = {SUFFIXES.sub("", name) for name in folder.files if WORK.search(name)}
    below = [name for name in folder.folders if not name.startswith(".")]
    return bool(below or len(work) > 1 or METADATA in folder.files or _canvas_names(folder))


def _all_submissions(folder: Folder) -> bool:
    return bool(folder.folders and not folder.files) and all(
        SUBMISSION.fullmatch(name) for name in folder.folders
    )


def _gradescope(folder: Folder, prefix: str, notes: list[str]) -> list[Upload]:
    entries = _metadata(folder.files[METADATA]) if METADATA in folder.files else {}
    names = entries.keys() | {name for name in folder.folders if not name.startswith(".")}
    uploads = []
    for name in sorted(names):
        upload = Upload(prefix + name, GRADESCOPE, dict(folder.folders.get(name, Folder()).walk()))
        with contextlib.suppress(yaml.YAMLError, KeyError, TypeError, AttributeError, ValueError):
            # BaseLoader leaves every value as text: an SID such as 0041207 is not octal.
            entry = yaml.load(entries[name], yaml.BaseLoader)
            upload.submitters = [
                Student(*(_text(person.get(key, "")) for key in (":name", ":email", ":sid")))
                for person in entry[":submitters"]
            ]
            when = yaml.safe_load(entry[":created_at"].replace(" UTC", " Z"))
            upload.submitted = when.replace(tzinfo=when.tzinfo or UTC)
        if not upload.submitters:
            upload.flags.append(f"{METADATA} does not say who handed this in.")
        uploads.append(upload)
    for name in sorted(folder.files.keys() - {METADATA}):
        notes.append(f"Left out {prefix}{name}: it is in no submission's folder.")
    return uploads


def _text(value: str) -> str:
    return "" if value in ("~", "null") else " ".join(value.split())


def _metadata(file: File) -> dict[str, str]:
    """The YAML of each submission's submitters and time.

    The file also holds the results of every attempt, so it can be large, and Gradescope may put
    an end-of-document mark between entries. Taking it an entry at a time copes with both.
    """
    entries: dict[str, str] = {}
    name, wanted = "", False
    try:
        with io.TextIOWrapper(file.open(), encoding="utf-8-sig") as lines:
            for line in lines:
                if start := re.match(rf"[\"']?({SUBMISSION.pattern})[\"']?:", line):
                    name, wanted = start[1], False
                    entries[name] = ""
                elif key := re.match(r"  [\"']?:(\w+)[\"']?:", line):
                    wanted = key[1] in ("submitters", "created_at")
                if name and wanted and line.startswith(" "):
                    entries[name] += line
    except Exception as error:  # zipfile has a different error for each kind of damage
        raise UserError(
            f"Cannot read {METADATA} ({error}). Export the submissions again."
        ) from None
    return entries


def _canvas_names(folder: Folder) -> dict[str, re.Match[str]]:
    found = {name: match for name in folder.files if (match := CANVAS_FILE.fullmatch(name))}
    # Names with a date, such as ada_2026_10_05.ipynb, fit too. But there the "ids" are shared.
    people = {(match["user"], match["name"]) for match in found.values() if match["user"]}
    if len({user for user, _ in people}) < len(people) * 0.8:
        return {}
    work = [name for name in folder.files if not STAFF_FILE.fullmatch(name)]
    return found if len(found) * 2 >= len(work) else {}


def _canvas(folder: Folder, names: dict[str, re.Match[str]], prefix: str) -> list[Upload]:
    by_user = defaultdict(list)
    for match in sorted(names.values(), key=lambda match: int(match["attachment"] or 0)):
        by_user[match["user"] or match["anonymous"].removeprefix("LATE_")].append(match)

    uploads = []
    for user, matches in by_user.items():
        # Canvas calls a second trees.ipynb trees-1.ipynb, and gives it a higher id.
        newest = {re.sub(r"-\d+(?=\.\w+$)", "", _own_name(match)): match for match in matches}
        kept, last = newest.values(), matches[-1]
        upload = Upload(
            label=prefix + (f"{last['name']}_{user}" if last["user"] else user),
            source=CANVAS,
            files={_own_name(match): folder.files[match.string] for match in kept},
            submitters=[Student(name=last["name"], canvas_id=user)] if last["user"] else [],
            late=any(match["late"] or match.string.startswith("LATE_") for match in kept),
        )
        if len(kept) < len(matches):
            upload.flags.append("A file was handed in more than once. The newest was graded.")
        uploads.append(upload)
    return sorted(uploads, key=lambda upload: upload.label)


def _own_name(match: re.Match[str]) -> str:
    return match["file"] or f"{match['page']}.html"
