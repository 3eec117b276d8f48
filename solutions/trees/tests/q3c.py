"""Name the special case"""

hints = [
    "A forest has two sources of randomness: the rows that a tree gets, and the features that a"
    " split may look at.",
    "When does picking `max_features` features at random leave nothing to chance? "
    "`X_train.shape` may help.",
]


@test_case()
def reading(env):
    tip = "At that value each split is still kept from some features. Bagging hides none."
    expect_number(env, "bagging_max_features", tip=tip)
