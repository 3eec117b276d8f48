"""The mean"""

from otter.test_files import test_case

from forestlab.student.checks import expect_call

OK_FORMAT = False
name = "q2"
points = 1
all_or_nothing = True
hints = ["Read the heading.", "Try it on paper."]


@test_case()
def public(env):
    expect_call(env, "mean", [1, 2, 6])


@test_case(hidden=True)
def unseen(env):
    expect_call(env, "mean", [7391, 4, 5, 9])
