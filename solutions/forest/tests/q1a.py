"""Count the splits"""

hints = [
    "For `job`, send each distinct value left or right, and count the ways to do that. Take away "
    "the ways that leave a side empty.",
    "You have now counted each grouping twice, once with its sides swapped. Test your method on "
    "three jobs, by listing their splits.",
    "For an ordered column, write its distinct values in a row, and count the gaps between them.",
]


@test_case()
def counts(env):
    tip = "Count the distinct jobs, then the ways to put them in two groups. A power is `**`."
    expect_number(env, "job_splits", tip=tip)
    tip = "Write the levels in order, and count the places where you could cut the row."
    expect_number(env, "education_splits", tip=tip)
    tip = "Sort the distinct incomes, and count the gaps between neighbours."
    expect_number(env, "income_splits", tip=tip)
