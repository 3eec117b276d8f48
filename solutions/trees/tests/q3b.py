"""What does voting add?"""

hints = [
    "Trees that are unlike have a low correlation. At which `max_features` is it lowest?",
    "Below that place, one line is for the trees voting together, and one for a tree on its own.",
]


@test_case()
def reading(env):
    tip = "Find the lowest correlation in the upper panel. Compare the two accuracies below it."
    expect_number(env, "voting_gain", within=0.16, tip=tip)
