"""The lecture's values, from the trees solution's own functions."""

import runpy

import numpy as np
import pandas as pd
import pytest

from forestlab.authoring.source import read_activity
from helpers import REPOSITORY

FOLDER = REPOSITORY / "solutions/trees"


def test_the_worked_node():
    exec(read_activity(FOLDER).answer_cell("q1b").solution, names := {"np": np})
    splits = [[40, 60]], [[30, 10]], [[10, 50]], [[30, 10], [10, 50]], [[20, 30], [20, 30]]
    values = list(map(names["weighted_gini"], splits))
    assert values == pytest.approx([0.48, 0.375, 0.2778, 0.3167, 0.48], abs=5e-5)


def test_the_loans():
    loans = pd.read_csv(REPOSITORY / "data/loans.csv")
    scores = runpy.run_path(FOLDER / "figures.py")["loan_scores"](loans).to_numpy()
    lecture = [[0.1916, 0.2174, 0], [0.1958, 0.1318, 0], [0.2813, 0.2897, 0], [0.8813, 0.2653, 0.3]]
    assert scores == pytest.approx(np.array(lecture), abs=5e-5)


def test_the_titanic_table():
    table = pd.read_csv(REPOSITORY / "data/titanic.csv")
    assert (len(table), table["survived"].sum()) == (1309, 500)
    assert table[["age", "fare", "embarked"]].isna().sum().tolist() == [263, 1, 2]
