"""Sweep max_features"""

hints = [
    "`tree_votes` takes a fitted forest and a table. The held-out table is `X_test`.",
    "Comparing `votes` with the array of true labels gives True or False for every tree and "
    "patient. The mean of that is an accuracy.",
]


@test_case()
def practice(env):
    table = practice_split(3, rows=61, columns=5)
    tip = "Take the votes on `X_test`, and read again what the task says of that column."
    expect_call(env, "sweep_features", *table, [1, 4], 12, 7, on="a small practice table", tip=tip)


@test_case()
def your_section(env):
    data = "X_train", "y_train", "X_test", "y_test", "OPTIONS", "N_TREES", "SEED"
    expect_result(env, "feature_sweep", "sweep_features", *data)


@test_case(hidden=True)
def unseen_table(env):
    table = practice_split(814, rows=47, columns=5)
    expect_call(env, "sweep_features", *table, [2, 3], 10, 3, on="an unseen table")
