"""Three ways to measure importance"""

hints = [
    "The forest is fitted already, and all three measures are about that one forest.",
    "Call `permutation_importance` twice, changing only the rows that you pass, and end "
    "each call with `.importances_mean`.",
]


@test_case()
def practice(env):
    table = practice_split(4, rows=50, columns=3, noise=2)
    tip = "Take `.importances_mean` of each call, and pass `n_repeats=5` and `random_state=seed`."
    expect_call(env, "importances", *table, 6, 7, on="a small practice table", tip=tip)


@test_case()
def your_section(env):
    data = "people_train", "survived_train", "people_test", "survived_test", "N_TREES", "SEED"
    expect_result(env, "ranking", "importances", *data)


@test_case(hidden=True)
def unseen_table(env):
    expect_call(env, "importances", *practice_split(815, 41, 2), 4, 3, on="an unseen table")
