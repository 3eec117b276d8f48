"""Screens every section's data in parallel, and keeps the sections different from one another."""

import multiprocessing
import signal
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace

from ..errors import UserError
from ..sandbox.launch import cores
from .course import Course, bundled
from .lock import LOCK, Lock
from .screen import Found, Search, draws_of, screen


def screen_all(
    course: Course,
    activities: list[str],
    sections: list[str],
    lock: Lock,
    progress: Callable[[int, int], None],
) -> dict[tuple[str, str], dict[str, Found]]:
    """Each activity and section's draws. New seeds are added to `lock`."""
    folders = [course.root / "data", bundled() / "data"]
    searches = [
        Search(
            folder,
            folders,
            course.config.name,
            section,
            draw,
            lock.entries(name, section).get(draw),
        )
        for name in activities
        for folder in [course.folder_of(name)]
        for draw in draws_of(folder)
        for section in sections
    ]
    chosen: dict[tuple[str, str], dict[str, Found]] = {}
    # Spawned, as macOS and Windows must. Ctrl-C ends the children without a word.
    pool = ProcessPoolExecutor(
        cores(),
        multiprocessing.get_context("spawn"),
        signal.signal,
        (signal.SIGINT, signal.SIG_DFL),
    )
    try:
        running = [pool.submit(screen, replace(s, taken=_taken(lock, s))) for s in searches]
        # Accepted in order, so that the choice does not depend on which finishes first.
        for done, (search, future) in enumerate(zip(searches, running, strict=True)):
            progress(done, len(searches))
            found, taken = future.result(), _taken(lock, search)
            if not search.locked and taken & found.entry.distinct.items():
                again = replace(search, after=found.entry.tried, taken=taken)
                found = pool.submit(screen, again).result()
            _refuse_other_data(lock, search, found)
            lock.entries(search.folder.name, search.section)[search.draw] = found.entry
            chosen.setdefault((search.folder.name, search.section), {})[search.draw] = found
    finally:
        pool.shutdown(cancel_futures=True)
    progress(len(searches), len(searches))
    return chosen


def _refuse_other_data(lock: Lock, search: Search, found: Found) -> None:
    """A variable is locked, whichever class draws it now."""
    name, section = search.folder.name, search.section
    new = found.entry.data.items() - (search.locked.data.items() if search.locked else set())
    for draw, entry in lock.entries(name, section).items():
        for variable, digest in sorted(new):
            if entry.data.get(variable, digest) != digest:
                raise UserError(
                    f"{name}-{section} would get another {variable}, and students may hold that "
                    f"notebook. {LOCK} has it under `{draw}`, and now `{search.draw}` draws it. If "
                    f"you renamed the class, rename its [seeds.{name}.{section}.{draw}] tables "
                    "too. If nobody holds the notebook, delete those tables to draw again."
                )


def _taken(lock: Lock, search: Search) -> frozenset[tuple[str, str]]:
    return frozenset(
        item
        for section, entries in lock.seeds[search.folder.name].items()
        if section != search.section and search.draw in entries
        for item in entries[search.draw].distinct.items()
    )
