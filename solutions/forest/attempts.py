"""Model-written answers, wrong and right. `forestlab check` runs each in place of the solution."""

from forestlab.authoring.attempts import Mistake, Right, Wrong, vary

counts = vary(
    """
import math
_, k, m, d = applicants.nunique()
job_splits = {job}
education_splits = {education}
income_splits = {income}
""",
    job="(2**k - 2) / 2",
    education="m - 1",
    income="d - 1",
)

best_split = vary(
    """
def best_split(X, y):
    best, lowest = None, np.inf
    for column in {columns}:
        {each_column}
        for threshold in {thresholds}:
            score = weighted_gini({labels}, {goes_left})
            if {better}:
                {keep}
    return {result}
""",
    columns="X.columns",
    each_column="",
    thresholds="midpoints(X[column])",
    labels="y",
    goes_left="X[column] <= threshold",
    better="score < lowest",
    keep="best, lowest = (column, threshold), score",
    result="best",
)

grow = vary(
    """
def grow(X, y, depth):
    if {stop}:
        return {leaf}
    column, threshold = best_split({table})
    goes_left = {goes_left}
    left = {left}
    right = {right}
    return {result}
""",
    stop="depth == 0 or cannot_split(X, y)",
    leaf="commonest(y)",
    table="X, y",
    goes_left="X[column] <= threshold",
    left="grow(X[goes_left], y[goes_left], depth - 1)",
    right="grow(X[~goes_left], y[~goes_left], depth - 1)",
    result="dict(column=column, threshold=threshold, left=left, right=right)",
)

pruning = vary(
    """
from sklearn.model_selection import cross_validate
def pruning_curve(X, y, settings, seed):
    leaves, accuracy = [], []
    for setting in settings:
        tree = DecisionTreeClassifier({options}){fit}
        leaves.append({size})
        accuracy.append({score})
    return {result}
""",
    options="random_state=seed, **setting",
    fit=".fit(X, y)",
    size="tree.get_n_leaves()",
    score="np.mean(cross_val_score(tree, X, y, cv=5))",
    result="leaves, accuracy",
)

pricing = vary(
    """
impurity, leaves = subtrees["impurity"], subtrees["leaves"]
at = (impurity + alpha * leaves).argmin()
leaves_kept = {kept}
lowest_cost = {cost}
""",
    kept="leaves[at]",
    cost="impurity[at] + alpha * leaves[at]",
)

left_out = vary(
    "def left_out(bag):\n    return {rows}",
    rows="[row for row in range(len(bag)) if row not in bag]",
)

tree_votes = vary(
    """
def tree_votes(X, y, X_new, bags, seed):
    votes = []
    for bag in bags:
        tree = DecisionTreeClassifier({options}).fit({rows})
        votes.append({vote})
    return {result}
""",
    options="random_state=seed",
    rows="X.iloc[bag], y.iloc[bag]",
    vote="tree.predict(X_new)",
    result="np.array(votes)",
)

majority = vary(
    "def majority(votes):\n    return {says}",
    says="[int(sum(column) > len(column) / 2) for column in votes.T]",
)

oob = vary(
    """
out = np.array([[row not in bag for row in range(6)] for bag in toy["bags"]])
right = np.equal(toy["votes"], toy["classes"])
share = np.mean([right[out[:, row], row].mean() > 0.5 for row in range(6)])
voters = {voters}
oob_accuracy = {accuracy}
""",
    voters='sum(toy["row"] not in bag for bag in toy["bags"])',
    accuracy="share",
)

variance = vary(
    "s, B = sigma_squared, few_trees\nforest_variance = {forest}\nvariance_floor = {floor}",
    forest="s * (rho + (1 - rho) / B)",
    floor="rho * s",
)

UNSEEDED, GLOBAL = "without the seed", "whatever it is passed"

ATTEMPTS = [
    Mistake(
        "q1a",
        "every subset",
        counts(job="2**k"),
        "That counts every way to send the jobs left or right. Some leave a side empty, and the rest come in mirror-image pairs.",
    ),
    Mistake(
        "q1a",
        "mirror images",
        counts(job="2**k - 2"),
        "That counts each grouping twice: swapping the sides does not make a new split.",
    ),
    Mistake(
        "q1a",
        "an empty side",
        counts(job="2 ** (k - 1)"),
        "Nearly. One of those groupings puts every job on the same side.",
    ),
    Mistake(
        "q1a",
        "one against the rest",
        counts(job="k"),
        "That sets each job alone against the rest. A side may also hold two jobs, or more.",
    ),
    Mistake(
        "q1a",
        "jobs in order",
        counts(job="k - 1"),
        "That keeps the jobs in an order, but they have none: any of them may go together.",
    ),
    Mistake(
        "q1a",
        "order ignored",
        counts(education="2 ** (m - 1) - 1"),
        "That groups the levels freely. An ordinal split keeps the order: low levels on one side, high on the other.",
    ),
    Mistake(
        "q1a",
        "levels, not gaps",
        counts(education="m"),
        "That is the number of levels. A cut goes between two neighbouring levels.",
    ),
    Mistake(
        "q1a",
        "repeated incomes",
        counts(income="len(applicants) - 1"),
        "That cuts between every two rows, but no threshold can part two equal incomes. Use the distinct values.",
    ),
    Mistake(
        "q1a",
        "incomes, not gaps",
        counts(income="d"),
        "That is the number of distinct incomes. A cut goes between two neighbouring ones.",
    ),
    Mistake(
        "q1a",
        "mirror images and one more",
        counts(job="2**k - 1"),
        "That still counts each grouping twice, and one with an empty side. Swapping the sides does not make a new split.",
    ),
    Right("q1a", "by formula", counts()),
    Right(
        "q1a",
        "by listing",
        counts(
            job="sum(math.comb(k, size) for size in range(1, k)) // 2",
            income='len(np.diff(np.unique(applicants["income"])))',
        ),
    ),
    Mistake(
        "q2a",
        "best never replaced",
        best_split(better="score > lowest"),
        "It seems that `best` is never replaced. Do that whenever a score is below `lowest`, and keep `return best` as the last line.",
    ),
    Mistake(
        "q2a",
        "lowest never updated",
        best_split(keep="best = column, threshold"),
        "That is the last split that was tried. Compare inside the inner loop, and when you replace `best`, put its score in `lowest` too.",
    ),
    Mistake(
        "q2a",
        "first column only",
        best_split(columns="X.columns[:1]"),
        "That is the best split of the first column only. Is your `return` inside a loop?",
    ),
    Mistake(
        "q2a",
        "last column only",
        best_split(each_column="lowest = np.inf"),
        "That is the best split of the last column only. Set `lowest` once, above both loops, and compare inside both.",
    ),
    Mistake(
        "q2a",
        "observed values",
        best_split(thresholds="np.unique(X[column])"),
        "That threshold is one of the column's own values. Loop over its `midpoints`.",
    ),
    Mistake(
        "q2a",
        "score for threshold",
        best_split(keep="best, lowest = (column, score), score"),
        "The second item is the split's score. It should be the threshold.",
    ),
    Mistake(
        "q2a",
        "pair backwards",
        best_split(result="best[::-1]"),
        "The pair is backwards: the column comes first.",
    ),
    Mistake(
        "q2a",
        "only the score",
        best_split(result="lowest"),
        "That is the best score. Return the column and the threshold that gave it.",
    ),
    Wrong("q2a", "a global", best_split(labels="survived_train"), GLOBAL),
    Wrong(
        "q2a",
        "rows by label",
        best_split(goes_left="[X[column][i] <= threshold for i in range(len(X))]"),
        "row labels have gaps",
    ),
    Wrong(
        "q2a",
        "rounded",
        best_split(keep="best, lowest = (column, round(threshold, 1)), score"),
        "without rounding",
    ),
    Right(
        "q2a",
        "the last of a tie",
        best_split(better="score <= lowest + 1e-12", goes_left="X[column].values < threshold"),
    ),
    Right(
        "q2a",
        "min of a list",
        """
def best_split(X, y):
    return list(min((weighted_gini(y, X[c] > t), c, t) for c in X for t in midpoints(X[c]))[1:])
""",
    ),
    Mistake(
        "q2b",
        "depth not lowered",
        grow(
            left="grow(X[goes_left], y[goes_left], depth)",
            right="grow(X[~goes_left], y[~goes_left], depth)",
        ),
        "That tree is too deep. Give each side `depth - 1`, and stop when `depth` is 0.",
    ),
    Wrong(
        "q2b",
        "stops below 0",
        grow(stop="depth < 0 or cannot_split(X, y)"),
        "That tree is too deep",
    ),
    Mistake(
        "q2b",
        "stops at 1",
        grow(stop="depth <= 1 or cannot_split(X, y)"),
        "That stops too soon: at depth 1 there is still a question to ask. Stop at 0.",
    ),
    Wrong(
        "q2b",
        "and, not or",
        grow(stop="depth == 0 and cannot_split(X, y)"),
        "either is enough",
    ),
    Mistake(
        "q2b",
        "sides swapped",
        grow(goes_left="X[column] > threshold"),
        "Left and right are swapped. The rows at or below the threshold go left.",
    ),
    Mistake(
        "q2b",
        "rows not divided",
        grow(left="grow(X, y, depth - 1)", right="grow(X, y, depth - 1)"),
        "Both sides seem to be grown on the same rows. Give the left side `goes_left`, and the right side `~goes_left`, of both `X` and `y`.",
    ),
    Wrong(
        "q2b",
        "no tilde",
        grow(right="grow(X[goes_left], y[goes_left], depth - 1)"),
        "grown on the same rows",
    ),
    Mistake(
        "q2b",
        "pure nodes split",
        grow(stop="depth == 0"),
        "That splits a node whose rows all have one class. Stop also when `cannot_split(X, y)`.",
    ),
    Mistake(
        "q2b",
        "no recursion",
        grow(left="commonest(y[goes_left])", right="commonest(y[~goes_left])"),
        "Both sides are leaves, although there is a question left to ask. Call `grow` on each side.",
    ),
    Wrong(
        "q2b",
        "labels not divided",
        grow(left="grow(X[goes_left], y, depth - 1)", right="grow(X[~goes_left], y, depth - 1)"),
        "of both `X` and `y`",
    ),
    Wrong("q2b", "a global", grow(table="people_train, survived_train"), GLOBAL),
    Wrong(
        "q2b", "cannot_split not called", grow(stop="depth == 0 or cannot_split"), "never called"
    ),
    Wrong("q2b", "the root's split", grow().replace("best_split(X, y)", "first_split"), GLOBAL),
    Right(
        "q2b",
        "loc and mode",
        grow(
            leaf="y.mode()[0]",
            left="grow(X.loc[goes_left], y.loc[goes_left], depth - 1)",
            right="grow(X[X[column] > threshold], y[X[column] > threshold], depth - 1)",
        ),
    ),
    Right(
        "q2b",
        "a tuple",
        grow(stop="not depth or y.nunique() == 1", result="column, threshold, left, right"),
    ),
    Mistake(
        "q3a",
        "training accuracy",
        pruning(score="tree.score(X, y)"),
        "That is accuracy on the rows that the tree was fitted to, which always favours the biggest tree. Use `cross_val_score`.",
    ),
    Mistake(
        "q3a",
        "setting not used",
        pruning(options="random_state=seed"),
        "Every tree is the full tree. Pass `**setting` when you make it.",
    ),
    Mistake(
        "q3a",
        "depth, not leaves",
        pruning(size="tree.get_depth()"),
        "Those are the trees' depths. Count their leaves, with `.get_n_leaves()`.",
    ),
    Mistake(
        "q3a",
        "no mean",
        pruning(score="cross_val_score(tree, X, y, cv=5)"),
        "That appends all five scores. Append their `.mean()`.",
    ),
    Mistake(
        "q3a",
        "lists swapped",
        pruning(result="accuracy, leaves"),
        "The two lists are swapped: the leaves come first.",
    ),
    Wrong("q3a", "not fitted", pruning(fit=""), "fit it before you count"),
    Wrong(
        "q3a",
        "no stars",
        pruning(options="random_state=seed, criterion=setting"),
        "with `**setting`",
    ),
    Wrong("q3a", "no random_state", pruning(options="**setting"), UNSEEDED),
    Wrong("q3a", "the global seed", pruning(options="random_state=SEED, **setting"), GLOBAL),
    Wrong("q3a", "method not called", pruning(size="tree.get_n_leaves"), "never called"),
    Wrong(
        "q3a",
        "append outside the loop",
        pruning().replace("        accuracy.", "    accuracy."),
        "outside the loop",
    ),
    Right(
        "q3a",
        "set_params",
        pruning(
            options="random_state=seed",
            fit=".set_params(**setting).fit(X.values, y.values)",
            size="len(set(tree.apply(X.values)))",
        ),
    ),
    Right(
        "q3a",
        "cross_validate",
        pruning(
            score='cross_validate(tree, X, y)["test_score"].mean()',
            result='pd.DataFrame({"leaves": leaves, "accuracy": accuracy})',
        ),
    ),
    Mistake(
        "q3b",
        "lowest impurity",
        pricing(kept="leaves.max()"),
        "That tree has the lowest impurity, but every leaf has a price. Add that before you compare.",
    ),
    Mistake(
        "q3b",
        "fewest leaves",
        pricing(kept="leaves.min()"),
        "That tree pays least for its leaves, but its impurity counts too. Compare the sums.",
    ),
    Mistake(
        "q3b",
        "price left out",
        pricing(cost="impurity[at]"),
        "That is the tree's impurity alone. Add the price of its leaves.",
    ),
    Mistake(
        "q3b",
        "price paid once",
        pricing(cost="impurity[at] + alpha"),
        "That pays for a single leaf. Multiply the price by the number of leaves.",
    ),
    Mistake(
        "q3b",
        "added first",
        pricing(cost="(impurity[at] + alpha) * leaves[at]"),
        "Only the price is multiplied by the leaves. Add the impurity afterwards.",
    ),
    Right("q3b", "three decimals", pricing(cost="round(impurity[at] + alpha * leaves[at], 3)")),
    Right(
        "q3b",
        "in quotes",
        pricing(kept="str(leaves[at])", cost='f"{min(impurity + alpha * leaves):.3f}"'),
    ),
    Mistake(
        "q4a",
        "rows in the bag",
        left_out(rows="set(bag)"),
        "Those are the rows that are in the bag. Return the others.",
    ),
    Mistake(
        "q4a",
        "counted from 1",
        left_out(rows="set(range(1, len(bag) + 1)) - set(bag)"),
        "Row numbers start at 0, and the last is `len(bag) - 1`.",
    ),
    Mistake(
        "q4a",
        "up to the largest",
        left_out(rows="set(range(max(bag))) - set(bag)"),
        "That misses the last rows. The table has `len(bag)` rows, whatever the largest number drawn.",
    ),
    Mistake(
        "q4a",
        "a count",
        left_out(rows="len(bag) - len(set(bag))"),
        "That is how many rows are left out. Return their row numbers.",
    ),
    Mistake(
        "q4a",
        "a mask",
        left_out(rows="~np.isin(range(len(bag)), bag)"),
        "That is a True or False for each row. Return the numbers of the rows that are True.",
    ),
    Wrong("q4a", "a global", left_out(rows="set(range(len(X_train))) - set(bag)"), GLOBAL),
    Wrong(
        "q4a",
        "a list outside",
        "kept = []\n" + left_out(rows="kept.extend(set(range(len(bag))) - set(bag)) or kept"),
        "Make it inside",
    ),
    Wrong("q4a", "n from the task", left_out(rows="set(range(n)) - set(bag)"), "is passed `bag`"),
    Right("q4a", "np.where", left_out(rows="np.where(np.bincount(bag, minlength=len(bag)) == 0)")),
    Right("q4a", "a list", left_out()),
    Right("q4a", "setdiff1d", left_out(rows="np.setdiff1d(np.arange(bag.size), bag)")),
    Mistake(
        "q4b",
        "bag not used",
        tree_votes(rows="X, y"),
        "Every tree was fitted on all the rows, so they are all the same tree. Fit each on its own bag.",
    ),
    Mistake(
        "q4b",
        "labels not picked",
        tree_votes(rows="X.iloc[bag], y"),
        "The rows come from the bag but the labels do not, so they no longer belong together. Pick both with `.iloc[bag]`.",
    ),
    Mistake(
        "q4b",
        "repeats dropped",
        tree_votes(rows="X[X.index.isin(bag)], y[y.index.isin(bag)]"),
        "That uses each drawn row once. A row that was drawn twice should count twice: use `.iloc[bag]`.",
    ),
    Mistake(
        "q4b",
        "training rows predicted",
        tree_votes(vote="tree.predict(X)"),
        "Those are predictions for the training rows. Predict `X_new`.",
    ),
    Mistake(
        "q4b",
        "probabilities",
        tree_votes(vote="tree.predict_proba(X_new)"),
        "Those are probabilities, two for each patient. A vote is a class: use `.predict`.",
    ),
    Mistake(
        "q4b",
        "last tree only",
        tree_votes(result="np.array(votes[-1:])"),
        "Only the last tree voted. Indent the `append` so that it is inside the loop.",
    ),
    Wrong("q4b", "no iloc", tree_votes(rows="X[bag], y[bag]"), "`X.iloc[bag]`"),
    Wrong("q4b", "no random_state", tree_votes(options=""), UNSEEDED),
    Wrong("q4b", "the global seed", tree_votes(options="random_state=SEED"), GLOBAL),
    Wrong("q4b", "a global", tree_votes(vote="tree.predict(X_test)"), GLOBAL),
    Right(
        "q4b",
        "arrays",
        tree_votes(
            rows="X.values[bag], y.values[bag]",
            vote="list(tree.predict(X_new.values))",
            result="votes",
        ),
    ),
    Right(
        "q4b",
        "loc",
        tree_votes(rows="X.loc[bag], y[bag]", vote="tree.predict_proba(X_new).argmax(axis=1)"),
    ),
    Mistake(
        "q4c",
        "across the patients",
        majority(says="votes.mean(axis=1) > 0.5"),
        "That gives one answer for each tree. A patient's votes are a column, which is `axis=0`.",
    ),
    Mistake(
        "q4c",
        "shares",
        majority(says="votes.mean(axis=0)"),
        "Those are the shares of trees that say 1. Turn each into a class, by comparing it with a half.",
    ),
    Mistake(
        "q4c",
        "any vote wins",
        majority(says="votes.sum(axis=0) > 0.5"),
        "A single 1 wins there. Compare the share of the trees with a half, not their number.",
    ),
    Mistake(
        "q4c",
        "tie gives 1",
        majority(says="votes.mean(axis=0) >= 0.5"),
        "A tie should give 0. Class 1 needs more than half: use `>`.",
    ),
    Mistake(
        "q4c",
        "100 trees assumed",
        majority(says="votes.sum(axis=0) > 50"),
        "No patient gets a 1. There can be any number of trees: `len(votes)` says how many.",
    ),
    Wrong("q4c", "a global", majority(says="test_votes.mean(axis=0) > 0.5"), GLOBAL),
    Wrong(
        "q4c",
        "an if on the array",
        majority(says="1 if votes.mean(axis=0) > 0.5 else 0"),
        "needs no `if`",
    ),
    Right("q4c", "a loop", majority()),
    Right("q4c", "True and False", majority(says="2 * votes.sum(axis=0) > len(votes)")),
    Right("q4c", "commonest", majority(says="np.apply_along_axis(commonest, 0, votes)")),
    Right("q4c", "rounded", majority(says="pd.DataFrame(votes).mean().round()")),
    Mistake(
        "q4d",
        "in-bag trees",
        oob(voters='sum(toy["row"] in bag for bag in toy["bags"])'),
        "Those trees trained on the row, so they know its answer. Count the others.",
    ),
    Mistake(
        "q4d",
        "all the trees",
        oob(voters='len(toy["bags"])'),
        "That is every tree. Only a tree whose bag lacks the row may vote on it.",
    ),
    Mistake(
        "q4d",
        "every tree votes",
        oob(accuracy="np.mean(right.mean(axis=0) > 0.5)"),
        "That is the training accuracy, in which trees vote on rows that they have seen. Cross those predictions out first.",
    ),
    Mistake(
        "q4d",
        "votes, not rows",
        oob(accuracy="right[out].mean()"),
        "That is the share of single votes that are right. Take each row's majority first, then count rows.",
    ),
    Mistake(
        "q4d",
        "the error",
        oob(accuracy="1 - share"),
        "That is the share of rows that come out wrong. Accuracy is the rest.",
    ),
    Mistake(
        "q4d",
        "a count",
        oob(accuracy="round(6 * share)"),
        "That is a number of rows. Divide it by how many rows there are.",
    ),
    Wrong("q4d", "a percentage", oob(accuracy="round(100 * share)"), "looks like a percentage"),
    Wrong("q4d", "one decimal", oob(accuracy="round(share, 1)"), "Keep more decimals"),
    Right("q4d", "a fraction", oob(accuracy="round(6 * share) / 6")),
    Right("q4d", "two decimals, cut off", oob(accuracy="int(100 * share) / 100")),
    Mistake(
        "q5a",
        "independent trees",
        variance(forest="s / B"),
        "That would be right for independent trees. These are correlated, so use both terms.",
    ),
    Mistake(
        "q5a",
        "second term only",
        variance(forest="(1 - rho) * s / B"),
        "That is the second term alone. Add the first.",
    ),
    Mistake(
        "q5a",
        "no one minus rho",
        variance(forest="rho * s + s / B"),
        "The second term lacks its factor of one minus the correlation.",
    ),
    Mistake(
        "q5a",
        "squared again",
        variance(forest="s**2 * (rho + (1 - rho) / B)"),
        "The number that you were given is the variance already. Do not square it again.",
    ),
    Mistake(
        "q5a",
        "falls to nothing",
        variance(floor="0"),
        "Only the second term shrinks as trees are added. The first does not depend on their number.",
    ),
    Mistake(
        "q5a",
        "the part removed",
        variance(floor="(1 - rho) * s"),
        "That is the part that averaging removes. What is left?",
    ),
    Right("q5a", "factored", variance()),
    Right(
        "q5a",
        "a million trees",
        variance(
            forest="round(s / B + rho * s * (B - 1) / B, 1)", floor="rho * s + (1 - rho) * s / 1e6"
        ),
    ),
]
