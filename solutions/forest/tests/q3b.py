"""Post-prune on paper"""

hints = [
    "Work out one cost for each column of the table: multiply its leaves by the price, then add "
    "its impurity.",
    "Compare the four costs. One answer is the lowest of them, and the other is the number of "
    "leaves in that column.",
]


@test_case()
def by_hand(env):
    tip = "Work out all four costs, and give the number of leaves of the cheapest tree."
    expect_number(env, "leaves_kept", tip=tip)
    tip = "Multiply that tree's leaves by the price, then add its impurity. Keep three decimals."
    expect_number(env, "lowest_cost", within=0.0006, tip=tip)
