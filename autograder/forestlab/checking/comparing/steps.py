"""Writes the steps that lead to a part of a result, such as `['test'][0]`, for a message."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from .describe import preview
from .rows import could_be_row_numbers


@dataclass(frozen=True)
class _RowLabel:
    """A row's label, which is put in quotes so that a message cannot take it for a position."""

    value: Any


def row_names(key: pd.Series | pd.DataFrame) -> Iterable[Any]:
    """Gives what a message calls the key's rows: their labels, or else their positions."""
    if could_be_row_numbers(key.index):
        return range(len(key))
    return map(_RowLabel, key.index)


def step_to(name: Any) -> str:
    """Writes the step to a position, a dict's key, a column, or one of `row_names`."""
    if isinstance(name, _RowLabel):
        unquoted = preview(name.value).replace("'", "")
        return f"[{unquoted!r}]"
    return f"[{preview(name)}]"
