"""Keeps what students may still hold, before a build replaces it."""

import contextlib
import datetime
import json
import zipfile
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from ..checking.stamp import VARIANT_HEADING, Stamp
from ..checking.variant import Variant
from ..grading.bundle import VARIANTS
from ..grading.document import read_document
from ..grading.upload import Rejected
from . import cache
from .course import ALL, Course
from .lock import LOCK

FOLDER, INDEX, ZIP = "archive", "editions.json", "autograder.zip"

Files = dict[Path, bytes | None]


def stamps_in(autograder: zipfile.ZipFile) -> dict[str, str]:
    """By each edition's name."""
    names = (name for name in autograder.namelist() if name.startswith(f"{VARIANTS}/"))
    variants = (Variant.from_json(autograder.read(name)) for name in names)
    return {variant.name: str(Stamp.of(variant.data, variant.answers)) for variant in variants}


def dropped(course: Course, out: Path) -> Iterator[str]:
    """The editions in notebooks/ whose section the course, or their assignment, no longer has."""
    sections = {assignment.name: assignment.sections for assignment in course.assignments}
    for path in sorted((out / "notebooks").glob("*.ipynb")):
        with contextlib.suppress(Rejected):
            document = read_document(path.name, path.read_bytes())
            section = document.find(VARIANT_HEADING, "section")
            own = sections.get(path.stem.removesuffix(f"-{section}"), course.sections)
            if section and document.variant == path.stem and section not in own:
                yield path.stem


def keep(course: Course, out: Path, stamps: dict[str, dict[str, str]], gone: list[str]) -> Files:
    """Copies of the zips that would change, and of what goes with them, in a new folder.

    `stamps` holds, by each zip's folder, what it will grade. `gone` names editions that leave.
    """
    private, index, paths = out / "private", {}, []
    for name in (*stamps, *gone):
        with (
            contextlib.suppress(OSError, ValueError, TypeError, KeyError, zipfile.BadZipFile),
            zipfile.ZipFile(private / name / ZIP) as archive,
        ):
            if not (held := stamps_in(archive)).items() <= stamps.get(name, {}).items():
                index[name] = held
    for name in {*index, *gone}.union(*index.values()):
        paths += [private / name / file for file in (ZIP, "solution.ipynb", f"{name}.ipynb")]
        paths += [out / "notebooks" / f"{name}.ipynb"]
        paths += [private / f"{name.removesuffix(f'-{ALL}')}-answers.html"]
    if not paths:
        return {}
    today = datetime.date.today().isoformat()
    places = (private / FOLDER / (f"{today}-{n}" if n > 1 else today) for n in count(1))
    folder = next(place for place in places if not place.exists())
    files: Files = {
        folder
        / path.relative_to(private if path.is_relative_to(private) else out): path.read_bytes()
        for path in paths
        if path.is_file()
    }
    # A new term starts by deleting the lock, so each build leaves a copy of its own.
    for lock in (course.root / LOCK, private / cache.FOLDER / LOCK):
        if lock.is_file():
            files[folder / LOCK] = lock.read_bytes()
    files[folder / INDEX] = json.dumps(index, indent=1).encode()
    return files


def earlier_editions(out: Path, new: Files) -> list[list[str]]:
    """For `Bundle.archived`, oldest first."""
    indexes = {path: path.read_bytes() for path in out.glob(f"private/{FOLDER}/*/{INDEX}")}
    indexes |= {path: content for path, content in new.items() if path.name == INDEX and content}
    found = []
    for path in sorted(indexes, key=lambda path: (path.parent.name[:10], len(str(path)), path)):
        with contextlib.suppress(ValueError, AttributeError):
            zips = json.loads(indexes[path])
            # The zip for all sections comes last, and so is the one that staff are sent to.
            for name in sorted(zips, key=lambda name: name.endswith(f"-{ALL}")):
                place = (path.parent / name / ZIP).relative_to(out).as_posix()
                found += [[edition, stamp, place] for edition, stamp in zips[name].items()]
    return found
