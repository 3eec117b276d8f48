# %%
from forestlab.authoring.preview import preview

grader, show = preview()  # for running this file in Jupyter; the build leaves this cell out

# %% [markdown]
# # Nearest neighbors, and choosing a model
#
# To predict for a new case, find the past cases most like it and let them vote. That is all of
# **k-nearest neighbors (k-NN)**. In the next hour you will write it in three lines, find out how
# much hangs on the word "like", race it against trees, and catch a score that is too good to be true.
#
# Work in a group of two or three, at one screen, and swap the typist at each part. At each
# **Predict**, agree on a guess *before* you run anything. Wrong guesses cost nothing.
#
# | Warm-up | 1. Distance | 2. Scale and k | 3. Many columns | 4. Shapes | 5. Choosing | 6. Your own |
# |---|---|---|---|---|---|---|
# | 2 min | 12 min | 12 min | 9 min | 7 min | 12 min | 6 min |

# %%
import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score, cross_validate
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

SEED = 42  # leave this as it is, so that your results match the checks

# %% [markdown]
# ## Warm-up (2 minutes, not graded)
#
# Answer each one aloud, then click it to compare.
#
# <details><summary><b>Training a tree gives a set of questions. What does training k-NN give?</b></summary>
#
# Just the training rows, stored. The work comes later: every prediction has to search them for the
# nearest ones. So k-NN is quick to fit and slow to ask, where a tree is the other way round.
# </details>
#
# <details><summary><b>With two classes, why do people choose an odd number of neighbors?</b></summary>
#
# So that the vote cannot be tied. With three or more classes, even an odd number can tie.
# </details>

# %% [markdown]
# ## Part 1. Which customers are most alike? (12 minutes)
#
# The **Euclidean distance** between two rows is $\sqrt{\sum_j (a_j - b_j)^2}$: take the gap in each
# column, square it, add up the squares, and take the root.
#
# ### q1a. One distance, on paper
#
# | | Age (years) | Income (dollars a year) | Products owned |
# |---|---|---|---|
# | Ana | {{ ana_age }} | {{ ana_income }} | {{ ana_products }} |
# | Ben | {{ ben_age }} | {{ ben_income }} | {{ ben_products }} |
#
# **Predict:** to a shopkeeper, which column sets these two furthest apart? And to the formula?
#
# Work out both numbers to **two decimals**. You may type a sum such as `(3**2 + 4**2) ** 0.5`:
# a power is `**`, not `^`.
#
# - `distance`: the distance between Ana and Ben, on the numbers as they stand;
# - `income_percent`: the percentage (0 to 100) of the **sum of squares** that comes from income.

# %%
ana, ben = grader.load("ana", "ben")  # the table's rows, as lists
# BEGIN SOLUTION NO PROMPT
_squares = (np.array(ana) - np.array(ben)) ** 2
# END SOLUTION

distance = _squares.sum() ** 0.5  # SOLUTION
income_percent = 100 * _squares[1] / _squares.sum()  # SOLUTION

# %%
grader.check("q1a")

# %% [markdown]
# **Notice** how little the decades between Ana and Ben count. The formula knows nothing of units:
# to it, one dollar is as big a step as one year.
#
# ### q1b. k-NN in three lines
#
# A shop has 150 (invented) customers, and knows which of them bought its new game. Will a newcomer
# buy it? She is {{ newcomer_age }}, earns {{ newcomer_income }} dollars and owns {{ newcomer_products }} products.

# %%
customers, bought, newcomer = grader.load("customers", "bought", "newcomer")
VOTERS = 7
customers[:3]  # the columns are age, income and products

# %% [markdown]
# `X` is a numpy array with a row for each case, `y` an array of their labels (0 or 1), and `point`
# one new row. `k` is odd, and no two of the distances that matter are equal. Do not scale. Find:
#
# - `distances`: from `point` to each row of `X`. `X - point` gives all the gaps at once, and
#   `.sum(axis=1)` adds along each row;
# - `rows`: the positions of the `k` nearest rows, **nearest first**. `np.argsort(values)` lists
#   positions from the smallest value to the largest;
# - `vote`: the label, 0 or 1, that most of those rows have.
#
# **Predict:** will the newcomer's seven nearest customers be about her age?


# %%
def knn(X, y, point, k):
    distances = np.sqrt(((X - point) ** 2).sum(axis=1))  # SOLUTION
    rows = np.argsort(distances)[:k]  # SOLUTION
    vote = int(y[rows].mean() > 0.5)  # SOLUTION
    return rows, vote


raw_answer = knn(customers, bought, newcomer, VOTERS)

# %%
grader.check("q1b")

# %% [markdown]
# The next cell also runs your function on **scaled** columns: each has its mean taken off, and is
# divided by its standard deviation. A step of 1 is then an ordinary-sized step in every column.

# %%
if grader.ready("q1b"):
    mean, deviation = customers.mean(axis=0), customers.std(axis=0)
    scaled_customers = (customers - mean) / deviation
    scaled_newcomer = (newcomer - mean) / deviation
    scaled_answer = knn(scaled_customers, bought, scaled_newcomer, VOTERS)
    show.neighbors(customers, bought, newcomer, raw_answer, scaled_answer)

# %% [markdown]
# **Notice** the flat stripe on the left: those "neighbors" are picked for their income alone. After
# scaling they are close in age too, and the vote flips. (Products count as well but are not drawn,
# so a point that looks near may not be.)
#
# Notice also the table. k-NN can **explain** a prediction by showing the past cases behind it:
# "people like these bought it".
#
# ## Part 2. Does scaling matter on real data, and which k? (12 minutes)
#
# The rows are now 569 breast tumours, with 30 measurements each (Wolberg, Mangasarian and Street).
# Class 0 is malignant and class 1 benign. Your section has its own 70% of the rows for training;
# the other 30% are **held out** for testing.

# %%
X_train, y_train, X_test, y_test = grader.load("X_train", "y_train", "X_test", "y_test")
X_train[["mean radius", "mean area", "mean smoothness"]].head(3)

# %% [markdown]
# ### q2a. A scaler inside the pipeline
#
# A scaler *learns* each column's mean and standard deviation, so it is part of the model, and must
# learn from the **training rows only**. A pipeline sees to that: `make_pipeline(first, second)`
# joins two steps into one model, with the usual `.fit(X, y)` and `.predict(X)`.
#
# Join `StandardScaler()` and `KNeighborsClassifier(n_neighbors=k)`, in that order. Fit on the
# training rows, and return the predicted labels for `X_test`.
#
# **Predict:** unscaled, how many of the 30 columns have a real say in the distance?


# %%
def scaled_knn(X_train, y_train, X_test, k):
    # BEGIN SOLUTION
    pipeline = make_pipeline(StandardScaler(), KNeighborsClassifier(n_neighbors=k))
    return pipeline.fit(X_train, y_train).predict(X_test)
    # END SOLUTION


K = 5
scaled_guesses = scaled_knn(X_train, y_train, X_test, K)

# %%
grader.check("q2a")

# %%
if grader.ready("q2a"):
    raw_guesses = KNeighborsClassifier(n_neighbors=K).fit(X_train, y_train).predict(X_test)
    show.scaling(X_train, y_test, raw_guesses, scaled_guesses)

# %% [markdown]
# **Notice** that two area columns decide nearly everything, only because their numbers are big.
# Scaling lets the other 28 be heard, and the mistakes fall. A tree needs no scaler: it compares
# one column at a time with a threshold, so units make no difference to it.
#
# ### q2b. How many neighbors?
#
# The held-out rows must not help to choose k, so use **cross-validation**: cut the training rows
# into five folds, train on four, score on the fifth, and rotate.
#
# For each `k` in `ks`, make the same pipeline as in q2a, and append the **mean** of
# `cross_val_score(model, X, y, cv=5)`. Give it the whole pipeline and the unscaled `X`, so that
# the scaler learns afresh in each round, without the fold that it is scored on.
#
# **Predict:** what does k = 1 score on its own training rows? What happens when half the rows vote?


# %%
def k_curve(X, y, ks):
    scores = []
    for k in ks:
        # BEGIN SOLUTION
        candidate = make_pipeline(StandardScaler(), KNeighborsClassifier(n_neighbors=k))
        scores.append(cross_val_score(candidate, X, y, cv=5).mean())
        # END SOLUTION
    return scores


KS = [1, 3, 5, 9, 15, 25, 51, 101, 201]
k_scores = k_curve(X_train, y_train, KS)

# %%
grader.check("q2b")

# %%
if grader.ready("q2b"):
    show.k_curve(KS, k_scores, X_train, y_train)

# %% [markdown]
# **Notice** the perfect training score at k = 1. It proves nothing: each row's nearest neighbor is
# itself. At the other end, far-off rows outvote the near ones, and both scores fall.
#
# ### q2c. Read your plot
#
# - `chosen_k`: the k with the highest **cross-validated** score. Read the labels: the top few are so
#   close that in practice any of them would do.
# - `high_variance_end`: the end of the k axis with high **variance**, where predictions would change
#   most if the model got other training rows. Answer `"small"` or `"large"`, in quotes.

# %%
chosen_k = KS[int(np.argmax(k_scores))]  # SOLUTION
high_variance_end = "small"  # SOLUTION

# %%
grader.check("q2c")

# %% [markdown]
# ## Part 3. Is anything near when there are many columns? (9 minutes)
#
# ### q3a. The cube that holds 1%
#
# Spread points evenly, with every column between 0 and 1. You want a neighborhood that holds 1% of
# them. With one column, a stretch of length 0.01 will do. With two, you need a square of side 0.1,
# since 0.1 × 0.1 = 0.01.
#
# **Predict**, then work out to **three decimals**: with **{{ cube_columns }} columns**, how long is the side
# of the cube that holds 1% of the points?

# %%
cube_columns = grader.load("cube_columns")

cube_side = 0.01 ** (1 / cube_columns)  # SOLUTION

# %%
grader.check("q3a")

# %% [markdown]
# ### q3b. The nearest and the farthest
#
# For each number of columns, the given lines draw 500 random points and set the first one apart.
# Find the Euclidean distance from `point` to each row of `others`, the way you did in q1b. Append the
# **smallest distance divided by the largest**. Near 0, this ratio says that the nearest point
# stands out; near 1, that it is hardly nearer than any other.
#
# **Predict** the ratio for 2 columns, and for 1,000.


# %%
def distance_ratios(dimensions, seed):
    ratios = []
    for columns in dimensions:
        cloud = np.random.RandomState(seed).rand(500, columns)
        point, others = cloud[0], cloud[1:]
        # BEGIN SOLUTION
        lengths = np.sqrt(((others - point) ** 2).sum(axis=1))
        ratios.append(lengths.min() / lengths.max())
        # END SOLUTION
    return ratios


DIMENSIONS = [1, 2, 5, 10, 30, 100, 300, 1000]
CLOUD_SEED = grader.load("CLOUD_SEED")
cloud_ratios = distance_ratios(DIMENSIONS, CLOUD_SEED)

# %%
grader.check("q3b")

# %%
if grader.ready("q3a", "q3b"):
    show.curse(DIMENSIONS, cloud_ratios)

# %% [markdown]
# **Notice** that with many columns, a "neighborhood" spans most of every column, and the nearest
# point is almost as far off as the farthest. This is the **curse of dimensionality**.
#
# Yet k-NN has just scored {{ scaled_accuracy }} on 30 columns. Those columns move together, and most say
# something about the diagnosis; the random ones do neither. So let us add random columns to the
# tumours. **Predict:** which suffers more, scaled 5-NN or a random forest?

# %%
if grader.ready("q3b"):
    show.noise_columns(X_train, y_train, X_test, y_test, counts=[0, 10, 100, 1000], seed=SEED)

# %% [markdown]
# **Notice** that k-NN loses far more. Every column enters its distance, useful or not, while each
# split in a forest takes the best of the columns on offer. What the columns hold matters, and not
# only how many there are.
#
# ## Part 4. What shapes can a model draw? (7 minutes)
#
# Here are 200 points, labelled by three rules in turn: above a **diagonal**, inside a **corner**,
# inside a **disc**. **Predict** which of the three models will suit each rule best, then run the cell.

# %%
show.boundaries(
    grader.load("dots"),
    {
        "Logistic regression": LogisticRegression(C=100),  # a large C lets it fit closely
        "Full tree": DecisionTreeClassifier(random_state=SEED),
        "5-NN": KNeighborsClassifier(n_neighbors=5),  # both columns share one scale already
    },
)

# %% [markdown]
# **Notice** that each model wins once. Logistic regression draws one straight line. A tree cuts on
# one column at a time, so it is at home in the corner, and needs a **staircase** for the diagonal.
# k-NN bends to any shape, with a ragged edge.
#
# ### q4a. Beyond the data
#
# These models can also predict a number. k-NN gives the **mean** of its neighbors' values. A tree
# gives the mean of the leaf, and a full tree has a leaf for each of these eight (invented) apartments.

# %%
apartments = grader.load("apartments")
apartments  # area in square metres, rent in dollars a month

# %% [markdown]
# An apartment of **200 square metres** comes up. **Predict** a fair rent for it. Then work out from
# the table, to the nearest dollar, the rent that each model predicts from the area:
#
# - `knn_rent`: k-NN with k = 3;
# - `tree_rent`: the full tree.

# %%
knn_rent = apartments["rent"].tail(3).mean()  # SOLUTION
tree_rent = apartments["rent"].iloc[-1]  # SOLUTION

# %%
grader.check("q4a")

# %%
if grader.ready("q4a"):
    show.extrapolation(apartments, 200, SEED)

# %% [markdown]
# **Notice** that k-NN, the tree and the forest all go flat. They only average rents that they have
# seen, so none of them can **extrapolate**. The straight line carries on, though nothing in the
# data says that it is right to.
#
# ## Part 5. Which model should you use? (12 minutes)
#
# Who survived the Titanic? These are the 1,043 passengers with complete records (Harrell and Cason,
# Vanderbilt), in random order, with `sex` 1 for female. We have added a few random days to each age, so
# that no two passengers tie as neighbors. `make_model` builds any of four candidates.

# %%
people, survived = grader.load("people", "survived")
NAMES = ["depth-4 tree", "full tree", "forest", "scaled 15-NN"]


def make_model(name, seed):
    return {
        "depth-4 tree": DecisionTreeClassifier(max_depth=4, random_state=seed),
        "full tree": DecisionTreeClassifier(random_state=seed),
        "forest": RandomForestClassifier(n_estimators=100, random_state=seed),
        "scaled 15-NN": make_pipeline(StandardScaler(), KNeighborsClassifier(n_neighbors=15)),
    }[name]


people.head(3)

# %% [markdown]
# ### q5a. A fair race
#
# We score by **AUC**: the chance that a model rates a random survivor above a random victim. A
# coin gets 0.5, and a perfect ranking 1.
#
# `cross_validate` gives every model the same five **stratified** folds, each with the same share of
# survivors. `folds["train_score"]` and `folds["test_score"]` are then arrays of five AUCs. Record:
#
# - `train`: the mean of the training scores;
# - `held_out`: the mean of the test scores;
# - `spread`: the standard deviation of the test scores, from numpy's plain `.std()`.
#
# **Predict:** rank the four models on their training rows, and then on held-out rows.


# %%
def compare_models(names, X, y, seed):
    rows = []
    for name in names:
        model = make_model(name, seed)
        folds = cross_validate(model, X, y, cv=5, scoring="roc_auc", return_train_score=True)
        train = folds["train_score"].mean()  # SOLUTION
        held_out = folds["test_score"].mean()  # SOLUTION
        spread = folds["test_score"].std()  # SOLUTION
        rows.append({"train": train, "held_out": held_out, "spread": spread})
    return pd.DataFrame(rows, index=names)


race = compare_models(NAMES, people, survived, SEED)

# %%
grader.check("q5a")

# %%
if grader.ready("q5a"):
    show.race(race)

# %% [markdown]
# **Notice** that the full tree is perfect on its training rows and last on held-out ones. (It has
# memorised, and it says only 0 or 1, which makes for a coarse ranking.) The forest is as perfect in
# training and does far better, so training AUC cannot choose for you.
#
# The other three differ by less than each varies from fold to fold, so this race has no clear
# winner. Choose among them on other grounds: which could you explain to a passenger?
#
# ### q5b. Too good to be true?
#
# A colleague finds two more columns in the archive, `port` (of boarding) and `boat`,
# and the depth-4 tree's cross-validated AUC
# jumps to {{ archive_auc }}. Before you celebrate, ask what each column can do **on its own**.
#
# A `stump` is a tree with one split. Its `score` is its mean **accuracy** from `cross_val_score`
# with `cv=5`, on that column alone. `X[[column]]`, with double brackets, is a table of one column.
#
# **Predict:** how accurate could one yes-or-no question about a passenger honestly be?


# %%
def one_split_scores(X, y, seed):
    scores = {}
    for column in X.columns:
        stump = DecisionTreeClassifier(max_depth=1, random_state=seed)
        score = cross_val_score(stump, X[[column]], y, cv=5).mean()  # SOLUTION
        scores[column] = score
    return scores


archive = grader.load("archive")  # `people`, with the two new columns
column_scores = one_split_scores(archive, survived, SEED)

# %%
grader.check("q5b")

# %%
if grader.ready("q5b"):
    show.single_columns(column_scores, survived)

# %% [markdown]
# <details><summary><b>Once you have the chart: what could the top column mean? Would you keep it?</b></summary>
#
# `boat` is 1 if the passenger was recorded in a lifeboat. That was written down *after* the
# sinking, so it is the outcome under another name: a **leak**. Cross-validation cannot catch it,
# since the leak is in every fold. When one split scores {{ boat_accuracy }}, be suspicious, and ask of each
# column: would I know this at the moment when I need the prediction?
# </details>

# %% [markdown] tags=["open"]
# ## Part 6. Break k-NN your own way (6 minutes, for participation)
#
# Change the tumour data so that scaled 5-NN and a forest react differently. Some starting points:
#
# - keep only your favourite columns: `my_train, my_test = my_train[columns], my_test[columns]`,
#   where `columns` is a list such as `["mean area", "mean texture"]`;
# - flip the first 80 training labels: `my_labels.iloc[:80] = 1 - my_labels.iloc[:80]`;
# - type absurd values into one row: `my_train.iloc[0, 2:] = 1e6`;
# - repeat a weak column: the first starter, with `columns = [*X_train] + ["texture error"] * 60`.
#
# A change of one or two mistakes may be chance. Staff read this part, and an honest surprise is worth as much as a success.
#
# **Our change, and what we predict:**
#
# <!-- BEGIN SOLUTION -->
# (A model-written sample.) We add 60 copies of `texture error`. That column then counts 61 times in
# every distance, and scaling cannot undo it, so k-NN should fall further than the forest.
# <!-- END SOLUTION -->

# %%
my_train, my_labels, my_test = grader.load("X_train", "y_train", "X_test")  # fresh copies

# Make your change here. Both tables must end up with the same columns.
# BEGIN SOLUTION
for table in (my_train, my_test):
    for copy in range(60):
        table[f"copy {copy}"] = table["texture error"]
# END SOLUTION

as_given = grader.load("X_train", "y_train", "X_test")
show.before_and_after(as_given, (my_train, my_labels, my_test), y_test, SEED)

# %% [markdown]
# **What happened, and what we would check before using k-NN on a new table:**
#
# <!-- BEGIN SOLUTION -->
# k-NN lost more than the forest, although no information was taken away. We would look for columns
# that repeat each other or say nothing, since each one gets an equal say in the distance.
# <!-- END SOLUTION -->

# %% [markdown]
# **Group members:**
#
# <!-- BEGIN SOLUTION -->
# Course staff
# <!-- END SOLUTION -->

# %% [markdown]
# ## If you have time (optional, not graded)
#
# Out of time? Skip to the last cell. Otherwise, here are three things to predict and run.
#
# **An even k.** With four voters, some held-out tumours get two votes each way. Who wins?

# %%
even = make_pipeline(StandardScaler(), KNeighborsClassifier(n_neighbors=4)).fit(X_train, y_train)
tied = even.predict_proba(X_test)[:, 1] == 0.5
print(f"{tied.sum()} votes are tied. Their predicted classes: {even.predict(X_test)[tied]}")

# %% [markdown]
# **Notice** that every tie goes to class 0, only because it is listed first. An odd k spares you that.
#
# **Distance weights.** With `weights="distance"`, a neighbor's vote counts 1 / its distance. Will
# that matter more with few voters or with many?

# %%
for voters in (5, 201):
    for weights in ("uniform", "distance"):
        weighted = make_pipeline(StandardScaler(), KNeighborsClassifier(voters, weights=weights))
        accuracy = weighted.fit(X_train, y_train).score(X_test, y_test)
        print(f"k = {voters:3}, {weights:8} weights: held-out accuracy {accuracy:.3f}")

# %% [markdown]
# **Notice** that the weights help at k = 201, where they quieten the far-off voters, but do not
# make up for a poor k. Five neighbors are all near, so there the weights change little.
#
# **Where the cost falls.** Which is slower to fit, a tree or k-NN? Which is slower to predict?

# %%
show.costs(sizes=[1_000, 3_000, 10_000], seed=SEED)

# %% [markdown]
# **Notice** that the tree pays once, when it is fitted. k-NN pays at every prediction, and pays more
# the more rows it stores. The exact times depend on your machine.
