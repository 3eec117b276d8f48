"""Screens every section's data in parallel, and keeps the sections different from one another."""

import contextlib
import gc
import multiprocessing
import signal
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace

from rich.console import Console

from ..errors import UserError
from ..sandbox.launch import cores
from .blame import blame
from .cells import Source
from .course import Course
from .lock import LOCK, Lock
from .progress import progress
from .screen import TABLES, Found, Search, draws_of, found_in, screen


@dataclass(frozen=True)
class Wanted:
    source: Source
    section: str
    words: frozenset[str] | None = None  # for a cut: only the draws that give one of these


def screen_all(
    course: Course, wanted: list[Wanted], lock: Lock, console: Console
) -> list[dict[str, Found]]:
    """The draws for each, of which those that are shared are screened once. Adds to `lock`."""
    kinds = {(one.source.path, one.words): one for one in wanted}
    needed = {kind: _searches(course, one) for kind, one in kinds.items()}
    asked = [
        [replace(search, section=one.section) for search in needed[one.source.path, one.words]]
        for one in wanted
    ]
    unique = {(s.folder, s.draw, s.section): s for searches in asked for s in searches}
    # Draw by draw, and the sections in the order given.
    order = list(dict.fromkeys(key[:2] for key in unique))
    searches = [
        replace(search, locked=lock.entries(search.folder.name, search.section).get(search.draw))
        for key, search in sorted(unique.items(), key=lambda item: order.index(item[0][:2]))
    ]
    found = dict(zip(map(_key, searches), _run(searches, lock, console), strict=True))
    return [{search.draw: found[_key(search)] for search in searches} for searches in asked]


def unscreened(course: Course, wanted: Wanted) -> dict[str, Found]:
    with blame(wanted.source.path.with_name("variant.py")):
        return {s.draw: found_in(s.drawer()[1](0), 0) for s in _searches(course, wanted)}


def _key(search: Search) -> tuple[str, str, str]:
    return search.folder.name, search.draw, search.section


def _searches(course: Course, wanted: Wanted) -> list[Search]:
    def search(draw: str, tables: tuple[str, ...] = ()) -> Search:
        return Search(source, course.data_folders, course.config.name, wanted.section, draw, tables)

    source = wanted.source
    searches = [search(draw) for draw in draws_of(source.path.parent)]
    tables = [
        name
        for name in source.loaded
        if any((folder / f"{name}.csv").is_file() for folder in course.data_folders)
    ]
    if wanted.words is None and not tables:
        return searches
    with blame(source.path.with_name("variant.py")):
        samples = {one.draw: one.drawer()[1](0) for one in searches}
        drawn = {draw: set(vars(sample.data)) for draw, sample in samples.items()}
    if undrawn := tuple(name for name in tables if not any(name in own for own in drawn.values())):
        searches.append(search(TABLES + "_" * (TABLES in drawn), undrawn))
        drawn[searches[-1].draw] = set(undrawn)
    if wanted.words is None:
        return searches
    used = {draw for draw, names in drawn.items() if names & wanted.words}
    facts = {word for word in wanted.words if word.startswith("{")}
    facts -= {f"{{{name}}}" for names in drawn.values() for name in names}
    for draw, sample in samples.items():
        if facts and draw not in used:
            used.add(draw)  # if an unscreened seed has no facts, screening will tell
            with contextlib.suppress(Exception):
                if facts.isdisjoint(f"{{{name}}}" for name in sample.facts()):
                    used.remove(draw)
    return [one for one in searches if one.draw in used]


def _run(searches: list[Search], lock: Lock, console: Console) -> list[Found]:
    chosen = []
    # Spawned, as macOS and Windows must. Ctrl-C ends the children without a word.
    pool = ProcessPoolExecutor(
        cores(),
        multiprocessing.get_context("spawn"),
        _start,
    )
    try:
        running = [pool.submit(screen, replace(s, taken=_taken(lock, s))) for s in searches]
        # Accepted in order, so that the choice does not depend on which finishes first.
        pairs = list(zip(searches, running, strict=True))
        with progress(console) as bar:
            for search, future in bar.track(pairs, description="Screening each section's data"):
                found, taken = future.result(), _taken(lock, search)
                if not search.locked and taken & found.entry.distinct.items():
                    again = replace(search, after=found.entry.tried, taken=taken)
                    found = pool.submit(screen, again).result()
                _refuse_other_data(lock, search, found)
                lock.entries(search.folder.name, search.section)[search.draw] = found.entry
                chosen.append(found)
    finally:
        pool.shutdown(cancel_futures=True)
    return chosen


def _start() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    gc.set_threshold(100_000)  # importing the libraries makes a million objects and no garbage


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
