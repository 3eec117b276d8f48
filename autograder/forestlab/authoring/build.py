"""`forestlab build`: makes everything in memory, proves it, and only then writes."""

from pathlib import Path

import nbformat
from nbformat import NotebookNode
from rich.console import Console

from ..sandbox.launch import launcher
from . import leaks
from .answer_sheet import annotate, answer_sheet
from .assemble import to_bytes
from .autograder import autograder_zip
from .course import ALL, Course, read_text
from .editions import Edition, in_parallel, make_editions
from .files import render, replace_files
from .lock import LOCK, read_lock
from .roster_file import read_roster
from .verify import verify


def build(
    course: Course, activities: list[str], sections: list[str], out: Path, console: Console
) -> None:
    roster_name = course.config.roster
    roster = read_roster(course.root / roster_name, course.sections) if roster_name else []
    lock = read_lock(course.root)
    with launcher(confined=False, many=True) as workers:
        editions = make_editions(course, activities, sections, lock, workers, console)
        zips = {edition.name: autograder_zip(course, [edition], []) for edition in editions}
        solutions = in_parallel(
            "Grading solutions and blanks",
            lambda e: verify(e, zips[e.name], workers),
            editions,
            console,
        )
    public, private = out / "notebooks", out / "private"
    files: dict[Path, bytes | None] = {
        private / ".gitignore": b"*\n",
        course.root / LOCK: lock.to_bytes(),
    }
    for edition, solution in zip(editions, solutions, strict=True):
        annotate(solution, edition)
        files[public / f"{edition.name}.ipynb"] = to_bytes(edition.notebooks.student)
        files[private / edition.name / "autograder.zip"] = zips[edition.name]
        files[private / edition.name / "solution.ipynb"] = to_bytes(solution)
    whole = set(sections) == set(course.sections)
    for name in activities:
        own = [edition for edition in editions if edition.activity.name == name]
        # One left from before would give 0 to a section that it has never heard of.
        combined = autograder_zip(course, own, roster) if whole else None
        files[private / f"{name}-{ALL}" / "autograder.zip"] = combined
        paths = [private / f"{name}-{section}" / "solution.ipynb" for section in course.sections]
        files[private / f"{name}-answers.html"] = answer_sheet(
            course, own[0], _solutions(paths, files)
        )
    files |= _student_pages(course, public, files)
    leaks.check_folder(public, set(files), [edition.activity for edition in editions])
    replace_files(files)
    _say_what_next(course, editions, out, whole, console)


def _solutions(paths: list[Path], files: dict[Path, bytes | None]) -> list[NotebookNode]:
    """Those just built, and those of the other sections that an earlier build left."""
    found = []
    for path in paths:
        try:
            notebook = nbformat.reads((files.get(path) or path.read_bytes()).decode(), 4)
        except (OSError, ValueError):
            continue
        found += [notebook] * ("forestlab" in notebook.metadata)
    return found


def _student_pages(
    course: Course, public: Path, files: dict[Path, bytes | None]
) -> dict[Path, bytes]:
    def exists(name: str) -> bool:
        return public / name in files or (public / name).exists()

    rows = [
        (section, [name for a in course.activities if exists(name := f"{a}-{section}.ipynb")])
        for section in course.sections
    ]
    extras = [course.folder_of(name) / "requirements.txt" for name in course.activities]
    lines = [line for path in extras if path.exists() for line in read_text(path).splitlines()]
    return {
        public / "README.md": render("notebooks_readme.md.j2", course=course, rows=rows).encode(),
        public / "requirements.txt": render("student_requirements.txt", extras=lines).encode(),
    }


def _say_what_next(
    course: Course, editions: list[Edition], out: Path, whole: bool, console: Console
) -> None:
    by_activity: dict[str, list[Edition]] = {}
    for edition in editions:
        by_activity.setdefault(edition.activity.name, []).append(edition)
    activities = [
        {
            "name": name,
            "editions": [edition.name for edition in own],
            "points": f"{sum(q.points for q in own[0].activity.questions.values()):g}",
            "tried": sum(found.entry.tried for edition in own for found in edition.draws.values()),
        }
        for name, own in by_activity.items()
    ]
    text = render("next_steps.txt", course=course, activities=activities, out=out, whole=whole)
    console.print(text, markup=False, highlight=False, soft_wrap=True)
