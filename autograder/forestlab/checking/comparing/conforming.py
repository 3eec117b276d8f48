"""Puts an answer's own values into the key's containers, with the key's labels and order.

An answer whose shape, labels or order are wrong raises `WrongForm`. A wrong value is kept as it is,
for differences.py to find. A list of *places* says, for each of the key's items in turn, at which
position the answer has that item.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from ...model.plain import NUMERIC_KINDS, has_default_labels, is_sparse
from . import containers
from .containers import WrongForm, is_list, items_by_position, places_by_label, wrong_form
from .describe import describe
from .differences import first_difference
from .pairing import pair_off
from .rows import Inputs, could_be_row_numbers, group_width, has_labels, sorted_columns, ties
from .scalars import NUMBERS, are_of_one_kind, as_label, is_missing, places_of, scalar
from .steps import row_names, step_to

ANOTHER_ORDER = "the right items in another order"


@dataclass(frozen=True)
class Terms:
    """The terms on which one answer is compared."""

    tolerance: float = 0  # a difference between numbers that the author allows
    ordered: bool | None = None  # if the author has not said, order counts only without labels
    inputs: Inputs = field(default_factory=Inputs)  # what the key's value was computed from


def agrees(got: Any, want: Any, terms: Terms) -> bool:
    """Whether an answer can be conformed, and then differs nowhere from the key's value."""
    try:
        return first_difference(conformed(got, want, terms), want, terms.tolerance) is None
    except WrongForm:
        return False


def conformed(got: Any, like: Any, terms: Terms) -> Any:
    """Gives a whole answer in the containers that `like` uses."""
    if got is None and like is not None:  # only inside a container is None a missing value
        raise wrong_form(got, like)
    if terms.ordered is False and is_list(like):
        if isinstance(got, frozenset):
            got = list(got)
        items = items_by_position(containers.dense(got, like), like)
        got = [items[place] for place in pair_off(items, list(like))]
    return _conform(got, like, terms)


def _conform(got: Any, like: Any, terms: Terms) -> Any:
    """Conforms an answer or any part of one, according to the kind of the key's value."""
    if type(got) in NUMBERS and type(like) in NUMBERS:  # most of a large table, so be quick
        return got
    if is_sparse(like):
        return containers.sparse(got, like)
    got = containers.dense(got, like)
    if isinstance(like, pd.DataFrame):
        return _as_table(got, like, terms)
    if isinstance(like, pd.Series):
        return _as_series(got, like, terms)
    if isinstance(like, dict):
        return _as_dict(got, like, terms)
    if isinstance(like, frozenset):
        return _as_set(got, like, terms)
    if isinstance(like, np.ndarray) and like.ndim:
        return _as_array(got, like, terms)
    if isinstance(like, list | tuple):
        parts = _conform_parts(items_by_position(got, like), like, range(len(like)), terms)
        return type(like)(parts)
    got, like = containers.single_value(got), containers.single_value(like)
    if not are_of_one_kind(got, like):
        raise wrong_form(got, like)
    return got


def _conform_parts(items: Any, likes: Any, names: Iterable[Any], terms: Terms) -> list[Any]:
    """Conforms each item to its counterpart. A `WrongForm` is told the name of the one at fault."""
    parts = []
    for item, like, name in zip(items, likes, names, strict=True):
        try:
            parts.append(_conform(item, like, terms))
        except WrongForm as problem:
            problem.where = step_to(name) + problem.where
            raise
    return parts


def _as_array(got: Any, like: np.ndarray, terms: Terms) -> np.ndarray:
    wants_numbers = like.dtype.kind in NUMERIC_KINDS
    has_numbers = isinstance(got, np.ndarray) and got.dtype.kind in NUMERIC_KINDS
    if wants_numbers and has_numbers and got.shape == like.shape:
        return got
    parts = _conform_parts(items_by_position(got, like), like, range(len(like)), terms)
    if wants_numbers:
        return np.array([math.nan if is_missing(part) else part for part in parts])
    return np.array(parts) if like.ndim > 1 else np.fromiter(parts, object, len(parts))


def _as_dict(got: Any, like: dict[Any, Any], terms: Terms) -> dict[Any, Any]:
    """Reads an answer by its labels, or by position if it has none."""
    labels = list(like)
    holds_columns = isinstance(got, pd.DataFrame) and containers.has_all(got.columns, labels)
    if isinstance(got, pd.DataFrame) and not holds_columns:
        got = _by_rows(got, like)
    if not isinstance(got, dict | pd.Series | pd.DataFrame):
        parts = _conform_parts(items_by_position(got, like), like.values(), labels, terms)
        return dict(zip(labels, parts, strict=True))

    pairs = list(got.items())
    own_labels = [label for label, _ in pairs]
    own_values = [value for _, value in pairs]
    places = places_by_label(got, own_labels, labels)
    _refuse_extras(got, own_labels, places, terms, are_columns=holds_columns)
    parts = _conform_parts([own_values[place] for place in places], like.values(), labels, terms)
    result = dict(zip(labels, parts, strict=True))
    if terms.ordered and not holds_columns and not first_difference(result, like, terms.tolerance):
        _refuse_disorder(places, pd.DataFrame(containers.series_of(like)), terms)
    return result


def _by_rows(table: pd.DataFrame, like: dict[Any, Any]) -> pd.DataFrame | pd.Series:
    """Turns a table whose rows stand for a dict's items, so that its `items()` gives those."""
    if all(isinstance(row, dict | pd.Series) for row in like.values()):
        return table.astype(object).T
    if any(is_list(item) or isinstance(item, pd.Series) for item in like.values()):
        return table  # the dict holds columns, so the answer lacks one of them
    return containers.column_of(table, containers.series_of(like))


def _as_set(got: Any, like: frozenset[Any], terms: Terms) -> frozenset[Any]:
    """Reads any flat collection as a set, unless it repeats an item."""
    if isinstance(got, tuple) and len(got) == 1 and isinstance(got[0], np.ndarray):
        got = got[0]  # as np.where gives positions
    if isinstance(got, np.ndarray | pd.Series):
        got = got.tolist()
    if not isinstance(got, list | tuple | frozenset):
        raise wrong_form(got, like)
    example = next(iter(like), None)
    if isinstance(example, tuple | frozenset):
        items = [_conform(item, example, terms) for item in got]
    else:
        items = [scalar(item) for item in got]
    try:
        members = frozenset(items)
    except TypeError:  # they cannot be in a set
        raise wrong_form(got, like) from None
    if len(members) < len(items):
        raise WrongForm(f"{describe(got)} in which some appear more than once")
    return members


def _as_series(got: Any, like: pd.Series, terms: Terms) -> pd.Series:
    """Reads an answer as a Series, whose rows are then lined up as a table's are."""
    if isinstance(got, pd.DataFrame):
        got = containers.column_of(got, like)
    if isinstance(got, dict):
        got = containers.series_of(got)
    key = pd.DataFrame(like)
    if isinstance(got, pd.Series):
        got = containers.with_columns_as_index(got.to_frame(), key).iloc[:, 0]
    else:
        got = pd.Series(items_by_position(got, like), like.index, dtype=object)
    if len(got) != len(like) and not has_labels(key, terms.inputs):
        raise WrongForm(f"{describe(got)} where there should be {len(like)}")
    table = _line_up(got, [got.tolist()], key, terms)
    return table.iloc[:, 0].rename(like.name)


def _as_table(got: Any, like: pd.DataFrame, terms: Terms) -> pd.DataFrame:
    """Reads an answer as a table, picks the key's columns from it, and lines up its rows."""
    table = containers.table_of(got, like)
    if table is None:
        table = containers.table_by_position(got, like)
    own_columns = table.columns
    table = _labelled_like(table, like, terms, _has_rows_by_position(got))

    places = places_by_label(got, table.columns, like.columns)
    are_named = all(isinstance(name, str) for name in like.columns)
    _refuse_extras(got, list(table.columns), places, terms, are_columns=are_named)
    if len(table) != len(like) and not has_labels(like, terms.inputs):
        raise WrongForm(f"{describe(table)} where there should be {len(like)} rows")
    if terms.ordered and places != sorted(places) and _solution_moved_columns(like, terms.inputs):
        raise WrongForm("the right columns in another order")

    columns = [table.iloc[:, place].tolist() for place in places]
    return _line_up(table, columns, like, _terms_for_rows(own_columns, like, terms))


def _has_rows_by_position(got: Any) -> bool:
    """Whether an answer is a dict of lists or a list of rows, and so has no labels for its rows."""
    if isinstance(got, dict):
        return all(isinstance(column, list | tuple | np.ndarray) for column in got.values())
    return isinstance(got, list | tuple)


def _labelled_like(
    table: pd.DataFrame, like: pd.DataFrame, terms: Terms, has_rows_by_position: bool
) -> pd.DataFrame:
    """Moves a table's labels to where the key has them, in the index or in the columns."""
    table = containers.with_index_as_columns(table, like)
    if has_labels(like, terms.inputs):
        table = containers.with_columns_as_index(table, like)
    if has_rows_by_position and could_be_row_numbers(table.index) and len(table) == len(like):
        table = table.set_axis(like.index, axis=0)
    key_numbers_columns = could_be_row_numbers(like.columns) and has_default_labels(like.columns)
    if key_numbers_columns and not containers.has_all(table.columns, like.columns):
        table = table.set_axis(range(table.shape[1]), axis=1)
    return table


def _solution_moved_columns(like: pd.DataFrame, inputs: Inputs) -> bool:
    """Whether the key has an input's columns in another order, so that their order is the task."""
    for table in inputs.tables:
        places = [place for place in places_of(like.columns, table.columns) if place is not None]
        if len(places) == like.shape[1] and places != sorted(places):
            return True
    return False


def _terms_for_rows(own_columns: pd.Index, like: pd.DataFrame, terms: Terms) -> Terms:
    """Frees the order of rows whose labels stand in the key's columns, unless the key is sorted.

    Those are the columns that name its groups, and any that the answer has as its index.
    """
    if terms.ordered is not None:
        return terms
    places = places_of(like.columns, own_columns)
    width = group_width(like, terms.inputs)
    values = like.iloc[:, [at for at in range(width, len(places)) if places[at] is not None]]
    if values.shape == like.shape:  # no column holds labels
        return terms
    # Groups come in order of their names, and then their values are sorted only by chance.
    groups = list(range(width))
    is_by_name = width > 0 and containers.labels_in(like, groups).is_monotonic_increasing
    if is_by_name or not sorted_columns(values):
        return replace(terms, ordered=False)
    return terms


def _line_up(
    got: pd.Series | pd.DataFrame, columns: list[list[Any]], like: pd.DataFrame, terms: Terms
) -> pd.DataFrame:
    """Makes a table of the answer's `columns`, with its rows in the places of the key's."""
    key_columns = [column.tolist() for _, column in like.items()]
    is_labelled = has_labels(like, terms.inputs)
    if is_labelled:
        places = places_by_label(got, got.index, like.index)
        _refuse_extras(got, list(got.index), places, terms, are_columns=False)
    else:
        places = _places_by_value(columns, key_columns, len(like), terms)

    lined_up = {}
    for at, (column, key_column) in enumerate(zip(columns, key_columns, strict=True)):
        items = [column[place] for place in places]
        try:
            parts = _conform_parts(items, key_column, row_names(like), terms)
        except WrongForm as problem:
            if isinstance(got, pd.DataFrame):
                problem.where = step_to(like.columns[at]) + problem.where
            raise
        lined_up[at] = pd.Series(np.fromiter(parts, object, len(parts))).infer_objects()
    table = pd.DataFrame(lined_up, index=range(len(like)))
    table = table.set_axis(like.index, axis=0).set_axis(like.columns, axis=1)

    order_counts = not is_labelled if terms.ordered is None else terms.ordered
    were_moved = places != sorted(places)
    # A wrong value says more than a wrong order, so order is judged only if the values are right.
    if order_counts and were_moved and not first_difference(table, like, terms.tolerance):
        _refuse_disorder(places, like, terms)
    return table


def _places_by_value(
    columns: list[list[Any]], key_columns: list[list[Any]], height: int, terms: Terms
) -> list[int]:
    """Pairs rows that have no labels: with their equals if all have one, or else in turn."""
    rows = list(zip(*columns, strict=True))
    key_rows = list(zip(*key_columns, strict=True))
    in_turn = list(range(height))
    by_position = Terms(terms.tolerance)
    if agrees(rows, key_rows, by_position):
        return in_turn
    places = pair_off(rows, key_rows)
    is_shuffled = agrees([rows[place] for place in places], key_rows, by_position)
    return places if is_shuffled or terms.ordered is False else in_turn


def _refuse_extras(
    got: Any, labels: list[Any], places: list[int], terms: Terms, are_columns: bool
) -> None:
    """Objects to a label that the key lacks, unless it names a column that the student made.

    Such a column is harmless, whereas one of the input's was meant to be left out.
    """
    for at in sorted(set(range(len(labels))) - set(places)):
        is_students_own = are_columns and as_label(labels[at]) not in terms.inputs.names
        if not is_students_own:
            raise containers.unwanted(got, labels[at])


def _refuse_disorder(places: list[int], like: pd.DataFrame, terms: Terms) -> None:
    """Objects if the answer's rows are not in the key's order. Rows that tie may be in any."""
    in_order = sorted(places)
    for tied in ties(like, terms.inputs):
        if sorted(places[tied.start : tied.stop]) != in_order[tied.start : tied.stop]:
            raise WrongForm(ANOTHER_ORDER)
