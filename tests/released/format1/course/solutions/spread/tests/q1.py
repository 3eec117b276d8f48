"""A sum"""

from otter.test_files import test_case

from forestlab.student.checks import expect_number

OK_FORMAT = False
name = "q1"
points = 1
all_or_nothing = True
hints = ["Read the heading.", "Try it on paper."]


@test_case()
def public(env):
    expect_number(env, "total", within=0.002)
