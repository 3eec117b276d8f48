"""Four ways to a smaller tree"""

hints = [
    "A method is called with a dot before its name and round brackets after it.",
    "`cross_val_score` gives an array of five scores, and `score` should be one number.",
]


@test_case()
def practice(env):
    settings = [{}, {"min_samples_leaf": 6}, {"min_samples_split": 9}, {"ccp_alpha": 0.02}]
    settings.append({"min_impurity_decrease": 0.04})
    table = practice_table(2, rows=83, columns=6, noise=2)
    tip = (
        "Make each tree with `**setting`, and fit it before you count its leaves. The first list "
        "holds the leaves, and the second the mean accuracies."
    )
    expect_call(env, "pruning_curve", *table, settings, 7, on="a small practice table", tip=tip)


@test_case()
def your_section(env):
    data = "people_train", "survived_train", "SETTINGS", "SEED"
    expect_result(env, "pruning", "pruning_curve", *data)


@test_case(hidden=True)
def unseen_table(env):
    settings = [{"min_samples_leaf": 3}, {"ccp_alpha": 0.03}]
    expect_call(env, "pruning_curve", *practice_table(822, 57), settings, 3, on="an unseen table")
