"""What a key's rows mean: whether its index holds labels, how it is sorted, and which rows tie.

pandas does not record these, so they are worked out from the key and the inputs that it came from.
"""

import math
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby, pairwise
from typing import Any

import numpy as np
import pandas as pd

from ...model.plain import has_default_labels
from .scalars import as_label, is_missing, places_of, same_scalar

COUNTS = ("count", "proportion")  # as `value_counts` names its result
ENOUGH_ROWS = 3  # two rows are always sorted, one way or the other
BEYOND_CHANCE = 100  # rows that could stand in more orders than this are not sorted by luck


class Inputs:
    """The arguments that the solution was given, which can be read as tables and columns."""

    def __init__(self, values: Iterable[Any] = ()) -> None:
        self._unread = values  # a section's data is decoded only if a comparison needs it

    @cached_property
    def values(self) -> list[Any]:
        return list(self._unread)

    @cached_property
    def tables(self) -> list[pd.DataFrame]:
        return [table for value in self.values for table in _tables_in(value)]

    @cached_property
    def columns(self) -> list[pd.Series]:
        return [column for table in self.tables for _, column in table.items()]

    @cached_property
    def names(self) -> set[Hashable]:
        """Every column name that a result could take from them, as pivots and dummies do."""
        names = {as_label(column.name) for column in self.columns}
        for column in self.columns:
            if column.dtype.kind != "f":
                values = set(map(as_label, column))
                names |= values | {f"{column.name}_{value}" for value in values}
        return names


def _tables_in(value: Any) -> Iterator[pd.DataFrame]:
    """Yields one argument as a table, or the tables in it. A single value gives none."""
    is_flat_array = isinstance(value, np.ndarray) and value.ndim in (1, 2)
    if is_flat_array or isinstance(value, pd.DataFrame | pd.Series):
        yield pd.DataFrame(value)
    elif isinstance(value, dict):
        yield pd.DataFrame({0: pd.Series(list(value.values()), list(value), object)})
    elif isinstance(value, list | tuple):
        if value and all(isinstance(item, dict) for item in value):
            yield pd.DataFrame(list(value))
        elif any(isinstance(item, pd.DataFrame | pd.Series) for item in value):
            yield from (table for item in value for table in _tables_in(item))
        else:
            yield pd.DataFrame({0: pd.Series(value, dtype=object)})


def could_be_row_numbers(index: pd.Index) -> bool:
    """Whether an index is of unnamed whole numbers, which may only count the rows."""
    is_unnamed = index.nlevels == 1 and index.name is None
    return is_unnamed and (index.dtype.kind in "iu" or index.empty)


def has_labels(key: pd.DataFrame, inputs: Inputs) -> bool:
    """Whether the key's index names its rows, or only numbers them.

    Whole numbers can be either: classes 0 and 1, or the rows 0 and 1 that a filter kept.
    """
    index = key.index
    if not could_be_row_numbers(index):
        return True
    if key.shape[1] == 1 and key.columns[0] in COUNTS:
        return True
    if _has_column_of_names(key) or group_width(key, inputs):
        return False
    sources = [table for table in inputs.tables if _has_rows(table, index)]
    if any(_is_taken_from(table, key) for table in sources):
        return False
    if any(set(index) <= set(map(as_label, column)) for column in inputs.columns):
        return not index.empty
    if has_default_labels(index):
        return False
    is_a_sweep = len(index) >= ENOUGH_ROWS and len(set(np.diff(index))) == 1  # such as k = 1, 3, 5
    keeps_a_name = any(_shared_columns(table, key) for table in sources)
    return not sources or (is_a_sweep and not keeps_a_name)


def _has_column_of_names(key: pd.DataFrame) -> bool:
    """Recognises a table such as one of features and their importances, numbered from 0."""
    if key.shape[1] < 2 or not has_default_labels(key.index.sort_values()):
        return False
    names = key.iloc[:, 0]
    return all(isinstance(name, str) for name in names) and names.is_unique


def group_width(key: pd.DataFrame, inputs: Inputs) -> int:
    """Counts the first columns that name a group for each row, as after `reset_index()`."""
    if not (could_be_row_numbers(key.index) and has_default_labels(key.index)):
        return 0
    for table in inputs.tables:
        if len(table) <= len(key):  # grouping would have left fewer rows
            continue
        shared = _shared_columns(table, key)
        for width in range(1, key.shape[1]):
            names = list(key.columns[:width])
            if names[-1] not in shared or key.dtypes.iloc[width - 1].kind == "f":
                break
            groups = _distinct_rows(key[names])
            if len(groups) == len(key) and groups == _distinct_rows(table[names].dropna()):
                return width
    return 0


def _distinct_rows(table: pd.DataFrame) -> set[Hashable]:
    return set(map(as_label, table.itertuples(index=False, name=None)))


def _has_rows(table: pd.DataFrame, index: pd.Index) -> bool:
    """Whether a table's rows are numbered, and it has a row for each of these numbers."""
    return could_be_row_numbers(table.index) and bool(index.isin(table.index).all())


def _is_taken_from(table: pd.DataFrame, key: pd.DataFrame) -> bool:
    """Whether the key has a row for each of the table's, or repeats one of its columns."""
    if len(key) == len(table):
        return True
    rows = table[~table.index.duplicated()].loc[key.index]
    theirs = {as_label(column.tolist()) for _, column in rows.items()}
    return any(as_label(column.tolist()) in theirs for _, column in key.items())


def _shared_columns(table: pd.DataFrame, key: pd.DataFrame) -> list[str]:
    """Lists the names of the key's columns that the table has too."""
    return [name for name in key.columns if isinstance(name, str) and name in table.columns]


def is_sorted(values: Sequence[Any]) -> bool:
    """Whether the values only rise or only fall, and are not all alike."""
    return _direction(values) in (1, -1)


def _direction(values: Sequence[Any]) -> int | None:
    """Gives 1 if they rise, -1 if they fall, 0 if they are all alike, and otherwise None."""
    present = [value for value in values if not is_missing(value)]
    try:
        steps = {1 if a < b else -1 for a, b in pairwise(present) if not same_scalar(a, b)}
    except (TypeError, ValueError):  # values that have no order
        return None
    if len(steps) > 1:
        return None
    return steps.pop() if steps else 0


def sorted_columns(key: pd.DataFrame) -> list[int]:
    """Lists the positions of the key's columns whose values only rise or only fall."""
    return [at for at in range(key.shape[1]) if is_sorted(key.iloc[:, at].tolist())]


def looks_sorted_by_value(key: pd.DataFrame, inputs: Inputs) -> bool:
    """Whether the solution seems to have put these rows in order of their values."""
    if len(key) < ENOUGH_ROWS or not sorted_columns(key) or is_sorted(key.index.tolist()):
        return False
    orders = [order for table in inputs.tables for order in (table.index, table.columns)]
    return not any(_rises(places_of(key.index, order)) for order in orders)


def _rises(places: list[int | None]) -> bool:
    """Whether every label was found, and their places are in order."""
    found = [place for place in places if place is not None]
    return len(found) == len(places) and found == sorted(found)


def ties(key: pd.DataFrame, inputs: Inputs) -> list[range]:
    """Splits the key's rows into stretches that may stand in any order, as they tie in its sort."""
    by = sorted_columns(key)
    if not by:
        return [range(at, at + 1) for at in range(len(key))]
    stretches = _equal_stretches(key, by)
    while tie_breaks := _tie_breaks(key, stretches, inputs):
        by += tie_breaks
        stretches = _equal_stretches(key, by)
    return stretches


def _equal_stretches(key: pd.DataFrame, by: list[int]) -> list[range]:
    """Splits the rows into stretches that are equal in the columns at these positions."""
    rows = map(as_label, key.iloc[:, by].itertuples(index=False, name=None))
    stretches = []
    start = 0
    for _, equal_rows in groupby(rows):
        stop = start + len(list(equal_rows))
        stretches.append(range(start, stop))
        start = stop
    return stretches


def _tie_breaks(key: pd.DataFrame, stretches: list[range], inputs: Inputs) -> list[int]:
    """Finds further columns that the solution sorted by.

    A column can be in order within a few ties by chance. So it counts only if the solution moved
    tied rows out of the order in which it got them.
    """
    tied = [stretch for stretch in stretches if len(stretch) > 1]
    found = []
    for at in range(key.shape[1]):
        column = key.iloc[:, at].tolist()
        directions = {_direction(column[stretch.start : stretch.stop]) for stretch in tied} - {0}
        if directions in ({1}, {-1}):
            found.append(at)
    if not found:
        return []
    possible_orders = math.prod(math.factorial(min(len(stretch), 10)) for stretch in tied[:10])
    if possible_orders > BEYOND_CHANCE or _were_moved(key, tied, inputs):
        return found
    return []


def _were_moved(key: pd.DataFrame, tied: list[range], inputs: Inputs) -> bool:
    """Whether any tied rows stand in another order than in the input that they came from."""
    for table in inputs.tables:
        if names := _shared_columns(table, key):
            key_rows = key[names].itertuples(index=False)
            places = places_of(key_rows, table[names].itertuples(index=False))
            if None not in places:
                return not all(_rises(places[stretch.start : stretch.stop]) for stretch in tied)
    return False
