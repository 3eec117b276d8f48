"""Finds the lock that gave an earlier build its data, although a new term deletes course.lock."""

import contextlib
from dataclasses import dataclass
from pathlib import Path

from ...errors import UserError
from ...grading import format1
from ...grading.document import read_document
from ...grading.upload import Rejected
from ...model.plain import digest
from ...model.stamp import Stamp
from ...model.variant import Variant
from ..drawing.lock import LOCK, Lock, LockedSeed, read_lock
from ..reading.course import Course
from .written import SOLUTION, annotations_of, read_solution


@dataclass(frozen=True)
class OldLock:
    """A course.lock for an archive."""

    content: bytes | None  # None where no seed is known
    lacking: list[str]  # the variants whose seeds are lost


def find_lock(
    course: Course, private: Path, variants: list[Variant], places: list[Path]
) -> OldLock:
    """Finds the first lock, in these folders, that gives all the variants their data.

    Where none does, it puts one together, from those locks and from the seeds in each solution.
    """
    if not variants:
        return OldLock(None, [])
    locks = {}
    for place in places:
        with contextlib.suppress(UserError):
            if (place / LOCK).is_file():
                locks[place] = read_lock(place)
    for place, lock in locks.items():
        if all(_entries_for(variant, lock) is not None for variant in variants):
            return OldLock((place / LOCK).read_bytes(), [])

    joined, lacking = Lock(), []
    activities = {cut.name: cut.activity for cut in course.cuts}
    for variant in variants:
        known = (_entries_for(variant, lock) for lock in locks.values())
        entries = next(filter(None, known), None) or _from_solution(variant, private)
        assignment = variant.name.removesuffix(f"-{variant.section}")
        if entries:
            sections = joined.seeds.setdefault(activities.get(assignment, assignment), {})
            sections.setdefault(variant.section, {}).update(entries)
        elif variant.data:
            lacking.append(variant.name)
    return OldLock(joined.to_bytes() if joined.seeds else None, sorted(set(lacking)))


def _digests(variant: Variant) -> dict[str, str]:
    return {name: digest(value) for name, value in variant.data.items()}


def _entries_for(variant: Variant, lock: Lock) -> dict[str, LockedSeed] | None:
    """Gives a section's seeds in a lock, if they give exactly this variant's data."""
    wanted = _digests(variant).items()
    if not wanted:
        return {}
    for sections in lock.seeds.values():
        entries = sections.get(variant.section, {})
        if wanted <= {item for entry in entries.values() for item in entry.data.items()}:
            return entries
    return None


def _from_solution(variant: Variant, private: Path) -> dict[str, LockedSeed]:
    """Gives the seeds that the solution records, if it is of this variant's data.

    It does not say which draw gave which variable, so each seed locks them all.
    """
    solution = read_solution(private, variant.name)
    try:
        stamp = format1.stamp_of(read_document(SOLUTION, solution))
    except Rejected:
        return {}
    if stamp != Stamp.of(variant.data, variant.answers):
        return {}
    return {
        draw: LockedSeed(seed=seed, tried=0, data=_digests(variant), distinct={})
        for draw, seed in annotations_of(solution).get("seeds", {}).items()
    }
