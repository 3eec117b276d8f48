"""Distances"""

import numpy as np
from otter.test_files import test_case

from forestlab.student.checks import expect_call, expect_result

OK_FORMAT = False
name = "q3"
points = 1
all_or_nothing = True
hints = ["Read the heading.", "Try it on paper."]


@test_case()
def public(env):
    expect_call(env, "distances", np.array([1.0, 2.0, 6.0]))
    expect_result(env, "spread", "distances", "values")


@test_case(hidden=True)
def unseen(env):
    expect_call(env, "distances", np.array([7391.0, 3.0]))
