"""A scaler inside the pipeline"""

hints = [
    "Give `make_pipeline` two things: a new scaler and a new classifier, each with its own "
    "brackets. Keep the result in a variable.",
    "Treat the pipeline as you would any model: fit it on the two training arguments, then "
    "return what it predicts for `X_test`. It does the scaling for you.",
]

UNITS = [1, 1000, 0.01, 30]


@test_case()
def practice(env):
    X_train, y_train, X_test, _ = practice_split(1, rows=80, noise=2)
    # The new rows differ from the old, so that a scaler that has seen them gives other labels.
    X_train, X_test = X_train * UNITS, (X_test * [1, 4, 1, 1] + [0.5, 0, 0, 1]) * UNITS
    tip = "Fit the pipeline on the training rows, and return its `.predict(X_test)`."
    for k in (3, 9):
        on = f"a practice table with k = {k}"
        expect_call(env, "scaled_knn", X_train, y_train, X_test, k, on=on, tip=tip)


@test_case()
def your_section(env):
    expect_result(env, "scaled_guesses", "scaled_knn", "X_train", "y_train", "X_test", "K")


@test_case(hidden=True)
def unseen_table(env):
    X_train, y_train, X_test, _ = practice_split(822, rows=31)
    expect_call(
        env, "scaled_knn", X_train * UNITS, y_train, X_test * UNITS, 7, on="an unseen table"
    )
