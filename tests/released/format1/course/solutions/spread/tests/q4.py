"""A sample"""

import numpy as np
from otter.test_files import test_case

from forestlab.student.checks import expect_call, expect_result

OK_FORMAT = False
name = "q4"
points = 1
all_or_nothing = True
hints = ["Read the heading.", "Try it on paper."]


@test_case()
def public(env):
    expect_call(env, "sample", np.arange(8.0), 7)
    expect_result(env, "picked", "sample", "values", "SEED")


@test_case(hidden=True)
def unseen(env):
    expect_call(env, "sample", np.arange(7391.0, 7399.0), 3)
