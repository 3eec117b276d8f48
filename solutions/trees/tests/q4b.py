"""Are real columns flattered too?"""

hints = [
    "The decoy is worth nothing. Which shuffle says so, and which does not? Trust the first.",
    "For each real column, compare its two shuffles' numbers. Where are they furthest apart?",
]


@test_case()
def reading(env):
    tip = (
        "Compare the two shuffles for each real column, minding minus signs. Give the largest gap."
    )
    expect_number(env, "overrated_by", within=0.11, tip=tip)
