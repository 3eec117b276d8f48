"""Count the votes"""

import numpy as np

hints = [
    "A patient's votes are one column. With 0s and 1s, a column's mean is the share of trees that"
    " say 1.",
    "`axis=0` makes a numpy sum or mean run down each column. Compare the result with the right "
    "cut-off.",
]

THREE_TREES = np.array([[1, 0, 1, 0, 1], [1, 0, 0, 1, 1], [0, 0, 0, 0, 1]])
FOUR_TREES = np.array([[1, 1, 0], [1, 0, 0], [1, 1, 1], [0, 0, 0]])


@test_case()
def a_few_trees(env):
    tip = "Give 1 for each column that is over half 1s. Comparing a whole array needs no `if`."
    expect_call(env, "majority", THREE_TREES, tip=tip)
    expect_call(env, "majority", FOUR_TREES, tip=tip)
    expect_call(env, "majority", np.array([[0], [1], [1]]), tip=tip)


@test_case()
def more_trees(env):
    tip = "There can be any number of trees, and a tie gives 0."
    for trees in (7, 10):
        votes = np.tri(trees + 1, trees, -1, dtype=int).T
        on = f"{trees} trees, of which 0, 1, 2... say 1 for each patient in turn,"
        expect_call(env, "majority", votes, on=on, tip=tip)


@test_case(hidden=True)
def unseen_votes(env):
    votes = np.random.RandomState(825).randint(2, size=(7, 19))
    expect_call(env, "majority", votes, on="unseen votes")
