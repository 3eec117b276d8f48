"""Decides when two single values, or two labels, are the same."""

import datetime
import math
import numbers
from collections import Counter
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from ...model.plain import TIMES
from .floats import rounded, same_number, steady

NUMBERS = (int, float, np.float64)  # the usual types, which are tested for first
KINDS = (str, pd.Timestamp, pd.Timedelta, pd.Interval, pd.Period, numbers.Real)


def scalar(value: Any) -> Any:
    """Gives one form of a value that has several: a date becomes its midnight, for example."""
    if isinstance(value, datetime.timedelta | np.timedelta64):
        return pd.Timedelta(value)
    if isinstance(value, TIMES):
        return pd.Timestamp(value)
    return value.item() if isinstance(value, np.generic) else value


def is_missing(value: Any) -> bool:
    """Whether a value is None, NaN, or one of pandas' own missing values."""
    is_nan = isinstance(value, float) and math.isnan(value)
    return is_nan or value is None or value is pd.NaT or value is pd.NA


def are_of_one_kind(got: Any, want: Any) -> bool:
    """Whether both are numbers, both text, and so on. A missing value is of any kind."""
    present = [value for value in (got, want) if not is_missing(value)]
    return any(all(isinstance(value, kind) for value in present) for kind in KINDS)


def same_scalar(got: Any, want: Any, tolerance: float = 0, size: float = 0) -> bool:
    """Whether two single values are the same answer. Numbers are judged by `same_number`."""
    got, want = scalar(got), scalar(want)
    if is_missing(got) or is_missing(want):
        return is_missing(got) and is_missing(want)
    if not are_of_one_kind(got, want):
        return False
    if isinstance(want, numbers.Real):
        return same_number(got, want, tolerance, size)  # type: ignore[arg-type]
    if isinstance(want, pd.Interval):
        return (
            got.closed == want.closed
            and same_scalar(got.left, want.left, tolerance)
            and same_scalar(got.right, want.right, tolerance)
        )
    if isinstance(want, pd.Timestamp):
        return bool(got == want) and _same_zone(got, want)
    return bool(got == want)


def _same_zone(got: pd.Timestamp, want: pd.Timestamp) -> bool:
    """Whether two times are in zones whose clocks agree, in winter and in summer.

    Names cannot decide it, as a zone has several. London is not UTC, even in winter.
    """
    if got.utcoffset() != want.utcoffset():
        return False
    if want.tzinfo is None or _is_bare_offset(got) or _is_bare_offset(want):
        return True
    seasons = [pd.Timestamp(want.year, month, 15, tz="UTC") for month in (1, 7)]
    return all(
        day.tz_convert(got.tzinfo).utcoffset() == day.tz_convert(want.tzinfo).utcoffset()
        for day in seasons
    )


def _is_bare_offset(time: pd.Timestamp) -> bool:
    """Whether a time has only an offset such as +01:00, which says nothing of other seasons."""
    return isinstance(time.tzinfo, datetime.timezone) and bool(time.utcoffset())


def as_label(value: Any) -> Hashable:
    """Gives a form of a label that is equal, and hashes alike, for the same label."""
    value = scalar(value)
    if isinstance(value, np.ndarray):
        return as_label(value.tolist())
    if isinstance(value, tuple | list):
        return tuple(map(as_label, value))
    if isinstance(value, frozenset):
        return frozenset(map(as_label, value))
    if is_missing(value):
        return None
    if isinstance(value, float):
        return rounded(steady(value), places=6, digits=4)
    if isinstance(value, pd.Timestamp):
        return "time", value.isoformat()  # which holds the zone's offset
    if isinstance(value, pd.Interval):
        return "interval", as_label(value.left), as_label(value.right), value.closed
    return value if isinstance(value, Hashable) else repr(value)


def places_of(wanted: Iterable[Any], among: Iterable[Any]) -> list[int | None]:
    """Finds where each wanted label stands among others. Repeats are paired off in order."""
    found = {label: place for place, label in enumerate(_numbered(among))}
    return [found.get(label) for label in _numbered(wanted)]


def _numbered(labels: Iterable[Any]) -> list[tuple[Hashable, int]]:
    """Pairs each label with how often it has come before, so that repeats can be told apart."""
    seen: Counter[Hashable] = Counter()
    numbered = []
    for label in map(as_label, labels):
        numbered.append((label, seen[label]))
        seen[label] += 1
    return numbered
