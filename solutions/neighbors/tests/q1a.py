"""One distance, on paper"""

hints = [
    "Write down the gap between Ana and Ben in each of the three columns, and square each gap.",
    "Add the three squares. The distance is the square root of that sum.",
    "For the percentage, go back to before the root: compare income's square with the sum of "
    "all three.",
]

WITHIN = 0.011  # two decimals, rounded or cut off


@test_case()
def by_hand(env):
    tip = "Square the three gaps (with `**`), add them, and take the root. Keep two decimals."
    expect_number(env, "distance", within=WITHIN, tip=tip)
    tip = (
        "Divide income's squared gap by the sum of the squares. Give a percentage, to two decimals."
    )
    expect_number(env, "income_percent", within=WITHIN, tip=tip)
