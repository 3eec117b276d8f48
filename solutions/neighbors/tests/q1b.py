"""k-NN in three lines"""

import numpy as np

hints = [
    "Do to `X - point` what you did on paper: square, add along each row, take the root. You "
    "should get one number for each row of `X`.",
    "Sort the positions by distance, and keep the first `k` with a slice.",
    "`y[rows]` holds the voters' labels. As they are 0 or 1, their mean is the share that votes"
    " for 1.",
]

X = np.array([[3, 8], [0, 8], [9, 4], [6, 9], [0, 1], [7, 2]])


@test_case()
def six_rows(env):
    tip = "Square the gaps, add along each row, keep the `k` nearest, and count their labels."
    expect_call(env, "knn", X, np.array([1, 1, 1, 0, 0, 0]), np.array([6, 3]), 3, tip=tip)


@test_case()
def other_sizes(env):
    chance = np.random.RandomState(1)
    point, order = chance.rand(4), chance.permutation(12)
    # Rows are placed at known distances, so that this file need not hold the answer.
    directions = chance.normal(size=(12, 4))
    steps = (1 + order.argsort() / 10) / np.hypot.reduce(directions, axis=1)
    rows = point + directions * steps[:, None]
    # The nearest row is outvoted, narrowly, once each way.
    for votes in ([1, 0, 1, 0, 0], [0, 1, 0, 1, 1, 0, 1], [1]):
        labels = np.full(12, votes[0] if len(votes) > 1 else 0)
        labels[order[: len(votes)]] = votes
        on = f"12 rows of 4 columns, with k = {len(votes)} and the nearest labelled {votes}"
        tip = "Use all columns and `k` rows, nearest first. Vote for the commoner of their labels."
        expect_call(env, "knn", rows, labels, point, len(votes), on=on, tip=tip)


@test_case()
def your_section(env):
    expect_result(env, "raw_answer", "knn", "customers", "bought", "newcomer", "VOTERS")


@test_case(hidden=True)
def unseen_rows(env):
    chance = np.random.RandomState(821)
    rows, labels, point = chance.rand(11, 3), chance.randint(0, 2, 11), chance.rand(3)
    expect_call(env, "knn", rows, labels, point, 5, on="unseen rows")
