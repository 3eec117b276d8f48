"""Entropy and error"""

hints = [
    "Put a `return` in place of each `...`. For entropy, first keep only the shares above zero.",
    "Multiply those shares by their logarithms, and add up the products. Mind the minus sign.",
    "For error, the largest of the `shares` is what guessing the commonest class gets right.",
]

EMPTY = "An empty node gives 0. Test the total before dividing."
ANY_NUMBER = "There can be any number of classes: use them all."


@test_case()
def entropy_of_small_nodes(env):
    expect_call(env, "entropy", [3, 1], tip="Add up share * np.log2(share), and change the sign.")
    expect_call(env, "entropy", [5, 2, 1, 9], tip=ANY_NUMBER)
    for counts in ([2, 0, 6], [4, 0]):
        expect_call(env, "entropy", counts, tip="0 has no logarithm. Skip a class with no rows.")
    expect_call(env, "entropy", [1] * 10, tip=ANY_NUMBER)
    expect_call(env, "entropy", [0, 0], tip=EMPTY)


@test_case()
def error_of_small_nodes(env):
    expect_call(env, "error", [3, 1], tip="It is the share of rows outside the commonest class.")
    for counts in ([5, 2, 1, 9], [2, 0, 6], [4, 4], [1, 8, 3]):
        expect_call(env, "error", counts, tip=ANY_NUMBER)
    expect_call(env, "error", [0, 0], tip=EMPTY)


@test_case(hidden=True)
def unseen_node(env):
    expect_call(env, "entropy", [17, 6, 11])
    expect_call(env, "error", [17, 6, 11])
