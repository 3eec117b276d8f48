"""The columns on offer"""

import pandas as pd

hints = [
    "Try it by hand: with columns a, b and c, `order = [2, 0, 1]` and `k = 2`, which two are on offer?",
    "Two steps are needed, in either order: turn positions into names, and keep only the first few. "
    "A slice such as `things[:3]` keeps the start of a list.",
]

# Swapping a variable can dodge these errors by luck, so that rule gives way to them.
ERRORS = [
    (
        "KeyError|None of \\[",
        "a position for a name",
        "Did you look a column up by its position? Square brackets on `X` want its name.",
    ),
    (
        "out-of-bounds|out of bounds|out of range",
        "past the end",
        "Did you run past the end? The positions are those of columns, not rows, and count from 0.",
    ),
    (
        "gave a table",
        "the table, not its names",
        "Did you return the columns themselves? Give their names.",
    ),
    (
        "gave text",
        "one name only",
        "Did you return a single name? Collect `k` of them.",
    ),
    (
        "returned nothing",
        "no return at the end",
        "Did you return the names that you collected?",
    ),
]


X = pd.DataFrame(
    {
        "g": [1, 5, 2, 8],
        "c": [7, 4, 7, 6],
        "h": [0, 1, 1, 0],
        "a": [3, 9, 3, 4],
        "f": [0, 3, 2, 0],
        "b": [6, 2, 4, 1],
        "e": [-2, -5, -1, -1],
        "d": [2.1, 2.1, 2.2, 2.1],
    },
    index=[12, 5, 9, 30],
)


@test_case()
def shuffles(env):
    tip = "Follow `order`, and stop at `k` names."
    for order, k in (
        ([6, 1, 2, 4, 5, 7, 0, 3], 3),
        ([4, 1, 7, 3, 0, 6, 2, 5], 1),
        ([3, 0, 5, 1, 2, 7, 4, 6], 7),
    ):
        on = f"columns {', '.join(X)}, order {order} and k = {k}"
        expect_call(env, "columns_on_offer", X, order, k, on=on, tip=tip, errors=ERRORS)


@test_case(hidden=True)
def unseen_table(env):
    table = practice_table(826, 9, 6)[0]
    expect_call(env, "columns_on_offer", table, [5, 1, 3, 0, 4, 2], 3, on="an unseen table")
