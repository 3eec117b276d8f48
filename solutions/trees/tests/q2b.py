"""What do you tell the hospital?"""

hints = [
    "You need one curve to choose with, and another to test with. Which one rewards memorising?",
    "Choose with the curve that never touched the held-out rows, yet scores rows that its trees did "
    "not learn from. Then read the untouched test at that depth.",
]


@test_case()
def readings(env):
    tip = "Choose where one curve peaks, not where curves meet. Which can do that without using up the held-out rows?"
    expect_number(env, "chosen_depth", tip=tip)
    tip = "At your depth, which curve is scored on unseen rows whose labels are correct?"
    expect_number(env, "promised_percent", within=0.11, tip=tip)
