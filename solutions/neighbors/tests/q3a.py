"""The cube that holds 1%"""

hints = [
    "The cube's share of the points is its volume: the side multiplied by itself, once for each"
    " column.",
    "Undo that power with a root. In Python, the n-th root of x is `x ** (1 / n)`.",
]


@test_case()
def by_hand(env):
    tip = "Find the side that, raised to the number of columns, gives 0.01. Keep three decimals."
    expect_number(env, "cube_side", within=0.002, tip=tip)
