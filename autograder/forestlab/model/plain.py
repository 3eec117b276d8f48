"""Values as JSON and back: the only form in which an answer reaches a check.

Nothing here is pickled, and no class of the student's survives the trip, so an object that
claims to equal everything arrives as an `Opaque` that equals nothing.
"""

import datetime
import hashlib
import json
import math
import numbers
import sys
from collections import deque
from collections.abc import Iterator, KeysView, Mapping, ValuesView
from dataclasses import dataclass
from decimal import Decimal
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

MAX_VALUES = 250_000
MAX_DECODED = 3 * MAX_VALUES  # the decoder counts some values more than once
MAX_DEPTH = 60
NUMERIC_KINDS = "biuf"
TIMES = (datetime.date, datetime.timedelta, np.datetime64, np.timedelta64)


@dataclass(frozen=True, eq=False)
class Opaque:
    """Stands for a value that is not plain data."""

    kind: str

    def __bool__(self) -> bool:
        """Fails the case, so that neither `assert f(7)` nor `assert not f(7)` passes."""
        raise AssertionError(
            f"your answer gives a {self.kind}, where a number, text, True or False is wanted."
        )


def is_sparse(value: Any) -> bool:
    """Does without importing scipy, which is slow: with no scipy there is no sparse matrix."""
    module = sys.modules.get("scipy.sparse")
    return module is not None and bool(module.issparse(value))


class _TooLarge(Exception):
    pass


def encode(value: Any) -> Any:
    try:
        return _Encoder().encode(value, 0)
    except _TooLarge:
        return {"opaque": "value that is too large or too deeply nested to check"}


class _Encoder:
    def __init__(self) -> None:
        self.room = MAX_VALUES

    def spend(self, count: int) -> None:
        self.room -= count
        if self.room < 0:
            raise _TooLarge

    def each(self, values: Any, depth: int) -> list[Any]:
        return [self.encode(value, depth + 1) for value in values]

    def index(self, index: pd.Index, depth: int) -> list[Any] | None:
        return None if has_default_labels(index) else self.each(index, depth)

    def encode(self, value: Any, depth: int) -> Any:
        self.spend(1)
        if depth > MAX_DEPTH:
            raise _TooLarge
        if value is None:
            return None
        if value is ...:
            return {"blank": True}
        if value is pd.NA:
            return math.nan
        if isinstance(value, TIMES):  # before the numbers, which np.timedelta64 is one of
            return _time(value)
        if isinstance(value, bool | np.bool_):
            return bool(value)
        if isinstance(value, numbers.Integral):
            return int(value) if abs(int(value)) < 2**64 else {"opaque": "huge integer"}
        if isinstance(value, numbers.Real | Decimal):
            return float(value)
        if isinstance(value, str):
            self.spend(len(value) // 2)
            return str.__str__(value)
        if isinstance(value, Opaque):
            return {"opaque": value.kind}
        if isinstance(value, pd.Interval):
            return {"interval": self.each((value.left, value.right), depth), "closed": value.closed}
        if isinstance(value, pd.Period):
            return {"period": value.ordinal, "every": value.freqstr}
        if is_sparse(value):
            return self.sparse(value, depth)
        if isinstance(value, tuple):
            return {"tuple": self.each(value, depth)}
        if isinstance(value, set | frozenset):
            return {"set": sorted(self.each(value, depth), key=repr)}
        if isinstance(value, list | range | deque | KeysView | ValuesView | pd.Index):
            return self.each(value, depth)
        if isinstance(value, Mapping):
            return {"dict": [self.each(pair, depth) for pair in value.items()]}
        if isinstance(value, np.ndarray | pd.api.extensions.ExtensionArray):
            return self.array(np.asarray(value), depth)
        if isinstance(value, pd.Series):
            return {
                "series": self.column(value, depth),
                "index": self.index(value.index, depth),
                "name": self.encode(value.name, depth + 1),
                **self.names("levels", value.index, depth),
            }
        if isinstance(value, pd.DataFrame):
            return {
                "frame": [self.column(column, depth) for _, column in value.items()],
                "columns": self.each(value.columns, depth),
                "index": self.index(value.index, depth),
                "index name": self.encode(value.index.name, depth + 1),
                **self.names("levels", value.index, depth),
                **self.names("column levels", value.columns, depth),
            }
        return {"opaque": type(value).__name__}

    def names(self, field: str, index: pd.Index, depth: int) -> dict[str, Any]:
        """Gives the name of each of an index's levels, unless it has one level and no name."""
        return {} if list(index.names) == [None] else {field: self.each(index.names, depth)}

    def sparse(self, matrix: Any, depth: int) -> dict[str, Any]:
        if matrix.ndim == 1:
            self.spend(matrix.shape[0])
            return self.array(matrix.toarray(), depth)
        self.spend(matrix.shape[0] + matrix.nnz)
        entries = matrix.tocsr().tocoo()
        parts = entries.data, entries.row.astype("int64"), entries.col.astype("int64")
        return {"sparse": self.each(parts, depth), "shape": [int(n) for n in matrix.shape]}

    def column(self, column: pd.Series, depth: int) -> dict[str, Any]:
        encoded = self.array(column.to_numpy(), depth)
        if isinstance(column.dtype, pd.DatetimeTZDtype):
            encoded["dtype"] = "dates"
        elif isinstance(column.dtype, pd.CategoricalDtype):
            categories = self.each(column.dtype.categories, depth)
            if is_whole(categories):
                encoded["categories"] = [categories, bool(column.dtype.ordered)]
        return encoded

    def array(self, array: np.ndarray, depth: int) -> dict[str, Any]:
        self.spend(array.size)
        if dtype := {"M": "dates", "m": "durations"}.get(array.dtype.kind):
            items = [_time(item) for item in array.ravel()]
            return {"array": items, "shape": list(array.shape), "dtype": dtype}
        values = array.ravel().tolist()
        if array.dtype.kind in NUMERIC_KINDS and array.dtype.itemsize <= 8:
            return {"array": values, "shape": list(array.shape), "dtype": array.dtype.name}
        return {"array": self.each(values, depth), "shape": list(array.shape), "dtype": "object"}


def _time(value: Any) -> dict[str, Any]:
    """In a form that does not depend on the unit, which differs between pandas' versions."""
    try:
        if pd.isna(value):
            return {"time": "NaT", "zone": ""}
        if isinstance(value, datetime.timedelta | np.timedelta64):
            return {"nanoseconds": int(pd.Timedelta(value).as_unit("ns").value)}
        if type(value) is datetime.date:
            return {"date": value.isoformat()}
        stamp = pd.Timestamp(value)
    except (ValueError, OverflowError):
        return {"opaque": "date or duration that is out of range"}
    zone = getattr(stamp.tzinfo, "key", "") or getattr(stamp.tzinfo, "zone", "")
    return {"time": stamp.isoformat(), "zone": "" if zone == "UTC" else zone or ""}


def has_default_labels(index: pd.Index) -> bool:
    return bool(index.equals(pd.RangeIndex(len(index))))


def decode(encoded: Any) -> Any:
    """The value again. Raises ValueError for anything that `encode` could not have written."""
    try:
        return _Decoder().decode(encoded, 0)
    except Exception as error:  # the sender may be a student's process: any bytes, one error
        raise ValueError("not an encoded value") from error


class _Decoder:
    """Charges for each part before it makes it, as a few bytes can describe a huge value."""

    def __init__(self) -> None:
        self.room = MAX_DECODED

    def spend(self, count: int) -> None:
        self.room -= count
        if self.room < 0:
            raise _TooLarge

    def decode(self, encoded: Any, depth: int) -> Any:
        self.spend(1)
        if depth > MAX_DEPTH + 5:
            raise _TooLarge

        def one(part: Any) -> Any:
            return self.decode(part, depth + 1)

        match encoded:
            case None | float() | str():
                return encoded
            case int() if abs(encoded) < 2**64:
                return encoded
            case list():
                return [one(item) for item in encoded]
            case {"blank": True}:
                return ...
            case {"opaque": str(kind)}:
                return Opaque(kind[:80])
            case {"date": str(text)}:
                return datetime.date.fromisoformat(text)
            case {"time": str(text), "zone": str(zone)} if text == "NaT" or text[:4].isdigit():
                return pd.Timestamp(text).tz_convert(ZoneInfo(zone)) if zone else pd.Timestamp(text)
            case {"nanoseconds": int(count)}:
                return pd.Timedelta(count)
            case {"interval": [left, right], "closed": str(closed)}:
                return pd.Interval(one(left), one(right), closed)
            case {"period": int(ordinal), "every": str(frequency)}:
                return pd.Period(ordinal=ordinal, freq=frequency)
            case {"array": _, "categories": [list(categories), bool(ordered)], **rest}:
                values = one({"array": encoded["array"], **rest})
                return pd.Categorical(values, one(categories), ordered)
            case {"tuple": list(items)}:
                return tuple(map(one, items))
            case {"set": list(items)}:
                return frozenset(map(one, items))
            case {"dict": list(pairs)}:
                return {one(key): one(item) for key, item in pairs}
            case {"array": list(items), "shape": list(shape), "dtype": str(dtype)}:
                return self.array(items, shape, dtype, depth)
            case {"sparse": [values, rows, columns], "shape": [int(height), int(width)]}:
                from scipy.sparse import csr_matrix

                self.spend(abs(height))
                return csr_matrix((one(values), (one(rows), one(columns))), (height, width))
            case {"series": values, "index": index, "name": name}:
                table = {"frame": [values], "columns": [0], "index": index}
                levels = encoded.get("levels", [None])
                table |= {"levels": levels, "index name": levels[0]}
                return self.table(table, depth)[0].rename(one(name))
            case {"frame": list(), "columns": list(), "index": _, "index name": _}:
                return self.table(encoded, depth)
        raise ValueError("unknown form")

    def array(self, items: list[Any], shape: list[Any], dtype: str, depth: int) -> Any:
        if len(shape) > 8:
            raise _TooLarge
        # An empty array of shape (10**9, 0) is tiny to send and enormous to walk.
        self.spend(math.prod(max(int(length), 1) for length in shape))
        if dtype == "object":
            return np.fromiter(self.decode(items, depth), object, len(items)).reshape(shape)
        if make := {"dates": pd.DatetimeIndex, "durations": pd.TimedeltaIndex}.get(dtype):
            times = make(self.decode(items, depth))
            return times.array if getattr(times, "tz", None) else times.to_numpy().reshape(shape)
        if np.dtype(dtype).kind not in NUMERIC_KINDS:
            raise ValueError("unknown kind of array")
        return np.array(items, dtype).reshape(shape)

    def column(self, encoded: Any, depth: int) -> Any:
        """Refuses a single value, which pandas would repeat for every row."""
        match encoded:
            case {"array": list(items), "shape": [int(length)]} if len(items) == length:
                column = self.decode(encoded, depth + 1)
                holds = pd.api.types.infer_dtype(column) if column.dtype == object else ""
                return pd.array(column) if holds in ("period", "interval") else column
        raise ValueError("not a column")

    def labels(self, encoded: Any, levels: Any, depth: int) -> pd.Index | None:
        labels = None if encoded is None else self.decode(list(encoded), depth)
        names = [None] if levels is None else self.decode(list(levels), depth)
        if labels is not None and len(names) > 1:
            self.spend(len(labels) * len(names))
            return pd.MultiIndex.from_tuples(labels, names=names)
        return None if labels is None else pd.Index(labels, name=names[0], tupleize_cols=False)

    def table(self, encoded: dict[str, Any], depth: int) -> pd.DataFrame:
        columns = dict(enumerate(self.column(column, depth) for column in encoded["frame"]))
        index = self.labels(encoded["index"], encoded.get("levels"), depth)
        if len({len(part) for part in (*columns.values(), index) if part is not None}) > 1:
            raise ValueError("its columns differ in length")
        table = pd.DataFrame(columns, index=index)
        table.columns = self.labels(encoded["columns"], encoded.get("column levels"), depth)
        if table.index.nlevels == 1:
            table.index.name = self.decode(encoded["index name"], depth + 1)
        return table


def is_whole(encoded: Any) -> bool:
    """Whether nothing in it had to be left out as opaque."""
    return '{"opaque":' not in json.dumps(encoded)


def digest(encoded: Any) -> str:
    """course.lock and stamps hold these, so the form must never change."""
    values = without(_to_six_places(encoded), "categories", "levels", "column levels")
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:10]


def _to_six_places(encoded: Any) -> Any:
    if isinstance(encoded, dict):
        return {key: _to_six_places(item) for key, item in encoded.items()}
    if isinstance(encoded, list):
        return [_to_six_places(item) for item in encoded]
    return round(encoded, 6) + 0.0 if isinstance(encoded, float) else encoded


def without(encoded: Any, *fields: str) -> Any:
    if isinstance(encoded, dict):
        return {key: without(item, *fields) for key, item in encoded.items() if key not in fields}
    return [without(item, *fields) for item in encoded] if isinstance(encoded, list) else encoded


def leaves(encoded: Any) -> Iterator[Any]:
    """Yields every single value in an encoded one, labels and sizes included."""
    if isinstance(encoded, dict | list):
        for item in encoded.values() if isinstance(encoded, dict) else encoded:
            yield from leaves(item)
    else:
        yield encoded
