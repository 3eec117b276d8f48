"""The best split"""

import numpy as np
import pandas as pd

hints = [
    "For each column and threshold you need a True or False for every row: does it go left? "
    "Comparing a whole column with a number gives that.",
    "Give `weighted_gini` all the labels, and then a comparison like `X['age'] <= 9.5`.",
    "When a split beats the best so far, remember two things: the pair, and its score.",
]

ERRORS = [
    (
        "weighted_gini needs|weighted_gini\\(\\) (missing|takes)",
        "the wrong things to weighted_gini",
        "Did you give `weighted_gini` all the labels, and then one True or False for each row?",
    ),
    (
        "not supported between.*'str'|UFuncNoLoop|UFuncTypeError",
        "the name, not the values",
        "Did you compare the column's name with the threshold, in place of its values?",
    ),
    (
        "not supported between.*('NoneType'|'tuple')",
        "compared with the pair",
        "Did you compare a score with the best pair, in place of that pair's score?",
    ),
    (
        "KeyError: '|no attribute 'column'",
        "a name in quotes",
        "Did you ask for a column by a fixed name? Put the loop's variable in square brackets, unquoted.",
    ),
    (
        "KeyError: \\d",
        "rows by label",
        "Did you pick rows one at a time, by number? Row labels can have gaps: compare the whole column.",
    ),
    (
        "cannot unpack|values to unpack",
        "unequal sides of =",
        "Did you put as many things on the right of `=` as on its left? A pair needs its own brackets.",
    ),
    (
        "gave (text|a tuple of 3|one number)",
        "not a pair",
        "Did you keep just the column's name and the threshold, as a pair?",
    ),
]


def table(seed):
    X, y = practice_table(seed, 60, 4, 3)
    return X[["c", "a", "d", "b"]], y


# No two splits tie for best in any table here, so every right answer gives the same result.
@test_case()
def practice(env):
    tip = "Score every split with `weighted_gini`, and keep the pair whose score is lowest."
    expect_call(env, "best_split", *table(11), on="a practice table", tip=tip, errors=ERRORS)
    X, y = table(5)
    on = "every second row of a table, backwards, with a column that holds one value"
    expect_call(env, "best_split", X[::-2].assign(e=1), y[::-2], on=on, tip=tip, errors=ERRORS)


@test_case()
def close_and_perfect(env):
    y, place = pd.Series(np.repeat([0, 1], 500)), np.arange(1000) % 500
    X = pd.DataFrame(
        {name: 1 * (place >= 250 + n * y) for name, n in zip("abc", (1, 3, 2), strict=True)}
    )
    tip = "Tiny differences count. Compare the scores just as they are."
    expect_call(
        env, "best_split", X, y, on="three splits whose scores nearly tie", tip=tip, errors=ERRORS
    )
    X, y = (
        pd.DataFrame({"a": [3, 9, 5, 7, 1], "b": [40, 20, 50, 10, 30]}),
        pd.Series([0, 0, 1, 0, 0]),
    )
    tip = "A score of zero is the best of all, and a side may hold a single row."
    expect_call(
        env, "best_split", X, y, on="five rows that one cut parts perfectly", tip=tip, errors=ERRORS
    )
    expect_call(env, "best_split", -X, y, on="those five rows, negated", tip=tip, errors=ERRORS)


@test_case()
def your_section(env):
    expect_result(env, "first_split", "best_split", "people_train", "survived_train")


@test_case(hidden=True)
def unseen_table(env):
    expect_call(env, "best_split", *table(828), on="an unseen table")
