"""The cube that holds 1%"""

hints = [
    "Why does the square hold 1%? A cube's share of the points is its volume.",
    "The volume is the side multiplied by itself, once for each column. Undo that with a root: "
    "in Python, the n-th root of x is `x ** (1 / n)`.",
]


@test_case()
def by_hand(env):
    tip = "Which side, raised to the number of columns, gives a volume of 1%?"
    expect_number(env, "cube_side", within=0.002, tip=tip)
