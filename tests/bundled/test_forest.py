"""The lecture's values, from the forest solution's own cells."""

import runpy

import numpy as np
import pandas as pd
import pytest

from forestlab.authoring.drawing.solution import Solution, lines_of
from forestlab.authoring.reading.source import read_source
from helpers import REPOSITORY

FOLDER = REPOSITORY / "solutions/forest"
LINES = lines_of(read_source(FOLDER))
FIGURES = runpy.run_path(FOLDER / "figures.py")
INCOMES = pd.DataFrame({"income": [125, 100, 70, 120, 95, 60, 220, 85, 75, 90]})
DEFAULTED = pd.Series([0, 0, 0, 0, 1, 0, 0, 1, 0, 1])


def solved(**data):
    return Solution(LINES, lambda: data, {})


def test_the_best_cut_of_the_loans():
    assert solved().find_split(INCOMES, DEFAULTED) == ("income", 97.5)
    assert FIGURES["cut_scores"](INCOMES["income"], DEFAULTED).min() == pytest.approx(0.3)


def test_two_questions_classify_the_loans():
    solution = solved()
    tree = solution.grow(INCOMES, DEFAULTED, 2)
    assert [solution.classify(tree, row) for row in INCOMES.to_dict("records")] == list(DEFAULTED)


def test_a_bootstrap_misses_37_percent():
    bag = np.random.RandomState(0).randint(100_000, size=100_000)
    assert FIGURES["times_drawn"]([bag])[0] == pytest.approx(36.8, abs=0.3)


def test_no_tree_is_counted_as_agreeing_with_itself():
    assert FIGURES["agreement"](np.array([[0, 1, 1, 0], [0, 1, 0, 0]])) == pytest.approx(0.75)


@pytest.mark.parametrize(
    ("order", "k", "column"),
    [([1, 0], 1, "home_owner"), ([1, 0], 2, "income"), ([0, 1], 1, "income")],
)
def test_feature_sampling_searches_the_start_of_the_shuffle(order, k, column):
    loans = INCOMES.assign(home_owner=[1, 0, 0, 1, 0, 0, 1, 0, 0, 0])
    assert solved().sampled_split(loans, DEFAULTED, order, k)[0] == column


def test_the_order_of_the_columns_breaks_no_tie():
    twins, solution = INCOMES.assign(pay=INCOMES["income"]), solved()
    assert solution.find_split(twins, DEFAULTED) == solution.find_split(
        twins.iloc[:, ::-1], DEFAULTED
    )
