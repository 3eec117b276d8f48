"""Finds where an answer differs from the key's value, once both are in the same containers."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ...model.plain import is_sparse
from .containers import is_list, single_value
from .floats import same_number
from .scalars import NUMBERS, as_label, same_scalar
from .steps import row_names, step_to

SHORT_ROW = 10  # so many numbers say more when shown whole than one of them does


@dataclass(frozen=True)
class Difference:
    """A part of an answer that is wrong, beside the same part of the key's value."""

    where: str  # as it would be typed after the result, such as ['test']; "" for the whole
    got: Any
    want: Any


def first_difference(got: Any, want: Any, tolerance: float, size: float = 0) -> Difference | None:
    """Finds the first part in which a conformed answer departs from the key, if there is one.

    `size` is the largest of the numbers around this part of the key: see `same_number`.
    """
    if type(got) in NUMBERS and type(want) in NUMBERS and not math.isnan(want):
        is_same = same_number(got, want, tolerance, size)
    elif isinstance(want, frozenset):
        is_same = as_label(got) == as_label(want)
    elif is_sparse(want):
        return _in_sparse_matrix(got, want, tolerance)
    elif isinstance(want, dict | pd.DataFrame):
        got_parts = [part for _, part in got.items()]
        want_parts = [part for _, part in want.items()]
        return _in_parts(list(want), got_parts, want_parts, tolerance, size=0)
    elif isinstance(want, tuple | pd.Series) or is_list(want):
        return _in_sequence(got, want, tolerance, size)
    else:
        is_same = same_scalar(single_value(got), single_value(want), tolerance, size)
    return None if is_same else Difference("", got, want)


def _in_sequence(got: Any, want: Any, tolerance: float, size: float) -> Difference | None:
    """Compares two sequences item by item. A short one of single values is reported whole."""
    # A tuple holds different things, so one of them says nothing of another's size.
    size = 0 if isinstance(want, tuple) else max(size, _size_of(want))
    names = row_names(want) if isinstance(want, pd.Series) else range(len(want))
    found = _in_parts(names, got, want, tolerance, size)
    if found and len(want) <= SHORT_ROW and all(map(np.isscalar, want)):
        return Difference("", got, want)
    return found


def _in_sparse_matrix(got: Any, want: Any, tolerance: float) -> Difference | None:
    """Compares only the entries that are not zero in one matrix or the other."""
    rows, columns = (abs(got.astype(float)) + abs(want.astype(float))).nonzero()
    if not len(rows):
        return None
    positions = list(zip(rows.tolist(), columns.tolist(), strict=True))
    got_entries = np.asarray(got[rows, columns]).ravel().tolist()
    want_entries = np.asarray(want[rows, columns]).ravel().tolist()
    return _in_parts(positions, got_entries, want_entries, tolerance, _size_of(want_entries))


def _in_parts(
    names: Iterable[Any], got_parts: Any, want_parts: Any, tolerance: float, size: float
) -> Difference | None:
    """Compares parts in pairs, and adds the name of the first that differs to its place."""
    for name, got, want in zip(names, got_parts, want_parts, strict=True):
        if found := first_difference(got, want, tolerance, size):
            return replace(found, where=step_to(name) + found.where)
    return None


def _size_of(values: Any) -> float:
    """Gives the largest of the numbers in a list or an array, ignoring their signs."""
    items = values.ravel().tolist() if isinstance(values, np.ndarray) else values
    finite = (item for item in items if isinstance(item, int | float) and math.isfinite(item))
    return max(map(abs, finite), default=0)
