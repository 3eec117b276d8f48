"""The lecture's values, from the trees solution's own functions."""

import numpy as np
import pandas as pd
import pytest

from forestlab.authoring.source import read_activity
from helpers import REPOSITORY

LOANS = pd.read_csv(REPOSITORY / "data/loans.csv")


@pytest.fixture(scope="module")
def solution():
    activity, names = read_activity(REPOSITORY / "solutions/trees"), {"np": np}
    for question in ("q1b", "q1c", "q1d"):
        exec(activity.answer_cell(question).solution, names)
    return names


def gain(measure, children):
    after = np.average([measure(child) for child in children], weights=np.sum(children, axis=1))
    return measure(np.sum(children, axis=0)) - after


def test_the_worked_node(solution):
    gini = solution["gini"]
    values = [gini([40, 60]), gini([30, 10]), gini([10, 50]), gain(gini, [[30, 10], [10, 50]])]
    assert values == pytest.approx([0.48, 0.375, 0.2778, 0.1633], abs=5e-5)
    assert gain(gini, [[20, 30], [20, 30]]) == pytest.approx(0)


@pytest.mark.parametrize(
    ("column", "scores", "error_gain"),
    [
        (LOANS["home_owner"], [0.1916, 0.8813, 0.2174], 0),
        (LOANS["marital_status"], [0.1958, 1.4855, 0.1318], 0),
        (LOANS["id"], [0.8813, 3.3219, 0.2653], 0.3),
        (LOANS["income"] <= 97.5, [0.2813, 0.9710, 0.2897], 0),
    ],
)
def test_the_loans(solution, column, scores, error_gain):
    children = pd.crosstab(column, LOANS["defaulted"]).to_numpy().tolist()
    assert list(solution["score_split"]([7, 3], children).values()) == pytest.approx(
        scores, abs=5e-5
    )
    assert gain(solution["error"], children) == pytest.approx(error_gain)


def test_the_titanic_table():
    table = pd.read_csv(REPOSITORY / "data/titanic.csv")
    assert (len(table), table["survived"].sum()) == (1309, 500)
    assert table[["age", "fare", "embarked"]].isna().sum().tolist() == [263, 1, 2]
