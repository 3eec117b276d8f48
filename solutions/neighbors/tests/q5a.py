"""A fair race"""

hints = [
    "Held-out scores are what scikit-learn calls test scores.",
    '`folds["test_score"]` is an array of five numbers. Each of the next three lines boils one '
    "such array down to one number.",
]


@test_case()
def practice(env):
    names = ["depth-4 tree", "full tree", "scaled 15-NN"]  # the forest is slow, and is tried below
    table = practice_table(5, rows=93, columns=6, noise=2)
    tip = "Keep `return_train_score=True`, and take each number from an array of five scores."
    expect_call(env, "compare_models", names, *table, 7, on="a small practice table", tip=tip)


@test_case()
def your_section(env):
    expect_result(env, "race", "compare_models", "NAMES", "people", "survived", "SEED")


@test_case(hidden=True)
def unseen_table(env):
    names = ["scaled 15-NN", "full tree"]
    expect_call(env, "compare_models", names, *practice_table(825, 67), 3, on="an unseen table")
