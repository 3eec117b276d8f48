"""Who is left out of the bag?"""

import numpy as np

hints = [
    "The bag has as many draws as the table has rows, so `range(len(bag))` is every row number.",
    "Go through those numbers, and keep each one that is `not in` the bag.",
]


@test_case()
def small_bags(env):
    tip = "Go through every row number from 0 to `len(bag) - 1`, and keep those not in the bag."
    for bag in ([4, 1, 1, 4, 3, 1], [0, 2, 2, 0, 0], [2, 0, 1], [7, 9, 7, 3, 1, 0, 9, 9, 4, 3]):
        expect_call(env, "left_out", np.array(bag), tip=tip)


@test_case(hidden=True)
def unseen_bag(env):
    expect_call(env, "left_out", np.random.RandomState(823).randint(17, size=17), on="a new bag")
