"""The solution's form decides how an answer is compared."""

import json
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from forestlab.checking.compare import WrongForm, conform, difference, matches
from forestlab.checking.plain import decode, digest, encode

TABLE = pd.DataFrame({"train": [0.9, 1.0], "test": [0.8, 0.7]})
SERIES = pd.Series({"a": 1, "b": 2})


@pytest.mark.parametrize(
    ("got", "want"),
    [
        (np.float32(0.1), 0.1),
        (np.array([3]), 3),
        (float("nan"), float("nan")),
        (" Deep", "deep"),
        ((1, 2), [1, 2]),
        (pd.Series([1, 2], index=[7, 3]), np.array([1, 2])),
        (Counter("abb"), SERIES),
        (SERIES[::-1], SERIES),
        ([1, 2], SERIES),
        (TABLE[["test", "train"]].assign(extra=0), TABLE),
        (TABLE.to_dict("records"), TABLE),
        ({"Train": [0.9, 1], "Test": (0.8, 0.7)}, TABLE),
        ([2, 1], frozenset({1, 2})),
        (np.where([0, 1, 1]), frozenset({1, 2})),
    ],
)
def test_the_same_answer(got, want):
    assert matches(decode(encode(got)), want)


@pytest.mark.parametrize(
    ("got", "want"),
    [
        (0.333, 1 / 3),
        ("3", 3),
        (None, 0),
        ([2, 1], [1, 2]),
        ([1, 2, 3], [1, 2]),
        ({"a": 1, "c": 2}, SERIES),
        (TABLE.rename(columns={"train": "test", "test": "train"}), TABLE),
        ([1, 1, 2], frozenset({1, 2})),
        (type("Yes", (), {"__eq__": lambda *_: True})(), 1),
    ],
)
def test_another_answer(got, want):
    assert not matches(decode(encode(got)), want)


def test_the_part_that_differs_is_found():
    found = difference(TABLE.assign(test=[0.8, 0.6]), TABLE, 1e-6)
    assert (found.where, list(found.got)) == ("['test']", [0.8, 0.6])
    with pytest.raises(WrongForm, match="nothing under the name 'test'"):
        conform(TABLE[["train"]], TABLE)


DAYS = pd.date_range("2026-03-28", periods=3)


@pytest.mark.parametrize(
    "column",
    [
        pd.Series([*DAYS, pd.NaT]),
        pd.Series(DAYS.tz_localize("Europe/Paris")),
        pd.Series(DAYS.tz_localize("UTC")),
        pd.Series(DAYS.date),
        pd.Series(DAYS - DAYS[0]),
        pd.Series([1, 2, 3], DAYS),
        pd.Series(pd.Categorical(["high", "low", None], ["low", "mid", "high"], ordered=True)),
    ],
)
def test_dates_and_categories_survive_the_trip(column):
    again = decode(json.loads(json.dumps(encode(column.to_frame("x")))))["x"]
    assert again.astype(str).tolist() == column.astype(str).tolist()
    assert again.dtype.kind == column.dtype.kind and list(again.index) == list(column.index)
    assert encode(again.rename(None)) == encode(column)
    assert matches(again, column) and not matches(again.to_numpy()[::-1], column)


def test_categories_change_no_locked_digest():
    words = pd.Series(["b", "a"], dtype=object)
    assert digest(encode(words.astype("category"))) == digest(encode(words))
