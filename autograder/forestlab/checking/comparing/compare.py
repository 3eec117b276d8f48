"""Decides whether an answer equals the key's. It forgives the container, and never the content.

There are two steps. `conform` puts the answer's own values into the key's containers and order,
and objects if its shape, labels or order are wrong. `difference` then goes through the two alike.
"""

import math
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from ...model.plain import has_default_labels, is_sparse
from . import containers
from .containers import WrongForm, items_by_position, places_by_label, unwanted, wrong_form
from .describe import describe, preview
from .floats import same_number
from .rows import Inputs, could_be_row_numbers, group_width, has_labels, sorted_columns, ties
from .scalars import are_of_one_kind, as_label, is_missing, places_of, same_scalar, scalar

ANOTHER_ORDER = "the right items in another order"
NUMBERS = (int, float, np.float64)
SHORT_ROW = 10  # so many numbers say more when shown whole than one of them does


@dataclass(frozen=True)
class Difference:
    where: str  # as it would be typed after the result, such as ['test']
    got: Any
    want: Any


@dataclass(frozen=True)
class Comparison:
    """The terms on which one answer is compared."""

    tolerance: float = 0  # a difference between numbers that the author allows
    ordered: bool | None = None  # if the author has not said, order counts only without labels
    inputs: Inputs = field(default_factory=Inputs)

    def matches(self, got: Any, want: Any) -> bool:
        try:
            return self.difference(self.conform(got, want), want) is None
        except WrongForm:
            return False

    def conform(self, got: Any, like: Any) -> Any:
        """Gives the student's own values, in the containers that `like` uses."""
        if got is None and like is not None:  # only inside a container is None a missing value
            raise wrong_form(got, like)
        if self.ordered is False and _is_list(like):
            got = list(got) if isinstance(got, frozenset) else got
            got = self._in_any_order(items_by_position(containers.dense(got, like), like), like)
        return self._conform(got, like)

    def _conform(self, got: Any, like: Any) -> Any:
        if type(got) in NUMBERS and type(like) in NUMBERS:  # most of a large table, so be quick
            return got
        if is_sparse(like):
            return containers.sparse(got, like)
        got = containers.dense(got, like)
        if isinstance(like, pd.DataFrame):
            return self._as_table(got, like)
        if isinstance(like, pd.Series):
            return self._as_series(got, like)
        if isinstance(like, dict):
            return self._as_dict(got, like)
        if isinstance(like, frozenset):
            return self._as_set(got, like)
        if isinstance(like, np.ndarray) and like.ndim:
            return self._as_array(got, like)
        if isinstance(like, list | tuple):
            return type(like)(self._parts(items_by_position(got, like), like, range(len(like))))
        got, like = containers.single_value(got), containers.single_value(like)
        if not are_of_one_kind(got, like):
            raise wrong_form(got, like)
        return got

    def _parts(self, items: Any, models: Any, labels: Any) -> list[Any]:
        parts = []
        for item, model, label in zip(items, models, labels, strict=True):
            try:
                parts.append(self._conform(item, model))
            except WrongForm as problem:
                problem.where = f"[{_shown(label)}]{problem.where}"
                raise
        return parts

    def _as_array(self, got: Any, like: np.ndarray) -> np.ndarray:
        is_numeric = isinstance(got, np.ndarray) and {got.dtype.kind, like.dtype.kind} <= {*"biuf"}
        if is_numeric and got.shape == like.shape:
            return got
        parts = self._parts(items_by_position(got, like), like, range(len(like)))
        if like.dtype.kind in "biuf":
            return np.array([math.nan if is_missing(part) else part for part in parts])
        return np.array(parts) if like.ndim > 1 else np.fromiter(parts, object, len(parts))

    def _as_dict(self, got: Any, like: dict[Any, Any]) -> dict[Any, Any]:
        labels = list(like)
        holds_columns = isinstance(got, pd.DataFrame) and containers.has_all(got.columns, labels)
        if isinstance(got, pd.DataFrame) and not holds_columns:
            if all(isinstance(row, dict | pd.Series) for row in like.values()):
                got = got.astype(object).T
            elif not _holds_lists(like):
                got = containers.column_of(got, containers.series_of(like))
        if not isinstance(got, dict | pd.Series | pd.DataFrame):
            items = items_by_position(got, like)
            return dict(zip(labels, self._parts(items, like.values(), labels), strict=True))
        pairs = list(got.items())
        own = [label for label, _ in pairs]
        places = places_by_label(got, own, labels)
        self._refuse_extras(got, own, places, are_columns=holds_columns)
        parts = self._parts([pairs[at][1] for at in places], like.values(), labels)
        conformed = dict(zip(labels, parts, strict=True))
        if self.ordered and not holds_columns and not self.difference(conformed, like):
            self._refuse_disorder(places, pd.DataFrame(containers.series_of(like)))
        return conformed

    def _as_set(self, got: Any, like: frozenset[Any]) -> frozenset[Any]:
        match got:
            case (np.ndarray() as positions,) if isinstance(got, tuple):  # as np.where gives them
                got = positions
        if isinstance(got, np.ndarray | pd.Series):
            got = got.tolist()
        if not isinstance(got, list | tuple | frozenset):
            raise wrong_form(got, like)
        model = next(iter(like), None)
        are_nested = isinstance(model, tuple | frozenset)
        items = [self._conform(item, model) if are_nested else scalar(item) for item in got]
        try:
            members = frozenset(items)
        except TypeError:  # they cannot be in a set
            raise wrong_form(got, like) from None
        if len(members) < len(items):
            raise WrongForm(f"{describe(got)} in which some appear more than once")
        return members

    def _as_series(self, got: Any, like: pd.Series) -> pd.Series:
        if isinstance(got, pd.DataFrame):
            got = containers.column_of(got, like)
        if isinstance(got, dict):
            got = containers.series_of(got)
        key = pd.DataFrame(like)
        if isinstance(got, pd.Series):
            got = containers.with_columns_as_index(got.to_frame(), key).iloc[:, 0]
        else:
            got = pd.Series(items_by_position(got, like), like.index, dtype=object)
        if len(got) != len(like) and not has_labels(key, self.inputs):
            raise WrongForm(f"{describe(got)} where there should be {len(like)}")
        table = self._line_up(got, [got.tolist()], key)
        return table.iloc[:, 0].rename(like.name)

    def _as_table(self, got: Any, like: pd.DataFrame) -> pd.DataFrame:
        table = containers.table_of(got, like)
        if table is None:
            table = containers.table_by_position(got, like)
        own_columns = table.columns
        table = containers.with_index_as_columns(table, like)
        if has_labels(like, self.inputs):
            table = containers.with_columns_as_index(table, like)
        if (
            _holds_bare_columns(got)
            and could_be_row_numbers(table.index)
            and len(table) == len(like)
        ):
            table = table.set_axis(like.index, axis=0)
        if _has_no_column_names(like) and not containers.has_all(table.columns, like.columns):
            table = table.set_axis(range(table.shape[1]), axis=1)
        places = places_by_label(got, table.columns, like.columns)
        are_named = all(isinstance(name, str) for name in like.columns)
        self._refuse_extras(got, list(table.columns), places, are_columns=are_named)
        if len(table) != len(like) and not has_labels(like, self.inputs):
            raise WrongForm(f"{describe(table)} where there should be {len(like)} rows")
        if self.ordered and places != sorted(places) and self._solution_moved_columns(like):
            raise WrongForm("the right columns in another order")
        columns = [table.iloc[:, at].tolist() for at in places]
        return self._given_labels(own_columns, like)._line_up(table, columns, like, are_named=True)

    def _given_labels(self, own_columns: pd.Index, like: pd.DataFrame) -> "Comparison":
        """Frees the order of rows whose labels stand in the key's columns.

        Those are the columns that name its groups, and any that the answer has as its index.
        """
        places, first = places_of(like.columns, own_columns), group_width(like, self.inputs)
        values = like.iloc[:, [at for at in range(first, len(places)) if places[at] is not None]]
        if self.ordered is not None or values.shape == like.shape:
            return self
        # Groups come in order of their names, and then their values are sorted only by chance.
        groups = list(range(first))
        is_by_name = first > 0 and containers.labels_in(like, groups).is_monotonic_increasing
        return replace(self, ordered=False) if is_by_name or not sorted_columns(values) else self

    def _line_up(
        self, got: Any, columns: list[list[Any]], like: pd.DataFrame, are_named: bool = False
    ) -> pd.DataFrame:
        """Gives the answer's columns as a table whose rows stand as the key's do."""
        models = [column.tolist() for _, column in like.items()]
        is_labelled = has_labels(like, self.inputs)
        if is_labelled:
            places = places_by_label(got, got.index, like.index)
            self._refuse_extras(got, list(got.index), places, are_columns=False)
        else:
            places = self._places_by_value(columns, models, like)
        made = {}
        for at, (column, model) in enumerate(zip(columns, models, strict=True)):
            try:
                parts = self._parts([column[place] for place in places], model, _rows(like))
            except WrongForm as problem:
                problem.where = f"[{_shown(like.columns[at])}]" * are_named + problem.where
                raise
            made[at] = pd.Series(np.fromiter(parts, object, len(parts))).infer_objects()
        table = pd.DataFrame(made, index=range(len(like)))
        table = table.set_axis(like.index, axis=0).set_axis(like.columns, axis=1)
        order_counts = self.ordered or (self.ordered is None and not is_labelled)
        if order_counts and places != sorted(places) and not self.difference(table, like):
            self._refuse_disorder(places, like)
        return table

    def _places_by_value(
        self, columns: list[list[Any]], models: list[list[Any]], like: pd.DataFrame
    ) -> list[int]:
        """Pairs rows that have no labels: with their equals if all have one, or else in turn."""
        ours, theirs = list(zip(*models, strict=True)), list(zip(*columns, strict=True))
        if self._same_rows(theirs, ours):
            return list(range(len(like)))
        places = _pair_off(theirs, ours)
        is_shuffled = self._same_rows([theirs[place] for place in places], ours)
        return places if is_shuffled or self.ordered is False else list(range(len(like)))

    def _same_rows(self, theirs: list[Any], ours: list[Any]) -> bool:
        return Comparison(self.tolerance).matches(theirs, ours)

    def _in_any_order(self, items: list[Any], like: Any) -> list[Any]:
        return [items[place] for place in _pair_off(items, list(like))]

    def _refuse_extras(
        self, got: Any, labels: list[Any], places: list[int], are_columns: bool
    ) -> None:
        """A column of the student's own is harmless. One of the input's was to be left out."""
        for at in sorted(set(range(len(labels))) - set(places)):
            is_own = are_columns and as_label(labels[at]) not in self.inputs.names
            if not is_own:
                raise unwanted(got, labels[at])

    def _refuse_disorder(self, places: list[int], like: pd.DataFrame) -> None:
        for run in ties(like, self.inputs):
            if sorted(places[run.start : run.stop]) != sorted(places)[run.start : run.stop]:
                raise WrongForm(ANOTHER_ORDER)

    def _solution_moved_columns(self, like: pd.DataFrame) -> bool:
        orders = (places_of(like.columns, table.columns) for table in self.inputs.tables)
        found = ([place for place in order if place is not None] for order in orders)
        return any(len(order) == like.shape[1] and order != sorted(order) for order in found)

    def difference(
        self, got: Any, want: Any, where: str = "", size: float = 0
    ) -> Difference | None:
        """Finds the first part in which a conformed answer departs from the key."""
        if type(got) in NUMBERS and type(want) in NUMBERS and not math.isnan(want):
            same = same_number(got, want, self.tolerance, size)
            return None if same else Difference(where, got, want)
        if isinstance(want, frozenset):
            return None if as_label(got) == as_label(want) else Difference(where, got, want)
        if is_sparse(want):
            rows, columns = (abs(got.astype(float)) + abs(want.astype(float))).nonzero()
            labels: Any = list(zip(rows.tolist(), columns.tolist(), strict=True))
            got, want = (_entries(matrix, rows, columns) for matrix in (got, want))
            return self._first_of(labels, got, want, where, _size_of(want))
        if isinstance(want, dict | pd.DataFrame):
            own, wanted = ([part for _, part in value.items()] for value in (got, want))
            return self._first_of(list(want), own, wanted, where, 0)
        if not (isinstance(want, tuple | pd.Series) or _is_list(want)):
            one, other = containers.single_value(got), containers.single_value(want)
            same = same_scalar(one, other, self.tolerance, size)
            return None if same else Difference(where, got, want)
        # A tuple holds different things, so one of them says nothing of another's size.
        size = 0 if isinstance(want, tuple) else max(size, _size_of(want))
        labels = _rows(want) if isinstance(want, pd.Series) else range(len(want))
        found = self._first_of(labels, got, want, where, size)
        if found and len(want) <= SHORT_ROW and all(map(np.isscalar, want)):
            return Difference(where, got, want)
        return found

    def _first_of(
        self, labels: Any, own: Any, wanted: Any, where: str, size: float
    ) -> Difference | None:
        for label, got, want in zip(labels, own, wanted, strict=True):
            if found := self.difference(got, want, "", size):
                return replace(found, where=f"{where}[{_shown(label)}]{found.where}")
        return None


def matches(got: Any, want: Any, tolerance: float = 0) -> bool:
    return Comparison(tolerance).matches(got, want)


def conform(got: Any, like: Any) -> Any:
    return Comparison().conform(got, like)


def _is_list(value: Any) -> bool:
    return isinstance(value, list) or (isinstance(value, np.ndarray) and value.ndim > 0)


def _holds_lists(items: dict[Any, Any]) -> bool:
    return any(_is_list(item) or isinstance(item, pd.Series) for item in items.values())


def _holds_bare_columns(got: Any) -> bool:
    """Says whether it is a dict of lists or a list of dicts, whose rows go by position."""
    if isinstance(got, dict):
        return all(isinstance(column, list | tuple | np.ndarray) for column in got.values())
    return isinstance(got, list | tuple)


def _has_no_column_names(table: pd.DataFrame) -> bool:
    return could_be_row_numbers(table.columns) and has_default_labels(table.columns)


def _rows(key: pd.Series | pd.DataFrame) -> Any:
    """Gives what a message calls the key's rows: their labels, or else their positions."""
    return range(len(key)) if could_be_row_numbers(key.index) else map(_Label, key.index)


@dataclass(frozen=True)
class _Label:
    """A row's label, which a message must not take for its position."""

    value: Any


def _shown(label: Any) -> str:
    if isinstance(label, _Label):
        return repr(preview(label.value).replace("'", ""))
    return preview(label)


def _pair_off(theirs: list[Any], ours: list[Any]) -> list[int]:
    """Gives, for each of our items, the place of an equal one of theirs or else of a spare one."""
    places = places_of(ours, theirs)
    spare = sorted(set(range(len(theirs))) - set(places), key=lambda at: _sortable(theirs[at]))
    unpaired = [at for at, place in enumerate(places) if place is None]
    # Sorted alike, items that differ by less than the tolerance meet each other.
    chosen = dict(zip(sorted(unpaired, key=lambda at: _sortable(ours[at])), spare, strict=True))
    return [chosen[at] if place is None else place for at, place in enumerate(places)]


def _sortable(item: Any) -> list[tuple[float, str]]:
    parts = map(as_label, item if isinstance(item, tuple) or _is_list(item) else [item])
    return [(part, "") if isinstance(part, int | float) else (0, str(part)) for part in parts]


def _entries(matrix: Any, rows: np.ndarray, columns: np.ndarray) -> list[float]:
    return np.asarray(matrix[rows, columns]).ravel().tolist() if len(rows) else []


def _size_of(values: Any) -> float:
    """Gives the largest of the numbers in a list or an array, ignoring their signs."""
    items = values.ravel().tolist() if isinstance(values, np.ndarray) else values
    finite = (item for item in items if isinstance(item, int | float) and math.isfinite(item))
    return max(map(abs, finite), default=0)
