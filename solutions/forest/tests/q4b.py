"""A tree for every bag"""

import numpy as np

hints = [
    "Inside the loop, pick the bag's rows from `X`, and the same rows from `y`.",
    "Fit the tree on those two, and append what it predicts for `X_new`.",
]


@test_case()
def practice(env):
    X, y, X_new, _ = practice_split(3, rows=60, columns=6, noise=3)
    bags = np.random.RandomState(3).randint(60, size=(4, 60))
    tip = "Fit each tree on `X.iloc[bag]` and the same rows of `y`, then predict `X_new`."
    on = "a practice table and four bags"
    expect_call(env, "tree_votes", X, y, X_new[:50], bags, 7, on=on, tip=tip)


@test_case()
def your_section(env):
    expect_result(env, "test_votes", "tree_votes", "X_train", "y_train", "X_test", "bags", "SEED")


@test_case(hidden=True)
def unseen_table(env):
    X, y, X_new, _ = practice_split(824, rows=41)
    bags = np.random.RandomState(824).randint(41, size=(3, 41))
    expect_call(env, "tree_votes", X, y, X_new[:23], bags, 3, on="an unseen table")
