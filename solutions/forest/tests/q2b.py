"""The whole tree"""

import pandas as pd

hints = [
    "`stop` is two conditions, joined by `or`. Without it the calls never end.",
    "Comparing the table's `column` with the `threshold` gives `goes_left`.",
    "Trust that `grow` already works for a smaller depth. Call it once for each side, on that "
    "side's part of both `X` and `y`.",
]

X = pd.DataFrame({"a": [3, 5, 5, 5, 7, 8, 9], "b": [20, 40, 10, 40, 50, 40, 20]})
y = pd.Series([0, 1, 0, 1, 1, 0, 0])
SEVEN_ROWS = f"columns a = {X['a'].tolist()}, b = {X['b'].tolist()} and labels {y.tolist()}"

# No two splits tie for best in any table here, so every right answer gives the same result.


@test_case()
def seven_rows(env):
    tip = (
        "Stop at depth 0, and also wherever `cannot_split(X, y)`: either is enough. "
        "Otherwise give each side its own rows of both `X` and `y`, and one question fewer."
    )
    expect_call(env, "grow", X, y, 1, on=f"{SEVEN_ROWS}, with depth 1,", tip=tip)
    expect_call(env, "grow", X, y, 0, on=f"{SEVEN_ROWS}, with depth 0,", tip=tip)
    tip = "A side becomes a leaf as soon as `cannot_split` is true of it. Otherwise `grow` it."
    expect_call(env, "grow", X, y, 2, on=f"{SEVEN_ROWS}, with depth 2,", tip=tip)


@test_case()
def practice(env):
    tip = "Both sides are grown in the same way, each with one question fewer than its parent."
    for depth in (2, 3):
        on = f"a practice table, with depth {depth},"
        expect_call(env, "grow", *practice_table(7, 60, 3, 3), depth, on=on, tip=tip)


@test_case()
def your_section(env):
    expect_result(env, "my_tree", "grow", "people_train", "survived_train", "DEPTH")


@test_case(hidden=True)
def unseen_table(env):
    expect_call(env, "grow", *practice_table(828, 60, 3, 3), 3, on="an unseen table")
