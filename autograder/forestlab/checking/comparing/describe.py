"""Puts values into words, for a check's messages."""

import datetime
import numbers
from typing import Any

import numpy as np
import pandas as pd

from ...model.plain import TIMES, Opaque, has_default_labels, is_sparse
from .floats import rounded, stands_for_zero
from .scalars import scalar

CALLABLES = ("builtin_function_or_method", "method", "function")  # as Python names their types
MAX_ITEMS = 10  # that are shown of a collection
MAX_PREVIEW = 200  # characters
BRACKETS: dict[type, tuple[str, str]] = {list: ("[", "]"), tuple: ("(", ")")}


def describe(value: Any) -> str:
    """Gives the kind and size of a value, in words."""
    if is_sparse(value):
        return f"a sparse matrix of shape {value.shape}"
    if isinstance(value, pd.DataFrame):
        return f"a table of {len(value)} rows and {value.shape[1]} columns"
    if isinstance(value, np.ndarray) and value.ndim > 1:
        return f"an array of shape {value.shape}"
    if isinstance(value, np.ndarray) and not value.ndim:
        return describe(value.item())
    if isinstance(value, list | tuple | dict | frozenset | pd.Series | np.ndarray):
        special_names = {"ndarray": "an array", "frozenset": "a set"}
        kind = special_names.get(type(value).__name__, f"a {type(value).__name__}")
        return f"{kind} of 1 item" if len(value) == 1 else f"{kind} of {len(value)} items"
    if isinstance(value, Opaque):
        return "a function" if value.kind in CALLABLES else f"a {value.kind}"
    if isinstance(value, str):
        return "text"
    if isinstance(value, pd.Period):
        return "a period"
    if isinstance(value, pd.Interval):
        return "an interval"
    if isinstance(value, TIMES):
        return "a duration" if isinstance(value, datetime.timedelta) else "a date"
    return "one number" if isinstance(value, numbers.Real | np.bool_) else preview(value)


def preview(value: Any, digits: int = 4, significant: int = 2) -> str:
    """Gives a value as it reads best in a one-line message.

    A float has `digits` decimal places, or more if it needs them to keep `significant` digits.
    """
    if isinstance(value, np.ndarray) and value.dtype.kind in "Mm" and value.ndim:
        value = list(value)  # as `tolist` would turn dates and durations into integers
    if isinstance(value, TIMES):
        return _preview_time(value, with_zone=bool(significant))
    if isinstance(value, pd.Interval | pd.Period):
        return str(value)
    if isinstance(value, np.ndarray | np.generic | pd.Series):
        value = value.tolist()
    if isinstance(value, list | tuple | frozenset | dict):
        text = _preview_collection(value, digits, significant)
    elif isinstance(value, pd.DataFrame | Opaque) or is_sparse(value):
        text = describe(value)
    elif isinstance(value, float):
        text = repr(0.0 if stands_for_zero(value) else rounded(value, digits, significant))
    else:
        text = "..." if value is ... else repr(value)
    return text if len(text) <= MAX_PREVIEW else text[:MAX_PREVIEW] + "..."


def _preview_time(value: Any, with_zone: bool) -> str:
    """Writes a date or a duration, leaving out a time of midnight."""
    time = scalar(value)
    text = str(time).removesuffix(" 00:00:00")
    zone = getattr(getattr(time, "tzinfo", None), "key", "")
    return f"{text} in {zone}" if zone and with_zone else text


def _preview_collection(value: Any, digits: int, significant: int) -> str:
    """Writes the first items of a list, a tuple, a set or a dict, within its brackets."""
    if isinstance(value, dict):
        pairs = list(value.items())[:MAX_ITEMS]
        parts = [f"{preview(key)}: {preview(item, digits, significant)}" for key, item in pairs]
    else:
        items = sorted(value, key=repr) if isinstance(value, frozenset) else value
        parts = [preview(item, digits, significant) for item in items[:MAX_ITEMS]]
    if len(value) > MAX_ITEMS:
        parts.append("...")
    opening, closing = BRACKETS.get(type(value), ("{", "}"))
    return opening + ", ".join(parts) + closing


def preview_with_labels(value: Any, digits: int = 4) -> str:
    """Gives a value as `preview` does, but a Series as a dict unless it has only row numbers."""
    if isinstance(value, pd.Series) and (value.index.name or not has_default_labels(value.index)):
        value = dict(value.iloc[: MAX_ITEMS + 1].items())  # one more, so that "..." is shown
    return preview(value, digits, significant=digits - 2)
