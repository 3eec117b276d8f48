"""A test for free, on paper"""

hints = [
    "Go along a tree's line, and cross out its prediction for every row whose number is in its bag.",
    "In each column, the predictions that are left are that row's vote. Compare their majority with "
    "the true class.",
]


@test_case()
def by_hand(env):
    tip = (
        "For each row, take the majority of the trees that missed it. What share of rows is right?"
    )
    expect_number(env, "oob_accuracy", within=0.009, tip=tip)
