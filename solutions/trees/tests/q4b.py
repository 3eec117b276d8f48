"""Review a colleague's report"""

hints = [
    "Her total uses two bars. Which single bar shows this forest with no way left to know the sex?",
    "Take that bar from her total, and keep the sign.",
]


@test_case()
def reading(env):
    tip = "Compare her total with the one shuffle that hides the sex from this forest altogether."
    expect_number(env, "her_error", within=0.16, tip=tip)
