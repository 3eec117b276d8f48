"""How many neighbors?"""

hints = [
    "Inside the loop, make the pipeline as in q2a with this `k`. Do not fit it: "
    "`cross_val_score` does the fitting, once for each fold.",
    "`cross_val_score` returns an array with a score for each fold. Append one number for each "
    "`k`.",
]

UNITS = [1, 1000, 0.01, 30]


@test_case()
def practice(env):
    X, y = practice_table(2, rows=83, noise=2)
    X.loc[5, "a"] = 40  # an outlier, so that it shows whether the scaler saw the scored fold
    tip = "Give `cross_val_score` the pipeline, and append one number for each k: the folds' mean."
    expect_call(env, "k_curve", X * UNITS, y, [1, 3, 11], on="a small practice table", tip=tip)


@test_case()
def your_section(env):
    expect_result(env, "k_scores", "k_curve", "X_train", "y_train", "KS")


@test_case(hidden=True)
def unseen_table(env):
    X, y = practice_table(823, rows=57)
    expect_call(env, "k_curve", X * UNITS, y, [5, 7], on="an unseen table")
