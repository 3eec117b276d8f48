"""Tries seeds for one data set of one section, until every lesson shows."""

import hashlib
import warnings
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from ..checking.plain import MAX_VALUES, digest, encode, is_whole
from ..errors import UserError
from .blame import blame, run_script, shown
from .draws import Draw
from .lock import LOCK, Entry


@dataclass(frozen=True)
class Search:
    folder: Path
    data_folders: list[Path]
    course: str
    section: str
    draw: str
    locked: Entry | None = None
    after: int = 0  # how many candidates have been tried already
    taken: frozenset[tuple[str, str]] = frozenset()  # the other sections' distinct values


@dataclass(frozen=True)
class Found:
    entry: Entry
    data: dict[str, Any]  # encoded
    facts: dict[str, str]
    lessons: list[str]


def draws_of(folder: Path) -> dict[str, type[Draw]]:
    path = folder / "variant.py"
    classes = {
        name.casefold(): item
        for name, item in run_script(path).items()
        if isinstance(item, type) and issubclass(item, Draw) and item is not Draw and name[0] != "_"
    }
    if not classes:
        raise UserError(f"{shown(path)}, line 1: define a subclass of Draw, with a draw method.")
    return classes


def screen(search: Search) -> Found:
    kind = draws_of(search.folder)[search.draw]
    with blame(search.folder / "variant.py"), threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return _confirm(kind, search, search.locked) if search.locked else _search(kind, search)


def _search(kind: type[Draw], search: Search) -> Found:
    failures: Counter[str] = Counter()
    for tried in range(search.after + 1, kind.tries + 1):
        names = f"{search.course}/{search.folder.name}/{search.section}/{search.draw}/{tried}"
        seed = int.from_bytes(hashlib.sha256(names.encode()).digest()[:4]) % 1_000_000
        draw = kind(seed, search.data_folders)
        if not (failed := _failed_lesson(draw)):
            found = _found(draw, tried)
            shared = sorted(search.taken & found.entry.distinct.items())
            if not shared:
                return found
            failed = f"sections differ in: {shared[0][0]}"
        failures[failed] += 1
    # The last lesson reached is the one that no seed got past.
    order = [vars(method)["claim"] for method in kind.lessons()]
    claim = max(failures, key=lambda c: order.index(c) if c in order else len(order), default="")
    raise UserError(
        f"{shown(search.folder / 'variant.py')}: none of {kind.tries} seeds gives section "
        f'{search.section} {kind.__name__} data that shows "{claim or "a difference"}". '
        "Loosen that lesson and the text that claims it, change how the data is drawn, or raise "
        "the class's `tries`."
    )


def _confirm(kind: type[Draw], search: Search, locked: Entry) -> Found:
    draw = kind(locked.seed, search.data_folders)
    found = _found(draw, locked.tried)
    changed = [name for name, now in found.entry.data.items() if locked.data.get(name, now) != now]
    if changed:
        problem = f"now gives another {changed[0]}"
    elif failed := _failed_lesson(draw):
        problem = f'no longer shows "{failed}"'
    else:
        return found
    name = search.folder.name
    raise UserError(
        f"The locked seed of {name}-{search.section} {problem}, and students may hold that "
        f"notebook. Undo the change to variant.py or the data. Or, if nobody holds it, delete the "
        f"[seeds.{name}.{search.section}.{search.draw}] tables from {LOCK} to draw again."
    )


def _failed_lesson(draw: Draw) -> str:
    return next((vars(method)["claim"] for method in draw.lessons() if not method(draw)), "")


def _found(draw: Draw, tried: int) -> Found:
    values = vars(draw.data)
    data = {name: encode(value) for name, value in values.items()}
    for name, encoded in data.items():
        if not is_whole(encoded):
            raise UserError(
                f"variant.py: {type(draw).__name__} draws {name}, which cannot travel in a "
                "notebook. Give numbers, text, lists, arrays or tables of those, up to "
                f"{MAX_VALUES:,} values."
            )
    entry = Entry(
        seed=draw.seed,
        tried=tried,
        data={name: digest(encoded) for name, encoded in data.items()},
        distinct={name: digest(encode(value)) for name, value in draw.distinct().items()},
    )
    quotable = {
        name: value for name, value in values.items() if isinstance(value, int | float | str | list)
    }
    facts = {name: str(value) for name, value in (quotable | draw.facts()).items()}
    return Found(entry, data, facts, [vars(method)["claim"] for method in draw.lessons()])
