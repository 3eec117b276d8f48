"""The solution's form decides how an answer is compared."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest

from forestlab.checking.compare import WrongForm, conform, difference, matches
from forestlab.checking.plain import decode, encode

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
