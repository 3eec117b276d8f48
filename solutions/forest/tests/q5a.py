"""What averaging cannot remove"""

hints = [
    "The formula has two terms. Only one of them is divided by the number of trees.",
    "Try a million trees in the formula. Which term has all but vanished, and what is left?",
]


@test_case()
def by_hand(env):
    tip = "Work out the two terms apart, dividing only the second by the number of trees."
    expect_number(env, "forest_variance", within=0.1, tip=tip)
    tip = "Put a huge number of trees into the formula, and see what remains."
    expect_number(env, "variance_floor", within=0.1, tip=tip)
