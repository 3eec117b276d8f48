"""Read your plot"""

from otter.test_files import test_case

from forestlab.student.checks import expect_choice, expect_number

OK_FORMAT = False
name = "q2c"
points = 1
all_or_nothing = True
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
