"""Find the leak"""

import re

import numpy as np
import pandas as pd

hints = [
    "Taking one column away proves little, if another can stand in for it. What else could you try?",
    'Ask what each column can do on its own, as in `accuracy_with(["age"])`. Could anything known '
    "at boarding score as well as the best of them?",
]


@test_case()
def the_columns(env):
    answer = answer_to(env, "leaks")
    people, archive, survived = section_data(env, "people", "archive", "survived")
    items = re.findall(r"\w+", answer) if isinstance(answer, str) else answer
    is_list = isinstance(items, list | tuple | frozenset | np.ndarray | pd.Series)
    expect_that(
        is_list and all(isinstance(item, str) for item in items),
        "`leaks` should be a list of column names.",
        'Did you give numbers, or the columns themselves? Write names in quotes, as in `["age"]`.',
        "not names",
    )
    named = {item.strip().upper() for item in items}
    expect_that(
        named <= set(archive),
        "`leaks` names something that is not one of the archive's columns.",
        "Did you suspect a column for being useful? The named ones were all known at boarding."
        if named & {name.upper() for name in people}
        else "Is each name one letter, in quotes of its own?",
        "not in the archive",
    )
    telling = {name for name in archive if np.mean((archive[name] > 0) == survived) > 0.9}
    expect_that(
        named <= telling,
        "`leaks` has a column that was known at boarding.",
        "Did you list more than the leaks? A column may help a little and be honest. Try each on "
        "its own."
        if named & telling
        else "Did you pick a column that only helps a little, or list the ones to keep? Try each "
        "on its own.",
        "an honest column accused",
    )
    expect_that(
        named == telling,
        "A leak is still missing from `leaks`.",
        "Did you stop too soon? See what the tree scores on the columns that you would keep."
        if named
        else "Did you only take columns away, one at a time? If there are several leaks, they stand in for each other.",
        "a leak missed",
    )
