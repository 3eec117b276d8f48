"""Whether an answer equals the key's, whatever container it came in."""

import datetime
import math
import numbers
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .plain import TIMES, Opaque, has_default_labels

# Wide enough for float32 and for sums in another order; too narrow for a rounded result, which
# could pass the public cases by luck and then fail a hidden one.
TOLERANCE = 1e-6
CALLABLES = ("builtin_function_or_method", "method", "function")  # as Python names their types


class WrongForm(Exception):
    """The answer cannot be read as the kind of value that is wanted. Completes "It gave ..."."""

    where = ""  # as in Difference
    got: Any = None  # the part that is at fault


@dataclass(frozen=True)
class Difference:
    where: str  # as it would be typed after the result, such as ['test']
    got: Any
    want: Any


def conform(got: Any, like: Any) -> Any:
    """The student's own numbers, in the containers that `like` uses."""
    if isinstance(like, pd.DataFrame):
        return _as_frame(got, like)
    if isinstance(like, pd.Series):
        return _as_series(got, like)
    if isinstance(like, dict):
        return _as_dict(got, like)
    if isinstance(like, frozenset):
        return _as_set(got, like)
    if isinstance(like, np.ndarray) and like.ndim:
        return np.array(conform(got, list(like) if like.dtype.kind in "Mm" else like.tolist()))
    if isinstance(like, list | tuple):
        items = _items(got, like)
        return type(like)(_part(items[at], model, at) for at, model in enumerate(like))
    return _as_scalar(got, _unwrap(like))


def _part(got: Any, like: Any, label: Any) -> Any:
    try:
        return conform(got, like)
    except WrongForm as problem:
        problem.where = f"[{label!r}]{problem.where}"
        raise


def _unwrap(value: Any) -> Any:
    while isinstance(value, np.ndarray | pd.Series | list | tuple):
        if isinstance(value, np.ndarray) and not value.ndim:
            value = value.item()
        elif len(value) == 1:
            value = next(iter(value))
        else:
            break
    if isinstance(value, datetime.timedelta | np.timedelta64):
        return pd.Timedelta(value)
    if isinstance(value, TIMES):  # so that a date equals its midnight
        return pd.Timestamp(value)
    return value.item() if isinstance(value, np.generic) else value


def _as_scalar(got: Any, like: Any) -> Any:
    got = _unwrap(got)
    kind = str if isinstance(like, str) else TIMES if isinstance(like, TIMES) else numbers.Real
    if isinstance(got, kind) or got is like is None:
        return got
    raise _wrong_form(got, like)


def _items(got: Any, like: Any) -> list[Any]:
    if isinstance(got, pd.DataFrame):
        if isinstance(like, tuple) and got.shape[1] == len(like):
            return [column for _, column in got.items()]
        got = got.to_numpy()
    if isinstance(got, np.ndarray) and got.ndim == 2 and got.shape[0] == 1 != len(like):
        got = got[0]
    if isinstance(got, dict):
        got = list(got.values())
    is_array = isinstance(got, np.ndarray) and got.ndim
    if (is_array or isinstance(got, list | tuple | pd.Series)) and len(got) == len(like):
        return list(got)
    if (is_array and got.ndim == 1) or isinstance(got, list | pd.Series):
        raise WrongForm(f"{describe(got)} where there should be {len(like)}")
    raise _wrong_form(got, like)


def _label(label: Any) -> str:
    return str(_unwrap(label) if isinstance(label, TIMES) else label).strip().casefold()


def _by_label(got: Any, labels: Any) -> list[Any] | None:
    """The items of a dict, Series or DataFrame under these labels, if it has them all."""
    if not isinstance(got, dict | pd.Series | pd.DataFrame):
        return None
    for spelling in (str, _label):
        found = {spelling(label): item for label, item in got.items()}
        if all(spelling(label) in found for label in labels):
            return [found[spelling(label)] for label in labels]
    return None


def _labelled_items(got: Any, like: Any, labels: list[Any]) -> list[Any]:
    """Items by label, or by position when the answer has no names of its own to contradict."""
    items = _by_label(got, labels)
    if items is not None:
        return items
    named = isinstance(got, dict | pd.Series | pd.DataFrame) and any(
        isinstance(label, str) for label, _ in got.items()
    )
    if named and any(isinstance(label, str) for label in labels):
        missing = next(label for label in labels if _by_label(got, [label]) is None)
        raise WrongForm(f"{describe(got)} with nothing under the name {missing!r}")
    try:
        return _items(got, tuple(labels) if isinstance(like, pd.DataFrame | dict) else labels)
    except WrongForm:
        raise _wrong_form(got, like) from None


def _as_dict(got: Any, like: dict[Any, Any]) -> dict[Any, Any]:
    items = _labelled_items(got, like, list(like))
    return {key: _part(item, like[key], key) for key, item in zip(like, items, strict=True)}


def _as_series(got: Any, like: pd.Series) -> pd.Series:
    if isinstance(got, pd.DataFrame) and got.shape[1] == 1:
        got = got.iloc[:, 0]
    if has_default_labels(like.index):
        items = _items(got, like)
    else:
        items = _labelled_items(got, like, list(like.index))
        if len(got) != len(like):
            raise _wrong_form(got, like)
    return pd.Series(conform(items, like.tolist()), index=like.index, name=like.name)


def _as_frame(got: Any, like: pd.DataFrame) -> pd.DataFrame:
    if isinstance(got, list | tuple) and got and all(isinstance(row, dict) for row in got):
        got = {key: [row.get(key) for row in got] for key in got[0]}
    if isinstance(got, np.ndarray) and got.shape == like.shape:
        got = list(got.T)
    if isinstance(got, pd.DataFrame) and got.index.name is not None:
        got = {got.index.name: got.index.to_numpy(), **dict(got.items())}
    columns = _labelled_items(got, like, list(like.columns))
    pairs = zip(like.items(), columns, strict=True)
    return pd.DataFrame({name: _part(column, model, name) for (name, model), column in pairs})


def _as_set(got: Any, like: frozenset[Any]) -> frozenset[Any]:
    match got:
        case (np.ndarray() as positions,) if isinstance(got, tuple):  # as np.where gives them
            got = positions
    if isinstance(got, np.ndarray | pd.Series):
        got = got.tolist()
    if isinstance(got, list | tuple | frozenset):
        model = next(iter(like), None)
        try:
            items = [_set_member(item, model) for item in got]
            if len(set(items)) < len(items):
                raise WrongForm(f"{describe(got)} in which some appear more than once")
            return frozenset(items)
        except TypeError:  # members that cannot be in a set
            pass
    raise _wrong_form(got, like)


def _set_member(item: Any, model: Any) -> Any:
    if isinstance(model, frozenset):
        return _as_set(item, model)
    return conform(item, model) if isinstance(model, tuple) else item


def _wrong_form(got: Any, like: Any) -> WrongForm:
    problem = WrongForm(f"{describe(got)} where {describe(like)} is wanted")
    problem.got = got
    return problem


def difference(got: Any, want: Any, tolerance: float, where: str = "") -> Difference | None:
    """The first part in which a conformed answer departs from the key."""
    if isinstance(want, dict | pd.DataFrame):
        parts = [(f"[{name!r}]", got[name], part) for name, part in want.items()]
    elif isinstance(want, list | tuple | pd.Series) or np.ndim(want):
        pairs = zip(got, want, strict=True)
        labels = want.index if isinstance(want, pd.Series) else range(len(want))
        parts = [(f"[{at!r}]", *pair) for at, pair in zip(labels, pairs, strict=True)]
        # A short row of numbers says more whole than one number of it does.
        if len(want) <= 10 and all(np.isscalar(part) for part in want):
            same = all(_equal(mine, theirs, tolerance) for _, mine, theirs in parts)
            return None if same else Difference(where, got, want)
    else:
        return None if _equal(got, want, tolerance) else Difference(where, got, want)
    found = (difference(mine, theirs, tolerance, where + at) for at, mine, theirs in parts)
    return next((item for item in found if item), None)


def _equal(got: Any, want: Any, tolerance: float) -> bool:
    got, want = _unwrap(got), _unwrap(want)
    if isinstance(got, numbers.Real) and isinstance(want, numbers.Real):
        both_missing = math.isnan(got) and math.isnan(want)
        return both_missing or math.isclose(got, want, rel_tol=TOLERANCE, abs_tol=tolerance)
    if isinstance(want, str):
        return _label(got) == _label(want)
    return got is want is pd.NaT or bool(got == want)


def matches(got: Any, want: Any, tolerance: float = TOLERANCE) -> bool:
    try:
        return difference(conform(got, want), want, tolerance) is None
    except WrongForm:
        return False


def describe(value: Any) -> str:
    """The kind and size of a value, in words."""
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
    if isinstance(value, TIMES):
        return "a duration" if isinstance(value, datetime.timedelta) else "a date"
    return "one number" if isinstance(value, numbers.Real | np.bool_) else preview(value)


def preview(value: Any, digits: int = 4) -> str:
    """A value as it reads best in a one-line message."""
    if isinstance(value, np.ndarray) and value.dtype.kind in "Mm" and value.ndim:
        value = list(value)
    if isinstance(value, TIMES):
        return str(_unwrap(value)).removesuffix(" 00:00:00")
    if isinstance(value, np.ndarray | np.generic | pd.Series):
        value = value.tolist()
    if isinstance(value, list | tuple | frozenset | dict):
        if isinstance(value, dict):
            parts = [f"{preview(k)}: {preview(v, digits)}" for k, v in list(value.items())[:11]]
        else:
            items = sorted(value, key=repr) if isinstance(value, frozenset) else value
            parts = [preview(item, digits) for item in items[:11]]
        ends = {list: "[]", tuple: "()"}.get(type(value), "{}")
        text = ends[0] + ", ".join(parts[:10] + ["..."] * (len(parts) > 10)) + ends[1]
    elif isinstance(value, pd.DataFrame | Opaque):
        text = describe(value)
    elif isinstance(value, float):
        text = repr(round(value, digits) + 0.0)
    else:
        text = "..." if value is ... else repr(value)
    return text if len(text) <= 200 else text[:200] + "..."
