"""Sweep the thresholds"""

import numpy as np

hints = [
    "A midpoint is the mean of `low` and `high`. The rows above it go right.",
    "`gini` takes class counts, not labels. A side's number of rows is the `sum` of its counts.",
    "Weight each side's Gini by its number of rows, add the two, and divide by the number of all "
    "the rows.",
]


@test_case()
def six_rows(env):
    values, labels = np.array([4.0, 1.0, 2.0, 2.0, 7.0, 8.0]), np.array([1, 0, 0, 1, 1, 0])
    tip = "The first list is the midpoints. In the second, weight each side's `gini` by its rows."
    expect_call(env, "sweep_thresholds", values, labels, tip=tip)


@test_case()
def your_section(env):
    expect_result(env, "radius_sweep", "sweep_thresholds", "radius", "diagnosis")


@test_case(hidden=True)
def unseen_rows(env):
    values, labels = np.array([9.0, 3.0, 5.0, 3.0, 12.0, 6.0, 1.0]), np.array([1, 0, 1, 0, 1, 0, 1])
    expect_call(env, "sweep_thresholds", values, labels, on="unseen rows")
