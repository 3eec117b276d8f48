"""Makes small tables of random numbers, for checks to call a student's function on."""

import numpy as np
import pandas as pd


def practice_table(
    seed: int, rows: int = 60, columns: int = 4, noise: float = 1.0
) -> tuple[pd.DataFrame, pd.Series]:
    """Gives columns a, b, c... and a label of 0 or 1, of which each column tells less."""
    chance = np.random.RandomState(seed)  # unlike default_rng, its stream is frozen for good
    values = chance.normal(size=(rows, columns)).round(3)
    score = values @ (1 / np.arange(1, columns + 1)) + noise * chance.normal(size=rows) / 2
    names = [chr(ord("a") + column) for column in range(columns)]
    return pd.DataFrame(values, columns=names), pd.Series((score > 0).astype("int64"), name="label")


def practice_split(
    seed: int, rows: int = 60, columns: int = 4, noise: float = 1.0, held_out: int = 0
) -> tuple[pd.DataFrame, pd.Series, pd.DataFrame, pd.Series]:
    """Gives X_train, y_train, X_test and y_test. The test side has `held_out` rows, or `rows`."""
    X, y = practice_table(seed, rows + (held_out or rows), columns, noise)
    return X[:rows], y[:rows], X[rows:].reset_index(drop=True), y[rows:].reset_index(drop=True)
