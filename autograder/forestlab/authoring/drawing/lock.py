"""Reads and writes course.lock.

It holds the seeds of the data that students have, and enough to notice if that data would change.
"""

import tomllib
from pathlib import Path
from typing import Literal

import tomli_w
from pydantic import BaseModel, ValidationError

from ...errors import UserError
from ..reading.text import read_text

LOCK = "course.lock"
HEADER = "# Written by `forestlab build`. Commit it: it keeps each section's data the same.\n"


class LockedSeed(BaseModel):
    """The seed of one draw for one section, with digests of what it gave."""

    seed: int
    tried: int  # its place among the candidates
    data: dict[str, str]  # a digest of each variable
    distinct: dict[str, str]  # a digest of each value in which sections must differ


class Lock(BaseModel):
    """The whole of course.lock."""

    format: Literal[1] = 1
    seeds: dict[str, dict[str, dict[str, LockedSeed]]] = {}  # by activity, section and draw

    def entries(self, activity: str, section: str) -> dict[str, LockedSeed]:
        """Gives a section's seeds, by draw, for the caller to read or to add to."""
        sections = self.seeds.setdefault(activity, {})
        for other in sections:
            if other != section and other.casefold() == section.casefold():
                raise UserError(
                    f"Section {section} is {other} in {LOCK}, and students may hold its notebook. "
                    f"Spell it {other} again, or delete its entries from {LOCK}."
                )
        return sections.setdefault(section, {})

    def to_bytes(self) -> bytes:
        """Writes it in sorted order, so that it changes only where a seed does."""
        table = self.model_dump()
        table["seeds"] = {
            activity: {
                section: dict(sorted(draws.items())) for section, draws in sorted(sections.items())
            }
            for activity, sections in sorted(table["seeds"].items())
        }
        return (HEADER + tomli_w.dumps(table)).encode()


def read_lock(folder: Path) -> Lock:
    """Reads a course's lock. A course that has none yet gets an empty one."""
    path = folder / LOCK
    if not path.exists():
        return Lock()
    try:
        table = tomllib.loads(read_text(path))
        if table.get("format", 0) > 1:
            raise UserError(f"{LOCK} was written by a later release. Upgrade forestlab.")
        return Lock(format=table["format"], seeds=table["seeds"])
    except (tomllib.TOMLDecodeError, ValidationError, KeyError, TypeError):
        raise UserError(
            f"{LOCK} is damaged, perhaps by a merge. Restore it from version control. Delete it "
            "only if no student holds a notebook yet, since sections may then get other data."
        ) from None
