"""The nearest and the farthest"""

hints = [
    "Reuse your first line from q1b, with `others` in the place of `X`.",
    "An array has `.min()` and `.max()`. Append one ratio each time round the loop.",
]


@test_case()
def practice(env):
    tip = "Take one distance for each row of `others`, and append the smallest over the largest."
    expect_call(env, "distance_ratios", [3, 8, 20], 7, tip=tip)


@test_case()
def your_section(env):
    expect_result(env, "cloud_ratios", "distance_ratios", "DIMENSIONS", "CLOUD_SEED")


@test_case(hidden=True)
def unseen_sizes(env):
    expect_call(env, "distance_ratios", [4, 17], 824)
