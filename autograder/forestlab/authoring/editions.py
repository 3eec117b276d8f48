"""From a course's sources to each section's edition of each assignment, all still in memory."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rich.console import Console

from ..errors import UserError
from ..sandbox.launch import Launcher
from ..sandbox.limits import TimeLimits
from ..sandbox.session import Session
from .assemble import Notebooks, assemble
from .blame import shown
from .course import Assignment, Course
from .cuts import cut, loose_ends, words_used
from .lock import Lock
from .progress import in_parallel
from .recording import Recording, record
from .screen import Found
from .seeds import Wanted, screen_all
from .source import Activity, read_activity

# `record` holds the solution to the course's own limits. These only stop a runaway.
AUTHOR_LIMITS = TimeLimits(cell_seconds=300, total_seconds=3600)


@dataclass(frozen=True)
class Edition:
    activity: Activity  # as the assignment cuts it
    section: str
    draws: dict[str, Found]
    recording: Recording
    notebooks: Notebooks
    notes: list[str]  # for the author

    @property
    def name(self) -> str:
        return self.recording.variant.name


def make_editions(
    course: Course,
    pairs: list[tuple[Assignment, str]],
    lock: Lock,
    launcher: Launcher,
    console: Console,
) -> list[Edition]:
    """Seeds that are new go into `lock`, which the caller writes if all goes well."""
    sources = dict.fromkeys(one.activity for one, _ in pairs)
    whole = {name: read_activity(course.folder_of(name)) for name in sources}
    assignments = {one.name: one for one, _ in pairs}
    cuts = {name: cut(whole[one.activity], one) for name, one in assignments.items()}
    wanted = [
        Wanted(made.source, section, words_used(made) if made.is_cut else None)
        for made, section in ((cuts[one.name], section) for one, section in pairs)
    ]
    chosen = screen_all(course, wanted, lock, console)

    def make(at: int) -> Edition:
        (assignment, section), draws = pairs[at], chosen[at]
        activity = cuts[assignment.name]
        computed = {name: one for found in draws.values() for name, one in found.computed.items()}
        with author_session(activity, draws, launcher) as session:
            recording = record(activity, section, session, course.time_limits, computed)
        facts = {name: fact for found in draws.values() for name, fact in found.facts.items()}
        notebooks = assemble(course, activity, recording.public, facts)
        notes = [
            f"{activity.name} lacks {name}, which its text or a hint still mentions."
            for name in loose_ends(whole[assignment.activity], activity)
        ]
        return Edition(activity, section, draws, recording, notebooks, notes + recording.notes)

    return in_parallel("Recording the keys", make, [*range(len(pairs))], console)


def data_of(folder: Path, draws: dict[str, Found]) -> dict[str, Any]:
    names = [name for found in draws.values() for name in found.data]
    for name in names:
        if names.count(name) > 1:
            raise UserError(f"{shown(folder)}/variant.py: two classes draw {name}. Rename one.")
    return {name: value for found in draws.values() for name, value in found.data.items()}


def author_session(activity: Activity, draws: dict[str, Found], launcher: Launcher) -> Session:
    return Session(launcher, data_of(activity.folder, draws), activity.imports, AUTHOR_LIMITS)
