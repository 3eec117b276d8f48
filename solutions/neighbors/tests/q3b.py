"""A very large apartment"""

hints = [
    "k-NN needs no formula for rent. Which three apartments are closest in area to the new one?",
    "Every threshold of the tree lies between two areas of the table. Which side of each does "
    "the new apartment fall on, and who else is in that leaf?",
]


@test_case()
def by_hand(env):
    tip = "Did you carry the trend on? k-NN only averages the rents of the three closest in area."
    expect_number(env, "knn_rent", within=1, tip=tip)
    tip = "A leaf holds one apartment, and predicts its rent unchanged. Which leaf is reached?"
    expect_number(env, "tree_rent", within=1, tip=tip)
