# %%
from forestlab.authoring.preview import preview

grader, show = preview()  # for running this file in Jupyter; the build leaves this cell out

# %% [markdown]
# # A forest from scratch
#
# In the next hour you will write the algorithm that grows a decision tree, see it lose to a rule
# of two words, prune it until it wins, and then turn a hundred unreliable trees into one forest.
#
# Work in a group of two or three, at one screen, and swap the typist at each part. At each
# **Predict**, agree on a guess *before* you run anything. Wrong guesses cost nothing. Only q2b
# needs an earlier answer, so if you are stuck, take a hint or move on and come back.
#
# | Warm-up | 1. Splits | 2. Growing | 3. Pruning | 4. Bagging | 5. More trees | 6. Your own |
# |---|---|---|---|---|---|---|
# | 2 min | 5 min | 15 min | 11 min | 17 min | 4 min | 6 min |

# %%
import numpy as np
import pandas as pd
from sklearn.model_selection import cross_val_score
from sklearn.tree import DecisionTreeClassifier

SEED = 42  # leave this as it is, so that your results match the checks

# %% [markdown]
# ## Warm-up (2 minutes, not graded)
#
# Answer each one aloud, then click it to compare.
#
# <details><summary><b>How does a tree decide that one split is better than another?</b></summary>
#
# By how mixed the split leaves the rows. Gini impurity is 0 for a node of one class, and 0.5 for
# half and half. A split's score is the Gini of its children, each weighted by its share of the
# rows, and lower is better.
# </details>
#
# <details><summary><b>You ask one doctor for a diagnosis 100 times. Is that as good as asking 100 doctors?</b></summary>
#
# No: you hear the same mistake 100 times. A vote helps only when the voters go wrong on different
# cases. Keep that in mind for parts 4 and 5.
# </details>

# %% [markdown]
# ## Part 1. Which questions may a tree ask? (5 minutes)
#
# Before a tree can pick the best split, it has to list the legal ones. Here are twelve people who
# applied for a loan (invented; income in thousands), with one column of each kind.

# %%
applicants = grader.load("applicants")
applicants

# %% [markdown]
# ### q1a. Count the splits
#
# Our trees split **two ways**. Neither side may be empty, and swapping the sides does not make a
# new split. So a **binary** column such as `owns_home` has just one. For the other kinds:
#
# | Column | Kind | A legal split | With three values |
# |---|---|---|---|
# | `job` | **nominal**: no order | puts the values in any two groups | A / BC, B / AC, C / AB |
# | `education` | **ordinal**: {{ education_ladder }} | keeps the order | A / BC, AB / C |
# | `income` | **continuous** | cuts midway between neighbouring *distinct* values | 10, 20, 40: at 15 or 30 |
#
# **Predict:** which column offers the most splits? Then count them for the table above.
# `applicants.nunique()` counts each column's distinct values. In Python a power is `**`, not `^`.

# %%
job_splits = 2 ** (applicants["job"].nunique() - 1) - 1  # SOLUTION
education_splits = applicants["education"].nunique() - 1  # SOLUTION
income_splits = applicants["income"].nunique() - 1  # SOLUTION

# %%
grader.check("q1a")

# %%
if grader.ready("q1a"):
    show.legal_splits(applicants, grader.load("education_order"))

# %% [markdown]
# **Notice** what an order saves. One more value adds one split to an ordered column, but doubles
# those of a nominal one: $k$ values have $2^{k-1} - 1$ groupings, which is over half a million for
# 20 jobs. scikit-learn's trees take only numbers and only cut them in order, and so will yours.
#
# ## Part 2. Can you grow the same tree as scikit-learn? (15 minutes)
#
# Who survived the Titanic? These are 1,309 passengers (Harrell and Cason, Vanderbilt), with gaps
# filled by a typical value. The label is 1 for a survivor. Your section has its own 70% of the rows
# for training; the other 30% are **held out** for testing.

# %%
people_train, survived_train = grader.load("people_train", "survived_train")
people_test, survived_test = grader.load("people_test", "survived_test")
people_train.head()

# %% [markdown]
# You get four helpers. Read what each is for, and run the cell.


# %%
def midpoints(values):
    """The thresholds worth trying in a column: midpoints([4, 1, 2, 2]) gives 1.5 and 3."""
    distinct = np.unique(values)
    return (distinct[:-1] + distinct[1:]) / 2


def weighted_gini(y, goes_left):
    """A split's score: lower is better. goes_left holds True or False for each row."""
    y, goes_left = np.asarray(y), np.asarray(goes_left)
    sides = [side for side in (y[goes_left], y[~goes_left]) if len(side)]
    return sum(len(side) * 2 * side.mean() * (1 - side.mean()) for side in sides) / len(y)


def cannot_split(X, y):
    """Whether the rows all have one class, or are alike in every column."""
    return len(set(y)) == 1 or len(X.drop_duplicates()) == 1


def commonest(y):
    """The class that a leaf with these labels predicts."""
    return int(np.bincount(y).argmax())


# %% [markdown]
# ### q2a. The best split
#
# `X` is a DataFrame and `y` a Series of labels. Try every column, at every one of its `midpoints`.
# The rows with `X[column] <= threshold` go left. Return the pair `(column, threshold)` with the
# lowest `weighted_gini`, such as `("age", 9.5)`. If two tie, either will do.
#
# **Predict:** which column gives the best first question about a passenger?


# %%
def best_split(X, y):
    best, lowest = None, np.inf  # the best pair so far, and its score
    for column in X.columns:
        for threshold in midpoints(X[column]):
            # BEGIN SOLUTION
            score = weighted_gini(y, X[column] <= threshold)
            if score < lowest:
                best, lowest = (column, threshold), score
            # END SOLUTION
    return best


first_split = best_split(people_train, survived_train)

# %%
grader.check("q2a")

# %%
if grader.ready("q2a"):
    show.split_search(people_train, survived_train, first_split, midpoints, weighted_gini)

# %% [markdown]
# **Notice** that `female` offers a single question, and it beats hundreds of others by a distance.
#
# ### q2b. The whole tree
#
# A tree is a split with a smaller tree on each side, so `grow` can call itself. `depth` is the
# number of questions that it may still ask.
#
# - `stop`: true if `depth` is 0, or if `cannot_split(X, y)`. The tree is then just a leaf.
# - `goes_left`: True or False for each row, as in q2a. Then `X[goes_left]` and `y[goes_left]` are
#   the left side's rows, and `~goes_left` picks the right side's.
# - `left` and `right`: what `grow` gives for that side's rows, with one question fewer to ask.
#
# A tree of depth 1 looks like `{"column": "age", "threshold": 9.5, "left": 1, "right": 0}`.
#
# **Predict:** will the tree ask men and women the same second question?


# %%
def grow(X, y, depth):
    stop = depth == 0 or cannot_split(X, y)  # SOLUTION
    if stop:
        return commonest(y)
    column, threshold = best_split(X, y)
    goes_left = X[column] <= threshold  # SOLUTION
    left = grow(X[goes_left], y[goes_left], depth - 1)  # SOLUTION
    right = grow(X[~goes_left], y[~goes_left], depth - 1)  # SOLUTION
    return {"column": column, "threshold": threshold, "left": left, "right": right}


DEPTH = 3
my_tree = grow(people_train, survived_train, DEPTH)

# %%
grader.check("q2b")

# %%
if grader.ready("q2b"):
    their_tree = DecisionTreeClassifier(max_depth=DEPTH, random_state=SEED)
    show.two_trees(my_tree, their_tree.fit(people_train, survived_train))

# %% [markdown]
# **Notice** that the two trees match, question for question, and that men and women are asked
# different things. You have written the real algorithm. It is **greedy**: it never goes back on a
# split, and the optional ending shows what that can cost. From here we use scikit-learn's, because it
# is faster. (Two leaves side by side may agree: that split made them purer without changing either
# majority.)
#
# ## Part 3. When should a tree stop? (11 minutes)
#
# Back on the Titanic, here is a model with one rule: **women survive**. Against it stands a full
# tree, grown until nothing is left to split.
#
# **Predict:** which is more accurate on the training rows? And on the held-out rows?

# %%
full_tree = DecisionTreeClassifier(random_state=SEED).fit(people_train, survived_train)
on_training = {
    "full tree": full_tree.score(people_train, survived_train),
    "one rule": (people_train["female"] == survived_train).mean(),
}
held_out = {
    "full tree": full_tree.score(people_test, survived_test),
    "one rule": (people_test["female"] == survived_test).mean(),
}
show.baseline(on_training, held_out)

# %% [markdown]
# **Notice** that the full tree, with its {{ full_leaves }} leaves, loses to one rule on new passengers. Most
# leaves describe accidents of the training rows. Always score a simple **baseline** first. (Even in
# training the tree falls short of 100%, because some passengers are alike in every column and met
# different fates.)
#
# ### q3a. Four ways to a smaller tree
#
# **Pre-pruning** stops a tree while it grows. **Post-pruning** grows it in full, then cuts it back.
#
# | Setting | When | Its rule |
# |---|---|---|
# | `min_samples_leaf` | pre | No split may leave a child with fewer rows than this. |
# | `min_samples_split` | pre | A node with fewer rows than this is not split. |
# | `min_impurity_decrease` | pre | A split must lower the whole tree's impurity by this much. |
# | `ccp_alpha` | post | A branch is cut unless it lowers that impurity by this much for each leaf it adds. |

# %%
SETTINGS = [
    {},  # no pruning
    *[{"min_samples_leaf": rows} for rows in (2, 5, 10, 25, 100)],
    *[{"min_samples_split": rows} for rows in (5, 20, 50, 100, 400)],
    *[{"min_impurity_decrease": gain} for gain in (0.0005, 0.001, 0.002, 0.005, 0.03)],
    *[{"ccp_alpha": price} for price in (0.0005, 0.001, 0.002, 0.005, 0.03)],
]

# %% [markdown]
# The loop fits a tree with each setting. Find:
#
# - `size`: its number of leaves, from the tree's method `get_n_leaves`;
# - `score`: the **mean** of `cross_val_score(tree, X, y, cv=5)`. That trains on four fifths of the
#   rows and scores on the rest, five times over, so the held-out rows stay unseen.
#
# **Predict:** sketch accuracy against the number of leaves. Where is the peak?


# %%
def pruning_curve(X, y, settings, seed):
    leaves, accuracy = [], []
    for setting in settings:
        tree = DecisionTreeClassifier(random_state=seed, **setting).fit(X, y)
        size = tree.get_n_leaves()  # SOLUTION
        score = cross_val_score(tree, X, y, cv=5).mean()  # SOLUTION
        leaves.append(size)
        accuracy.append(score)
    return leaves, accuracy


pruning = pruning_curve(people_train, survived_train, SETTINGS, SEED)

# %%
grader.check("q3a")

# %%
if grader.ready("q3a"):
    show.pruning_curves(SETTINGS, pruning, on_training["one rule"])

# %% [markdown]
# **Notice** that each of the four can lift the tree above the one rule, and that the hardest
# pruning gives some or all of that back. The best tree has only a small fraction of the full tree's leaves.
#
# ### q3b. Post-prune on paper
#
# `ccp_alpha` is a price for each leaf. Of all the ways to cut the full tree back, scikit-learn keeps
# the one with the lowest
#
# $$\text{cost} = \text{impurity} + \alpha \times \text{leaves}$$
#
# where the impurity is the weighted Gini of the leaves. Here are four ways to cut your full tree:
#
# {{ subtree_table }}
#
# With $\alpha$ = {{ alpha }}, how many leaves are kept, and what does that tree cost? Give the cost
# to three decimals.

# %%
subtrees, alpha = grader.load("subtrees", "alpha")  # the table above, and the price
# BEGIN SOLUTION NO PROMPT
_costs = subtrees["impurity"] + alpha * subtrees["leaves"]
# END SOLUTION

leaves_kept = subtrees["leaves"][_costs.idxmin()]  # SOLUTION
lowest_cost = _costs.min()  # SOLUTION

# %%
grader.check("q3b")

# %%
if grader.ready("q3b"):
    pruned_tree = DecisionTreeClassifier(ccp_alpha=alpha, random_state=SEED)
    pruned_tree.fit(people_train, survived_train)
    pruned_score = pruned_tree.score(people_test, survived_test)
    show.pruned_tree(pruned_tree, {**held_out, "pruned tree": pruned_score})

# %% [markdown]
# **Notice** that scikit-learn keeps the tree that you chose, and that it beats both the full tree
# and the one rule on held-out passengers. It is the one rule, plus a few exceptions. (A split whose
# two leaves agree can stay, because it still lowers the impurity.)
#
# ## Part 4. Can unreliable trees make a reliable forest? (17 minutes)
#
# Pruning is one cure for an overgrown tree. Here is another, on 569 breast tumours with 30
# measurements each (Wolberg, Mangasarian and Street), again split 70/30. Class 0 is malignant and
# class 1 benign. We grow a full tree, and then ten more that each lack a random 5% of the rows.
#
# **Predict:** could so small a change alter the tree's very first question? A patient's diagnosis?

# %%
X_train, y_train, X_test, y_test = grader.load("X_train", "y_train", "X_test", "y_test")

samples = [X_train] + [X_train.sample(frac=0.95, random_state=number) for number in range(10)]
rivals = [
    DecisionTreeClassifier(random_state=SEED).fit(rows, y_train[rows.index]) for rows in samples
]
show.instability(rivals, X_test)

# %% [markdown]
# **Notice** that both change. When two splits score nearly the same, a few rows decide between
# them, and everything below is then grown on different rows. Trees have high **variance**.
# **Bagging** puts that to use: grow many different trees on purpose, and let them vote.
#
# ### q4a. Who is left out of the bag?
#
# Each tree gets a **bootstrap sample**, or *bag*: from $n$ training rows, draw $n$ times at random,
# putting each row back after it is drawn. We have drawn 100 bags of row numbers for you.

# %%
bags = grader.load("bags")
print(len(bags), "bags of", len(bags[0]), "draws. The first begins", bags[0][:12])

# %% [markdown]
# `bag` is an array of row numbers, each from 0 to `len(bag) - 1`. Return the row numbers that are
# **not** in it, as a list or a set. For the bag `[3, 0, 0, 3]` they are 1 and 2.
#
# **Predict:** what share of the rows does a bag miss: about 5%, 20%, 35% or 50%?


# %%
def left_out(bag):
    # BEGIN SOLUTION
    return set(range(len(bag))) - set(bag)
    # END SOLUTION


# %%
grader.check("q4a")

# %%
if grader.ready("q4a"):
    show.bootstrap(bags, [left_out(bag) for bag in bags])

# %% [markdown]
# **Notice** that a bag holds about 63% of the rows, some several times, and misses about 37%. A row
# escapes one draw with chance $1 - 1/n$, so it escapes them all with chance $(1 - 1/n)^n$, which is
# close to $1/e \approx 0.37$.
#
# ### q4b. A tree for every bag
#
# For each bag, fit the new `tree` on that bag's rows, repeats included, and append its
# `.predict(X_new)` to `votes`. `X.iloc[bag]` picks the bag's rows, and
# `y.iloc[bag]` their labels.
#
# **Predict:** will the trees disagree a little on every patient, or a lot on a few?


# %%
def tree_votes(X, y, X_new, bags, seed):
    votes = []
    for bag in bags:
        tree = DecisionTreeClassifier(random_state=seed)
        # BEGIN SOLUTION
        tree.fit(X.iloc[bag], y.iloc[bag])
        votes.append(tree.predict(X_new))
        # END SOLUTION
    return np.array(votes)  # one row for each tree, one column for each patient


test_votes = tree_votes(X_train, y_train, X_test, bags, SEED)

# %%
grader.check("q4b")

# %%
if grader.ready("q4b"):
    show.votes(test_votes)

# %% [markdown]
# **Notice** that on most patients nearly all the trees agree. The vote matters in the band between.
#
# ### q4c. Count the votes
#
# `votes` is an array of 0s and 1s, with a row for each tree and a column for each patient. Return
# one class for each patient: 1 if **more than half** of the trees say 1, and otherwise 0. So a tie
# gives 0, which here means a second look at the tumour.
#
# **Predict:** will the vote be as accurate as the average tree, or better than most of the trees?


# %%
def majority(votes):
    # BEGIN SOLUTION
    return (votes.mean(axis=0) > 0.5).astype(int)
    # END SOLUTION


# %%
grader.check("q4c")

# %%
if grader.ready("q4b", "q4c"):
    show.committee(test_votes, majority(np.array(test_votes)), y_test)

# %% [markdown]
# **Notice** that the vote beats most of the trees that cast it, though none was pruned. They go
# wrong on different patients, so a tree's mistake is often outvoted.
#
# ### q4d. A test for free, on paper
#
# A training row is new to every tree whose bag missed it. Let **only those trees** vote on it, do
# that for every row, and the share of rows that come out right is the **out-of-bag (OOB)
# accuracy**. Here is a toy forest, with each tree's prediction for each of its six training rows:
#
# {{ oob_table }}
#
# - `voters`: how many trees may vote on row {{ asked_row }}?
# - `oob_accuracy`: the OOB accuracy, from 0 to 1. Type two decimals, or a fraction such as `1/3`.

# %%
toy = grader.load("toy")  # the table above
# BEGIN SOLUTION NO PROMPT
_out = np.array([[row not in bag for row in range(6)] for bag in toy["bags"]])
_says = np.average(toy["votes"], axis=0, weights=_out) > 0.5
# END SOLUTION

voters = _out[:, toy["row"]].sum()  # SOLUTION
oob_accuracy = np.mean(_says == toy["classes"])  # SOLUTION

# %%
grader.check("q4d")

# %% [markdown]
# This cell does the same for your real forest, with your three functions.
#
# **Predict:** will the OOB accuracy be nearer to the training accuracy or to the held-out one?

# %%
if grader.ready("q4a", "q4b", "q4c"):
    train_votes = np.array(tree_votes(X_train, y_train, X_train, bags, SEED))
    missed = [set(left_out(bag)) for bag in bags]
    oob_says = []
    for patient in range(len(X_train)):
        may_vote = [patient in rows for rows in missed]
        their_votes = train_votes[may_vote][:, [patient]]  # those trees' rows, one column
        oob_says.append(majority(their_votes))
    show.three_scores(
        majority(train_votes), oob_says, y_train, majority(np.array(test_votes)), y_test
    )

# %% [markdown]
# **Notice** that the training score is perfect and tells you nothing: most trees have memorised
# each row. The OOB score lands near the held-out one, and it needed no held-out rows.
#
# ## Part 5. Are more trees always better? (4 minutes)
#
# Imagine starting again many times, each time with new training data. One tree's estimate of a
# patient's risk would vary, with variance $\sigma^2$. Two trees of one forest learn from the same
# table, so their estimates would move partly together, with correlation $\rho$. The average of $B$
# such trees has
#
# $$\text{variance} = \rho\,\sigma^2 + \frac{(1 - \rho)\,\sigma^2}{B}$$
#
# ### q5a. What averaging cannot remove
#
# Suppose that $\sigma^2$ = {{ sigma_squared }} and $\rho$ = {{ rho }}. Give each to one decimal:
#
# - `forest_variance`: the variance of the average of {{ few_trees }} trees;
# - `variance_floor`: what the variance approaches as you add trees without end.
#
# **Predict** as well: what does a forest like yours gain between 50 trees and 100?

# %%
sigma_squared, rho, few_trees = grader.load("sigma_squared", "rho", "few_trees")  # as above

forest_variance = rho * sigma_squared + (1 - rho) * sigma_squared / few_trees  # SOLUTION
variance_floor = sigma_squared * rho  # SOLUTION

# %%
grader.check("q5a")

# %%
if grader.ready("q4b", "q5a"):
    show.plateau(test_votes, y_test, rho)

# %% [markdown]
# **Notice** the plateau in the thick line on the right. Most of the gain comes with the first 25 trees, and the last 50 add very
# little. It is only a trend: along the way, adding trees sometimes loses a patient. Averaging cuts
# variance only as far as the trees are independent, and copies of one tree gain nothing.
#
# To get past the plateau you need trees that are less alike. A **random forest** is what you have
# built plus one step, aimed at $\rho$: each split may look at only a few features, picked at random.
# On a table as small and easy as this one, expect that step to gain little.

# %% [markdown] tags=["open"]
# ## Part 6. Change the recipe (6 minutes, for participation)
#
# Change one thing about your forest. Predict what it does to the single trees, to how often they
# agree, *and* to their vote. Some starting points:
#
# - trees that ask one question: `my_setting = {"max_depth": 1}`;
# - tiny bags: `my_bags = bags[:, :20]`;
# - the same bag for every tree: `my_bags = [bags[0]] * 100`;
# - a random forest at its most random: `my_setting = {"max_features": 1}`.
#
# One patient is 0.6 points of accuracy, so do not make much of a small difference. Staff read this
# part, and an honest surprise is worth as much as a success.
#
# **Our change, and what we predict:**
#
# <!-- BEGIN SOLUTION -->
# (A model-written sample.) Each tree gets only 20 rows. The single trees should be much worse, but
# they share almost no rows, so the vote should gain more over them than before.
# <!-- END SOLUTION -->

# %%
my_bags, my_setting = bags, {}

# Give one of those two a new value:
# BEGIN SOLUTION
my_bags = [bag[:20] for bag in bags]
# END SOLUTION

show.own_forest(X_train, y_train, X_test, y_test, bags, my_bags, my_setting, SEED)

# %% [markdown]
# **What happened, and why we think it did:**
#
# <!-- BEGIN SOLUTION -->
# The single trees got worse and far more varied, and the vote still beat most of them. Poor
# voters can make a good forest, as long as they beat chance and go wrong on different patients.
# <!-- END SOLUTION -->

# %% [markdown]
# **Group members:**
#
# <!-- BEGIN SOLUTION -->
# Course staff
# <!-- END SOLUTION -->

# %% [markdown]
# ## If you have time: is it the best tree? (optional, not graded)
#
# Out of time? Skip to the last cell.
#
# The algorithm of part 2 is **greedy**: it takes the split that looks best now, and never goes back. Try it
# on a stair light with a switch `upstairs` and one `downstairs`. The light is on when exactly one
# switch is up, a pattern called **XOR**. A third column says whether it is `dark` outside, which
# agrees with the light {{ dark_agrees }} of the time.
#
# **Predict:** two questions are enough to be always right. Which will a greedy tree ask first?

# %%
stairs, light_on = grader.load("stairs", "light_on")
greedy_tree = DecisionTreeClassifier(max_depth=2, random_state=SEED).fit(stairs, light_on)
show.greedy_and_best(greedy_tree, stairs, light_on)

# %% [markdown]
# **Notice** that it spends its first question on `dark`. Either switch alone leaves both sides at
# half and half, so it looks useless until the other is known. We put up with greed because there
# are far too many possible trees to try them all.
