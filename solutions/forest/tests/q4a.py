"""The columns on offer"""

import pandas as pd

hints = [
    "Go through `order`. `X.columns[position]` is a column's name. How many distinct values does a "
    "column need, to have a legal split?",
    "`X[name].nunique()` counts a column's distinct values. Collect the names that will do, and only "
    "then cut the list down to `k`.",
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
        "Did you run past the end? There may be fewer than `k` usable columns, and fewer rows than columns.",
    ),
    (
        "'(str|int)' object has no attribute",
        "the name, not the values",
        "Did you count the distinct values of a name or a position, in place of the column's own?",
    ),
    (
        "name 'midpoints'",
        "another part's helper",
        "Did you use a helper that has not been run? Counting distinct values is enough.",
    ),
    (
        "gave a table",
        "the table, not its names",
        "Did you return the columns themselves? Give their names.",
    ),
    (
        "gave text",
        "one name only",
        "Did you return at the first usable column? Collect up to `k` of them.",
    ),
    (
        "returned nothing",
        "no return at the end",
        "Did you return the names also when the loop ends with fewer than `k` of them?",
    ),
]


X = pd.DataFrame(
    {
        "g": [1, 5, 2, 8],
        "c": [7, 7, 7, 7],
        "h": [0, 1, 1, 0],
        "a": [3, 9, 3, 4],
        "f": [0, 0, 0, 0],
        "b": [6, 2, 4, 1],
        "e": [-2, -5, -1, -1],
        "d": [2.1, 2.1, 2.2, 2.1],
    },
    index=[12, 5, 9, 30],
)


@test_case()
def shuffles(env):
    tip = "Follow `order`, pass over each column that holds one value, and stop at `k` names."
    for order, k in (
        ([6, 1, 2, 4, 5, 7, 0, 3], 3),
        ([4, 1, 7, 3, 0, 6, 2, 5], 1),
        ([3, 0, 5, 1, 2, 7, 4, 6], 7),
    ):
        on = f"columns {', '.join(X)} (c and f hold one value each), order {order} and k = {k}"
        expect_call(env, "columns_on_offer", X, order, k, on=on, tip=tip, errors=ERRORS)
    tip = "If no column can split the rows, give an empty list."
    expect_call(
        env,
        "columns_on_offer",
        X[["c", "f"]],
        [1, 0],
        1,
        on="two columns that hold one value each",
        tip=tip,
        errors=ERRORS,
    )
    tip = "Judge each column by the rows that you are passed."
    expect_call(
        env,
        "columns_on_offer",
        X[::2],
        [3, 1, 4, 7, 6, 0, 2, 5],
        2,
        on="two rows that are alike in a, c and f",
        tip=tip,
        errors=ERRORS,
    )


@test_case(hidden=True)
def unseen_table(env):
    table = practice_table(826, 9, 6)[0].assign(b=2)
    expect_call(env, "columns_on_offer", table, [5, 1, 3, 0, 4, 2], 3, on="an unseen table")
