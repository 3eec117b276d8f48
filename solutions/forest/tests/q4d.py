"""Out of bag, on paper"""

hints = [
    "Take one row's column. Cross out the prediction of every tree whose bag holds that row's "
    "number.",
    "The predictions that are left are that row's vote. Compare their majority with the true "
    "class.",
    "Do that for every row, and divide the number of rows that came out right by the number of "
    "rows.",
]


@test_case()
def by_hand(env):
    tip = "Count the trees whose bag does not hold that row's number."
    expect_number(env, "voters", tip=tip)
    tip = (
        "For each row, take the majority of the trees that missed it. What share of rows is right?"
    )
    expect_number(env, "oob_accuracy", within=0.007, tip=tip)
