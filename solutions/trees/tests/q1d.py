"""Gain and gain ratio"""

hints = [
    "`entropies` has a number for each child. Take their weighted mean from the parent's entropy.",
    "`sizes` is itself a list of counts, so a function that you wrote in q1c can measure it.",
]


@test_case()
def loan_splits(env):
    tip = "Weight each child's entropy by its share of the rows. Take the sum from the parent's."
    expect_call(env, "score_split", [7, 3], [[3, 0], [4, 3]], tip=tip)
    tip = "A split can have any number of rows, of children and of classes."
    expect_call(env, "score_split", [7, 3], [[3, 2], [3, 0], [1, 1]], tip=tip)
    expect_call(env, "score_split", [7, 3], [[1, 0]] * 7 + [[0, 1]] * 3, tip=tip)
    expect_call(env, "score_split", [6, 5, 4], [[5, 1, 0], [1, 4, 4]], tip=tip)


@test_case(hidden=True)
def unseen_split(env):
    expect_call(env, "score_split", [19, 14], [[9, 2], [3, 7], [7, 5]])
