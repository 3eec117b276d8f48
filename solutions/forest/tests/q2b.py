"""A test for free"""

hints = [
    "A test is fair only on a row that the model did not learn from. Which trees never saw this one?",
    "Cross out every other tree. Of those that are left, how many say what the tumour really is?",
]


@test_case()
def by_hand(env):
    tip = "Which trees did you let vote, and how many of those are right? Count both again."
    expect_number(env, "fair_percent", within=1, tip=tip)
