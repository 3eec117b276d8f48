"""Values as JSON and back: the only form in which an answer reaches a check.

Nothing here is pickled, and no class of the student's survives the trip, so an object that
claims to equal everything arrives as an `Opaque` that equals nothing.
"""

import datetime
import hashlib
import json
import math
import numbers
from collections import deque
from collections.abc import KeysView, Mapping, ValuesView
from dataclasses import dataclass
from decimal import Decimal
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

MAX_VALUES = 250_000
MAX_DEPTH = 60
NUMERIC_KINDS = "biuf"
TIMES = (datetime.date, datetime.timedelta, np.datetime64, np.timedelta64)


@dataclass(frozen=True, eq=False)
class Opaque:
    """Stands for a value that is not plain data."""

    kind: str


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
            }
        if isinstance(value, pd.DataFrame):
            return {
                "frame": [self.column(column, depth) for _, column in value.items()],
                "columns": self.each(value.columns, depth),
                "index": self.index(value.index, depth),
                "index name": self.encode(value.index.name, depth + 1),
            }
        return {"opaque": type(value).__name__}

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
        return _decode(encoded, 0)
    except Exception as error:  # the sender may be a student's process: any bytes, one error
        raise ValueError("not an encoded value") from error


def _decode(encoded: Any, depth: int) -> Any:
    if depth > MAX_DEPTH + 5:
        raise ValueError("nested too deeply")

    def one(part: Any) -> Any:
        return _decode(part, depth + 1)

    def labels(index: Any) -> pd.Index | None:
        return None if index is None else pd.Index(one(list(index)), tupleize_cols=False)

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
            # An empty array of shape (10**9, 0) is tiny to send and enormous to walk.
            if len(shape) > 8 or math.prod(max(int(n), 1) for n in shape) > MAX_VALUES:
                raise ValueError("too large")
            if dtype == "object":
                return np.fromiter(map(one, items), object, len(items)).reshape(shape)
            if make := {"dates": pd.DatetimeIndex, "durations": pd.TimedeltaIndex}.get(dtype):
                times = make(one(items))
                return (
                    times.array if getattr(times, "tz", None) else times.to_numpy().reshape(shape)
                )
            if np.dtype(dtype).kind in NUMERIC_KINDS:
                return np.array(items, dtype).reshape(shape)
        case {"series": {"array": _} as values, "index": index, "name": name}:
            return pd.Series(one(values), index=labels(index), name=one(name))
        case {"frame": list(arrays), "columns": list(columns), "index": index, "index name": name}:
            if all(isinstance(array, dict) and "array" in array for array in arrays):
                frame = pd.DataFrame(dict(enumerate(map(one, arrays))), index=labels(index))
                frame.columns = labels(columns)
                frame.index.name = one(name)
                return frame
    raise ValueError("unknown form")


def is_whole(encoded: Any) -> bool:
    """Whether nothing in it had to be left out as opaque."""
    return '{"opaque":' not in json.dumps(encoded)


def steady(encoded: Any, places: int = 9) -> Any:
    """Without the last bits of its floats, which differ between library versions."""
    if isinstance(encoded, dict):
        return {key: steady(item, places) for key, item in encoded.items()}
    if isinstance(encoded, list):
        return [steady(item, places) for item in encoded]
    return round(encoded, places) + 0.0 if isinstance(encoded, float) else encoded


def digest(encoded: Any) -> str:
    """course.lock and stamps hold these, so the form must never change."""
    values = without(steady(encoded, 6), "categories")
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:10]


def without(encoded: Any, field: str) -> Any:
    if isinstance(encoded, dict):
        return {key: without(item, field) for key, item in encoded.items() if key != field}
    return [without(item, field) for item in encoded] if isinstance(encoded, list) else encoded
