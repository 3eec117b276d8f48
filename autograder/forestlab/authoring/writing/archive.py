"""Keeps what students may still hold, before a build replaces it."""

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path

from ...grading.document import read_document
from ...grading.upload import Rejected
from ...model.stamp import VARIANT_HEADING, Stamp
from ...model.variant import Variant
from ..drawing.lock import LOCK
from ..reading.config import ALL_SECTIONS
from ..reading.course import Course
from . import cache
from .files import Files, dated_folder
from .hand_edits import Kept
from .old_lock import OldLock, find_lock
from .written import SOLUTION, ZIP, variants_in

FOLDER = "archive"
INDEX = "editions.json"  # lists the variants of each zip in one dated folder
# Under private/. A new term starts by deleting course.lock, so each build leaves a copy here.
LOCK_FOLDER = ".lock"


def stamps_of(variants: dict[str, Variant]) -> dict[str, str]:
    """Gives each variant's stamp, by its name."""
    return {name: str(Stamp.of(one.data, one.answers)) for name, one in variants.items()}


def dropped(course: Course, out: Path) -> Iterator[str]:
    """Yields the variants in notebooks/ whose section their assignment no longer has."""
    sections = {cut.name: cut.sections for cut in course.cuts}
    for path in sorted((out / "notebooks").glob("*.ipynb")):
        with contextlib.suppress(Rejected):
            document = read_document(path.name, path.read_bytes())
            section = document.find(VARIANT_HEADING, "section")
            own = sections.get(path.stem.removesuffix(f"-{section}"), course.sections)
            if section and document.variant == path.stem and section not in own:
                yield path.stem


def keep(course: Course, out: Path, stamps: dict[str, dict[str, str]], gone: list[str]) -> Kept:
    """Copies the zips that would no longer grade what they do, and what goes with them.

    `stamps` holds, by each zip's folder, what it will grade. `gone` names variants that leave.
    """
    private = out / "private"
    index: dict[str, dict[str, str]] = {}  # the stamps in each zip that is copied
    variants: list[Variant] = []
    for name in (*stamps, *gone):
        held = variants_in(private / name / ZIP)
        if not stamps_of(held).items() <= stamps.get(name, {}).items():
            index[name] = stamps_of(held)
            variants += held.values()
    names = {*index, *gone, *(variant.name for variant in variants)}
    if not names:
        return Kept({}, [])

    folder = dated_folder(private / FOLDER)
    files: Files = {folder / INDEX: json.dumps(index, indent=1).encode()}
    for name in names:
        files |= {folder / place: content for place, content in _files_of(name, out).items()}
    lock = find_lock(course, private, variants, _places_of_locks(course, private))
    if lock.content:
        files[folder / LOCK] = lock.content
    ungraded = sorted(set(gone) - {variant.name for variant in variants})
    return Kept(files, [_note(folder, lock, ungraded)])


def _files_of(name: str, out: Path) -> dict[Path, bytes]:
    """Reads the files of a variant, or of a zip for all sections, by their places in an archive."""
    private = out / "private"
    in_private = [Path(name, file) for file in (ZIP, SOLUTION, f"{name}.ipynb")]
    in_private.append(Path(f"{name.removesuffix(f'-{ALL_SECTIONS}')}-answers.html"))
    sources = {place: private / place for place in in_private}
    published = Path("notebooks", f"{name}.ipynb")
    sources[published] = out / published
    return {place: path.read_bytes() for place, path in sources.items() if path.is_file()}


def _places_of_locks(course: Course, private: Path) -> list[Path]:
    """Lists the folders that may hold the lock of an earlier build, the likeliest first.

    Release 0.2.0 left its copy in the cache. A term that is begun in parts finds its old lock in
    the first part's archive.
    """
    archives = sorted(private.glob(f"{FOLDER}/*"), reverse=True)
    return [private / LOCK_FOLDER, private / cache.FOLDER, course.root, *archives]


def _note(folder: Path, lock: OldLock, ungraded: list[str]) -> str:
    """Says what an archive holds, and what it lacks."""
    held = []
    if not ungraded:
        held.append("its autograders")
    if lock.content and not lock.lacking and not ungraded:
        held.append("its lock")
    with_them = f", with {' and '.join(held)}," if held else ""
    note = f"What students may still hold is kept{with_them} in {folder}."
    if ungraded:
        note += f" It has no autograder for {', '.join(ungraded)}, as private/ had none."
    if lock.lacking:
        note += (
            f" The seeds of {', '.join(lock.lacking)} were not found. Grading does not need them; "
            f"to build those again, take the old {LOCK} from version control."
        )
    return note


def archived_variants(out: Path, new: Files) -> list[list[str]]:
    """Lists each archived variant's name, stamp and zip, oldest first.

    `new` holds the archive that this build is about to write.
    """
    indexes = {path: path.read_bytes() for path in out.glob(f"private/{FOLDER}/*/{INDEX}")}
    indexes |= {path: content for path, content in new.items() if path.name == INDEX and content}
    found = []
    for path in sorted(indexes, key=_age):
        with contextlib.suppress(ValueError, AttributeError):
            zips = json.loads(indexes[path])
            # The zip for all sections comes last, and so is the one that staff are sent to.
            for name in sorted(zips, key=lambda name: name.endswith(f"-{ALL_SECTIONS}")):
                place = (path.parent / name / ZIP).relative_to(out).as_posix()
                found += [[variant, stamp, place] for variant, stamp in zips[name].items()]
    return found


def _age(index: Path) -> tuple[str, int]:
    """Orders dated folders, such as 2026-10-05, 2026-10-05-2 and 2026-10-05-10, oldest first."""
    date, number = index.parent.name[:10], index.parent.name[11:]
    return date, int(number) if number.isdecimal() else 1
