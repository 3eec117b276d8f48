"""`forestlab build`: proves what is not current, makes every file in memory, and then writes."""

import io
import json
import zipfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

from rich.console import Console

from ..grading.bundle import MANIFEST
from ..grading.roster import Student
from . import archive, cache, hand_edits, key_changes, leaks
from .cache import Built
from .course import ALL, CONFIG, Assignment, Course, read_text
from .files import SCRIPTS, Files, render, replace_files, zip_bytes
from .lock import LOCK, read_lock
from .roster_file import read_roster
from .verify import prove_all
from .written import SOLUTION, ZIP, variants_in

Editions = dict[str, Built]  # of one assignment, by section


def build(course: Course, pairs: list[tuple[Assignment, str]], out: Path, console: Console) -> None:
    public, private, config = out / "notebooks", out / "private", course.config
    roster = read_roster(course.root / config.roster, course.sections) if config.roster else []
    lock = read_lock(course.root)
    assignments = {one.name: one for one, _ in pairs}
    built: dict[str, Editions] = {name: {} for name in assignments}
    stale = []
    for one, section in course.editions():
        if one.name in assignments:
            wanted = cache.fingerprint(course, one, section)
            path = private / cache.FOLDER / f"{one.name}-{section}.json"
            if current := cache.load_current(path, wanted, lock, one.activity, section):
                built[one.name][section] = current
            elif (one, section) in pairs:
                stale.append((one, section, wanted))

    records: Files = {}  # a build's own bookkeeping, and the lock, which an author may edit
    proved = prove_all(course, stale, lock, private, console)
    for (one, section, _), made in zip(stale, proved, strict=True):
        built[one.name][section] = made
        records[private / cache.FOLDER / f"{one.name}-{section}.json"] = (
            made.model_dump_json().encode()
        )
    records[course.root / LOCK] = records[private / archive.LOCK_FOLDER / LOCK] = lock.to_bytes()
    fresh = [(one.name, section) for one, section, _ in stale]
    changed_keys = _changed_keys(built, fresh, private)

    files: Files = {private / ".gitignore": b"*\n"}
    zips = {name: held for one in assignments.values() for name, held in _zips(course, one, built)}
    gone = list(archive.dropped(course, out)) if (course.root / CONFIG).exists() else []
    stamps = {name: _stamps(held) for name, held in zips.items()}
    archived = archive.keep(course, out, stamps, gone)
    for name in gone:
        files[public / f"{name}.ipynb"] = None
        if name not in zips:
            files |= dict.fromkeys((private / name / ZIP, private / name / SOLUTION))
    earlier = archive.earlier_editions(out, archived.files)
    for name, held in zips.items():
        listed = roster if name.endswith(f"-{ALL}") else []
        files[private / name / ZIP] = (
            _joined(held, config.makeup, listed, earlier) if held else None
        )
    for one in assignments.values():
        files |= _notebooks_and_sheet(course, one, built[one.name], out)
    files |= _student_pages(course, public, files)
    files |= dict.fromkeys(hand_edits.editors_copies(public))
    leaks.check_folder(course, public, set(files))
    aside = hand_edits.keep_aside(files, out, private)
    replace_files(archived.files | aside.files | records | files)

    notes = [note for own in built.values() for made in own.values() for note in made.notes]
    notes += [*archived.notes, *aside.notes, *_leftovers(course, public, gone)]
    text = render(
        "next_steps.txt",
        course=course,
        out=out,
        notes=dict.fromkeys(notes),
        changed_keys=changed_keys,
        current=[f"{one.name}-{s}" for one, s in pairs if (one.name, s) not in fresh],
        assignments=[
            _steps(course, one, built[one.name], fresh, private) for one in assignments.values()
        ],
    )
    console.print(text, markup=False, highlight=False, soft_wrap=True)


def _changed_keys(
    built: dict[str, Editions], fresh: list[tuple[str, str]], private: Path
) -> dict[tuple[str, str], list[str]]:
    """Each question and its change since the last build, with the editions that have it."""
    editions: dict[tuple[str, str], list[str]] = {}
    for assignment, section in fresh:
        made = built[assignment][section]
        [variant] = variants_in(io.BytesIO(made.autograder)).values()
        old = key_changes.last_built(private, assignment, variant)
        new = key_changes.expectations(variant, key_changes.typed_in_solution(made.solution))
        for change in key_changes.changes(old, new):
            editions.setdefault(change, []).append(variant.name)
    return editions


def _zips(
    course: Course, one: Assignment, built: dict[str, Editions]
) -> list[tuple[str, Editions]]:
    """Each zip's folder, and what it grades. A make-up variant is in every one."""
    own = built[one.name]
    spare = {section: own[section] for section in course.config.makeup}
    sections = {section: own[section] for section in one.sections if section in own}
    zips = [
        (f"{one.name}-{section}", {section: made} | spare) for section, made in sections.items()
    ]
    # One left from before would give 0 to a section that it has never heard of.
    whole = sections | spare if len(sections) == len(one.sections) else {}
    return [*zips, (f"{one.name}-{ALL}", whole)]


def _stamps(held: Editions) -> dict[str, str]:
    zips = (variants_in(io.BytesIO(made.autograder)) for made in held.values())
    return {name: stamp for variants in zips for name, stamp in archive.stamps_of(variants).items()}


def _joined(
    held: Editions, makeup: list[str], roster: list[Student], earlier: list[list[str]]
) -> bytes:
    files: dict[str, bytes] = {}
    handouts: dict[str, Any] = {}
    for made in held.values():
        with zipfile.ZipFile(io.BytesIO(made.autograder)) as one:
            files |= {name: one.read(name) for name in one.namelist()}
        manifest = json.loads(files[MANIFEST])
        handouts |= manifest["handouts"]
    manifest |= {"handouts": handouts, "makeup": makeup, "roster": list(map(asdict, roster))}
    manifest["archived"] = [row for row in earlier if row[0].startswith(f"{manifest['activity']}-")]
    return zip_bytes(files | {MANIFEST: json.dumps(manifest, indent=1).encode()}, SCRIPTS)


def _notebooks_and_sheet(course: Course, one: Assignment, own: Editions, out: Path) -> Files:
    files: Files = {}
    sections = [section for section in (*one.sections, *course.config.makeup) if section in own]
    for section in sections:
        name = f"{one.name}-{section}"
        private = out / "private" / name
        folder = private if section in course.config.makeup else out / "notebooks"
        files[folder / f"{name}.ipynb"] = own[section].student
        files[private / SOLUTION] = own[section].solution
    sheets = [own[section].sheet for section in sections]
    page = render("answers.html.j2", course=course, sections=sheets)
    return files | {out / "private" / f"{one.name}-answers.html": page.encode()}


def _student_pages(course: Course, public: Path, files: Files) -> Files:
    def listed(section: str) -> list[str]:
        own = (
            f"{one.name}-{section}.ipynb" for one in course.assignments if section in one.sections
        )
        return [name for name in own if files.get(public / name, (public / name).exists())]

    rows = [(section, listed(section)) for section in course.sections]
    extras = [course.folder_of(one.activity) / "requirements.txt" for one in course.assignments]
    lines = [line for path in extras if path.exists() for line in read_text(path).splitlines()]
    return {
        public / "README.md": render("notebooks_readme.md.j2", course=course, rows=rows).encode(),
        public / "requirements.txt": render("student_requirements.txt", extras=lines).encode(),
    }


def _leftovers(course: Course, public: Path, gone: list[str]) -> list[str]:
    notes = []
    if gone:
        notes.append(f"{', '.join(gone)} left {public}, as course.toml no longer has the section.")
    ours = {f"{one.name}-{section}" for one, section in course.editions()}
    ends = tuple(f"-{section}" for section in course.sections)
    found = (path.stem for path in sorted(public.glob("*.ipynb")))
    if others := [name for name in found if name not in ours and name.endswith(ends)]:
        notes.append(f"{public} also holds {', '.join(others)}, which course.toml does not list.")
    return notes


def _steps(
    course: Course, one: Assignment, own: Editions, fresh: list[tuple[str, str]], private: Path
) -> dict[str, Any]:
    made = [section for name, section in fresh if name == one.name]
    lacks = [section for section in one.sections if section not in own]
    ends = [section for section in one.sections if section in own] if lacks else [ALL]
    spares = (f"{one.name}-{section}" for section in course.config.makeup)
    return {
        "name": one.name,
        "made": [f"{one.name}-{section}" for section in made],
        "tried": sum(entry.tried for section in made for entry in own[section].seeds.values()),
        "points": next(iter(own.values())).sheet["points"],
        "lacks": lacks,
        "zips": [private / f"{one.name}-{end}" / ZIP for end in ends],
        "first": private / f"{one.name}-{one.sections[0]}" / ZIP,
        "makeup": [private / name / f"{name}.ipynb" for name in spares],
        "sheet": private / f"{one.name}-answers.html",
    }
