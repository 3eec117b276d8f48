"""Sweep the thresholds"""

import numpy as np
from otter.test_files import test_case

from forestlab.student.checks import expect_call, expect_result

OK_FORMAT = False
name = "q1e"
points = 1
all_or_nothing = True
hints = [
    "`distinct[:-1]` is every value but the last, and `distinct[1:]` every value but the first."
    " A midpoint lies halfway between the two.",
    "Loop over the thresholds. In the loop, count the classes on the left and on the right, and"
    " give each list of counts to `gini`.",
    "Weight each side's Gini by its number of rows, as you did on paper, and append the result "
    "to `scores`.",
]


@test_case()
def six_rows(env):
    values, labels = np.array([4.0, 1.0, 2.0, 2.0, 7.0, 8.0]), np.array([1, 0, 0, 1, 1, 0])
    tip = "Return the midpoints first (`result[0]`), and then the weighted Gini at each."
    expect_call(env, "sweep_thresholds", values, labels, tip=tip)


@test_case()
def your_section(env):
    expect_result(env, "radius_sweep", "sweep_thresholds", "radius", "diagnosis")


@test_case(hidden=True)
def unseen_rows(env):
    values, labels = np.array([9.0, 3.0, 5.0, 3.0, 12.0, 6.0, 1.0]), np.array([1, 0, 1, 0, 1, 0, 1])
    expect_call(env, "sweep_thresholds", values, labels, on="unseen rows")
