"""The lecture's values, from the neighbors solution's own cells."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from forestlab.authoring.reading.compile import compile_activity
from helpers import REPOSITORY

NEIGHBORS = compile_activity(REPOSITORY / "solutions/neighbors")
TEXT = (REPOSITORY / "solutions/neighbors/activity.py").read_text(encoding="utf-8")


def answered(question, data):
    names = {"np": np, "grader": SimpleNamespace(load=lambda *_: data)}
    exec(NEIGHBORS.answer_cell(question).solution, names)
    return names


@pytest.mark.parametrize("columns", [10, 100])
def test_the_folded_answer_for_the_cube_that_holds_one_percent(columns):
    assert f"{0.01 ** (1 / columns):.3f} with {columns}" in TEXT.replace("\n# ", " ")


def test_the_folded_answer_in_which_income_swamps_age():
    squares = np.subtract([25, 50_000, 1], [58, 52_000, 5]) ** 2
    total = squares.sum()
    assert f"= {total:,}, so the distance is {total**0.5:,.2f}" in TEXT
    assert f"{squares[1] / total:.2%} of the sum" in TEXT


def test_the_price_at_which_the_cheapest_rule_changes():
    mistakes = pd.DataFrame({"missed": [14, 5, 2], "alarms": [1, 14, 71]}, index=[8, 4, 1])
    names = answered("q3a", mistakes)
    assert (names["lowest_cost"], names["flip_price"]) == (64, 19)


def test_the_steadiest_k_is_the_largest_within_a_point_of_the_best():
    names = {"np": np, "KS": [1, 5, 9, 15, 51], "k_scores": [0.94, 0.97, 0.955, 0.963, 0.95]}
    exec(NEIGHBORS.answer_cell("q2b").solution, names)
    assert names["steady_k"] == 15
