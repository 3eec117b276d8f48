"""Too good to be true?"""

hints = [
    "Do not fit the stump yourself: `cross_val_score` does that.",
    "Score it as you did in q2b, but give `cross_val_score` only the one column in the place of"
    " `X`. Accuracy is its default.",
]


@test_case()
def practice(env):
    table = practice_table(6, rows=83, columns=3)
    tip = (
        "Give `cross_val_score` the tree, `X[[column]]` (double brackets) and `y`. Store the mean."
    )
    expect_call(env, "one_split_scores", *table, 7, on="a small practice table", tip=tip)


@test_case()
def your_section(env):
    expect_result(env, "column_scores", "one_split_scores", "archive", "survived", "SEED")


@test_case(hidden=True)
def unseen_table(env):
    expect_call(env, "one_split_scores", *practice_table(826, 57, 2), 3, on="an unseen table")
