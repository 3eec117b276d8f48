"""Any split"""

hints = [
    "Do for each child what you did on paper. For a numpy array of shares, `** 2` squares them all.",
    "Keep a running total of each child's Gini times its number of rows. At the end, divide by the "
    "number of all the rows, which `np.sum(children)` gives.",
]


@test_case()
def small_splits(env):
    tip = "Weight each child's Gini by its share of all the rows, and add those up."
    expect_call(env, "weighted_gini", [[5, 2], [1, 3]], tip=tip)
    tip = "A split can have any number of children, and of classes. Use them all."
    expect_call(env, "weighted_gini", [[3, 2], [4, 0], [1, 7]], tip=tip)
    expect_call(env, "weighted_gini", [[5, 1, 2], [0, 4, 9]], tip=tip)
    expect_call(env, "weighted_gini", [[1, 0], [147, 250]], tip=tip)


@test_case(hidden=True)
def unseen_split(env):
    expect_call(env, "weighted_gini", [[9, 2], [3, 7], [7, 5]])
