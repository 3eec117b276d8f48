# %%
from forestlab.authoring.preview import preview

grader, show = preview()  # for running this file in Jupyter; the build leaves this cell out

# %% [markdown]
# # A forest from scratch
#
# You will write the pieces of a random forest, and then run them together. Work in a group of two
# or three, at one screen, and swap the typist at each part. No question needs an earlier answer.
#
# | Set-up and hand-in | 1. Splits | 2. A tree | 3. Bagging | 4. Columns | 5. The forest | 6. Your own |
# |---|---|---|---|---|---|---|
# | 5 min | 7 min | 18 min | 11 min | 7 min | 2 min | 10 min |

# %%
import json

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

SEED = 42  # leave this as it is, so that your results match the checks

# %% [markdown]
# ## Part 1. Which question should a tree ask? (7 minutes)
#
# ### q1a. The best split
#
# Who survived the Titanic? Here are 916 training passengers (Harrell and Cason, Vanderbilt), with
# label 1 for a survivor. Use the two helpers to find the best first question; you need only their
# docstrings. A lower `weighted_gini` is better.
#
# *Syntax:* a comparison such as `X["age"] > 60` gives a **mask**, with True or False for each row.

# %%
people_train, survived_train = grader.load("people_train", "survived_train")


def midpoints(values):
    """The thresholds worth trying in a column: midpoints([4, 1, 2, 2]) gives 1.5 and 3."""
    distinct = np.unique(values)
    return (distinct[:-1] + distinct[1:]) / 2


def weighted_gini(y, is_left):
    """How mixed a split leaves the labels y. is_left holds True or False for each row."""
    y, is_left = np.asarray(y), np.asarray(is_left, dtype=bool)
    if y.shape != is_left.shape:
        raise ValueError("weighted_gini needs one label, and one True or False, for each row")
    sides = [side for side in (y[is_left], y[~is_left]) if len(side)]
    return sum(len(side) * 2 * side.mean() * (1 - side.mean()) for side in sides) / len(y)


people_train.head(3)


# %%
def best_split(X, y):
    """The pair (column name, threshold) that leaves the labels least mixed. In a tie, either.

    X is a DataFrame and y a Series. Every column is tried, at each of its `midpoints`.
    Rows at or below the threshold go left, and `weighted_gini` scores the split.
    """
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
grader.check("q1a")

# %%
show.split_search()

# %% [markdown]
# ## Part 2. How do splits become a tree? (18 minutes)
#
# A tree is either a **leaf**, which is just a class, or a question with a smaller tree on each side.
# We keep a question in a dict. Rows at or below its threshold go left:
#
# ```python
# {"column": "age", "threshold": 9.5,
#  "left": 1,
#  "right": {"column": "fare", "threshold": 50, "left": 0, "right": 1}}
# ```
#
# That tree has depth 2. Run these helpers; you need only their docstrings.

# %%
people_train, survived_train = grader.load("people_train", "survived_train")
DEPTH = 3


def find_split(X, y):
    """The best (column, threshold). None if the rows have one class, or no column parts them."""
    if len(X) != len(y):
        raise ValueError("find_split needs as many labels as rows")
    if X.empty or len(set(y)) == 1:
        return None
    stump = DecisionTreeClassifier(max_depth=1, random_state=0).fit(X.to_numpy(), list(y)).tree_
    return (X.columns[stump.feature[0]], float(stump.threshold[0])) if stump.max_depth else None


def commonest(y):
    """The class of a leaf that holds these labels."""
    return int(pd.Series(y).mode()[0])


# %% [markdown]
# ### q2a. Grow it
#
# A function may call itself, if each call gets a smaller job and the smallest jobs need no call.
# Decide when to stop, and what job each side gets.
#
# *Syntax:* with `mask = X["age"] > 60`, `X[mask]` keeps the True rows, and `~mask` swaps True and False.


# %%
def grow(X, y, depth):
    """A tree for the DataFrame X and the Series y, at most `depth` questions deep.

    It is a dict with the keys "column", "threshold", "left" and "right", split by `find_split`.
    Where no question may be asked, or none is found, it is the leaf that `commonest` gives.
    """
    split = find_split(X, y)
    stop = depth == 0 or split is None  # SOLUTION
    if stop:
        return commonest(y)
    column, threshold = split
    goes_left = X[column] <= threshold  # SOLUTION
    left = grow(X[goes_left], y[goes_left], depth - 1)  # SOLUTION
    right = grow(X[~goes_left], y[~goes_left], depth - 1)  # SOLUTION
    return {"column": column, "threshold": threshold, "left": left, "right": right}


my_tree = grow(people_train, survived_train, DEPTH)

# %%
grader.check("q2a")

# %%
show.your_tree()

# %% [markdown]
# ### q2b. Predict with it
#
# Send one row down a tree of any depth. `isinstance(thing, dict)` tells you whether a thing is a dict.


# %%
def classify(tree, row):
    """The class in the leaf that `row` reaches. Values at or below a threshold go left.

    `tree` is a leaf, which may be any whole number, or a dict with a "column", a "threshold",
    and a tree under each of "left" and "right".
    `row` is a dict such as {"age": 30, "fare": 7.25}.
    """
    # BEGIN SOLUTION
    while isinstance(tree, dict):
        side = "left" if row[tree["column"]] <= tree["threshold"] else "right"
        tree = tree[side]
    return tree
    # END SOLUTION


# %%
grader.check("q2b")

# %% [markdown]
# ## Part 3. What if many trees vote? (11 minutes)
#
# Here are 398 breast tumours for training (Wolberg, Mangasarian and Street): class 0 is malignant,
# and 1 benign. **Bagging** gives each tree its own **bag**, or bootstrap sample: 398 random draws
# from those rows, each put back before the next. We have drawn 100 bags.

# %%
X_train, y_train, X_test, bags = grader.load("X_train", "y_train", "X_test", "bags")


def tree_says(X, y, X_new):
    """Grows one full tree on X and y. Gives an array: its class for each row of X_new."""
    tree = DecisionTreeClassifier(random_state=0).fit(np.asarray(X), np.asarray(y))
    return tree.predict(np.asarray(X_new))


print("The first bag begins", bags[0][:12])

# %% [markdown]
# ### q3a. Bag and vote
#
# Let each bag's tree, from `tree_says`, vote on every new row. A row that was drawn twice counts
# twice in its bag.
#
# *Syntax:* `.iloc[positions]`, as in `X.iloc[[3, 0, 3]]`, picks rows of a DataFrame or Series by position.
#
# *Syntax:* an array's summaries take an `axis`, as in `table.std(axis=...)`. It is the direction that
# they collapse, 0 or 1.


# %%
def bagging(X, y, X_new, bags):
    """One class for each row of X_new: the majority vote of a tree for each bag. A tie gives 0.

    X and X_new are DataFrames, and y is a Series of 0s and 1s.
    Each bag is an array of row positions in X, counted from 0. They are not index labels.
    """
    votes = []
    for bag in bags:
        # BEGIN SOLUTION
        votes.append(tree_says(X.iloc[bag], y.iloc[bag], X_new))
        # END SOLUTION
    votes = np.array(votes)  # a row for each tree, a column for each new row
    return (votes.mean(axis=0) > 0.5).astype(int)  # SOLUTION


bagged = bagging(X_train, y_train, X_test, bags)

# %%
grader.check("q3a")

# %% [markdown]
# **Predict:** what percentage of the training rows does a typical bag miss altogether?

# %%
guess = 10  # SOLUTION
grader.predict("the rows that a bag misses", guess)

# %%
show.bags_and_votes()

# %% [markdown]
# ## Part 4. What makes a forest random? (7 minutes)
#
# A **random forest** is bagging with one more step, **feature sampling**. At every split it shuffles
# the columns, and offers the search only `k` of them.
#
# ### q4a. The columns on offer
#
# We do the shuffling, and you make the offer.
#
# *Syntax:* `X.columns[2]` is the name of the column at position 2.


# %%
def columns_on_offer(X, order, k):
    """A list or set of the names of the k columns that come first in the shuffle.

    X is a DataFrame. `order` lists its columns' positions: [2, 0, 1] puts the third one first.
    """
    # BEGIN SOLUTION
    shuffled = [X.columns[position] for position in order]
    return set(shuffled[:k])
    # END SOLUTION


# %%
grader.check("q4a")

# %% [markdown]
# **Predict:** we start 100 trees on bags of Titanic passengers. Each tree must choose its first
# question from just two columns, drawn at random from the six. How many trees will choose `female`?

# %%
guess = 80  # SOLUTION
grader.predict("the trees that start with female", guess)

# %%
people_train = grader.load("people_train")
shuffles = np.random.RandomState(SEED).rand(100, 6).argsort().tolist()
if grader.ready("q4a"):
    offers = [sorted(columns_on_offer(people_train, order, 2)) for order in shuffles]
show.first_questions()

# %% [markdown]
# ## Part 5. Does your forest work? (2 minutes)
#
# Run this cell without reading it. It joins **your** four functions from Parts 2 to 4, and compares
# one tree, 15 bagged trees, and a forest of 15 with `k = 3`, on tumours with ten measurements.

# %%
tumours, diagnoses, new_tumours = grader.load("tumours", "diagnoses", "new_tumours")
small_bags = np.random.RandomState(SEED).randint(200, size=(15, 200))


def your_forest(bags, k):
    """Runs your `bagging`, with its tree and its split search swapped for these two."""
    given = {"find_split": find_split, "tree_says": tree_says}

    def sampled_split(X, y):
        chance = np.random.RandomState(round(1000 * X["mean radius"].sum()))  # a seed for each node
        offer = columns_on_offer(X, chance.permutation(10).tolist(), k)
        return given["find_split"](X[sorted(offer)], y)

    def your_tree_says(X, y, X_new):
        X, X_new = (pd.DataFrame(np.asarray(rows), columns=list(tumours)) for rows in (X, X_new))
        tree = grow(X, pd.Series(np.asarray(y)), 6)
        tree = json.loads(json.dumps(tree, default=int))  # numpy's numbers become Python's
        return np.array([classify(tree, row) for row in X_new.to_dict("records")])

    globals().update(find_split=sampled_split, tree_says=your_tree_says)
    try:
        return np.ravel(bagging(tumours, diagnoses, new_tumours, bags)).astype(int)
    finally:
        globals().update(given)


if grader.ready("q2a", "q2b", "q3a", "q4a"):
    one_tree = your_forest(np.array([range(200)]), k=10)
    plain_bagging = your_forest(small_bags, k=10)
    random_forest = your_forest(small_bags, k=3)
show.from_scratch()

# %% [markdown] tags=["open"]
# ## Part 6. Change the recipe (10 minutes, for participation)
#
# Change one thing about 100 bagged trees on the tumours. Predict what it does to the single trees,
# to how often they agree, and to their vote. You might try trees that ask one question, tiny bags,
# or one bag for all. An honest surprise is worth as much as a success.
#
# **Our change, and what we predict:**
#
# <!-- BEGIN SOLUTION -->
# (A model-written sample.) Each tree gets only 20 rows. The single trees should be worse, but they
# share almost no rows, so they should agree less, and the vote should gain more over them.
# <!-- END SOLUTION -->

# %%
my_bags, my_setting = grader.load("bags"), {}

# Change one of those two. For example:
# my_setting = {"max_depth": 1}  # or any other setting of DecisionTreeClassifier
# my_bags = [my_bags[0]] * 100
# BEGIN SOLUTION
my_bags = [bag[:20] for bag in my_bags]
# END SOLUTION

show.own_forest(my_bags, my_setting)

# %% [markdown]
# **What happened, and why we think it did:**
#
# <!-- BEGIN SOLUTION -->
# The single trees got worse and more varied, and the vote still beat most of them. Poor voters can
# make a good forest, as long as they beat chance and go wrong on different patients.
# <!-- END SOLUTION -->

# %% [markdown]
# **Group members' emails:**
#
# <!-- BEGIN SOLUTION -->
# Course staff
# <!-- END SOLUTION -->

# %% [markdown]
# ## Takeaways
#
# <details><summary><b>Open this when you have finished</b></summary>
#
# 1. A tree tries every split, takes the best, and does the same again on each side.
# 2. A tree is a question with a smaller tree on each side. To predict, follow one path to a leaf.
# 3. Each bag misses about 37% of the rows, so bagged trees differ, and outvote each other's mistakes.
# 4. Feature sampling makes the trees differ more. Measure what that gains; do not assume it.
# </details>
#
# ## If you have time (optional, not graded)
#
# Out of time? Skip to the last cell.
#
# **How many splits does a column allow?** Our trees split **two ways**. Neither side may be empty, and
# swapping the sides makes no new split, so a **binary** column has just one. Count the splits of five
# jobs (**nominal**: any two groups), five levels of education (**ordinal**: lower against higher), and
# the incomes 30, 45, 45, 60 and 80 (**continuous**: a cut midway between neighbouring values).
#
# <details><summary>Answer</summary>
#
# Jobs have 15: of the 2⁵ ways to send them left or right, two leave a side empty, and the rest are
# mirror-image pairs. Education has 4, and income 3: one for each gap between distinct values. An order
# saves a lot of work, as 20 jobs would allow over half a million splits.
# </details>
#
# **Is a greedy tree the best tree?** It takes the split that looks best now, and never goes back. A
# stair light is on when exactly one of two switches is up, a pattern called **XOR**. A third column,
# `dark`, agrees with the light {{ dark_agrees }} of the time. What will a tree of depth 2 ask first?

# %%
show.greedy_on_xor()

# %% [markdown]
# **How much of a tree is worth keeping?** Here are four cuts of a full Titanic tree. The smallest is a
# **baseline** with one rule: women survive.
#
# {{ cuts_table }}
#
# **Predict:** 393 other passengers were **held out** of training. Which tree does worst on them?

# %%
guess = "one rule"  # SOLUTION
grader.predict("the worst tree held out", guess, ["one rule", "small", "medium", "full"])

# %%
show.four_trees()

# %% [markdown]
# **Post-pruning** chooses a cut without held-out rows. It charges a price for every leaf, adds one for
# every training mistake, and keeps the tree that costs least. At {{ price }} a leaf, which is kept?
#
# <details><summary>Answer</summary>
#
# The four cost {{ cut_costs }}, so the {{ cut_kept }} tree is kept.
# </details>
#
# **Why grow what you will cut?** **Pre-pruning** stops a tree early: when a child would be too small
# (`min_samples_leaf`), when the node is (`min_samples_split`), or when a split gains too little
# (`min_impurity_decrease`). `ccp_alpha` is post-pruning's price for a leaf, paid in impurity. Does it
# matter which you use on the Titanic?

# %%
show.ways_to_prune()

# %% [markdown]
# **How steady is one tree?** We grow a full tree on the tumours, and ten more that each lack a random
# 5% of the rows. Could that change the very first question?

# %%
show.instability()

# %% [markdown]
# **Can a forest test itself?** Its **out-of-bag (OOB) accuracy** uses the training rows, but decides
# each by a vote of only the trees that never saw it. Here are three trees' predictions. What is their
# OOB accuracy? What would you get if every tree voted?
#
# | Tree | Rows in its bag | Row 0 | Row 1 | Row 2 | Row 3 |
# |---|---|---|---|---|---|
# | A | 0 0 1 1 | 0 | 1 | 1 | 1 |
# | B | 1 2 2 3 | 0 | 1 | 0 | 1 |
# | C | 0 2 3 3 | 0 | 0 | 0 | 1 |
# | **True class** | | **0** | **1** | **0** | **1** |
#
# <details><summary>Answer</summary>
#
# 50%. Only B may vote on row 0, only C on row 1, and only A on rows 2 and 3, so rows 1 and 2 come out
# wrong. With every tree voting you would get a flattering 100%, as each knows its own bag by heart.
# </details>
#
# **Are more trees always better?**
# Suppose that one tree's estimate for a patient has variance
# $\sigma^2$ over new training sets, and that two trees' estimates have correlation $\rho$. The
# average of $B$ trees then has variance $\rho\sigma^2 + (1 - \rho)\sigma^2 / B$. What is left as $B$
# grows?

# %%
show.plateau()
