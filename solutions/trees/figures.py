"""The notebook's `show`."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.ticker import MultipleLocator, PercentFormatter
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier, plot_tree

from forestlab.student.plots import BLUE, GREEN, GREY, ORANGE, label, panels, percent

PAD = {"facecolor": "white", "edgecolor": "none", "pad": 1}
REAL = ("passenger_class", "sex", "age", "siblings_spouses", "parents_children", "fare", "port")
GIVEN = {*REAL, "random_id", "coin"}


def _bars(ax, values, title, xlabel, marked=(), style="{:.3f}"):
    bars = ax.barh(values.index, values, color=BLUE)
    for name, bar in zip(values.index, bars, strict=True):
        if name in marked:
            bar.set(facecolor=ORANGE, hatch="//", edgecolor="white")
    for at, value in enumerate(values):
        text = style.format(round(value, 3) + 0.0)
        ax.annotate(text, (max(value, 0), at), (3, 0), textcoords="offset points", va="center")
    ax.set(title=title, xlabel=xlabel, ylim=(len(values) - 0.4, -0.6))
    ax.margins(x=0.22)
    ax.locator_params(axis="x", nbins=5)


def impurity_curves(gini, entropy, error):
    _, ax = panels(size=(6.5, 3.4))
    for name, measure, colour, line in (
        ("Entropy", entropy, ORANGE, "--"),
        ("Gini", gini, BLUE, "-"),
        ("Error", error, GREEN, "-."),
    ):
        values = [measure([100 - ones, ones]) for ones in range(101)]
        ax.plot(np.linspace(0, 1, 101), values, line, color=colour, lw=2, label=name)
    ax.set_title("Your three measures")
    ax.set(xlabel="Share of the node's rows in class 1", ylabel="Impurity")
    ax.legend(frameon=False)
    plt.show()


def loan_splits(loans, score_split, error):
    columns = {
        "Home owner": loans["home_owner"],
        "Marital status": loans["marital_status"],
        "Income ≤ 97.5": loans["income"] <= 97.5,
        "Customer ID": loans["id"],
    }
    rows = {}
    for name, column in columns.items():
        table = pd.crosstab(column, loans["defaulted"]).to_numpy()
        whole, parts = table.sum(axis=0).tolist(), table.tolist()
        scores = score_split(whole, parts)
        if not hasattr(scores, "keys"):
            scores = dict(zip(("gain", "split_info", "gain_ratio"), scores, strict=True))
        wrong = np.average([error(part) for part in parts], weights=table.sum(axis=1))
        rows[name] = [scores["gain"], scores["gain_ratio"], error(whole) - wrong]
    scores = pd.DataFrame(rows, index=["Gain in entropy", "Gain ratio", "Gain in error"]).T
    _, axes = panels(1, 3, size=(10, 2.6), sharey=True)
    for ax, name in zip(axes, scores, strict=True):
        _bars(ax, scores[name], name, "Higher is preferred", ["Customer ID"])
    plt.show()


def threshold_sweep(sweep, stump_threshold):
    thresholds, scores = map(np.asarray, sweep)
    cut = thresholds[scores.argmin()]
    _, ax = panels(size=(7, 3.4))
    ax.plot(thresholds, scores, color=BLUE, lw=2, label="Your sweep")
    ax.plot(cut, min(scores), "o", color=BLUE, ms=9, label=f"Your best: {cut:.3f}")
    ax.axvline(stump_threshold, color=ORANGE, ls="--", label=f"scikit-learn: {stump_threshold:.3f}")
    ax.set_title("Every way to cut one feature")
    ax.set(xlabel="Threshold on worst radius", ylabel="Weighted Gini")
    ax.legend(frameon=False, loc="lower right")
    plt.show()


def depth_curves(depths, clean, noisy):
    _, axes = panels(1, 2, size=(10, 3.6), sharey=True)
    titles = "Clean labels", "10% of training labels flipped"
    for ax, (train, test), title in zip(axes, (clean, noisy), titles, strict=True):
        ax.plot(depths, train, "o--", color=BLUE, label="Training rows")
        ax.plot(depths, test, "s-", color=ORANGE, label="Held-out rows")
        ax.set(title=title, xlabel="Maximum depth", xticks=depths)
        ax.grid(axis="y", alpha=0.3)
    axes[0].set_ylabel("Accuracy")
    percent(axes[0].yaxis)
    axes[0].legend(frameon=False, loc="lower right")
    plt.show()


def cv_curve(depths, scores):
    _, ax = panels(size=(9, 3.4))
    ax.plot(depths, scores, "D-", color=GREEN)
    for depth, score in zip(depths, scores, strict=True):
        label(ax, f"{score:.3f}", (depth, score), lift=9, size=9, bbox=PAD)
    ax.set(title="Five-fold cross-validation, on the flipped labels", xticks=depths)
    ax.set(xlabel="Maximum depth", ylabel="Mean accuracy over the folds")
    ax.margins(y=0.15)
    plt.show()


def chosen_tree(X_train, y_train, X_test, y_test, depth, seed):
    chosen, deepest = (
        DecisionTreeClassifier(max_depth=limit, random_state=seed).fit(X_train, y_train)
        for limit in (round(float(np.ravel(depth)[0])), None)
    )
    _, ax = panels(size=(4 + 1.15 * chosen.get_n_leaves(), 1.4 + 1.15 * chosen.get_depth()))
    boxes = plot_tree(
        chosen,
        ax=ax,
        feature_names=[name.replace(" ", "\n", 1) if len(name) > 15 else name for name in X_train],
        class_names=["malignant", "benign"],
        filled=True,
        rounded=True,
        impurity=False,
        precision=4,
        fontsize=9,
    )
    for box in boxes:
        lines = [line for line in box.get_text().split("\n") if not line.startswith("samples")]
        box.set_text("\n".join(lines).replace("value = ", "").replace("class = ", ""))
    ax.set_title("Go left if the test is true. Counts are [malignant, benign].")
    plt.show()
    print("The patient:")
    for name in dict.fromkeys(X_train.columns[at] for at in chosen.tree_.feature if at >= 0):
        print(f"  {name} = {X_test[name].iloc[0]:g}")
    print(
        f"Held-out accuracy: this tree {chosen.score(X_test, y_test):.1%}, "
        f"the deepest tree {deepest.score(X_test, y_test):.1%}."
    )


def forest_against_tree(clean, forest_score, oob_score):
    names = "Best single tree, held out", "Forest, held out", "Forest, out of bag"
    wrong = 1 - pd.Series([max(clean[1]), forest_score, oob_score], names)
    _, ax = panels(size=(7, 2.2))
    xlabel = "Share of rows misclassified (lower is better)"
    _bars(ax, wrong, "One tree against a forest", xlabel, style="{:.1%}")
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    plt.show()


def feature_sweep(sweep):
    _, (alike, accuracy) = panels(1, 2, size=(10, 3.6))
    alike.plot(sweep.index, sweep["correlation"], "D-", color=GREEN)
    alike.set(title="How alike are the trees?", ylabel="Mean correlation of their predictions")
    accuracy.plot(sweep.index, sweep["oob"], "o-", color=BLUE, label="The forest (out of bag)")
    accuracy.plot(sweep.index, sweep["one_tree"], "s--", color=ORANGE, label="One tree (held out)")
    accuracy.set(title="How accurate?", ylabel="Accuracy", ylim=(sweep["one_tree"].min() - 0.03, 1))
    percent(accuracy.yaxis)
    accuracy.yaxis.set_major_locator(MultipleLocator(0.02))  # the text speaks of two points
    accuracy.legend(frameon=False, loc="lower right")
    for ax in (alike, accuracy):
        ax.set(xscale="log", xlabel="max_features (log scale)")
        ax.set_xticks(sweep.index, sweep.index)
        ax.minorticks_off()
    plt.show()


def importances(ranking):
    ranking = ranking.sort_values("impurity", ascending=False)
    added = [name for name in ranking.index if name not in REAL]
    figure, axes = panels(1, 3, size=(11, 1.3 + 0.3 * len(ranking)), sharex=True, sharey=True)
    _bars(axes[0], ranking["impurity"], "Impurity importance", "Share of all the Gini gain", added)
    _bars(axes[1], ranking["on_train"], "Permutation, training rows", "Accuracy lost", added)
    _bars(axes[2], ranking["on_test"], "Permutation, held-out rows", "Accuracy lost", added)
    figure.supxlabel("Hatched bars are the columns that were added.", size=10, color=GREY)
    plt.show()


def own_trick(measure, X_train, y_train, X_test, y_test, seed):
    if lone := set(X_train) ^ set(X_test):
        raise ValueError(f"Only one of the tables has {lone.pop()!r}. Add it to both.")
    if set(X_train) == GIVEN:
        print("There is no new column yet. Add yours above, and run this cell again.")
        return
    X_test = X_test[list(X_train)]
    ranking = pd.DataFrame(measure(X_train, y_train, X_test, y_test, 30, seed))
    importances(ranking if "sex" in ranking.index else ranking.set_axis(list(X_train)))
    for when, columns in (("Without", [c for c in X_train if c in GIVEN]), ("With", list(X_train))):
        forest = RandomForestClassifier(30, random_state=seed).fit(X_train[columns], y_train)
        print(
            f"{when} your trick, held-out accuracy is {forest.score(X_test[columns], y_test):.1%}."
        )


def copy_effect(before, after):
    names = "sex, before the copy", "sex, after", "sex_copy"
    measures = (
        ("impurity", "Impurity importance", "Share of all the Gini gain"),
        ("on_test", "Permutation, held-out rows", "Accuracy lost"),
    )
    _, axes = panels(1, 2, size=(9, 2.3), sharey=True)
    for ax, (column, *labels) in zip(axes, measures, strict=True):
        values = [before[column]["sex"], after[column]["sex"], after[column]["sex_copy"]]
        _bars(ax, pd.Series(values, names), *labels, ["sex_copy"])
    plt.show()


def pair_shuffle(forest, X, y, shuffle_together):
    chance = np.random.RandomState(0)
    orders = [chance.permutation(len(X)) for _ in range(10)]
    groups = {
        "sex alone": ["sex"],
        "sex_copy alone": ["sex_copy"],
        "both together": ["sex", "sex_copy"],
    }
    drops = {}
    for name, columns in groups.items():
        tables = [
            pd.DataFrame(shuffle_together(X, columns, order), columns=X.columns) for order in orders
        ]
        drops[name] = forest.score(X, y) - forest.score(pd.concat(tables), np.tile(y, len(orders)))
    _, ax = panels(size=(7, 2.3))
    xlabel = "Held-out accuracy lost (mean of 10 new shuffles)"
    _bars(ax, pd.Series(drops), "Shuffling the twins", xlabel)
    plt.show()
