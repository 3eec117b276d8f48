"""Prune it, on paper"""

hints = [
    "Work out a cost for each tree: its mistakes, plus what all its leaves cost. Compare the four.",
    "Set the one rule against one rival at a time. How many mistakes does the rival save, and with how "
    "many extra leaves? At what price do those cancel?",
    "Each rival gives such a price. The one rule must be cheaper than all of them at once.",
]


@test_case()
def by_hand(env):
    tip = "For each tree, add the price of all its leaves to its mistakes. Give the lowest total."
    expect_number(env, "lowest_cost", tip=tip)
    tip = "For each rival, find the price at which it costs the same as the one rule."
    expect_number(env, "break_even", within=0.09, tip=tip)
