"""Beyond the data"""

hints = [
    "k-NN needs no formula for rent. Which three apartments in the table are closest in area to"
    " the new one?",
    "Every threshold of the tree lies between two areas of the table. Which side of each does "
    "the new apartment fall on, and who else is in that leaf?",
]


@test_case()
def by_hand(env):
    tip = "Find the three apartments closest in area, and average their rents as they stand."
    expect_number(env, "knn_rent", within=1, tip=tip)
    tip = (
        "A leaf of the full tree holds one apartment, and predicts its rent. Which leaf is reached?"
    )
    expect_number(env, "tree_rent", within=1, tip=tip)
