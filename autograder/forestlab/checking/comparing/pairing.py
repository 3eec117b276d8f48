"""Pairs an answer's items with the key's by their values, where they have no labels to go by."""

from typing import Any

from .containers import is_list
from .scalars import as_label, places_of


def pair_off(got: list[Any], want: list[Any]) -> list[int]:
    """Gives, for each wanted item, the place in `got` of an equal one, or else of a spare one.

    The two lists are equally long, and every place is used once.
    """
    places = places_of(want, got)
    unpaired = [at for at, place in enumerate(places) if place is None]
    spare = sorted(set(range(len(got))) - set(places))
    # Sorted alike, items that differ by less than the tolerance meet each other.
    unpaired.sort(key=lambda at: _sortable(want[at]))
    spare.sort(key=lambda place: _sortable(got[place]))
    chosen = dict(zip(unpaired, spare, strict=True))
    return [chosen[at] if place is None else place for at, place in enumerate(places)]


def _sortable(item: Any) -> list[tuple[float, str]]:
    """Gives a sort key by which any items can be ordered, whether numbers, text or rows of them."""
    parts = item if isinstance(item, tuple) or is_list(item) else [item]
    key: list[tuple[float, str]] = []
    for part in map(as_label, parts):
        key.append((part, "") if isinstance(part, int | float) else (0, str(part)))
    return key
