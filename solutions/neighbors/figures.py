"""The notebook's `show`. Each figure fits half a screen, and carries its own conclusion."""

import time

import numpy as np
import pandas as pd
from matplotlib.colors import ListedColormap
from matplotlib.ticker import StrMethodFormatter
from scipy.spatial.distance import cdist
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import cross_val_score, cross_validate
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor, NearestNeighbors
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from forestlab.student.plots import BLUE, GREEN, GREY, ORANGE, Seen, figure, label, panels

RULES = {
    "Diagonal": lambda x, y: y > x,
    "Corner": lambda x, y: (x > 0.35) & (y > 0.3),
    "Disc": lambda x, y: np.hypot(x - 0.5, y - 0.5) < 0.36,
}
# Unequal counts keep the grid's points off the diagonal, where that rule is a tie.
GRID = np.meshgrid((np.arange(120) + 0.5) / 120, (np.arange(121) + 0.5) / 121)


def _two_classes(ax, points, labels, names=("class 0", "class 1"), size=22):
    for kind, colour, marker in ((0, ORANGE, "^"), (1, BLUE, "o")):
        x, y = points[labels == kind].T[:2]
        ax.scatter(x, y, size, colour, marker=marker, lw=0, label=names[kind])


def scaled(voters, **options):
    return Pipeline(
        [("scale", StandardScaler()), ("vote", KNeighborsClassifier(voters, **options))]
    )


def rivals(train, y_train, test, y_test, seed):
    """The held-out percentages of k-NN and of a forest."""
    models = {"Scaled 5-NN": scaled(5), "Forest": RandomForestClassifier(30, random_state=seed)}
    train, test = np.asarray(train), np.asarray(test)
    scores = {name: model.fit(train, y_train).score(test, y_test) for name, model in models.items()}
    return 100 * pd.Series(scores)


def scaled_neighbors(customers, newcomer, count):
    """Their distances, and their positions."""
    scale = StandardScaler().fit(customers).transform
    found = NearestNeighbors(n_neighbors=count).fit(scale(customers)).kneighbors(scale([newcomer]))
    return found[0][0], found[1][0]


@figure("q1a", guess="the neighbors that survive scaling")
def who_is_near(raw_answer, customers, bought, newcomer):
    raw = np.ravel(raw_answer[0]).astype(int)
    _, fair = scaled_neighbors(customers, newcomer, len(raw))
    made, axes = panels(1, 2, size=(6, 4.6), sharex=True, sharey=True)
    told = []
    for ax, title, rows in zip(axes, ("Raw", "Scaled"), (raw, fair), strict=True):
        _two_classes(ax, customers, bought, ("Did not buy", "Bought"))
        ring = {"facecolors": "none", "edgecolors": "black", "label": "Her neighbors"}
        ax.scatter(*customers[rows].T[:2], 110, **ring)
        ax.scatter(*newcomer[:2], 240, "black", marker="*", edgecolors="white", label="Newcomer")
        title = f"{title}: {bought[rows].sum()} of {len(rows)} bought"
        ax.set(title=title, xlabel="Age (years)")
        told.append(f"{title}, aged {customers[rows, 0].min()} to {customers[rows, 0].max()}.")
    axes[0].set_ylabel("Income (dollars)")
    axes[0].yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    handles, _ = axes[0].get_legend_handles_labels()
    made.legend(handles=handles, loc="outside lower center", ncols=4, frameon=False, fontsize=10)
    return Seen(
        f"Customers by age and income, with a newcomer of {newcomer[0]}. {' '.join(told)}",
        "The raw neighbors lie in a flat stripe: to the formula one dollar is as big as one year, "
        "so income alone picks them. Scaled, they are her age too, and the vote flips. (Products "
        "count, but are not drawn.) The neighbors also explain the prediction: people like these "
        "bought it.",
        float(len({*raw} & {*fair})),
        "Who would her raw neighbors be if income were in millions?",
    )


def unscaled_curve(X, y, ks):
    X, y = np.asarray(X), np.asarray(y)
    return [cross_val_score(KNeighborsClassifier(k), X, y).mean() for k in ks]


@figure("q2a", guess="the points that her fault is worth")
def k_curves(k_scores, her_scores, KS, X_train, y_train):
    fair, hers, raw = 100 * np.array([k_scores, her_scores, unscaled_curve(X_train, y_train, KS)])
    _, ax = panels(size=(6, 4.8))
    places = range(len(KS))
    ax.plot(places, fair, "o-", color=BLUE, label="Fair (labelled)")
    ax.plot(places, hers, "x", color=ORANGE, ms=8, mew=1.5, label="Hers")
    ax.plot(places, raw, "s:", color=GREY, ms=4, label="No scaler")
    paper = {"fc": "white", "ec": "none", "pad": 0.5}
    for place, score in enumerate(fair):
        is_last = place == places[-1]  # the line falls steeply to it, through a label above
        at, lift = (place, (min if is_last else max)(score, hers[place])), -16 if is_last else 9
        label(ax, f"{score:.1f}", at, lift, size=10, color=BLUE, bbox=paper)
    ax.set(xlabel="k, the number of neighbors", ylabel="Cross-validated accuracy (%)")
    ax.set_xticks(places, KS)
    ax.margins(x=0.06, y=0.12)
    ax.legend(loc="lower left", frameon=False)
    rows = "; ".join(f"{k}: {score:.1f}" for k, score in zip(KS, fair, strict=True))
    return Seen(
        f"By k, the fair percentages are {rows}. Hers are close to those. With no scaler the best "
        f"is {raw.max():.1f}.",
        "Her scaler had seen every fold. Here that is worth little (one tumour is 0.25 points), as "
        "one fold hardly moves a mean. Had she used the labels too, say to pick the best columns, "
        "the same fault could be worth far more. With no scaler the peak is lower: two area columns "
        "then make up nearly all of the squared distance.",
        round(float(abs(fair - hers).max()), 1),
        "Could you have found her fault from her scores alone?",
    )


@figure("q2b")
def what_k_trades():
    return Seen(
        "",
        "With one voter, each stored row finds itself, so its training score proves nothing, and "
        "one odd row can decide a prediction: high variance. With half the rows voting, far-off "
        "tumours outvote near ones: high bias. In between lies a plateau, where luck picks the peak.",
    )


def distance_ratios(seed):
    """Nearest over farthest among 500 random points, averaged over 20 further points."""
    chance, ratios = np.random.RandomState(seed), {}
    for columns in (2, 10, 100, 1000):
        lengths = cdist(chance.rand(20, columns), chance.rand(500, columns))
        ratios[columns] = np.mean(lengths.min(axis=1) / lengths.max(axis=1))
    return pd.Series(ratios)


def with_noise(X_train, y_train, X_test, y_test, seed, count):
    chance = np.random.RandomState(seed)
    train, test = (np.hstack([X, chance.normal(size=(len(X), count))]) for X in (X_train, X_test))
    return rivals(train, y_train, test, y_test, seed)


@figure(guess="5-NN among 1,000 noise columns")
def many_columns(X_train, y_train, X_test, y_test, SEED):
    _, (left, right) = panels(1, 2, size=(6, 4.2), width_ratios=[4, 5])
    ratios, split = distance_ratios(SEED), (X_train, y_train, X_test, y_test)
    left.bar_label(left.bar([f"{n:,}" for n in ratios.index], ratios, color=GREY), fmt="{:.2f}")
    left.set(title="Random points", xlabel="Columns", ylim=(0, 1))
    left.set_ylabel("Nearest distance / farthest")
    scores = pd.DataFrame({f"{n:,}": with_noise(*split, SEED, n) for n in (0, 100, 1000)}).T
    for name, line, colour in (("Scaled 5-NN", "o-", BLUE), ("Forest", "s--", ORANGE)):
        right.plot(scores.index, scores[name], line, color=colour, label=name)
        label(right, f"{scores[name].iloc[-1]:.1f}", (2, scores[name].iloc[-1]), -16, color=colour)
    right.set(title="Tumours", xlabel="Noise columns added", ylabel="Held-out accuracy (%)")
    right.margins(x=0.14, y=0.2)
    right.legend(loc="lower left", frameon=False, fontsize=10)
    (knn_before, forest_before), (knn, forest) = scores.iloc[0], scores.iloc[-1]
    return Seen(
        f"From 2 columns to 1,000, nearest over farthest rises from {ratios[2]:.2f} to "
        f"{ratios[1000]:.2f}. Noise takes 5-NN from {knn_before:.1f}% to {knn:.1f}%, and the forest "
        f"from {forest_before:.1f}% to {forest:.1f}%.",
        "With many random columns a neighborhood spans most of each, and the nearest point is almost "
        "as far as the farthest: the curse of dimensionality. Every column enters k-NN's distance, "
        "while a forest's splits pick the best on offer. The 30 real columns do no such harm, as "
        "they move together and tell of the diagnosis.",
        round(float(knn), 1),
        "Would scaling, or a different k, get rid of the noise?",
    )


@figure(guess="k-NN past the largest apartment")
def beyond_the_data(SEED):
    chance = np.random.RandomState(SEED)
    area = chance.uniform(25, 100, (30, 1))
    rent = 200 + 8 * area[:, 0] + chance.normal(0, 40, 30)
    _, ax = panels()
    grid = np.linspace(area.min(), 200, 400)[:, None]
    ax.axvspan(area.max(), 200, color="#F0F0F0", label="Larger than any seen")
    for name, model, colour, line in (
        ("Straight line", LinearRegression(), GREY, ":"),
        ("Full tree", DecisionTreeRegressor(random_state=SEED), ORANGE, "--"),
        ("Forest", RandomForestRegressor(15, random_state=SEED), GREEN, "-."),
        ("3-NN", KNeighborsRegressor(3), BLUE, "-"),
    ):
        ax.plot(grid, model.fit(area, rent).predict(grid), line, color=colour, label=name)
    ax.scatter(area, rent, 14, "black", zorder=3)
    ax.set(title="Thirty apartments", xlabel="Area (square metres)")
    ax.set_ylabel("Rent (dollars a month)")
    ax.legend(loc="upper left", frameon=False, fontsize=10)
    return Seen(
        "Rent against area. Past the largest apartment a straight line climbs on, while k-NN, the "
        "tree and the forest are flat.",
        "k-NN, trees and forests only average rents that they have seen, so none can extrapolate. "
        "The straight line carries on, though nothing in the data says that it is right to.",
        "stay level",
        "How could k-NN warn you that a case is unlike any that it has seen?",
    )


@figure("q3a")
def every_rule(rule_mistakes):
    _, ax = panels(size=(6, 4.2))
    votes, missed, alarms = rule_mistakes.index, rule_mistakes["missed"], rule_mistakes["alarms"]
    ax.bar(votes, missed, color=ORANGE, hatch="//", edgecolor="white", label="Missed tumours")
    bars = ax.bar(votes, alarms, bottom=missed, color=BLUE, label="False alarms")
    ax.bar_label(bars, [str(n) for n in missed + alarms], padding=2, size=10)
    ax.set(xlabel="Malignant votes needed, of 15", ylabel="Cross-validated mistakes", xticks=votes)
    ax.set_ylim(0, 1.12 * max(missed + alarms))
    ax.legend(loc="upper center", frameon=False)
    rows = "; ".join(f"{n}: {missed[n]}, {alarms[n]}" for n in votes)
    return Seen(
        f"By the votes needed, the missed tumours and false alarms are {rows}.",
        "Each step trades false alarms for missed tumours, and bars that differ by one or two may be "
        "luck. Accuracy prices both mistakes alike. When a miss costs ten, a rule with more "
        f"mistakes is cheaper. At that price, the cheapest of all 15 needs {(10 * missed + alarms).idxmin()} votes. "
        "No data can set that price: doctors and patients must.",
        ask="Who should decide what a miss costs? Would a patient say ten?",
    )


@figure("q4a", guess="the tree's honest accuracy")
def one_question_each(one_split_scores, honest_accuracy, survived):
    _, ax = panels(size=(6, 4.8))
    scores, base = one_split_scores.sort_values(), 100 * (1 - survived.mean())
    bars = ax.barh(scores.index, scores, color=BLUE)
    for bar in bars[-2:]:
        bar.set(facecolor=ORANGE, hatch="//", edgecolor="white")
    ax.axvline(base, color="black", linestyle="--", label='Always "died"')
    ax.bar_label(bars, fmt="{:.1f}", padding=4, size=10, bbox={"fc": "white", "lw": 0, "pad": 1})
    ax.set(xlabel="Cross-validated accuracy of one question (%)", xlim=(0, 115))
    ax.set_xticks(range(0, 101, 20))
    ax.legend(loc="lower right", frameon=False, fontsize=10, handlelength=1.5)
    return Seen(
        "One split scores " + "; ".join(f"{name}: {v:.1f}" for name, v in scores.items()) + ".",
        "Here are the real names. The lifeboat records were written after the sinking, and without "
        f"both the tree scores {honest_accuracy}%. Cross-validation cannot catch a leak, as it is in every "
        "fold. Ask whether you would know each column when you need the prediction.",
        honest_accuracy,
        "Which column of a hospital's records could leak a diagnosis?",
    )


@figure()
def own_change(train, labels, test, X_train, y_train, X_test, y_test, SEED):
    if X_train.equals(train) and y_train.equals(labels) and X_test.equals(test):
        return Seen("", "Nothing is changed yet. Make your change above, and run this cell again.")
    if np.ndim(train) != 2 or np.ndim(test) != 2:
        raise ValueError("One column is not a table. Pick columns with double brackets.")
    train, test = pd.DataFrame(train), pd.DataFrame(test)
    if lone := set(train) ^ set(test):
        raise ValueError(f"Only one of the tables has {lone.pop()!r}. Change both alike.")
    if len(train) != len(labels) or len(test) != len(y_test):
        raise ValueError("Keep a label for each training row, and keep every held-out row.")
    if text := [*train.select_dtypes(exclude=["number", "bool"])]:
        raise ValueError(f"{text[0]!r} holds text, and these models take numbers. Use 0, 1, 2...")
    test = test[list(train)] if train.columns.is_unique else test
    sides = {"As given": (X_train, y_train, X_test), "Changed": (train, labels, test)}
    scores = pd.DataFrame({name: rivals(*side, y_test, SEED) for name, side in sides.items()})
    wrong = (len(y_test) * (1 - scores / 100)).round().astype(int)
    made, axes = panels(1, 2, size=(6, 2.4), sharex=True, sharey=True)
    for ax, (name, counts) in zip(axes, wrong.iterrows(), strict=True):
        ax.bar_label(ax.barh(counts.index, counts, color=[BLUE, ORANGE], height=0.55), padding=3)
        ax.set(title=name, ylim=(1.5, -0.5), xlim=(0, 1.2 * wrong.to_numpy().max() + 1))
        ax.locator_params(axis="x", integer=True, nbins=5)
    made.supxlabel(f"Wrong diagnoses, of {len(y_test)} held out", size=11)
    told = " ".join(f"{n}: {a} mistakes before, and {b} after." for n, (a, b) in wrong.iterrows())
    return Seen(told, f"{told} A change of two or three may be luck.")


def shadings(dots, rule, seed):
    """What each model predicts over the square."""
    models = {
        "Logistic": LogisticRegression(C=100),
        "Tree": DecisionTreeClassifier(random_state=seed),
        "5-NN": KNeighborsClassifier(5),
    }
    grid = np.column_stack([axis.ravel() for axis in GRID])
    fitted = {name: model.fit(dots, rule(*dots.T)) for name, model in models.items()}
    return {name: model.predict(grid).reshape(GRID[0].shape) for name, model in fitted.items()}


@figure()
def boundaries(dots, SEED):
    made, axes = panels(3, 3, size=(6, 6.6))
    shades, told = ListedColormap(["#FCE9DA", "#B9D8EA"]), []
    for row, (shape, rule) in zip(axes, RULES.items(), strict=True):
        for ax, (name, guess) in zip(row, shadings(dots, rule, SEED).items(), strict=True):
            ax.imshow(guess, shades, origin="lower", extent=(0, 1, 0, 1), vmin=0, vmax=1)
            _two_classes(ax, dots, rule(*dots.T), size=9)
            ax.set(xticks=[], yticks=[], xlim=(0, 1), ylim=(0, 1))
            ax.set_title(f"{name}: {(guess == rule(*GRID)).mean():.1%}", fontsize=11)
            told.append(f"{shape}, {ax.get_title()}")
        row[0].set_ylabel(shape)
    made.supxlabel("Shading: the prediction. Score: the share that is shaded rightly.", size=10)
    return Seen(
        f"Nine shaded squares. {'; '.join(told)}.",
        "Each model wins once. Logistic regression draws one straight line. A tree cuts one column "
        "at a time, so it suits the corner, and needs a staircase for the diagonal. k-NN bends to "
        "any shape, with a ragged edge.",
    )


def race_scores(people, survived, seed):
    models = {
        "Depth-4 tree": DecisionTreeClassifier(max_depth=4, random_state=seed),
        "Full tree": DecisionTreeClassifier(random_state=seed),
        "Forest": RandomForestClassifier(30, random_state=seed),
        "Scaled 15-NN": scaled(15),
    }
    rows, data = {}, (people.to_numpy(), survived.to_numpy())
    for name, model in models.items():
        folds = cross_validate(model, *data, scoring="roc_auc", return_train_score=True)
        unseen = folds["test_score"]
        rows[name] = folds["train_score"].mean(), unseen.mean(), unseen.std()
    return pd.DataFrame(rows, index=["training", "folds", "spread"]).T


@figure()
def race(people, survived, SEED):
    scores = race_scores(people, survived, SEED)
    made, ax = panels()
    style = {"fmt": "o", "color": BLUE, "label": "Cross-validated, ± one deviation"}
    ax.errorbar(scores["folds"], scores.index, xerr=scores["spread"], capsize=4, **style)
    ax.plot(scores["training"], scores.index, "s", color=ORANGE, label="Training rows")
    ax.set(xlabel="AUC", ylim=(len(scores) - 0.5, -0.5))
    made.legend(loc="outside lower center", ncols=2, frameon=False, fontsize=10)
    rows = (f"{n}: {a:.2f}, {b:.2f} ± {c:.2f}" for n, (a, b, c) in scores.iterrows())
    return Seen(
        f"Training and cross-validated AUC. {'; '.join(rows)}.",
        "The full tree and the forest are both nearly perfect in training, yet the tree comes last "
        "in the folds: training AUC cannot choose. The other three differ by less than they "
        "typically vary from fold to fold, so choose on other grounds. Which could you explain?",
    )


def voting_results(X_train, y_train, X_test, y_test):
    """The classes given to tied votes at k = 4, and the percentages with each kind of weight."""
    even = scaled(4).fit(X_train, y_train)
    tied = even.predict(X_test)[even.predict_proba(X_test)[:, 1] == 0.5]
    return tied, {
        (k, kind): 100 * scaled(k, weights=kind).fit(X_train, y_train).score(X_test, y_test)
        for k in (5, 201)
        for kind in ("uniform", "distance")
    }


@figure()
def other_votes(X_train, y_train, X_test, y_test):
    tied, scores = voting_results(X_train, y_train, X_test, y_test)
    many = f"{scores[201, 'uniform']:.1f}% to {scores[201, 'distance']:.1f}%"
    return Seen(
        "",
        f"At k = 4, {len(tied)} held-out votes are tied, and all go to malignant, only because it is "
        "class 0. With two classes, an odd k cannot tie. At k = 5, distance weights change "
        f"held-out accuracy by a patient at most. At k = 201 they quieten far-off voters, and lift it from {many}.",
    )


def _milliseconds(step, *args):
    start = time.perf_counter()
    step(*args)
    return 1000 * (time.perf_counter() - start)


@figure()
def timings(SEED):
    X, told = np.random.RandomState(SEED).normal(size=(3000, 30)), []
    y = X[:, 0] + X[:, 1] > 0
    for name, model in (("A tree", DecisionTreeClassifier()), ("5-NN", KNeighborsClassifier())):
        model.fit(X[:50], y[:50]).predict(X[:50])  # the first call also pays for setting up
        fit, ask = _milliseconds(model.fit, X, y), _milliseconds(model.predict, X)
        told.append(
            f"{name} took {fit:.1f} ms to fit 3,000 rows, and {ask:.1f} ms to predict them."
        )
    return Seen(
        "",
        f"{' '.join(told)} A tree pays once, to find its questions. k-NN just stores the rows, and "
        "pays at every prediction to search them.",
    )
