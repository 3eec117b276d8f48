"""Gini, for any node"""

import numpy as np

hints = [
    "`shares` is a numpy array with one share for each class, so `** 2` squares them all at once.",
    "Add up those squares, with `sum`. One step of the formula is then left.",
]


@test_case()
def small_nodes(env):
    expect_call(env, "gini", [3, 1], tip="Square each class's share, add up, and take that from 1.")
    for counts in ([2, 0, 6], [5, 2, 1, 9], [4], [1, 2, 3, 4, 5, 6]):
        expect_call(env, "gini", counts, tip="There can be any number of classes: use them all.")
    for counts in ([0, 0], [0, 0, 0]):
        expect_call(
            env, "gini", counts, tip="An empty node gives 0. Test the total before dividing."
        )
    tip = "`counts` may be a numpy array, as it will be in q1e. Test `sum(counts)`, not `counts`."
    expect_call(env, "gini", np.array([2, 7]), on="the array [2, 7]", tip=tip)


@test_case(hidden=True)
def unseen_node(env):
    expect_call(env, "gini", [17, 6, 11])
