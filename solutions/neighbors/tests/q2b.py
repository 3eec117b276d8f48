"""Choose k"""

hints = [
    "List every k whose label is within a point of the highest.",
    "Imagine swapping a few training rows for others. Could that swing a vote more easily among "
    "few voters, or among many?",
]


@test_case()
def readings(env):
    tip = "Which k are within a point of the best label? Of those, whose vote is hardest to swing?"
    expect_number(env, "steady_k", tip=tip)
