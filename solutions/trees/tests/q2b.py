"""Cross-validation"""

hints = [
    "Do not fit the tree yourself: `cross_val_score` does the fitting, once for each fold.",
    "`cross_val_score` returns an array with a score for each fold. `score` should be one number.",
]


@test_case()
def practice(env):
    table = practice_table(2, rows=83, columns=6, noise=2)
    tip = "Append one number for each depth: the mean over the five folds."
    expect_call(env, "cv_curve", *table, [1, 4, 9], 7, on="a small practice table", tip=tip)


@test_case()
def your_section(env):
    expect_result(env, "cv_scores", "cv_curve", "X_train", "y_noisy", "DEPTHS", "SEED")


@test_case(hidden=True)
def unseen_table(env):
    expect_call(env, "cv_curve", *practice_table(812, 57), [2, 5], 3, on="an unseen table")
