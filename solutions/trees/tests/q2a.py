"""Accuracy against depth"""

hints = [
    "Inside the loop, make a new tree with this `depth`, then fit it on `X_train` and `y_train`.",
    "Score that one fitted tree twice, and `.append` each score to its list. Do not fit it "
    "again on the held-out rows.",
]


@test_case()
def practice(env):
    table = practice_split(1, rows=70, columns=6, noise=2)
    tip = "Fit on the training rows only. The first list is training accuracy."
    expect_call(env, "depth_curve", *table, [1, 3, 5, 9], 7, on="a small practice table", tip=tip)


@test_case()
def your_section(env):
    rest = "X_test", "y_test", "DEPTHS", "SEED"
    expect_result(env, "clean_curve", "depth_curve", "X_train", "y_train", *rest)
    expect_result(env, "noisy_curve", "depth_curve", "X_train", "y_noisy", *rest)


@test_case(hidden=True)
def unseen_table(env):
    expect_call(env, "depth_curve", *practice_split(811, 53, 5), [2, 4], 3, on="an unseen table")
