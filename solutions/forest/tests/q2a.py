"""The best split"""

import pandas as pd

hints = [
    "`X[column] <= threshold` is a True or False for each row: whether it goes left.",
    "Score each threshold with `weighted_gini`, which takes the labels and then that.",
    "When a score is below `lowest`, remember two things: the pair in `best`, and its score in "
    "`lowest`.",
]

X = pd.DataFrame({"a": [3, 5, 5, 5, 7, 8, 9], "b": [20, 40, 10, 40, 50, 40, 20]})
y = pd.Series([0, 1, 0, 1, 1, 0, 0])
SEVEN_ROWS = f"columns a = {X['a'].tolist()}, b = {X['b'].tolist()} and labels {y.tolist()}"

# No two splits tie for best in any table here, so every right answer gives the same result.


@test_case()
def small_tables(env):
    tip = "Give `weighted_gini` the labels and a True or False for each row. Keep the lowest."
    expect_call(env, "best_split", X, y, on=SEVEN_ROWS, tip=tip)
    tip = "The best split may be in any column, at any of its midpoints."
    expect_call(env, "best_split", *practice_table(5, 60, 3, 3), on="a practice table", tip=tip)


@test_case()
def rows_deep_in_a_tree(env):
    table, labels = practice_table(3, 60, 3, 3)
    on = "every second row of a table, with one column that holds a single value"
    tip = (
        "Deep in a tree, the row labels have gaps and a column may have no midpoints. "
        "Compare a whole column at once, and let a loop over no midpoints do nothing."
    )
    expect_call(env, "best_split", table[1::2].assign(d=1), labels[1::2], on=on, tip=tip)


@test_case()
def your_section(env):
    expect_result(env, "first_split", "best_split", "people_train", "survived_train")


@test_case(hidden=True)
def unseen_table(env):
    expect_call(env, "best_split", *practice_table(828, 60, 3, 3), on="an unseen table")
