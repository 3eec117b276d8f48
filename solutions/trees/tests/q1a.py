"""One split, on paper"""

hints = [
    "Turn a node's counts into shares by dividing by that node's own total. Square them, add "
    "them, and take the sum from one.",
    "Do the same for each child. Multiply each child's Gini by its number of rows, add the two,"
    " and divide by the parent's number of rows.",
    "The gain is how much impurity the split removed: before, minus after.",
]

WITHIN = 0.002  # three decimals, with room for rounding on the way


@test_case()
def by_hand(env):
    tip = "Divide each count by the node's total, square (with `**`), add, and take that from one."
    expect_number(env, "parent_gini", within=WITHIN, tip=tip)
    tip = "Find each child's Gini from its own total, then weight it by its share of the rows."
    expect_number(env, "split_gini", within=WITHIN, tip=tip)
    expect_number(env, "gini_gain", within=WITHIN, tip="Take `split_gini` from `parent_gini`.")
