"""Mend a colleague's code"""

hints = [
    "Two things in her code learn from rows. Which rows does each of them get to see?",
    "`cross_val_score` fits the model that it is given afresh for each fold. So whatever learns "
    "must be inside that model, and the table must arrive untouched.",
    "`make_pipeline(first, second)` takes two new steps, each with its own brackets, in the order "
    "in which the rows pass through them.",
]

UNITS = [1, 1000, 0.01, 30]


@test_case()
def practice(env):
    X, y = practice_table(2, rows=83, noise=2)
    X.loc[5, "a"] = 40  # an outlier, so that it shows whether the scaler saw the scored fold
    X.index = y.index = range(300, 51, -3)
    tip = (
        "Does `cross_val_score` get one model that first scales and then classifies, with the "
        "untouched `X` and `y`? Return one mean for each k."
    )
    expect_call(env, "fair_curve", X * UNITS, y, [3, 1, 11, 7], on="a practice table", tip=tip)


@test_case()
def your_section(env):
    expect_result(env, "k_scores", "fair_curve", "X_train", "y_train", "KS")


@test_case(hidden=True)
def unseen_table(env):
    X, y = practice_table(823, rows=57)
    expect_call(env, "fair_curve", X * UNITS, y, [5, 7], on="an unseen table")
