"""The lecture's values, from the forest solution's own cells."""

import runpy

import numpy as np
import pandas as pd
import pytest

from forestlab.authoring.solution import Solution, lines_of
from forestlab.authoring.source import read_activity
from helpers import REPOSITORY

FOLDER = REPOSITORY / "solutions/forest"
LINES = lines_of(read_activity(FOLDER).source)
FIGURES = runpy.run_path(FOLDER / "figures.py")
INCOMES = pd.DataFrame({"income": [125, 100, 70, 120, 95, 60, 220, 85, 75, 90]})
DEFAULTED = pd.Series([0, 0, 0, 0, 1, 0, 0, 1, 0, 1])


def solved(**data):
    return Solution(LINES, lambda: data, {})


def test_the_best_cut_of_the_loans():
    assert solved().best_split(INCOMES, DEFAULTED) == ("income", 97.5)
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


def test_feature_sampling_offers_the_start_of_the_shuffle():
    loans = pd.DataFrame(columns=["home_owner", "marital_status", "income"])
    assert solved().columns_on_offer(loans, [2, 0, 1], 2) == {"income", "home_owner"}
