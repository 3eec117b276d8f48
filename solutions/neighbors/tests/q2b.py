"""Choose k"""

hints = [
    "List every k whose label is within a point of the highest. Could one odd training row swing "
    "a vote more easily among few voters, or among many?",
    "Ask a model with one voter about a row that it stores. Which row is nearest, and so how often "
    "is it right? Compare that with the plot.",
]


@test_case()
def readings(env):
    tip = "Which k are within a point of the best label? Of those, whose vote is hardest to swing?"
    expect_number(env, "steady_k", tip=tip)
    tip = "What does one voter score on the rows that it stores? Take its fair score from that."
    expect_number(env, "overstated_points", within=0.11, tip=tip)
