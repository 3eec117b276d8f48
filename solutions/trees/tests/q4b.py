"""Shuffle the twins together"""

import numpy as np
import pandas as pd

hints = [
    "`values[2]` picks one item of an array. An array of positions in the brackets picks several.",
    "`order` is such an array of positions. Use the same one for every column.",
]

TABLE = pd.DataFrame({"a": [10, 20, 30, 40], "b": [1, 2, 3, 4], "c": [5, 6, 7, 8]})


@test_case()
def four_rows(env):
    tip = "Return the whole table, with only the listed columns rearranged."
    on = "a table with a = [10, 20, 30, 40], b = [1, 2, 3, 4], c = [5, 6, 7, 8]"
    for columns, order in ((["a", "b"], [2, 0, 3, 1]), (["c"], [3, 2, 0, 1])):
        shown = f"{on}, columns {columns} and order {order}"
        expect_call(env, "shuffle_together", TABLE, columns, np.array(order), on=shown, tip=tip)


@test_case(hidden=True)
def unseen_table(env):
    table = pd.DataFrame({"p": [3, 9, 4, 7, 1], "q": [8, 2, 6, 5, 0], "r": [11, 13, 12, 15, 14]})
    order = np.array([4, 2, 0, 1, 3])
    expect_call(env, "shuffle_together", table, ["p", "r"], order, on="an unseen table")
