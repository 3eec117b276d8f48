"""Values survive the trip through JSON, and no few bytes describe a huge one."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from comparing import travelled
from forestlab.checking.comparing.compare import matches
from forestlab.model.plain import MAX_VALUES, decode, digest, encode, is_whole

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
        pd.Series(DAYS.to_period("D")),
        pd.cut(pd.Series([1, 4, 9]), [0, 3, 6, 12]),
        pd.Series([1, 2, 3], pd.interval_range(0, 3, name="bin")),
        pd.Series([1, 2], pd.MultiIndex.from_tuples([("a", 1), ("b", 2)], names=["x", "y"])),
        pd.Series([5, 6], pd.RangeIndex(2, name="class")),
    ],
)
def test_a_column_survives_the_trip(column):
    again = travelled(column.to_frame("x"))["x"]
    assert again.astype(str).tolist() == column.astype(str).tolist()
    assert again.dtype.kind == column.dtype.kind and list(again.index) == list(column.index)
    assert encode(again.rename(None)) == encode(travelled(column)) == encode(column)
    assert matches(again, column) and not matches(again.to_numpy()[::-1], column)


def test_periods_and_sparse_matrices_arrive_as_what_they_were():
    assert travelled(pd.Series(DAYS.to_period("M"))).dt.month.tolist() == [3, 3, 3]
    matrix = sparse.random(2000, 5000, density=1e-4, random_state=0)
    assert sparse.issparse(again := travelled(matrix)) and (again != matrix).nnz == 0


def test_categories_and_index_names_change_no_locked_digest():
    words = pd.Series(["b", "a"], dtype=object)
    assert digest(encode(words.astype("category").rename_axis("n"))) == digest(encode(words))


@pytest.mark.parametrize(
    "value",
    [
        np.zeros(MAX_VALUES - 10),
        pd.Series(["a"] * (MAX_VALUES // 2 - 10), dtype="category"),
        pd.DataFrame(np.zeros((MAX_VALUES // 12, 10))).set_index([0, 1]).iloc[:, :5],
    ],
)
def test_whatever_can_be_sent_can_be_read(value):
    assert is_whole(encode(value)) and travelled(value).shape == value.shape


ONE = {"array": [1], "shape": [], "dtype": "int64"}
EMPTY = {"array": [], "shape": [200_000, 0], "dtype": "int64"}
INDEX = {"index": [0] * 60_000, "index name": None}


@pytest.mark.parametrize(
    "encoded",
    [
        {"frame": [ONE] * 3000, "columns": [0] * 3000, **INDEX},
        {"frame": [{**ONE, "shape": [1]}] * 3000, "columns": [0] * 3000, **INDEX},
        [{"series": ONE, "name": None, **INDEX}] * 50,
        [EMPTY] * 3000,
        {"sparse": [[], [], []], "shape": [10**9, 10**9]},
    ],
)
def test_a_small_description_of_a_huge_value_is_refused_at_once(encoded):
    tracemalloc.start()
    try:
        with pytest.raises(ValueError):
            decode(encoded)
        assert tracemalloc.get_traced_memory()[1] < 30e6
    finally:
        tracemalloc.stop()
