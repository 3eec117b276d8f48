"""Model-written answers, wrong and right. `forestlab check` runs each in place of the solution."""

from forestlab.authoring.attempts import Mistake, Right, Wrong, edit

GLOBAL = "whatever it is passed"


def folds(cv, *more):
    imports = "from sklearn.model_selection import KFold, StratifiedKFold\n"
    return edit("def ", imports + "def ", "cv=5", f"cv={cv}", *more)


def scaler_fitted_on(rows):
    return f"""
        def scaled_knn(X_train, y_train, X_test, k):
            scale = StandardScaler().fit({rows}).transform
            return KNeighborsClassifier(k).fit(scale(X_train), y_train).predict(scale(X_test))
        """


# fmt: off
ATTEMPTS = [
    Mistake("q1a", "no square root", edit(distance="_squares.sum()"),
        "That is the sum of the squares. The distance is its square root."),
    Mistake("q1a", "gaps added", edit(distance="abs(np.subtract(ana, ben)).sum()"),
        "That adds the gaps as they are. Square each one first, and take the root at the end."),
    Mistake("q1a", "decimals dropped", edit(distance="abs(ana[1] - ben[1])"),
        "That is the income gap alone, which is close. Keep two decimals, to see what age and products add."),
    Mistake("q1a", "income in thousands", edit(distance="(_squares / [1, 1000**2, 1]).sum() ** 0.5"),
        "That counts income in thousands. Use dollars, as the table does."),
    Mistake("q1a", "a fraction", edit("100 * ", ""),
        "That is a fraction of one. Turn it into a percentage."),
    Mistake("q1a", "share of the gaps", edit(income_percent="100 * _squares[1] ** 0.5 / (_squares**0.5).sum()"),
        "That is income's share of the plain gaps. Use their squares."),
    Mistake("q1a", "share of the root", edit(income_percent="100 * _squares[1] ** 0.5 / distance"),
        "That compares the income gap with the distance. Compare its square with the sum of the squares."),
    Wrong("q1a", "thousands comma", edit(distance='f"{_squares.sum() ** 0.5:,.2f}"'),
        "without commas"),
    Right("q1a", "two decimals",
        edit(distance="round(_squares.sum() ** 0.5, 2)", income_percent="round(100 * _squares[1] / _squares.sum(), 2)")),
    Right("q1a", "cut off",
        edit(distance="int(100 * _squares.sum() ** 0.5) / 100", income_percent="int(10_000 * _squares[1] / _squares.sum()) / 100")),

    Mistake("q1b", "the farthest rows", edit("[:k]", "[::-1][:k]"),
        "Those are the farthest rows. `np.argsort` already puts the nearest first."),
    Mistake("q1b", "the last rows", edit("[:k]", "[-k:]"),
        "Those are the farthest rows. Slice from the start, with `[:k]`."),
    Mistake("q1b", "gaps not squared", edit(distances="(X - point).sum(axis=1)"),
        "The gaps were added with their signs, so they cancel. Square them before you add."),
    Mistake("q1b", "squared after adding", edit(distances="np.sqrt((X - point).sum(axis=1) ** 2)"),
        "That adds the gaps and then squares. Square first: mind the brackets round `(X - point) ** 2`."),
    Mistake("q1b", "absolute gaps", edit(distances="abs(X - point).sum(axis=1)"),
        "That adds the gaps without squaring them, which is another distance. Square each gap."),
    Mistake("q1b", "added down the columns", edit("axis=1", "axis=0"),
        "That gives a number for each column. Add along each row, with `axis=1`."),
    Mistake("q1b", "no axis", edit("axis=1", ""),
        "That adds everything into one number. Add along each row, with `axis=1`."),
    Mistake("q1b", "nearest row skipped", edit("[:k]", "[1 : k + 1]"),
        "The nearest row was skipped. `point` is not one of the rows, so start from the first."),
    Mistake("q1b", "every row kept", edit("[:k]", ""),
        "That keeps every row. Keep only the first `k`, with a slice."),
    Mistake("q1b", "a share, not a label", edit(vote="y[rows].mean()"),
        "That is the share of votes for 1. Turn it into a label: 1 if it is over a half, else 0."),
    Mistake("q1b", "a count, not a label", edit(vote="y[rows].sum()"),
        "That is the number of votes for 1. Return the label that has more than half of them."),
    Mistake("q1b", "one voter", edit(vote="y[rows[0]]"),
        "The rows are right, but the vote is not. Give the label that most of `y[rows]` have."),
    Wrong("q1b", "two votes always win", edit(vote="int(y[rows].sum() >= 2)"),
        "the commoner of their labels"),
    Wrong("q1b", "a global", edit("X - point", "customers - newcomer", vote="0"), GLOBAL),
    Wrong("q1b", "changed in place", edit("X - point", "X", "distances =", "X -= point; distances ="),
        "changed the data that it was passed"),
    Wrong("q1b", "printed", edit("return rows, vote", "print(rows, vote)"),
        "Hand it back with `return`"),
    Right("q1b", "norm and bincount",
        edit(distances="np.linalg.norm(X - point, axis=1)", vote="np.bincount(y[rows]).argmax()")),
    Right("q1b", "no root, and a bool", edit("np.sqrt", "", vote="y[rows].sum() > k / 2")),
    Right("q1b", "loops", """
        import math, statistics
        def knn(X, y, point, k):
            distances = [math.dist(row, point) for row in X]
            rows = sorted(range(len(X)), key=lambda i: distances[i])[:k]
            return rows, statistics.mode(y[i] for i in rows)
        """),
    Right("q1b", "pandas",
        edit(rows="pd.Series(distances).nsmallest(k).index", vote="pd.Series(y[rows]).mode()")),

    Mistake("q2a", "no scaler", edit("StandardScaler(), ", ""),
        "Those labels come from unscaled columns. Put `StandardScaler()` first in the pipeline, and fit the pipeline."),
    Mistake("q2a", "scaler fitted on all rows", scaler_fitted_on("pd.concat([X_train, X_test])"),
        "The scaler has learned from the held-out rows too, so they are no longer unseen. Fit it on the training rows only, as a pipeline does."),
    Mistake("q2a", "scaler fitted again", edit(".predict(X_test)", "[-1].predict(StandardScaler().fit_transform(X_test))"),
        "The held-out rows got a scale of their own. They must be scaled by the training rows' means and deviations, as a pipeline does."),
    Mistake("q2a", "held-out rows not scaled", edit(".predict(X_test)", "[-1].predict(X_test.to_numpy())"),
        "The training rows were scaled, but not the held-out ones. Call `.predict` on the whole pipeline."),
    Mistake("q2a", "another scaler", edit("def ", "from sklearn.preprocessing import MinMaxScaler\ndef ", "StandardScaler", "MinMaxScaler"),
        "That scales by the range. This question uses `StandardScaler`."),
    Mistake("q2a", "k left out", edit("n_neighbors=k", ""),
        "That uses five neighbors, whatever is asked for. Pass `n_neighbors=k`."),
    Mistake("q2a", "training rows predicted", edit("predict(X_test)", "predict(X_train)"),
        "Those are predictions for the training rows. Predict for `X_test`."),
    Wrong("q2a", "the model returned", edit(".predict(X_test)", ""),
        "return its `.predict(X_test)`"),
    Wrong("q2a", "the global k", edit("n_neighbors=k", "n_neighbors=K"), GLOBAL),
    Wrong("q2a", "scaler not called", edit("StandardScaler()", "StandardScaler"),
        "`StandardScaler` is named but never called"),
    Right("q2a", "two steps", scaler_fitted_on("X_train")),
    Right("q2a", "scaled in pandas", """
        def scaled_knn(X_train, y_train, X_test, k):
            train, test = ((X - X_train.mean()) / X_train.std() for X in (X_train, X_test))
            return list(KNeighborsClassifier(k).fit(train, y_train).predict(test))
        """),

    Mistake("q2b", "no scaler", edit("StandardScaler(), ", ""),
        "Those scores come from unscaled columns. Give `cross_val_score` the pipeline, with its scaler."),
    Mistake("q2b", "scaler fitted on all rows", edit("StandardScaler(), ", "", "candidate, X", "candidate, StandardScaler().fit_transform(X)"),
        "All the rows were scaled first, so the scaler saw each fold before it was scored. Put the scaler inside the pipeline, and pass the unscaled `X`."),
    Mistake("q2b", "scored on the training rows", edit("cross_val_score(candidate, X, y, cv=5).mean()", "candidate.fit(X, y).score(X, y)"),
        "That is accuracy on the rows that the model stores. Let `cross_val_score` fit and score."),
    Mistake("q2b", "no mean", edit(".mean()", ""),
        "Each k has five scores here, one a fold. Append their mean."),
    Mistake("q2b", "k left out", edit("n_neighbors=k", ""),
        "Every model has five neighbors. Pass `n_neighbors=k`, with a small k."),
    Mistake("q2b", "unstratified folds", folds("KFold(5)"),
        "`KFold` cuts other folds. Plain `cv=5` keeps the classes balanced in each."),
    Wrong("q2b", "a global", edit("candidate, X, y", "candidate, X_train, y_train"), GLOBAL),
    Right("q2b", "explicit folds", folds("StratifiedKFold(5)")),
    Right("q2b", "grid search", """
        from sklearn.model_selection import GridSearchCV
        def k_curve(X, y, ks):
            model = make_pipeline(StandardScaler(), KNeighborsClassifier())
            search = GridSearchCV(model, {"kneighborsclassifier__n_neighbors": ks})
            return search.fit(X, y).cv_results_["mean_test_score"]
        """),

    Mistake("q2c", "k chosen on the training rows", edit(chosen_k="1"),
        "That is where the training curve peaks, because each row finds itself. Use the cross-validated curve."),
    Mistake("q2c", "the score, not k", edit(chosen_k="round(max(k_scores), 3)"),
        "That is the best score. Give the k that earns it."),
    Mistake("q2c", "variance at the wrong end", edit("small", "large"),
        "With many voters, swapping a few rows hardly moves a vote. That end is too rigid: it has high bias."),
    Right("q2c", "capitals", edit("small", " Small")),
    Right("q2c", "a float", edit(chosen_k="float(pd.Series(k_scores, KS).idxmax())")),

    Mistake("q3a", "divided, not rooted", edit(cube_side="0.01 / cube_columns"),
        "That is next to nothing. Write the fraction in the power with brackets round it. To undo a volume, take that root: do not divide or raise by the number of columns."),
    Mistake("q3a", "multiplied", edit(cube_side="0.01 * cube_columns"),
        "That multiplies by the number of columns. A volume is a power of the side, so take a root."),
    Mistake("q3a", "ten percent", edit("0.01", "0.1"),
        "That cube holds a tenth of the points. One percent is 0.01."),
    Mistake("q3a", "a percentage", edit("0.01", "100 * 0.01"),
        "That is a percentage of the range. Give the length itself, between 0 and 1."),
    Wrong("q3a", "a power, not a root", edit(cube_side="0.01**cube_columns"), "take that root"),
    Wrong("q3a", "no brackets", edit(cube_side="0.01**1/cube_columns"), "with brackets"),
    Right("q3a", "three decimals", edit(cube_side="round(0.01 ** (1 / cube_columns), 3)")),
    Right("q3a", "by logarithms", edit(cube_side="np.exp(np.log(0.01) / cube_columns)")),

    Mistake("q3b", "no square root", edit("np.sqrt", ""),
        "Those are ratios of squared distances. The root made no difference to the order in q1b, but it does to a ratio."),
    Mistake("q3b", "upside down", edit("min() / lengths.max()", "max() / lengths.min()"),
        "The ratio is upside down: the smallest distance goes on top."),
    Mistake("q3b", "the point itself", edit("others - point", "cloud - point"),
        "The nearest row was the point itself, at distance 0. Measure to `others`, not to `cloud`."),
    Mistake("q3b", "no axis", edit("axis=1", ""),
        "That adds everything into one distance, which is both the smallest and the largest. Add along each row, with `axis=1`."),
    Mistake("q3b", "added down the columns", edit("axis=1", "axis=0"),
        "That gives a number for each column. Add along each row, with `axis=1`."),
    Mistake("q3b", "absolute gaps", edit(lengths="abs(others - point).sum(axis=1)"),
        "That adds the gaps without squaring them. Square, add, and take the root."),
    Mistake("q3b", "nothing appended", edit("ratios.append", "ratio = "),
        "The list is still empty. Add each ratio to it, with `ratios.append`."),
    Right("q3b", "norm", edit(lengths="np.linalg.norm(others - point, axis=1)")),
    Right("q3b", "scikit-learn's distances",
        edit("def ", "from sklearn.metrics import pairwise_distances\ndef ", lengths="pairwise_distances([point], others)")),

    Mistake("q4a", "the trend carried on", edit(".tail(3).mean()", '.iloc[-1] * 200 / apartments["area"].iloc[-1]'),
        "That scales the rent up with the area, as a person would. k-NN only averages its neighbors' rents."),
    Mistake("q4a", "one neighbor", edit("tail(3)", "tail(1)"),
        "That is the nearest apartment alone. Average the nearest three."),
    Mistake("q4a", "the sum", edit(".mean()", ".sum()"),
        "That is the three rents added. Take their mean."),
    Mistake("q4a", "the middle one", edit(".tail(3).mean()", ".iloc[-2]"),
        "That is the middle one of the three rents. Take their mean."),
    Mistake("q4a", "a tree with no splits", edit(".iloc[-1]", ".mean()"),
        "That is the mean of all eight, as a tree with no splits would give. The full tree has a leaf for each apartment."),
    Mistake("q4a", "the tree averages three", edit(tree_rent="round(knn_rent)"),
        "That is k-NN's answer. A leaf of the full tree holds only one apartment."),
    Right("q4a", "to the dollar",
        edit(knn_rent='round(apartments["rent"].tail(3).sum() / 3)', tree_rent='apartments["rent"].max()')),
    Right("q4a", "fitted", """
        from sklearn import neighbors, tree
        area, rent = apartments[["area"]].to_numpy(), apartments["rent"]
        knn_rent = neighbors.KNeighborsRegressor(3).fit(area, rent).predict([[200]])
        tree_rent = tree.DecisionTreeRegressor().fit(area, rent).predict([[200]])
        """),

    Mistake("q5a", "accuracy, not AUC", edit('scoring="roc_auc", ', ""),
        'Those are accuracies. Pass `scoring="roc_auc"`.'),
    Mistake("q5a", "scores swapped", edit(train='folds["test_score"].mean()', held_out='folds["train_score"].mean()'),
        '`train` and `held_out` are swapped. The held-out folds are under `"test_score"`.'),
    Mistake("q5a", "spread of the training scores", edit(spread='folds["train_score"].std()'),
        'That is the spread of the training scores. Use `"test_score"`.'),
    Mistake("q5a", "sample deviation", edit(".std()", ".std(ddof=1)"),
        "That divides by four, as pandas does. Call `.std()` on the numpy array itself, with no `ddof`."),
    Mistake("q5a", "variance", edit(".std()", ".var()"), "That is the variance. Use `.std()`."),
    Mistake("q5a", "unstratified folds", folds("KFold(5)"),
        "`KFold` cuts other folds. Plain `cv=5` is stratified."),
    Mistake("q5a", "folds shuffled", folds("StratifiedKFold(5, shuffle=True, random_state=seed)"),
        "Shuffling cuts other folds. The rows are in random order already, so use plain `cv=5`."),
    Wrong("q5a", "no training scores", edit(", return_train_score=True", ""),
        "return_train_score=True"),
    Wrong("q5a", "a global", edit("model, X, y", "model, people[:100], survived[:100]"), GLOBAL),
    Wrong("q5a", "the global seed", edit("name, seed", "name, SEED"), GLOBAL),
    Mistake("q5a", "spread of one number", edit(".std()", ".mean().std()"),
        "A mean is one number, and has no spread. Take `.std()` of the five test scores."),
    Right("q5a", "explicit folds",
        folds("StratifiedKFold(5)", "model, X, y", "model, X.to_numpy(), y.to_numpy()")),
    Right("q5a", "a list of dicts", edit(returns="rows")),

    Mistake("q5b", "every column at once", edit("X[[column]]", "X"),
        "Every score is the same, as the tree was given the whole table each time. Pass `X[[column]]`."),
    Mistake("q5b", "no max_depth", edit("max_depth=1, ", ""),
        "Those trees grew to full depth. Pass `max_depth=1`."),
    Mistake("q5b", "scored on the training rows", edit(score="stump.fit(X[[column]], y).score(X[[column]], y)"),
        "That is accuracy on the rows that the tree was fitted on. Let `cross_val_score` fit and score."),
    Mistake("q5b", "AUC, not accuracy", edit("cv=5", 'scoring="roc_auc"'),
        "Those are AUCs. This question uses accuracy, so leave `scoring` out."),
    Mistake("q5b", "no mean", edit(".mean()", ""),
        "Each column has five scores here, one a fold. Store their mean."),
    Wrong("q5b", "single brackets", edit("[[column]]", "[column]"), "double brackets"),
    Right("q5b", "a sorted Series", edit(returns="pd.Series(scores).sort_values()")),
    Right("q5b", "no seed, which one column does not need", edit(", random_state=seed", "")),
]
# fmt: on
