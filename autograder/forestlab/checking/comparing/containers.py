"""Reads an answer as the kind of container that the key is. No value is judged here."""

from typing import Any

import numpy as np
import pandas as pd

from ...model.plain import MAX_VALUES, has_default_labels, is_sparse
from .describe import describe, preview
from .rows import could_be_row_numbers
from .scalars import places_of, scalar


class WrongForm(Exception):
    """Says that an answer is not the kind of value that is wanted. It completes "It gave ..."."""

    where = ""  # the place in the answer, as it would be typed after it: ['test'], for example
    got: Any = None  # the part that is at fault


def wrong_form(got: Any, like: Any) -> WrongForm:
    """Makes the error for an answer of another kind or size than the key's value."""
    problem = WrongForm(f"{describe(got)} where {describe(like)} is wanted")
    problem.got = got
    return problem


def is_list(value: Any) -> bool:
    """Whether a value is a list, or an array with at least one dimension."""
    return isinstance(value, list) or (isinstance(value, np.ndarray) and value.ndim > 0)


def single_value(value: Any) -> Any:
    """Takes a value out of any containers that hold only it."""
    while isinstance(value, np.ndarray | pd.Series | list | tuple):
        if isinstance(value, np.ndarray) and not value.ndim:
            return scalar(value[()])
        if len(value) != 1:
            break
        value = next(iter(value))
    return scalar(value)


def dense(got: Any, like: Any) -> Any:
    """Gives a sparse answer as an array, unless that would be huge, and any other as it is."""
    if not is_sparse(got):
        return got
    if np.prod(got.shape, dtype=float) > MAX_VALUES:
        raise wrong_form(got, like)
    return got.toarray()


def sparse(got: Any, like: Any) -> Any:
    """Gives an answer as a sparse matrix of the key's shape."""
    from scipy.sparse import csr_matrix

    try:
        # Adding 0 makes numbers of booleans, and fails for text.
        matrix = csr_matrix(got if is_sparse(got) else np.array(got) + 0)
    except (TypeError, ValueError):
        raise wrong_form(got, like) from None
    if matrix.shape != like.shape:
        raise wrong_form(got, like)
    return matrix


def items_by_position(got: Any, like: Any) -> list[Any]:
    """Gives the answer's items in their own order, if there are as many as the key has."""
    if isinstance(got, pd.DataFrame):
        if isinstance(like, list) and all(isinstance(row, dict) for row in like):
            got = [row for _, row in got.astype(object).iterrows()]  # which keep their names
        elif isinstance(like, tuple | dict) and got.shape[1] == len(like):
            return [column for _, column in got.items()]
        else:
            got = got.to_numpy()
    if isinstance(got, np.ndarray) and got.ndim == 2 and len(got) == 1 and len(like) != 1:
        got = got[0]  # the items are in a table of one row
    if isinstance(got, dict):
        # Keys from 0 up are positions, as in a Counter of classes that stands for `np.bincount`.
        names_positions = got.keys() == set(range(len(got)))
        keys = sorted(got) if names_positions else list(got)
        got = [got[key] for key in keys]
    is_array = isinstance(got, np.ndarray) and got.ndim
    if (is_array or isinstance(got, list | tuple | pd.Series)) and len(got) == len(like):
        return list(got)
    is_flat = (is_array and got.ndim == 1) or isinstance(got, list | pd.Series)
    if is_flat and not isinstance(like, dict | pd.DataFrame):
        raise WrongForm(f"{describe(got)} where there should be {len(like)}")
    raise wrong_form(got, like)


def places_by_label(got: Any, labels: Any, wanted: Any) -> list[int]:
    """Finds the position of each wanted label among the answer's own. Raises WrongForm."""
    places = places_of(wanted, labels)
    for label, place in zip(wanted, places, strict=True):
        if place is None:
            raise WrongForm(f"{describe(got)} with nothing under the name {preview(label)}")
    return [place for place in places if place is not None]


def unwanted(got: Any, label: Any) -> WrongForm:
    """Makes the error for an answer that has a label which the key's value lacks."""
    return WrongForm(f"{describe(got)} with {preview(label)} in it, which should not be there")


def has_all(labels: Any, wanted: Any) -> bool:
    """Whether every wanted label is among these labels."""
    return None not in places_of(wanted, labels)


def series_of(items: dict[Any, Any]) -> pd.Series:
    """Makes a Series of a dict, without converting any of its keys or values."""
    labels = pd.Index(list(items), dtype=object, tupleize_cols=False)
    return pd.Series(list(items.values()), labels, dtype=object)


def table_of(got: Any, like: pd.DataFrame) -> pd.DataFrame | None:
    """Makes a table of an answer that names its columns. Gives None for one that does not."""
    if isinstance(got, pd.DataFrame):
        return got
    if isinstance(got, list | tuple) and got and all(isinstance(row, dict) for row in got):
        return pd.DataFrame(list(got), dtype=object)
    if isinstance(got, dict) and all(map(_is_column, got.values())):
        columns = {name: _as_column(column) for name, column in got.items()}
        if len(set(map(len, columns.values()))) > 1:
            raise WrongForm(f"{describe(got)} whose parts differ in length")
        table = pd.DataFrame(columns)
        holds_rows = not has_all(table.columns, like.columns) and has_all(table.index, like.columns)
        return table.T if holds_rows else table
    if isinstance(got, dict | pd.Series):
        return _table_of_one_column(series_of(got) if isinstance(got, dict) else got, like)
    return None


def _is_column(value: Any) -> bool:
    is_row_of_numbers = isinstance(value, np.ndarray) and value.ndim == 1
    return is_row_of_numbers or isinstance(value, list | tuple | dict | pd.Series)


def _as_column(column: Any) -> pd.Series:
    if isinstance(column, dict):
        return series_of(column)
    return column if isinstance(column, pd.Series) else pd.Series(list(column), dtype=object)


def _table_of_one_column(series: pd.Series, like: pd.DataFrame) -> pd.DataFrame:
    """Makes a table of a Series. If the key has more columns, the Series' labels fill them."""
    if like.shape[1] == 1:
        return pd.DataFrame({0: series}).set_axis(like.columns, axis=1)
    labels = [label if isinstance(label, tuple) else (label,) for label in series.index]
    rows = [(*label, value) for label, value in zip(labels, series, strict=True)]
    if any(len(row) != like.shape[1] for row in rows):
        raise wrong_form(series, like)
    table = pd.DataFrame(rows, columns=like.columns, dtype=object)
    return table.set_index(list(like.columns[:-1]))


def table_by_position(got: Any, like: pd.DataFrame) -> pd.DataFrame:
    """Makes a table of a list or an array of rows, or of a list of columns."""
    if not (isinstance(got, list | tuple) or (isinstance(got, np.ndarray) and got.ndim)):
        raise wrong_form(got, like)
    height, width = like.shape
    parts = [list(part) if _is_column(part) else [part] for part in got]
    lengths = [len(part) for part in parts]
    are_series = all(isinstance(part, pd.Series) for part in got)
    fits_as_columns = lengths == [height] * width and not isinstance(got, np.ndarray)
    if fits_as_columns and (are_series or height != width):
        parts = [list(row) for row in zip(*parts, strict=True)]
    elif lengths != [width] * height:
        raise wrong_form(got, like)
    return pd.DataFrame(parts, index=like.index, columns=like.columns, dtype=object)


def with_index_as_columns(table: pd.DataFrame, like: pd.DataFrame) -> pd.DataFrame:
    """Moves the answer's index into its columns, where that is where the key has it."""
    places = places_of(like.columns, table.columns)
    lacking = [name for name, place in zip(like.columns, places, strict=True) if place is None]
    levels = list(table.index.names)
    if levels == [None] and len(lacking) == 1 and not has_default_labels(table.index):
        levels = lacking
    if not lacking or not has_all(levels, lacking):
        return table
    table = table.copy()
    for name, level in zip(lacking, places_by_label(table, levels, lacking), strict=True):
        table[name] = table.index.get_level_values(level)
    return table


def with_columns_as_index(table: pd.DataFrame, like: pd.DataFrame) -> pd.DataFrame:
    """Moves the answer's labels into its index, where it has them as columns."""
    names, index = list(like.index.names), table.index
    if index.nlevels > 1 and None not in names and set(index.names) == set(names):
        return table.reorder_levels(names)
    if not could_be_row_numbers(index):
        return table
    value_columns = set(places_of(like.columns, table.columns))
    spare = [at for at in range(table.shape[1]) if at not in value_columns]
    depth = _label_depth(like.index)
    places = [at for at in places_of(names, table.columns) if at in spare]
    if len(places) != depth:  # they are not named as the key's index is, so try the first ones
        places = list(spare[:depth])
        if len(places) != depth or not has_all(labels_in(table, places), like.index):
            return table
    rest = [at for at in range(table.shape[1]) if at not in places]
    return table.iloc[:, rest].set_axis(labels_in(table, places), axis=0)


def _label_depth(index: pd.Index) -> int:
    """Counts the parts of each of an index's labels, going by the first."""
    if len(index) and isinstance(index[0], tuple):
        return len(index[0])
    return 1


def labels_in(table: pd.DataFrame, places: list[Any]) -> pd.Index:
    """Gives a label for each row from the columns at these places: a tuple, if they are several."""
    rows = table.iloc[:, places].itertuples(index=False, name=None)
    labels = [row[0] if len(row) == 1 else row for row in rows]
    return pd.Index(labels, dtype=object, tupleize_cols=False)


def column_of(table: pd.DataFrame, like: pd.Series) -> pd.Series:
    """Finds the one column of values in a table that stands for a Series."""
    if table.shape[1] > 1:
        table = with_columns_as_index(table, pd.DataFrame({like.name: like}))
    if table.shape[1] != 1:
        raise wrong_form(table, like)
    return table.iloc[:, 0]
