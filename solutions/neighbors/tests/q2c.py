"""Read your plot"""

hints = [
    "Only one of the two curves is scored on rows that the model did not store. Choose k from "
    "that one.",
    "Variance is hanging on the accidents of the training rows. At which end could one "
    "mislabelled row decide a prediction?",
]


@test_case()
def readings(env):
    tip = (
        "Read k, on the horizontal axis, under the highest cross-validated score of your q2b plot."
    )
    expect_number(env, "chosen_k", tip=tip)
    expect_choice(env, "high_variance_end", ["small", "large"])
