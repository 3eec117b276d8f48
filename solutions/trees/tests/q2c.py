"""Read your plots"""

hints = [
    "Only one of your plots was made without the held-out rows. Choose the depth from that one.",
    "Bias is being wrong even on the rows that you trained on. Variance is hanging on the "
    "accidents of those rows.",
]

ENDS = ["shallow", "deep"]


@test_case()
def readings(env):
    tip = (
        "Read the depth, on the horizontal axis, under the highest point of your q2b plot. "
        "The held-out curve must not choose."
    )
    expect_number(env, "chosen_depth", tip=tip)
    expect_choice(env, "high_bias_end", ENDS)
    expect_choice(env, "high_variance_end", ENDS)
