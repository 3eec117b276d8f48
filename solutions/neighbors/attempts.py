"""Model-written answers, wrong and right. `forestlab check` runs each in place of the solution."""

from forestlab.authoring.attempts import Mistake, Right, Wrong, vary

by_hand = vary(
    """
age, income, products = (abs(a - b) for a, b in zip(ana, ben))
total = age**2 + income**2 + products**2
distance = {distance}
income_percent = {percent}
""",
    distance="total**0.5",
    percent="100 * income**2 / total",
)

knn = vary(
    """
def knn(X, y, point, k):
    {first}
    distances = {distances}
    rows = {rows}
    vote = {vote}
    {last}
""",
    first="",
    distances="np.linalg.norm(X - point, axis=1)",
    rows="distances.argsort()[:k]",
    vote="np.bincount(y[rows]).argmax()",
    last="return rows, vote",
)

scaled_knn = vary(
    """
from sklearn.preprocessing import MinMaxScaler
def scaled_knn(X_train, y_train, X_test, k):
    scaler = {scaler}
    train, test = {train}, {test}
    model = KNeighborsClassifier({settings}).fit(train, y_train)
    return {result}
""",
    scaler="StandardScaler().fit(X_train)",
    train="scaler.transform(X_train)",
    test="scaler.transform(X_test)",
    settings="k",
    result="model.predict(test)",
)

k_curve = vary(
    """
from sklearn.model_selection import KFold, StratifiedKFold
def k_curve(X, y, ks):
    {first}
    models = [{model} for k in ks]
    return [{score} for model in models]
""",
    first="",
    model="make_pipeline(StandardScaler(), KNeighborsClassifier(k))",
    score="np.mean(cross_val_score(model, X, y, cv=StratifiedKFold(5)))",
)

readings = vary(
    "chosen_k = {k}\nhigh_variance_end = {end!r}", k="max(zip(k_scores, KS))[1]", end="small"
)

ratios = vary(
    """
def distance_ratios(dimensions, seed):
    ratios = []
    for columns in dimensions:
        cloud = np.random.RandomState(seed).rand(500, columns)
        point, others = cloud[0], cloud[1:]
        d = {distances}
        {last}
    return ratios
""",
    distances="np.linalg.norm(others - point, axis=1)",
    last="ratios.append(np.min(d) / np.max(d))",
)

rents = vary(
    """
area, rent = apartments["area"].to_numpy(), apartments["rent"].to_numpy()
knn_rent = {knn}
tree_rent = {tree}
""",
    knn="round(rent[-3:].sum() / 3)",
    tree="rent.max()",
)

race = vary(
    """
from sklearn.model_selection import KFold, StratifiedKFold
def compare_models(names, X, y, seed):
    rows = []
    for name in names:
        model = make_model(name, {seed})
        folds = cross_validate(model, {data}, cv={cv}, {settings})
        seen, unseen = folds["train_score"], folds["test_score"]
        rows.append(dict(train={train}, held_out={held_out}, spread={spread}))
    return {result}
""",
    seed="seed",
    data="X, y",
    cv="5",
    settings='scoring="roc_auc", return_train_score=True',
    train="np.mean(seen)",
    held_out="np.mean(unseen)",
    spread="np.std(unseen)",
    result="pd.DataFrame(rows, index=names)",
)

one_split = vary(
    """
def one_split_scores(X, y, seed):
    tree = DecisionTreeClassifier({settings})
    scores = dict((column, {score}) for column in X)
    return {result}
""",
    settings="max_depth=1, random_state=seed",
    score="np.mean(cross_val_score(tree, X[column].to_numpy().reshape(-1, 1), y))",
    result="scores",
)

GLOBAL = "whatever it is passed"

ATTEMPTS = [
    Mistake(
        "q1a",
        "no square root",
        by_hand(distance="total"),
        "That is the sum of the squares. The distance is its square root.",
    ),
    Mistake(
        "q1a",
        "gaps added",
        by_hand(distance="age + income + products"),
        "That adds the gaps as they are. Square each one first, and take the root at the end.",
    ),
    Mistake(
        "q1a",
        "decimals dropped",
        by_hand(distance="income"),
        "That is the income gap alone, which is close. Keep two decimals, to see what age and products add.",
    ),
    Mistake(
        "q1a",
        "income in thousands",
        by_hand(distance="(age**2 + (income / 1000) ** 2 + products**2) ** 0.5"),
        "That counts income in thousands. Use dollars, as the table does.",
    ),
    Mistake(
        "q1a",
        "a fraction",
        by_hand(percent="income**2 / total"),
        "That is a fraction of one. Turn it into a percentage.",
    ),
    Mistake(
        "q1a",
        "share of the gaps",
        by_hand(percent="100 * income / (age + income + products)"),
        "That is income's share of the plain gaps. Use their squares.",
    ),
    Mistake(
        "q1a",
        "share of the root",
        by_hand(percent="100 * income / total**0.5"),
        "That compares the income gap with the distance. Compare its square with the sum of the squares.",
    ),
    Wrong("q1a", "thousands comma", by_hand(distance='f"{total**0.5:,.2f}"'), "without commas"),
    Right(
        "q1a",
        "two decimals",
        by_hand(distance="round(total**0.5, 2)", percent="round(100 * income**2 / total, 2)"),
    ),
    Right(
        "q1a",
        "cut off",
        by_hand(
            distance="int(100 * total**0.5) / 100", percent="int(10_000 * income**2 / total) / 100"
        ),
    ),
    Mistake(
        "q1b",
        "the farthest rows",
        knn(rows="distances.argsort()[::-1][:k]"),
        "Those are the farthest rows. `np.argsort` already puts the nearest first.",
    ),
    Mistake(
        "q1b",
        "the last rows",
        knn(rows="distances.argsort()[-k:]"),
        "Those are the farthest rows. Slice from the start, with `[:k]`.",
    ),
    Mistake(
        "q1b",
        "gaps not squared",
        knn(distances="(X - point).sum(axis=1)"),
        "The gaps were added with their signs, so they cancel. Square them before you add.",
    ),
    Mistake(
        "q1b",
        "squared after adding",
        knn(distances="np.sqrt((X - point).sum(axis=1) ** 2)"),
        "That adds the gaps and then squares. Square first: mind the brackets round `(X - point) ** 2`.",
    ),
    Mistake(
        "q1b",
        "absolute gaps",
        knn(distances="abs(X - point).sum(axis=1)"),
        "That adds the gaps without squaring them, which is another distance. Square each gap.",
    ),
    Mistake(
        "q1b",
        "added down the columns",
        knn(distances="np.linalg.norm(X - point, axis=0)"),
        "That gives a number for each column. Add along each row, with `axis=1`.",
    ),
    Mistake(
        "q1b",
        "no axis",
        knn(distances="np.linalg.norm(X - point)"),
        "That adds everything into one number. Add along each row, with `axis=1`.",
    ),
    Mistake(
        "q1b",
        "nearest row skipped",
        knn(rows="distances.argsort()[1 : k + 1]"),
        "The nearest row was skipped. `point` is not one of the rows, so start from the first.",
    ),
    Mistake(
        "q1b",
        "every row kept",
        knn(rows="distances.argsort()"),
        "That keeps every row. Keep only the first `k`, with a slice.",
    ),
    Mistake(
        "q1b",
        "a share, not a label",
        knn(vote="y[rows].mean()"),
        "That is the share of votes for 1. Turn it into a label: 1 if it is over a half, else 0.",
    ),
    Mistake(
        "q1b",
        "a count, not a label",
        knn(vote="y[rows].sum()"),
        "That is the number of votes for 1. Return the label that has more than half of them.",
    ),
    Mistake(
        "q1b",
        "one voter",
        knn(vote="y[rows[0]]"),
        "The rows are right, but the vote is not. Give the label that most of `y[rows]` have.",
    ),
    Wrong(
        "q1b",
        "two votes always win",
        knn(vote="int(y[rows].sum() >= 2)"),
        "the commoner of their labels",
    ),
    Wrong(
        "q1b",
        "a global",
        knn(distances="np.linalg.norm(customers - newcomer, axis=1)", vote="0"),
        GLOBAL,
    ),
    Wrong(
        "q1b",
        "changed in place",
        knn(first="X -= point", distances="np.linalg.norm(X, axis=1)"),
        "changed the data that it was passed",
    ),
    Wrong("q1b", "printed", knn(last="print(rows, vote)"), "Hand it back with `return`"),
    Right("q1b", "norm and bincount", knn()),
    Right(
        "q1b",
        "no root, and a bool",
        knn(distances="((X - point) ** 2).sum(1)", vote="y[rows].sum() > k / 2"),
    ),
    Right(
        "q1b",
        "loops",
        knn(
            first="import math, statistics",
            distances="[math.dist(row, point) for row in X]",
            rows="sorted(range(len(X)), key=lambda i: distances[i])[:k]",
            vote="statistics.mode(y[i] for i in rows)",
        ),
    ),
    Right(
        "q1b",
        "pandas",
        knn(rows="pd.Series(distances).nsmallest(k).index", vote="pd.Series(y[rows]).mode()"),
    ),
    Mistake(
        "q2a",
        "no scaler",
        scaled_knn(train="X_train", test="X_test"),
        "Those labels come from unscaled columns. Put `StandardScaler()` first in the pipeline, and fit the pipeline.",
    ),
    Mistake(
        "q2a",
        "scaler fitted on all rows",
        scaled_knn(scaler="StandardScaler().fit(pd.concat([X_train, X_test]))"),
        "The scaler has learned from the held-out rows too, so they are no longer unseen. Fit it on the training rows only, as a pipeline does.",
    ),
    Mistake(
        "q2a",
        "scaler fitted again",
        scaled_knn(test="scaler.fit_transform(X_test)"),
        "The held-out rows got a scale of their own. They must be scaled by the training rows' means and deviations, as a pipeline does.",
    ),
    Mistake(
        "q2a",
        "held-out rows not scaled",
        scaled_knn(test="X_test.to_numpy()"),
        "The training rows were scaled, but not the held-out ones. Call `.predict` on the whole pipeline.",
    ),
    Mistake(
        "q2a",
        "another scaler",
        scaled_knn(scaler="MinMaxScaler().fit(X_train)"),
        "That scales by the range. This question uses `StandardScaler`.",
    ),
    Mistake(
        "q2a",
        "k left out",
        scaled_knn(settings=""),
        "That uses five neighbors, whatever is asked for. Pass `n_neighbors=k`.",
    ),
    Mistake(
        "q2a",
        "training rows predicted",
        scaled_knn(result="model.predict(train)"),
        "Those are predictions for the training rows. Predict for `X_test`.",
    ),
    Wrong("q2a", "the model returned", scaled_knn(result="model"), "return its `.predict(X_test)`"),
    Wrong("q2a", "the global k", scaled_knn(settings="K"), GLOBAL),
    Wrong(
        "q2a",
        "scaler not called",
        scaled_knn(
            result="make_pipeline(StandardScaler, model).fit(X_train, y_train).predict(X_test)"
        ),
        "`StandardScaler` is named but never called",
    ),
    Right("q2a", "two steps", scaled_knn()),
    Right(
        "q2a",
        "scaled in pandas",
        scaled_knn(
            train="(X_train - X_train.mean()) / X_train.std()",
            test="(X_test - X_train.mean()) / X_train.std()",
            result="list(model.predict(test))",
        ),
    ),
    Mistake(
        "q2b",
        "no scaler",
        k_curve(model="KNeighborsClassifier(k)"),
        "Those scores come from unscaled columns. Give `cross_val_score` the pipeline, with its scaler.",
    ),
    Mistake(
        "q2b",
        "scaler fitted on all rows",
        k_curve(first="X = StandardScaler().fit_transform(X)", model="KNeighborsClassifier(k)"),
        "All the rows were scaled first, so the scaler saw each fold before it was scored. Put the scaler inside the pipeline, and pass the unscaled `X`.",
    ),
    Mistake(
        "q2b",
        "scored on the training rows",
        k_curve(score="model.fit(X, y).score(X, y)"),
        "That is accuracy on the rows that the model stores. Let `cross_val_score` fit and score.",
    ),
    Mistake(
        "q2b",
        "no mean",
        k_curve(score="cross_val_score(model, X, y, cv=5)"),
        "Each k has five scores here, one a fold. Append their mean.",
    ),
    Mistake(
        "q2b",
        "k left out",
        k_curve(model="make_pipeline(StandardScaler(), KNeighborsClassifier())"),
        "Every model has five neighbors. Pass `n_neighbors=k`, with a small k.",
    ),
    Mistake(
        "q2b",
        "unstratified folds",
        k_curve(score="cross_val_score(model, X, y, cv=KFold(5)).mean()"),
        "`KFold` cuts other folds. Plain `cv=5` keeps the classes balanced in each.",
    ),
    Wrong(
        "q2b",
        "a global",
        k_curve(score="cross_val_score(model, X_train, y_train, cv=5).mean()"),
        GLOBAL,
    ),
    Right("q2b", "explicit folds", k_curve()),
    Right(
        "q2b",
        "grid search",
        """
        from sklearn.model_selection import GridSearchCV
        def k_curve(X, y, ks):
            model = make_pipeline(StandardScaler(), KNeighborsClassifier())
            search = GridSearchCV(model, {"kneighborsclassifier__n_neighbors": ks})
            return search.fit(X, y).cv_results_["mean_test_score"]
        """,
    ),
    Mistake(
        "q2c",
        "k chosen on the training rows",
        readings(k="1"),
        "That is where the training curve peaks, because each row finds itself. Use the cross-validated curve.",
    ),
    Mistake(
        "q2c",
        "the score, not k",
        readings(k="round(max(k_scores), 3)"),
        "That is the best score. Give the k that earns it.",
    ),
    Mistake(
        "q2c",
        "variance at the wrong end",
        readings(end="large"),
        "With many voters, swapping a few rows hardly moves a vote. That end is too rigid: it has high bias.",
    ),
    Right("q2c", "capitals", readings(end=" Small")),
    Right("q2c", "a float", readings(k="float(pd.Series(k_scores, KS).idxmax())")),
    Mistake(
        "q3a",
        "divided, not rooted",
        "cube_side = 0.01 / cube_columns",
        "That is next to nothing. Write the fraction in the power with brackets round it. To undo a volume, take that root: do not divide or raise by the number of columns.",
    ),
    Mistake(
        "q3a",
        "multiplied",
        "cube_side = 0.01 * cube_columns",
        "That multiplies by the number of columns. A volume is a power of the side, so take a root.",
    ),
    Mistake(
        "q3a",
        "ten percent",
        "cube_side = 0.1 ** (1 / cube_columns)",
        "That cube holds a tenth of the points. One percent is 0.01.",
    ),
    Mistake(
        "q3a",
        "a percentage",
        "cube_side = 100 * 0.01 ** (1 / cube_columns)",
        "That is a percentage of the range. Give the length itself, between 0 and 1.",
    ),
    Wrong("q3a", "a power, not a root", "cube_side = 0.01**cube_columns", "take that root"),
    Wrong("q3a", "no brackets", "cube_side = 0.01**1/cube_columns", "with brackets"),
    Right("q3a", "three decimals", "cube_side = round(0.01 ** (1 / cube_columns), 3)"),
    Right("q3a", "by logarithms", "cube_side = np.exp(np.log(0.01) / cube_columns)"),
    Mistake(
        "q3b",
        "no square root",
        ratios(distances="((others - point) ** 2).sum(axis=1)"),
        "Those are ratios of squared distances. The root made no difference to the order in q1b, but it does to a ratio.",
    ),
    Mistake(
        "q3b",
        "upside down",
        ratios(last="ratios.append(d.max() / d.min())"),
        "The ratio is upside down: the smallest distance goes on top.",
    ),
    Mistake(
        "q3b",
        "the point itself",
        ratios(distances="np.linalg.norm(cloud - point, axis=1)"),
        "The nearest row was the point itself, at distance 0. Measure to `others`, not to `cloud`.",
    ),
    Mistake(
        "q3b",
        "no axis",
        ratios(distances="np.linalg.norm(others - point)"),
        "That adds everything into one distance, which is both the smallest and the largest. Add along each row, with `axis=1`.",
    ),
    Mistake(
        "q3b",
        "added down the columns",
        ratios(distances="np.linalg.norm(others - point, axis=0)"),
        "That gives a number for each column. Add along each row, with `axis=1`.",
    ),
    Mistake(
        "q3b",
        "absolute gaps",
        ratios(distances="abs(others - point).sum(axis=1)"),
        "That adds the gaps without squaring them. Square, add, and take the root.",
    ),
    Mistake(
        "q3b",
        "nothing appended",
        ratios(last="ratio = d.min() / d.max()"),
        "The list is still empty. Add each ratio to it, with `ratios.append`.",
    ),
    Right("q3b", "norm", ratios()),
    Right(
        "q3b",
        "scikit-learn's distances",
        "from sklearn.metrics import pairwise_distances"
        + ratios(distances="pairwise_distances([point], others)"),
    ),
    Mistake(
        "q4a",
        "the trend carried on",
        rents(knn="rent[-1] * 200 / area[-1]"),
        "That scales the rent up with the area, as a person would. k-NN only averages its neighbors' rents.",
    ),
    Mistake(
        "q4a",
        "one neighbor",
        rents(knn="rent[-1]"),
        "That is the nearest apartment alone. Average the nearest three.",
    ),
    Mistake(
        "q4a",
        "the sum",
        rents(knn="rent[-3:].sum()"),
        "That is the three rents added. Take their mean.",
    ),
    Mistake(
        "q4a",
        "the middle one",
        rents(knn="rent[-2]"),
        "That is the middle one of the three rents. Take their mean.",
    ),
    Mistake(
        "q4a",
        "a tree with no splits",
        rents(tree="rent.mean()"),
        "That is the mean of all eight, as a tree with no splits would give. The full tree has a leaf for each apartment.",
    ),
    Mistake(
        "q4a",
        "the tree averages three",
        rents(tree="knn_rent"),
        "That is k-NN's answer. A leaf of the full tree holds only one apartment.",
    ),
    Right("q4a", "to the dollar", rents()),
    Right(
        "q4a",
        "fitted",
        "from sklearn import neighbors, tree"
        + rents(
            knn="neighbors.KNeighborsRegressor(3).fit(area[:, None], rent).predict([[200]])",
            tree="tree.DecisionTreeRegressor().fit(area[:, None], rent).predict([[200]])",
        ),
    ),
    Mistake(
        "q5a",
        "accuracy, not AUC",
        race(settings="return_train_score=True"),
        'Those are accuracies. Pass `scoring="roc_auc"`.',
    ),
    Mistake(
        "q5a",
        "scores swapped",
        race(train="unseen.mean()", held_out="seen.mean()"),
        '`train` and `held_out` are swapped. The held-out folds are under `"test_score"`.',
    ),
    Mistake(
        "q5a",
        "spread of the training scores",
        race(spread="seen.std()"),
        'That is the spread of the training scores. Use `"test_score"`.',
    ),
    Mistake(
        "q5a",
        "sample deviation",
        race(spread="pd.Series(unseen).std()"),
        "That divides by four, as pandas does. Call `.std()` on the numpy array itself, with no `ddof`.",
    ),
    Mistake("q5a", "variance", race(spread="unseen.var()"), "That is the variance. Use `.std()`."),
    Mistake(
        "q5a",
        "unstratified folds",
        race(cv="KFold(5)"),
        "`KFold` cuts other folds. Plain `cv=5` is stratified.",
    ),
    Mistake(
        "q5a",
        "folds shuffled",
        race(cv="StratifiedKFold(5, shuffle=True, random_state=seed)"),
        "Shuffling cuts other folds. The rows are in random order already, so use plain `cv=5`.",
    ),
    Wrong(
        "q5a", "no training scores", race(settings='scoring="roc_auc"'), "return_train_score=True"
    ),
    Wrong("q5a", "a global", race(data="people[:100], survived[:100]"), GLOBAL),
    Wrong("q5a", "the global seed", race(seed="SEED"), GLOBAL),
    Mistake(
        "q5a",
        "spread of one number",
        race(spread="unseen.mean().std()"),
        "A mean is one number, and has no spread. Take `.std()` of the five test scores.",
    ),
    Right(
        "q5a", "explicit folds", race(cv="StratifiedKFold(5)", data="X.to_numpy(), y.to_numpy()")
    ),
    Right("q5a", "a list of dicts", race(result="rows")),
    Mistake(
        "q5b",
        "every column at once",
        one_split(score="cross_val_score(tree, X, y, cv=5).mean()"),
        "Every score is the same, as the tree was given the whole table each time. Pass `X[[column]]`.",
    ),
    Mistake(
        "q5b",
        "no max_depth",
        one_split(settings="random_state=seed"),
        "Those trees grew to full depth. Pass `max_depth=1`.",
    ),
    Mistake(
        "q5b",
        "scored on the training rows",
        one_split(score="tree.fit(X[[column]], y).score(X[[column]], y)"),
        "That is accuracy on the rows that the tree was fitted on. Let `cross_val_score` fit and score.",
    ),
    Mistake(
        "q5b",
        "AUC, not accuracy",
        one_split(score='cross_val_score(tree, X[[column]], y, scoring="roc_auc").mean()'),
        "Those are AUCs. This question uses accuracy, so leave `scoring` out.",
    ),
    Mistake(
        "q5b",
        "no mean",
        one_split(score="cross_val_score(tree, X[[column]], y, cv=5)"),
        "Each column has five scores here, one a fold. Store their mean.",
    ),
    Wrong(
        "q5b",
        "single brackets",
        one_split(score="cross_val_score(tree, X[column], y, cv=5).mean()"),
        "double brackets",
    ),
    Right("q5b", "a sorted Series", one_split(result="pd.Series(scores).sort_values()")),
    Right("q5b", "no seed, which one column does not need", one_split(settings="max_depth=1")),
]
