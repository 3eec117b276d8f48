"""How a change of key is found, and worded."""

import pandas as pd
import pytest

from forestlab.authoring.writing.key_changes import Expected, changes
from forestlab.model.plain import encode


def result(value, rounding=0):
    return {"slot": Expected("q1", "result", "x", encode(value), value, rounding)}


@pytest.mark.parametrize(
    ("old", "new", "sentence"),
    [
        (0.25, 0.250001, "`x` was 0.25, and is now 0.250001."),
        (2e-10, 7e-10, "`x` was 2e-10, and is now 7e-10."),
        (
            pd.Series({"a": 1, "b": 2}),
            pd.Series({"b": 2, "a": 1}),
            "`x` was {'a': 1, 'b': 2}, and is now {'b': 2, 'a': 1}.",
        ),
        ([*range(20)], [*range(19), 7], "`x[19]` was 19, and is now 7."),
        ([*range(20)], [*range(21)], "`x` was of length 20, and is now of length 21."),
        (pd.Series({"a": 1}), pd.Series({"b": 1}), "`x` was {'a': 1}, and is now {'b': 1}."),
        (
            pd.DataFrame({"a": [1, 2]}),
            pd.DataFrame({"a": [1, 3]}),
            "`x['a']` was {0: 1, 1: 2}, and is now {0: 1, 1: 3}.",
        ),
        ({"a": 1}, {"a": 1, "b": 2}, "`x` was {'a': 1}, and is now {'a': 1, 'b': 2}."),
    ],
)
def test_a_change_shows_two_values_that_differ(old, new, sentence):
    assert changes(result(old), result(new)) == [("q1", sentence)]


@pytest.mark.parametrize(("old", "new"), [(0.000033333, 0.00003333333333), ([1, 2], (1, 2))])
def test_other_rounding_or_another_container_is_no_change(old, new):
    assert changes(result(old, rounding=1e-9), result(new)) == []


@pytest.mark.parametrize(
    ("old", "sentences"),
    [
        ("up", ["`x` was 'up', and is now 'down'."]),
        (None, ["`x` is now 'down'. What it was is not on record."]),
        ("down", []),
    ],
)
def test_a_typed_answer_goes_by_its_value_where_that_is_known(old, sentences):
    before = {"slot": Expected("q1", "typed", "x", "one digest", old)}
    now = {"slot": Expected("q1", "typed", "x", "another", "down")}
    assert [sentence for _, sentence in changes(before, now)] == sentences
