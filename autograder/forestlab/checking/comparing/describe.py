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
        names = {"ndarray": "an array", "frozenset": "a set"}
        kind = names.get(type(value).__name__, f"a {type(value).__name__}")
        return f"{kind} of {len(value)} item{'s' * (len(value) != 1)}"
    if isinstance(value, Opaque):
        return "a function" if value.kind in CALLABLES else f"a {value.kind}"
    if isinstance(value, str):
        return "text"
    if isinstance(value, pd.Interval | pd.Period):
        return "a period" if isinstance(value, pd.Period) else "an interval"
    if isinstance(value, TIMES):
        return "a duration" if isinstance(value, datetime.timedelta) else "a date"
    return "one number" if isinstance(value, numbers.Real | np.bool_) else preview(value)


def preview(value: Any, digits: int = 4, significant: int = 2) -> str:
    """Gives a value as it reads best in a one-line message.

    A float has `digits` decimal places, or more if it needs them to keep `significant` digits.
    """
    if isinstance(value, np.ndarray) and value.dtype.kind in "Mm" and value.ndim:
        value = list(value)
    if isinstance(value, TIMES):
        time = scalar(value)
        zone = getattr(getattr(time, "tzinfo", None), "key", "")
        return str(time).removesuffix(" 00:00:00") + (f" in {zone}" if zone and significant else "")
    if isinstance(value, pd.Interval | pd.Period):
        return str(value)
    if isinstance(value, np.ndarray | np.generic | pd.Series):
        value = value.tolist()
    if isinstance(value, list | tuple | frozenset | dict):
        if isinstance(value, dict):
            parts = [
                f"{preview(k)}: {preview(v, digits, significant)}"
                for k, v in list(value.items())[:11]
            ]
        else:
            items = sorted(value, key=repr) if isinstance(value, frozenset) else value
            parts = [preview(item, digits, significant) for item in items[:11]]
        ends = {list: "[]", tuple: "()"}.get(type(value), "{}")
        text = ends[0] + ", ".join(parts[:10] + ["..."] * (len(parts) > 10)) + ends[1]
    elif isinstance(value, pd.DataFrame | Opaque) or is_sparse(value):
        text = describe(value)
    elif isinstance(value, float):
        text = repr(0.0 if stands_for_zero(value) else rounded(value, digits, significant))
    else:
        text = "..." if value is ... else repr(value)
    return text if len(text) <= 200 else text[:200] + "..."


def preview_with_labels(value: Any, digits: int = 4) -> str:
    """As `preview`, but shows a Series as a dict unless it has only row numbers."""
    if isinstance(value, pd.Series) and (value.index.name or not has_default_labels(value.index)):
        value = dict(value.iloc[:11].items())
    return preview(value, digits, significant=digits - 2)
