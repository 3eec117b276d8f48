"""Model-written answers, wrong and right. `forestlab check` runs each in place of the solution."""

from forestlab.authoring.attempts import Mistake, Right, Wrong, vary

by_hand = vary(
    """
g = lambda node: 1 - (node[0] / sum(node)) ** 2 - (node[1] / sum(node)) ** 2
w = sum(left) / sum(parent)
parent_gini = {parent}
split_gini = {split}
gini_gain = {gain}
""",
    parent="g(parent)",
    split="w * g(left) + (1 - w) * g(right)",
    gain="parent_gini - split_gini",
)

gini = vary(
    """
def gini(counts):
    n = sum(counts)
    {empty}
    {last}
""",
    empty="if n == 0: return 0",
    last="return 1 - sum((c / n) ** 2 for c in counts)",
)

measures = vary(
    """
def entropy(counts):
    n = sum(counts)
    if n == 0: return 0
    return {entropy}
def error(counts):
    n = sum(counts)
    {empty}
    return {error}
""",
    entropy="-sum(c / n * np.log2(c / n) for c in counts if c)",
    empty="if n == 0: return 0",
    error="1 - max(counts) / n",
)

score_split = vary(
    """
def score_split(parent, children):
    sizes = [sum(child) for child in children]
    after = {after}
    gain = {gain}
    split_info = {info}
    gain_ratio = {ratio}
    return {result}
""",
    after="np.average([entropy(child) for child in children], weights=sizes)",
    gain="entropy(parent) - after",
    info="entropy(sizes)",
    ratio="gain / split_info",
    result='{"gain": gain, "split_info": split_info, "gain_ratio": gain_ratio}',
)

thresholds = vary(
    """
def sweep_thresholds(values, labels):
    {first}
    thresholds = {thresholds}
    scores = []
    for t in thresholds:
        a, b = {labels}[values <= t], {labels}[values > t]
        ga, gb = {measure}(np.bincount(a, minlength=2)), {measure}(np.bincount(b, minlength=2))
        scores.append({score})
    return {result}
""",
    first="distinct = np.unique(values)",
    thresholds="[(low + high) / 2 for low, high in zip(distinct, distinct[1:])]",
    labels="labels",
    measure="gini",
    score="(len(a) * ga + len(b) * gb) / len(values)",
    result="thresholds, scores",
)

depth_curve = vary(
    """
def depth_curve(X_train, y_train, X_test, y_test, depths, seed):
    train, test = [], []
    for depth in depths:
        tree = DecisionTreeClassifier({settings}).fit(X_train, {labels})
        train.append(tree.score(X_train, y_train))
        test.append({test})
    return {result}
""",
    settings="max_depth=depth, random_state=seed",
    labels="y_train",
    test="(tree.predict(X_test) == y_test).mean()",
    result="train, test",
)

cv_curve = vary(
    """
from sklearn.model_selection import KFold, StratifiedKFold
def cv_curve(X, y, depths, seed):
    trees = [DecisionTreeClassifier({settings}) for depth in depths]
    return [{score} for tree in trees]
""",
    settings="max_depth=depth, random_state=seed",
    score="np.mean(cross_val_score(tree, X, y, cv=StratifiedKFold(5)))",
)

readings = vary(
    "chosen_depth = {depth}\nhigh_bias_end = {bias!r}\nhigh_variance_end = {variance!r}",
    depth="max(zip(cv_scores, DEPTHS))[1]",
    bias="shallow",
    variance="deep",
)

correlation = vary(
    """
def mean_correlation(votes):
    n, table = len(votes), np.corrcoef(votes)
    return {mean}
""",
    mean="(table.sum() - n) / (n * (n - 1))",
)

sweep = vary(
    """
def sweep_features(X_train, y_train, X_test, y_test, options, n_trees, seed):
    rows = []
    for m in options:
        forest = RandomForestClassifier({trees}, oob_score=True, {settings}).fit(X_train, y_train)
        votes = tree_votes(forest, {X})
        rows.append(dict(max_features=m, correlation=mean_correlation(votes), one_tree={one}, oob={oob}))
    return {result}
""",
    trees="n_trees",
    settings="max_features=m, random_state=seed",
    X="X_test",
    one="np.mean([np.mean(row == y_test) for row in votes])",
    oob="forest.oob_score_",
    result="pd.DataFrame(rows)",
)

importances = vary(
    """
def importances(X_train, y_train, X_test, y_test, n_trees, seed):
    grow = RandomForestClassifier(n_estimators=n_trees, random_state=seed{jobs}).fit
    shuffle = lambda *args: permutation_importance(*args, {settings}).{field}
    forest = grow(X_train, y_train)
    scores = dict(impurity=forest.feature_importances_, on_train=shuffle(forest, X_train, y_train))
    scores["on_test"] = shuffle({test})
    return pd.DataFrame(scores, index=X_train.columns){order}
""",
    jobs="",
    settings="n_repeats=5, random_state=seed",
    field="importances_mean",
    test="forest, X_test, y_test",
    order="",
)

shuffle = vary(
    """
def shuffle_together(X, columns, order):
    new = {start}
    new[columns] = {values}
    return {result}
""",
    start="X.copy()",
    values="X[columns].to_numpy()[order]",
    result="new",
)

UNSEEDED, GLOBAL = "without the seed", "whatever it is passed"

ATTEMPTS = [
    Mistake(
        "q1a",
        "no one minus",
        by_hand(parent="1 - g(parent)"),
        "That is the sum of the squared shares. Gini is one minus that.",
    ),
    Mistake(
        "q1a",
        "unweighted mean",
        by_hand(split="(g(left) + g(right)) / 2"),
        "That is the plain mean of the two children. The larger child should count for more: weight each by its share of the rows.",
    ),
    Mistake(
        "q1a",
        "children added",
        by_hand(split="g(left) + g(right)"),
        "That is the sum of the children's Ginis. Multiply each by its share of the rows first.",
    ),
    Mistake(
        "q1a",
        "weights swapped",
        by_hand(split="(1 - w) * g(left) + w * g(right)"),
        "The weights are the wrong way round: each child gets its own share of the rows.",
    ),
    Mistake(
        "q1a",
        "gain backwards",
        by_hand(gain="split_gini - parent_gini"),
        "The sign is wrong. Gain is the impurity before the split, minus the impurity after.",
    ),
    Wrong("q1a", "decimal comma", by_hand(parent="0,41"), "decimals with a point"),
    Wrong("q1a", "a percentage", by_hand(parent="100 * g(parent)"), "looks like a percentage"),
    Right(
        "q1a",
        "three decimals",
        by_hand(
            parent="round(g(parent), 3)",
            split="round(w * round(g(left), 3) + (1 - w) * round(g(right), 3), 3)",
        ),
    ),
    Right("q1a", "in quotes", by_hand(gain='f"{parent_gini - split_gini:.3f}"')),
    Mistake(
        "q1b",
        "no one minus",
        gini(last="return sum((c / n) ** 2 for c in counts)"),
        "That is the sum of the squared shares. Gini is one minus that.",
    ),
    Mistake(
        "q1b",
        "counts, not shares",
        gini(last="return 1 - sum(c**2 for c in counts)"),
        "You squared the counts. Divide each by the total first.",
    ),
    Mistake(
        "q1b",
        "not squared",
        gini(last="return 1 - sum(c / n for c in counts)"),
        "The shares always add up to 1. Square each one before you add, with `** 2`.",
    ),
    Mistake(
        "q1b",
        "return inside the loop",
        gini(last="return 1 - (counts[0] / n) ** 2"),
        "Only the first class was counted. Is your `return` inside the loop?",
    ),
    Mistake(
        "q1b",
        "two classes only",
        gini(last="return 1 - (counts[0] / n) ** 2 - (counts[1] / n) ** 2"),
        "Only the first two classes were counted. Loop over all of `counts`.",
    ),
    Wrong("q1b", "empty node", gini(empty=""), "An empty node gives 0"),
    Wrong(
        "q1b",
        "printed",
        gini(last="print(1 - sum((c / n) ** 2 for c in counts))"),
        "Hand it back with `return`",
    ),
    Wrong(
        "q1b",
        "rounded",
        gini(last="return round(1 - sum((c / n) ** 2 for c in counts), 3)"),
        "without rounding",
    ),
    Wrong(
        "q1b",
        "a caret",
        gini(last="return 1 - sum((c / n) ^ 2 for c in counts)"),
        "`^` is not a power",
    ),
    Wrong(
        "q1b", "lists only", gini(empty="if not counts or n == 0: return 0"), "may be a numpy array"
    ),
    Wrong(
        "q1b",
        "return in a loop",
        gini(last="for c in counts:\n        return 1 - (c / n) ** 2"),
        "inside the loop",
    ),
    Right("q1b", "numpy", gini(last="return 1 - np.square(np.array(counts) / n).sum()")),
    Right(
        "q1b",
        "chance of a mismatch",
        gini(last="return np.float32(sum(c / n * (1 - c / n) for c in counts))"),
    ),
    Mistake(
        "q1c",
        "natural logs",
        measures(entropy="-sum(c / n * np.log(c / n) for c in counts if c)"),
        "That uses natural logarithms. Entropy here is in bits: use `np.log2`.",
    ),
    Mistake(
        "q1c",
        "no minus sign",
        measures(entropy="sum(c / n * np.log2(c / n) for c in counts if c)"),
        "The logarithm of a share is negative, so the formula starts with a minus sign.",
    ),
    Mistake(
        "q1c",
        "0 log 0",
        measures(entropy="-sum(c / n * np.log2(c / n) for c in counts)"),
        "A class with no rows gives 0 times log 0, which is not a number. Skip such classes.",
    ),
    Mistake(
        "q1c",
        "accuracy, not error",
        measures(error="max(counts) / n"),
        "That is the share that the guess gets right. Error is the rest.",
    ),
    Mistake(
        "q1c",
        "smallest class",
        measures(error="min(counts) / n"),
        "The smallest share is the error only with two classes. Count every row outside the commonest.",
    ),
    Wrong("q1c", "empty node", measures(empty=""), "An empty node gives 0"),
    Right(
        "q1c",
        "scipy",
        "import scipy.stats" + measures(entropy="scipy.stats.entropy(counts, base=2)"),
    ),
    Right(
        "q1c",
        "math",
        "import math"
        + measures(
            entropy="sum(c / n * math.log(n / c, 2) for c in counts if c)",
            error="(n - sorted(counts)[-1]) / n",
        ),
    ),
    Mistake(
        "q1d",
        "unweighted mean",
        score_split(after="np.mean([entropy(c) for c in children])"),
        "That takes the plain mean of the children. Weight each by its share of the rows.",
    ),
    Mistake(
        "q1d",
        "weights not shares",
        score_split(after="sum(sum(c) * entropy(c) for c in children)"),
        "The weights should add up to 1: divide each child's size by the total.",
    ),
    Mistake(
        "q1d",
        "Gini, not entropy",
        score_split(gain="gini(parent) - np.average([gini(c) for c in children], weights=sizes)"),
        "That is the gain in Gini. This question uses `entropy`.",
    ),
    Mistake(
        "q1d",
        "ratio upside down",
        score_split(ratio="split_info / gain"),
        "The ratio is upside down: the gain goes on top.",
    ),
    Mistake(
        "q1d",
        "split information of the classes",
        score_split(info="entropy(parent)"),
        "Split information measures the children's sizes, not the classes. Give `sizes` to `entropy`.",
    ),
    Wrong(
        "q1d",
        "ten rows assumed",
        score_split(after="sum(sum(c) / 10 * entropy(c) for c in children)"),
        "any number of rows",
    ),
    Mistake(
        "q1d",
        "split information of the entropies",
        score_split(info="entropy([entropy(c) for c in children])", ratio="0"),
        "Split information measures the children's sizes, not their entropies. Give `sizes` to `entropy`.",
    ),
    Right("q1d", "np.average", score_split()),
    Right("q1d", "a tuple", score_split(result="gain, split_info, gain_ratio")),
    Mistake(
        "q1e",
        "observed values",
        thresholds(thresholds="distinct[:-1]"),
        "Those are the values themselves. Cut halfway between each value and the next.",
    ),
    Mistake(
        "q1e",
        "every observed value",
        thresholds(thresholds="distinct"),
        "Those are the values themselves. There is one midpoint between each value and the next.",
    ),
    Mistake(
        "q1e",
        "unweighted mean",
        thresholds(score="(ga + gb) / 2"),
        "That is the plain mean of the two sides. Weight each by its share of the rows.",
    ),
    Mistake(
        "q1e",
        "weights not shares",
        thresholds(score="len(a) * ga + len(b) * gb"),
        "The weights should add up to 1: divide by the total number of rows.",
    ),
    Mistake(
        "q1e",
        "gain, not Gini",
        thresholds(score="gini(np.bincount(labels)) - (len(a) * ga + len(b) * gb) / len(values)"),
        "Those are the gains. Return the weighted Gini itself.",
    ),
    Mistake(
        "q1e",
        "entropy, not Gini",
        thresholds(measure="entropy"),
        "That uses entropy. This question uses `gini`.",
    ),
    Wrong(
        "q1e",
        "sorted in place",
        thresholds(first="values.sort(); distinct = np.unique(values)"),
        "changed the data that it was passed",
    ),
    Wrong("q1e", "a global", thresholds(labels="diagnosis"), GLOBAL),
    Mistake(
        "q1e",
        "labels, not counts",
        thresholds(score="(len(a) * gini(a) + len(b) * gini(b)) / len(values)"),
        "`gini` was given the labels themselves. Give it the class counts, from `np.bincount`.",
    ),
    Mistake(
        "q1e",
        "classes counted as rows",
        thresholds(score="(2 * ga + 2 * gb) / len(values)"),
        "The `len` of the counts is the number of classes. A side's number of rows is their `sum`.",
    ),
    Right("q1e", "a loop", thresholds()),
    Right("q1e", "a table", thresholds(result='pd.DataFrame({"cut": thresholds, "gini": scores})')),
    Mistake(
        "q2a",
        "scored on the training rows",
        depth_curve(test="tree.score(X_train, y_train)"),
        "Both lists hold training accuracy. Score the second on `X_test` and `y_test`.",
    ),
    Mistake(
        "q2a",
        "fitted on the held-out rows",
        depth_curve(test="tree.fit(X_test, y_test).score(X_test, y_test)"),
        "The tree was fitted again on the held-out rows, so they are no test. Fit once, on the training rows.",
    ),
    Mistake(
        "q2a",
        "no max_depth",
        depth_curve(settings="random_state=seed"),
        "Every tree grew to full depth. Pass `max_depth=depth`.",
    ),
    Mistake(
        "q2a",
        "lists swapped",
        depth_curve(result="test, train"),
        "The two lists are swapped: training accuracy comes first.",
    ),
    Wrong("q2a", "no random_state", depth_curve(settings="max_depth=depth"), UNSEEDED),
    Wrong(
        "q2a", "the global seed", depth_curve(settings="max_depth=depth, random_state=SEED"), GLOBAL
    ),
    Wrong("q2a", "the global labels", depth_curve(labels="y_noisy"), GLOBAL),
    Mistake(
        "q2a",
        "seed typed in",
        depth_curve(settings="max_depth=depth, random_state=42"),
        "The check passes a seed of its own. Write `random_state=seed`, not a number.",
    ),
    Right("q2a", "predict and compare", depth_curve()),
    Right("q2a", "an array", depth_curve(result="np.array([train, test])")),
    Mistake(
        "q2b",
        "scored on the training rows",
        cv_curve(score="tree.fit(X, y).score(X, y)"),
        "That is accuracy on the rows that the tree was fitted on. Let `cross_val_score` fit and score.",
    ),
    Mistake(
        "q2b",
        "best fold",
        cv_curve(score="cross_val_score(tree, X, y, cv=5).max()"),
        "That is the luckiest fold. Take the mean of all five.",
    ),
    Mistake(
        "q2b",
        "no mean",
        cv_curve(score="cross_val_score(tree, X, y, cv=5)"),
        "Each depth has five scores here, one a fold. Append their mean.",
    ),
    Mistake(
        "q2b",
        "unstratified folds",
        cv_curve(score="cross_val_score(tree, X, y, cv=KFold(5)).mean()"),
        "`KFold` cuts other folds. Plain `cv=5` keeps the classes balanced in each.",
    ),
    Mistake(
        "q2b",
        "no max_depth",
        cv_curve(settings="random_state=seed"),
        "Every tree grew to full depth. Pass `max_depth=depth`.",
    ),
    Wrong("q2b", "no random_state", cv_curve(settings="max_depth=depth"), UNSEEDED),
    Wrong(
        "q2b",
        "a global",
        cv_curve(score="cross_val_score(tree, X_train, y_noisy, cv=5).mean()"),
        GLOBAL,
    ),
    Wrong(
        "q2b",
        "mean not called",
        cv_curve(score="cross_val_score(tree, X, y, cv=5).mean"),
        "never called",
    ),
    Right("q2b", "explicit folds", cv_curve()),
    Right(
        "q2b",
        "grid search",
        """
        from sklearn.model_selection import GridSearchCV
        def cv_curve(X, y, depths, seed):
            search = GridSearchCV(DecisionTreeClassifier(random_state=seed), {"max_depth": depths})
            return search.fit(X, y).cv_results_["mean_test_score"]
        """,
    ),
    Mistake(
        "q2c",
        "depth chosen on the test set",
        readings(depth="DEPTHS[np.argmax(noisy_curve[1])]"),
        "That is where the held-out curve peaks, and those rows must stay out of the choice. Use the cross-validation plot.",
    ),
    Mistake(
        "q2c",
        "depth chosen on the training rows",
        readings(depth="DEPTHS[np.argmax(noisy_curve[0])]"),
        "That is where training accuracy peaks, which rewards memorising. Use the cross-validation plot.",
    ),
    Mistake(
        "q2c",
        "bias at the wrong end",
        readings(bias="deep"),
        "A tree with high bias does poorly even on its training rows. Where is the training curve lowest?",
    ),
    Mistake(
        "q2c",
        "variance at the wrong end",
        readings(variance="shallow"),
        "A tree with high variance follows the accidents of its training rows. Where is the gap between the two curves widest?",
    ),
    Right("q2c", "capitals", readings(bias="Shallow", variance=" DEEP ")),
    Right("q2c", "a float", readings(depth="float(pd.Series(cv_scores, DEPTHS).idxmax())")),
    Mistake(
        "q3a",
        "diagonal left in",
        correlation(mean="table.mean()"),
        "That includes the diagonal, where each tree is compared with itself and scores 1. Leave it out.",
    ),
    Mistake(
        "q3a",
        "rows in place of trees",
        correlation(mean="np.corrcoef(votes.T)[np.triu_indices(votes.shape[1], 1)].mean()"),
        "That correlates the patients, not the trees. Each row of `votes` is a tree, so do not transpose it.",
    ),
    Mistake(
        "q3a",
        "diagonal counted as zeros",
        correlation(mean="(table.sum() - n) / n**2"),
        "The diagonal is out of the sum, but still in the count. Divide by the number of entries that are left.",
    ),
    Mistake(
        "q3a",
        "zeros of the triangle counted",
        correlation(mean="np.triu(table, 1).mean()"),
        "`np.triu` fills the rest of the table with zeros, and they went into the mean. Divide by the number of pairs.",
    ),
    Mistake(
        "q3a",
        "first pair only",
        correlation(mean="table[0, 1]"),
        "That is only the first pair of trees. Average over all the pairs.",
    ),
    Wrong(
        "q3a",
        "all ones dropped",
        correlation(mean="table[table < 0.9999].mean()"),
        "Leave out the diagonal only",
    ),
    Right("q3a", "subtract the diagonal", correlation()),
    Right(
        "q3a",
        "pandas",
        correlation(mean="pd.DataFrame(votes).T.corr().mask(np.eye(n, dtype=bool)).mean().mean()"),
    ),
    Mistake(
        "q3b",
        "votes on the training rows",
        sweep(X="X_train", one="(votes == np.asarray(y_train)).mean()"),
        "Those votes are on the training rows, which the trees have memorised. Use `X_test` and `y_test`.",
    ),
    Mistake(
        "q3b",
        "the forest's accuracy",
        sweep(one="forest.score(X_test, y_test)"),
        "`one_tree` holds the whole forest's accuracy. Compare each tree's own votes with `y_test`.",
    ),
    Mistake(
        "q3b",
        "held-out score as OOB",
        sweep(oob="forest.score(X_test, y_test)"),
        "`oob` holds the held-out score. The out-of-bag one is `forest.oob_score_`.",
    ),
    Mistake(
        "q3b",
        "no max_features",
        sweep(settings="random_state=seed"),
        "Every forest is the same. Pass `max_features=max_features`.",
    ),
    Mistake(
        "q3b",
        "100 trees typed in",
        sweep(trees="100"),
        "That forest has 100 trees, whatever is asked for. Pass `n_estimators=n_trees`.",
    ),
    Wrong("q3b", "no random_state", sweep(settings="max_features=m"), UNSEEDED),
    Mistake(
        "q3b",
        "right votes, not their share",
        sweep(one="(votes == np.asarray(y_test)).sum() / len(votes)"),
        "That is the number of patients that a tree gets right. Take the `.mean()` of the whole comparison.",
    ),
    Mistake(
        "q3b",
        "oob_score, the setting",
        sweep(oob="forest.oob_score"),
        "`oob_score` is the setting that was passed in. The result is `oob_score_`, with an underscore.",
    ),
    Wrong("q3b", "the notebook's forest", sweep().replace("forest = ", "model = "), GLOBAL),
    Mistake(
        "q3b",
        "the first tree only",
        sweep(one="np.mean(votes[0] == np.asarray(y_test))"),
        "That is the first tree alone. Compare all of `votes` with the labels, and take the mean.",
    ),
    Right("q3b", "an extra column", sweep()),
    Right("q3b", "a list of dicts", sweep(result="rows")),
    Mistake(
        "q3c",
        "most random",
        "bagging_max_features = 1",
        "That is the most random forest of all. In bagging a split chooses freely among the features.",
    ),
    Mistake(
        "q3c",
        "the default",
        "bagging_max_features = 5",
        "That is scikit-learn's default, the square root of the number of features. Bagging hides none of them.",
    ),
    Wrong("q3c", "None", "bagging_max_features = None", "should be one number"),
    Right("q3c", "the last option", "bagging_max_features = OPTIONS[-1]"),
    Right("q3c", "counted", "bagging_max_features = float(len(X_train.columns))"),
    Mistake(
        "q4a",
        "training rows permuted",
        importances(test="forest, X_train, y_train"),
        "`on_test` was measured on the training rows. Pass `X_test` and `y_test`.",
    ),
    Mistake(
        "q4a",
        "fitted on the held-out rows",
        importances(test="grow(X_test, y_test), X_test, y_test"),
        "The forest was fitted again on the held-out rows, so they are no test. Fit once, on the training rows.",
    ),
    Mistake(
        "q4a",
        "spread, not mean",
        importances(field="importances_std"),
        "Those are the spreads over the shuffles. Use `.importances_mean`.",
    ),
    Mistake(
        "q4a",
        "other repeats",
        importances(settings="n_repeats=10, random_state=seed"),
        "That used ten shuffles. Pass `n_repeats=5`.",
    ),
    Wrong("q4a", "no random_state", importances(settings="n_repeats=5"), UNSEEDED),
    Wrong("q4a", "X and y pasted", importances(test="forest, X, y"), "is passed `X_train`"),
    Right("q4a", "sorted", importances(order='.sort_values("on_test")')),
    Right("q4a", "a dict of columns", importances(order='.to_dict("list")')),
    Mistake(
        "q4b",
        "pandas undid the shuffle",
        shuffle(values="X[columns].iloc[order]"),
        "Nothing moved. Return the copy, and assign it bare values, from `.to_numpy()`: otherwise pandas lines them up by row label again.",
    ),
    Mistake(
        "q4b",
        "whole rows shuffled",
        shuffle(result="X.iloc[order].reset_index(drop=True)"),
        "Every column moved. Only those in `columns` should.",
    ),
    Mistake(
        "q4b",
        "order inverted",
        shuffle(values="X[columns].to_numpy()[np.argsort(order)]"),
        "That sends row i to position `order[i]`. It should fetch row `order[i]` into position i.",
    ),
    Wrong("q4b", "changed in place", shuffle(start="X"), "changed the data that it was passed"),
    Wrong("q4b", "the original returned", shuffle(result="X"), "Return the copy"),
    Wrong("q4b", "copy not called", shuffle(start="X.copy"), "never called"),
    Right("q4b", "both columns at once", shuffle()),
    Right(
        "q4b", "reset the labels", shuffle(values="X[columns].iloc[order].reset_index(drop=True)")
    ),
]
