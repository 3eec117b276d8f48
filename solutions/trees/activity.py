# %%
from forestlab.authoring.preview import preview

grader, show = preview()  # for running this file in Jupyter; the build leaves this cell out

# %% [markdown]
# # Growing and breaking decision trees
#
# In the next hour you will work out how a tree picks its questions, watch one memorise its
# mistakes, see why a crowd of trees does better, and make a random number look important.
#
# Work in a group of two or three, at one screen, and swap the typist at each part. At each
# **Predict**, agree on a guess *before* you run anything. Wrong guesses cost nothing, and they are
# the ones that you will remember.
#
# | Warm-up | 1. Impurity | 2. Depth | 3. Forests | 4. Importance | 5. Your own |
# |---|---|---|---|---|---|
# | 3 min | 20 min | 11 min | 9 min | 10 min | 7 min |

# %%
from itertools import pairwise

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.inspection import permutation_importance
from sklearn.model_selection import cross_val_score
from sklearn.tree import DecisionTreeClassifier

SEED = 42  # leave this as it is, so that your results match the checks

# %% [markdown]
# ## Warm-up (3 minutes, not graded)
#
# Answer each one aloud, then click it to compare.
#
# <details><summary><b>What has a trained tree learned, and how does it classify a new row?</b></summary>
#
# A set of nested yes-or-no questions, each about one feature. A new row follows its answers from
# the root to a leaf, and gets the commonest class among the training rows in that leaf.
# </details>
#
# <details><summary><b>We want few errors. So why not pick the split that lowers the error most?</b></summary>
#
# A split can make one side pure and still leave the same class in the majority on both sides. The
# error then does not move, although the split is progress. You will meet such a split in part 1.
# </details>
#
# <details><summary><b>A tree makes no error on its training rows. What does that prove?</b></summary>
#
# Only that it grew enough leaves to tell those rows apart. It could do that with labels from a
# coin toss. Only rows that it has never seen can show whether it learned anything.
# </details>

# %% [markdown]
# ## Part 1. How does a tree pick its question? (20 minutes)
#
# A tree looks for the split that leaves its rows least mixed. If a share $p_k$ of a node's rows is
# in class $k$, the node's **Gini impurity** is $1 - \sum_k p_k^2$.
#
# A split is scored by the Gini of its children, **each weighted by its share of the rows**. Its
# **gain** is the parent's Gini minus that score.
#
# ### q1a. One split, on paper
#
# | | Class 0 | Class 1 |
# |---|---|---|
# | Parent | {{ parent_0 }} | {{ parent_1 }} |
# | Left child | {{ left_0 }} | {{ left_1 }} |
# | Right child | {{ right_0 }} | {{ right_1 }} |
#
# Work out the three numbers below, and type each to three decimals. Python makes a fine
# calculator: you may type a sum such as `(2/5)**2 + 0.1` in place of a number. A power is
# `**`, not `^`.

# %%
parent, left, right = grader.load("parent", "left", "right")  # the table's rows, as lists
# BEGIN SOLUTION NO PROMPT
_gini = [2 * a * b / (a + b) ** 2 for a, b in (parent, left, right)]
# END SOLUTION

parent_gini = _gini[0]  # SOLUTION
split_gini = (sum(left) * _gini[1] + sum(right) * _gini[2]) / sum(parent)  # SOLUTION
gini_gain = parent_gini - split_gini  # SOLUTION

# %%
grader.check("q1a")

# %% [markdown]
# ### q1b. Gini, for any node
#
# Now teach it to the computer. `counts` is a list or an array with the number of rows in each
# class, such as `[3, 1]` or `[2, 0, 6]`: there can be any number of classes. Return the Gini
# impurity, not rounded. An empty node, such as `[0, 0]`, has impurity 0.


# %%
def gini(counts):
    if sum(counts) == 0:
        return 0.0
    shares = np.array(counts) / sum(counts)
    impurity = 1 - (shares**2).sum()  # SOLUTION
    return impurity


# %%
grader.check("q1b")

# %% [markdown]
# ### q1c. Two other measures
#
# - **Entropy** is $-\sum_k p_k \log_2 p_k$. Use `np.log2`. A class with no rows has no logarithm, so
#   leave it out: `shares[shares > 0]` keeps the others.
# - **Error** is $1 - \max_k p_k$: the share that you get wrong by guessing the commonest class.
#
# **Predict:** as a node goes from all class 0 to all class 1, where is each measure highest? Which
# of the three is made of straight lines?


# %%
def entropy(counts):
    if sum(counts) == 0:
        return 0.0
    shares = np.array(counts) / sum(counts)
    # BEGIN SOLUTION
    present = shares[shares > 0]
    return -(present * np.log2(present)).sum()
    # END SOLUTION


def error(counts):
    if sum(counts) == 0:
        return 0.0
    shares = np.array(counts) / sum(counts)
    # BEGIN SOLUTION
    return 1 - shares.max()
    # END SOLUTION


# %%
grader.check("q1c")

# %%
if grader.ready("q1b", "q1c"):
    show.impurity_curves(gini, entropy, error)

# %% [markdown]
# **Notice** that all three are 0 for a pure node and highest at half and half. Gini and entropy
# bulge, so they reward any split whose children differ in their mix. Error is straight on each
# side, so it rewards a split only when the majority changes in a child.
#
# ### q1d. Which question should a bank ask first?
#
# Here are ten borrowers (after Tan et al., *Introduction to Data Mining*; income in thousands).

# %%
loans = grader.load("loans")
loans

# %% [markdown]
# Splitting on `home_owner` turns the parent `[7, 3]` (repaid, defaulted) into the children
# `[[3, 0], [4, 3]]`. A split can have any number of children. Complete its three scores:
#
# - `gain`: the parent's **entropy**, minus the children's entropies weighted by their sizes
#   (`np.average(values, weights=sizes)` is a weighted mean);
# - `split_info`: the entropy of the list of the children's *sizes*, which is high when a split
#   shatters the rows into many small groups;
# - `gain_ratio`: `gain` divided by `split_info`.
#
# **Predict:** which has the highest gain: home owner, marital status, income, or the customer's ID?


# %%
def score_split(parent, children):
    sizes = [sum(child) for child in children]
    entropies = [entropy(child) for child in children]
    gain = entropy(parent) - np.average(entropies, weights=sizes)  # SOLUTION
    split_info = entropy(sizes)  # SOLUTION
    gain_ratio = gain / split_info  # SOLUTION
    return {"gain": gain, "split_info": split_info, "gain_ratio": gain_ratio}


# %%
grader.check("q1d")

# %%
if grader.ready("q1c", "q1d"):
    show.loan_splits(loans, score_split, error)

# %% [markdown]
# **Notice** that the ID wins on gain: ten children of one row each are perfectly pure, and say
# nothing about the next customer. Gain ratio puts income first, which is the question to ask, but
# the ID still beats home owner and marital status. No formula replaces taking the ID out of the
# table. Notice too that error gives home owner no gain at all, although no home owner defaulted.
#
# ### q1e. Where should a number be cut?
#
# From here the rows are 569 breast tumours, with 30 measurements of their cells (Wolberg,
# Mangasarian and Street; "worst" means largest). Class 0 is malignant and class 1 benign. Your
# section has its own 70% of the rows for training; the other 30% are **held out** for testing.

# %%
X_train, y_train, X_test, y_test = grader.load("X_train", "y_train", "X_test", "y_test")
radius, diagnosis = grader.load("radius", "diagnosis")  # one training column and its labels

# %% [markdown]
# To split on a number, a tree tries every **midpoint** between neighbouring distinct values: for
# the values 4, 1, 2, 2 it tries 1.5 and 3. Rows with `value <= threshold` go left.
#
# `values` and `labels` are numpy arrays, and the loop gives you each pair of neighbours. Find:
#
# - `threshold`: their midpoint;
# - `left_counts` and `right_counts`: the class counts on each side. `labels[values <= threshold]`
#   picks the labels on the left, and `np.bincount(some_labels, minlength=2)` counts the classes;
# - `score`: the split's weighted **Gini**, as you did on paper.
#
# **Predict:** will the best threshold be near an end of the range, or well inside it?


# %%
def sweep_thresholds(values, labels):
    thresholds, scores = [], []
    for low, high in pairwise(np.unique(values)):
        threshold = (low + high) / 2  # SOLUTION
        left_counts = np.bincount(labels[values <= threshold], minlength=2)  # SOLUTION
        right_counts = np.bincount(labels[values > threshold], minlength=2)  # SOLUTION
        # BEGIN SOLUTION NO PROMPT
        weighted = sum(left_counts) * gini(left_counts) + sum(right_counts) * gini(right_counts)
        # END SOLUTION
        score = weighted / len(labels)  # SOLUTION
        thresholds.append(threshold)
        scores.append(score)
    return thresholds, scores


radius_sweep = sweep_thresholds(radius, diagnosis)

# %%
grader.check("q1e")

# %%
if grader.ready("q1e"):
    stump = DecisionTreeClassifier(max_depth=1).fit(radius.reshape(-1, 1), diagnosis)
    show.threshold_sweep(radius_sweep, stump.tree_.threshold[0])

# %% [markdown]
# **Notice** that your lowest point is exactly where scikit-learn's one-question tree cuts. That is
# the whole algorithm: do this for every feature, take the best, and repeat inside each child.
#
# ## Part 2. How deep should a tree grow? (11 minutes)
#
# Real labels have mistakes in them. `y_noisy` is `y_train` with 10% of the diagnoses flipped at
# random. The held-out labels are left correct.

# %%
y_noisy = grader.load("y_noisy")
DEPTHS = [1, 2, 3, 4, 5, 6, 8, 10, 12, 16]

# %% [markdown]
# ### q2a. Accuracy against depth
#
# For each depth, fit `DecisionTreeClassifier(max_depth=depth, random_state=seed)` on the training
# rows. Append its accuracy on the training rows to one list, and on the held-out rows to the other.
# `tree.fit(X_train, y_train)` trains a tree, and `tree.score` takes the same two kinds of argument
# and gives its accuracy on them.
#
# **Predict:** sketch both accuracies against depth, for the flipped labels. Can a tree reach 100%
# on labels that are partly random?


# %%
def depth_curve(X_train, y_train, X_test, y_test, depths, seed):
    train_scores, test_scores = [], []
    for depth in depths:
        # BEGIN SOLUTION
        tree = DecisionTreeClassifier(max_depth=depth, random_state=seed).fit(X_train, y_train)
        train_scores.append(tree.score(X_train, y_train))
        test_scores.append(tree.score(X_test, y_test))
        # END SOLUTION
    return train_scores, test_scores


clean_curve = depth_curve(X_train, y_train, X_test, y_test, DEPTHS, SEED)
noisy_curve = depth_curve(X_train, y_noisy, X_test, y_test, DEPTHS, SEED)

# %%
grader.check("q2a")

# %%
if grader.ready("q2a"):
    show.depth_curves(DEPTHS, clean_curve, noisy_curve)

# %% [markdown]
# **Notice** that training accuracy reaches 100% even on flipped labels: the tree grows leaves just
# for the wrong rows. Those leaves then mislabel new patients, and held-out accuracy falls. This is
# **overfitting**. With clean labels there is less to memorise, and the fall is smaller.
# (Held-out accuracy can start out higher than training accuracy, since its labels are all correct.)
#
# ### q2b. Choose without peeking
#
# It is tempting to take the depth where the held-out curve peaks. But rows that helped to choose
# a model can no longer give it a fair test. **Cross-validation** uses the training rows only: cut
# them into five folds, train on four, score on the fifth, and rotate.
#
# For each depth, `score` is the **mean** of `cross_val_score(tree, X, y, cv=5)`.
#
# **Predict:** will cross-validation favour the same depth as the held-out curve?


# %%
def cv_curve(X, y, depths, seed):
    scores = []
    for depth in depths:
        tree = DecisionTreeClassifier(max_depth=depth, random_state=seed)
        score = cross_val_score(tree, X, y, cv=5).mean()  # SOLUTION
        scores.append(score)
    return scores


cv_scores = cv_curve(X_train, y_noisy, DEPTHS, SEED)

# %%
grader.check("q2b")

# %%
if grader.ready("q2b"):
    show.cv_curve(DEPTHS, cv_scores)

# %% [markdown]
# The peak is lower than the held-out curve's, because the folds are marked against flipped labels.
# What matters is how the depths compare.
#
# ### q2c. Read your plots
#
# - `chosen_depth`: the depth that you should use for the flipped labels.
# - `high_bias_end`: the end of the depth axis where a tree is too simple for the pattern.
# - `high_variance_end`: the end where a tree would change most if it got other training rows.
#
# For each end, answer `"shallow"` or `"deep"`, in quotes.

# %%
chosen_depth = DEPTHS[int(np.argmax(cv_scores))]  # SOLUTION
high_bias_end = "shallow"  # SOLUTION
high_variance_end = "deep"  # SOLUTION

# %%
grader.check("q2c")

# %% [markdown]
# Here is the tree that you chose, and one held-out patient. **Trace** the patient from the root to
# a leaf: what is the diagnosis, and how would you explain it in one sentence?

# %%
if grader.ready("q2c"):
    show.chosen_tree(X_train, y_noisy, X_test, y_test, chosen_depth, SEED)

# %% [markdown]
# <details><summary><b>Compare your trace</b></summary>
#
# The tree calls this patient {{ traced }}. The explanation is the path itself, which is why people
# like small trees.
# </details>
#
# **Notice** that this small tree beats the deepest one on held-out rows. It need not be the very
# best on them: cross-validation gives an honest choice, not a perfect one.
#
# ## Part 3. Why is a forest better than its trees? (9 minutes)
#
# A **random forest** grows many full-depth trees and averages their votes. Each tree gets its own
# sample of the training rows, drawn with replacement, and each split may look at only
# `max_features` features, picked at random. A tree's sample misses about a third of the rows, so
# every row can be tested on the trees that never saw it: that is the **out-of-bag (OOB)** score.
#
# We are back to the clean labels. **Predict:** can 100 overgrown trees beat the best held-out score
# in the left panel of your q2a plot?

# %%
N_TREES = 100
forest = RandomForestClassifier(n_estimators=N_TREES, oob_score=True, random_state=SEED)
forest.fit(X_train, y_train)

if grader.ready("q2a"):
    show.forest_against_tree(clean_curve, forest.score(X_test, y_test), forest.oob_score_)


def tree_votes(forest, X):
    """Each tree's predictions: one row a tree, one column a patient."""
    return np.array([tree.predict(np.asarray(X)) for tree in forest.estimators_])


# %% [markdown]
# **Notice** that the forest wins, though we let the tree peek at the held-out rows for its depth.
# And the OOB estimate came within two points of the held-out one, using no held-out rows at all.
# (One held-out patient is 0.6 points, so do not make much of small gaps.)
#
# ### q3a. How alike are the trees?
#
# Voting helps only if the trees make different mistakes. `votes` has one row for each of `n` trees,
# and `table` is the `n` by `n` array of their correlations. Return the mean correlation over all
# pairs of **different** trees. `table.sum()` adds up the whole table.


# %%
def mean_correlation(votes):
    n, table = len(votes), np.corrcoef(votes)
    # BEGIN SOLUTION
    return (table.sum() - n) / (n * (n - 1))
    # END SOLUTION


# %%
grader.check("q3a")

# %% [markdown]
# ### q3b. Sweep `max_features`
#
# The loop fits a forest for each value in `options`. Find:
#
# - `votes`: that forest's `tree_votes` on the **held-out** rows;
# - `correlation`: the `mean_correlation` of those votes;
# - `one_tree`: the accuracy of the average tree, which is the share of all the votes that are right
#   (compare all of `votes` with `np.asarray(y_test)`);
# - `oob`: the forest's `oob_score_`.
#
# **Predict:** as `max_features` shrinks to 1, does each of the three go up, go down, or stay level?


# %%
def sweep_features(X_train, y_train, X_test, y_test, options, n_trees, seed):
    rows = []
    for max_features in options:
        forest = RandomForestClassifier(
            n_estimators=n_trees, max_features=max_features, oob_score=True, random_state=seed
        ).fit(X_train, y_train)
        votes = tree_votes(forest, X_test)  # SOLUTION
        correlation = mean_correlation(votes)  # SOLUTION
        one_tree = (votes == np.asarray(y_test)).mean()  # SOLUTION
        oob = forest.oob_score_  # SOLUTION
        rows.append({"correlation": correlation, "one_tree": one_tree, "oob": oob})
    return pd.DataFrame(rows, index=options)


OPTIONS = [1, 2, 5, 10, 20, 30]
feature_sweep = sweep_features(X_train, y_train, X_test, y_test, OPTIONS, N_TREES, SEED)

# %%
grader.check("q3b")

# %%
if grader.ready("q3b"):
    show.feature_sweep(feature_sweep)

# %% [markdown]
# **Notice** the trade. With one feature to choose from, each tree is worse, but the trees are less
# alike. The two effects nearly cancel here: the forest's OOB score stays above a single tree's, and
# within two points, which is too little to pick a winner on 398 rows. (The correlations are all high mostly because the trees share their
# *right* answers.)
#
# ### q3c. Name the special case
#
# Plain **bagging** gives each tree its own sample of the rows, and adds no other randomness. At
# which value of `max_features` in your sweep is the forest plain bagging?

# %%
bagging_max_features = X_train.shape[1]  # SOLUTION

# %%
grader.check("q3c")

# %% [markdown]
# ## Part 4. Can you trust a chart of feature importance? (10 minutes)
#
# Who survived the Titanic? These are 1,309 passengers (Harrell and Cason, Vanderbilt), split 70/30,
# with gaps filled by a typical value and `sex` 1 for female. We have added two decoys, which cannot
# have saved anybody: `random_id`, a different number for each passenger, and `coin`, a toss.

# %%
people_train, survived_train = grader.load("people_train", "survived_train")
people_test, survived_test = grader.load("people_test", "survived_test")
people_train.head()

# %% [markdown]
# ### q4a. Three ways to measure importance
#
# - `impurity` is each feature's share of all the Gini gain, which the forest has noted down;
# - `on_train` is the **permutation importance** on the training rows: the accuracy lost when one
#   column is shuffled. That is the `.importances_mean` of
#   `permutation_importance(forest, X_train, y_train, n_repeats=5, random_state=seed)`;
# - `on_test` is the same on the held-out rows, for the same forest.
#
# **Predict:** where will each decoy rank among the nine features? Think back to the customer ID.


# %%
def importances(X_train, y_train, X_test, y_test, n_trees, seed):
    forest = RandomForestClassifier(n_estimators=n_trees, random_state=seed).fit(X_train, y_train)
    # BEGIN SOLUTION NO PROMPT
    seen = permutation_importance(forest, X_train, y_train, n_repeats=5, random_state=seed)
    unseen = permutation_importance(forest, X_test, y_test, n_repeats=5, random_state=seed)
    # END SOLUTION
    impurity = forest.feature_importances_
    on_train = seen.importances_mean  # SOLUTION
    on_test = unseen.importances_mean  # SOLUTION
    scores = {"impurity": impurity, "on_train": on_train, "on_test": on_test}
    return pd.DataFrame(scores, index=X_train.columns)


ranking = importances(people_train, survived_train, people_test, survived_test, N_TREES, SEED)

# %%
grader.check("q4a")

# %%
if grader.ready("q4a"):
    show.importances(ranking)

# %% [markdown]
# **Notice** that by impurity, `random_id` beats passenger class. It is no more informative than the
# coin, but it offers hundreds of thresholds to the coin's one, so some always look good by luck.
# Shuffling on the training rows is fooled as well, because the forest did use the ID to memorise
# them. Only on held-out rows does the ID fall to about zero; a value just below zero is a shuffle
# that helped by luck. Real columns with many values, such as `fare`, are flattered in the same way.
#
# So is held-out permutation safe? **Predict** what happens to the importance of `sex` when we add
# an exact copy of that column. Then run this.

# %%
twin_train = people_train.assign(sex_copy=people_train["sex"])
twin_test = people_test.assign(sex_copy=people_test["sex"])

if grader.ready("q4a"):
    twin_ranking = importances(twin_train, survived_train, twin_test, survived_test, N_TREES, SEED)
    show.copy_effect(ranking, twin_ranking)

# %% [markdown]
# **Notice** that both measures drop, though sex matters exactly as much as before. The twins share
# the splits, as chance has it and not always evenly. When one is shuffled, the forest can still
# lean on the other.
#
# ### q4b. Shuffle the twins together
#
# Rearrange each of the listed `columns` by the same `order`, in a copy of the table `X`. `order` is
# an array of row positions: indexing the values a, b, c with `[2, 0, 1]` gives c, a, b.
#
# **Predict:** will shuffling both cost about as much as shuffling one, or much more?


# %%
def shuffle_together(X, columns, order):
    shuffled = X.copy()
    for column in columns:
        values = X[column].to_numpy()  # bare values: pandas would line them up by row again
        shuffled[column] = values[order]  # SOLUTION
    return shuffled


# %%
grader.check("q4b")

# %%
if grader.ready("q4b"):
    twin_forest = RandomForestClassifier(n_estimators=N_TREES, random_state=SEED)
    twin_forest.fit(twin_train, survived_train)
    show.pair_shuffle(twin_forest, twin_test, survived_test, shuffle_together)

# %% [markdown]
# **Notice** that the importance was there all along: it belongs to the pair. Real tables are full
# of near twins, such as a tumour's radius and its area.
#
# Two last cautions. An importance has **no sign**, or direction: none of these charts says whether women or men
# fared better. And it is **not a cause**: it tells you what this model leans on, not what would
# have happened to a passenger who had paid another fare.

# %% [markdown] tags=["open"]
# ## Part 5. Fool it your own way (7 minutes, for participation)
#
# Invent a new column that makes one of the three measures mislead. Some starting points: a noisy
# copy of `age`; five copies of `fare`; a random code with 3 values, or with 300; a column that
# gives away the answer in the training rows only. Staff read this part, and an honest surprise is
# worth as much as a success.
#
# **Our trick, and what we predict:**
#
# <!-- BEGIN SOLUTION -->
# (A model-written sample.) We add a column that equals the outcome in the training rows and is a
# coin toss in the held-out rows. Impurity should rank it first, and held-out permutation near zero.
# <!-- END SOLUTION -->

# %%
my_train, my_test = people_train.copy(), people_test.copy()
rng = np.random.default_rng(SEED)

# Add your column to both tables, under the same name. For example:
# for table in (my_train, my_test):
#     table["noisy_age"] = table["age"] + rng.normal(0, 5, len(table))
# BEGIN SOLUTION
my_train["tip_off"] = survived_train
my_test["tip_off"] = rng.integers(0, 2, len(my_test))
# END SOLUTION

if grader.ready("q4a"):
    show.own_trick(importances, my_train, survived_train, my_test, survived_test, SEED)

# %% [markdown]
# **What happened, and what we would tell someone who trusts the chart:**
#
# <!-- BEGIN SOLUTION -->
# The new column took most of the impurity importance and hid the real features. Ask which rows the
# chart was computed on, and check that the model scores well on held-out rows before reading it.
# <!-- END SOLUTION -->

# %% [markdown]
# **Group members:**
#
# <!-- BEGIN SOLUTION -->
# Course staff
# <!-- END SOLUTION -->
