"""The lecture's values, from the neighbors solution's own cells."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from forestlab.authoring.source import read_activity
from helpers import REPOSITORY

NEIGHBORS = read_activity(REPOSITORY / "solutions/neighbors")


def answered(question, data):
    names = {"np": np, "grader": SimpleNamespace(load=lambda *_: data)}
    exec(NEIGHBORS.answer_cell(question).solution, names)
    return names


@pytest.mark.parametrize(("columns", "side"), [(1, 0.01), (2, 0.1), (10, 0.631), (100, 0.955)])
def test_the_cube_that_holds_one_percent(columns, side):
    assert answered("q3a", columns)["cube_side"] == pytest.approx(side, abs=5e-4)


def test_income_swamps_age():
    names = answered("q1a", ([25, 50_000, 1], [58, 52_000, 5]))
    assert names["distance"] ** 2 == pytest.approx(4_001_105)
    assert names["income_percent"] == pytest.approx(99.97, abs=0.005)


def test_the_price_at_which_the_cheapest_rule_changes():
    mistakes = pd.DataFrame({"missed": [14, 5, 2], "alarms": [1, 14, 71]}, index=[8, 4, 1])
    names = answered("q4a", mistakes)
    assert (names["lowest_cost"], names["flip_price"]) == (64, 19)


def test_the_steadiest_k_is_the_largest_within_a_point_of_the_best():
    names = {"np": np, "KS": [1, 5, 9, 15, 51], "k_scores": [0.94, 0.97, 0.955, 0.963, 0.95]}
    exec(NEIGHBORS.answer_cell("q2b").solution, names)
    assert names["steady_k"] == 15
