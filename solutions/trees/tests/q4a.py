"""Make nonsense look important"""

import numpy as np
import pandas as pd

hints = [
    "A tree tries a cut between every two neighbouring values. How many cuts did the coin offer?",
    "Each cut is another chance to look good by luck. `rng` can draw more than two different values.",
]

RELATED = 0.15  # a correlation that noise reaches once in 100,000 tries on these rows


@test_case()
def your_column(env):
    decoy, (X, y) = answer_to(env, "decoy"), section_data(env, "passengers", "survived")
    is_column = isinstance(decoy, list | tuple | np.ndarray | pd.Series | pd.DataFrame)
    values = np.array(decoy, dtype=object).ravel() if is_column else [decoy]
    expect_that(
        is_column and len(values) == len(X),
        f"`decoy` should be a column of {len(X)} values, one for each passenger.",
        f"It has {len(values)}. Did you store what `importances_with` gives, or pick another size? Store the column that you pass to it."
        if is_column
        else "Is it a single value? `rng`'s methods take a `size=`.",
        "not a column",
    )
    expect_that(
        all(isinstance(value, int | float) and abs(value) < 1e30 for value in values),
        "`decoy` holds something other than numbers.",
        "A forest takes only numbers, with none missing.",
        "not numbers",
    )
    column = pd.Series(values, dtype=float)
    expect_that(
        column.nunique() > 1,
        "`decoy` is the same for every passenger.",
        "A tree cannot cut such a column at all. Did you draw one number, and repeat it?",
        "a constant",
    )
    related = X.assign(survived=y).reset_index(drop=True).rank().corrwith(column.rank()).abs()
    expect_that(
        related.max() < RELATED,
        f"`decoy` moves with `{related.idxmax()}`, so it is not pure nonsense.",
        "Make it from random numbers alone.",
        "real information",
    )
    # Twelve values win easily, as variant.py screens. That spares the grader scikit-learn.
    if column.value_counts().max() <= len(X) / 12:
        return
    from sklearn.ensemble import RandomForestClassifier

    table = X.assign(decoy=column)
    forest = RandomForestClassifier(50, random_state=42).fit(table, y)
    gain = pd.Series(forest.feature_importances_, table.columns)
    expect_that(
        gain["decoy"] > gain["passenger_class"],
        f"`decoy` has an importance of {gain['decoy']:.3f}, and `passenger_class` {gain['passenger_class']:.3f}.",
        f"It has {column.nunique()} different values. How many cuts does that offer a tree, however large they are?"
        if column.value_counts().max() < len(X) * 0.7
        else "Most passengers share one value in it. Can any cut part them?",
        "too few cuts",
    )
