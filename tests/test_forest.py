"""The lecture's values, from the forest solution's own cells."""

import numpy as np
import pandas as pd
import pytest

from forestlab.authoring.source import read_activity
from helpers import REPOSITORY

FOREST = read_activity(REPOSITORY / "solutions/forest")


def answered(question, **names):
    exec(FOREST.answer_cell(question).solution, names)
    return names


def test_the_legal_splits_of_four_values():
    column = [1, 2, 3, 4, 4]
    applicants = pd.DataFrame({"job": column, "education": column, "income": column})
    names = answered("q1a", applicants=applicants)
    assert [names[f"{kind}_splits"] for kind in applicants] == [7, 3, 3]


def test_a_bootstrap_misses_37_percent():
    bag = np.random.RandomState(0).randint(100_000, size=100_000)
    assert len(answered("q4a")["left_out"](bag)) / len(bag) == pytest.approx(0.368, abs=0.003)
