"""From a course's sources to each section's edition of each activity, all still in memory."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from ..errors import UserError
from ..sandbox.launch import Launcher, cores
from ..sandbox.limits import TimeLimits
from ..sandbox.session import Session
from .assemble import Notebooks, assemble
from .blame import shown
from .course import Course
from .lock import Lock
from .recording import Recording, record
from .screen import Found
from .seeds import screen_all
from .source import Activity, read_activity

Item = TypeVar("Item")
Made = TypeVar("Made")
# The course's own limits apply when the build grades the solution; these only stop a runaway.
AUTHOR_LIMITS = TimeLimits(cell_seconds=300, total_seconds=3600)


@dataclass(frozen=True)
class Edition:
    activity: Activity
    section: str
    draws: dict[str, Found]
    recording: Recording
    notebooks: Notebooks

    @property
    def name(self) -> str:
        return self.recording.variant.name


def make_editions(
    course: Course,
    names: list[str],
    sections: list[str],
    lock: Lock,
    launcher: Launcher,
    console: Console,
) -> list[Edition]:
    """Seeds that are new go into `lock`, which the caller writes if all goes well."""
    activities = [read_activity(course.folder_of(name)) for name in names]
    with _progress(console) as bar:
        task = bar.add_task("Screening each section's data")
        chosen = screen_all(
            course,
            names,
            sections,
            lock,
            lambda done, total: bar.update(task, completed=done, total=total),
        )

    def make(pair: tuple[Activity, str]) -> Edition:
        activity, section = pair
        draws = chosen[activity.name, section]
        with author_session(activity, draws, launcher) as session:
            recording = record(activity, section, session, course.time_limits)
        facts = {name: fact for found in draws.values() for name, fact in found.facts.items()}
        notebooks = assemble(course, activity, recording.public, facts)
        return Edition(activity, section, draws, recording, notebooks)

    pairs = [(activity, section) for activity in activities for section in sections]
    return in_parallel("Recording the keys", make, pairs, console)


def author_session(activity: Activity, draws: dict[str, Found], launcher: Launcher) -> Session:
    names = [name for found in draws.values() for name in found.data]
    for name in names:
        if names.count(name) > 1:
            raise UserError(
                f"{shown(activity.folder)}/variant.py: two classes draw {name}. Rename one."
            )
    data = {name: value for found in draws.values() for name, value in found.data.items()}
    return Session(launcher, data, activity.imports, AUTHOR_LIMITS)


def in_parallel(
    doing: str, work: Callable[[Item], Made], items: list[Item], console: Console
) -> list[Made]:
    """Threads are enough: the work is done by workers and kernels."""
    pool = ThreadPoolExecutor(cores())
    try:
        with _progress(console) as bar:
            made: Iterable[Made] = pool.map(work, items)
            return list(bar.track(made, len(items), description=doing))
    finally:
        pool.shutdown(cancel_futures=True)


def _progress(console: Console) -> Progress:
    columns = (
        TextColumn("{task.description:32}"),
        BarColumn(24),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
    )
    return Progress(*columns, console=console)
