"""Read your plot"""

hints = [
    "A gain compares two impurities. Both can be read off the plot's vertical axis.",
    "Which cut leaves the rows least mixed? And which cuts leave them as the parent had them?",
]


@test_case()
def reading(env):
    tip = (
        "A gain is a difference of two heights, and not a place on the horizontal axis. Which two?"
    )
    expect_number(env, "best_gain", within=0.015, tip=tip)
