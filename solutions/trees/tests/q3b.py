"""Where does voting pay?"""

hints = [
    "First find each forest on the horizontal axis. When does picking `max_features` features at "
    "random leave nothing to chance? And where is the correlation lowest?",
    "In the lower panel, take the average tree's percentage from the forest's at each of those places.",
]


@test_case()
def readings(env):
    tip = "In bagging no feature is hidden from a split. Compare the two accuracies there."
    expect_number(env, "bagging_lift", within=0.16, tip=tip)
    tip = "Find the lowest correlation in the upper panel. Compare the two accuracies below it."
    expect_number(env, "diverse_lift", within=0.16, tip=tip)
