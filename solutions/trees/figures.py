"""The notebook's `show`. Each figure fits half a screen, and carries its own conclusion."""

import numpy as np
import pandas as pd
from scipy.stats import entropy
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import cross_val_score
from sklearn.tree import DecisionTreeClassifier, export_text

from forestlab.student.plots import BLUE, GREEN, GREY, ORANGE, Seen, figure, label, panels


@figure("q1b")
def how_a_tree_picks():
    return Seen(
        "",
        "A tree does that sum for every column, with a cut between every two neighbouring values. "
        "It takes the largest gain, and starts again in each child.",
        ask="What would a tree pick if the children were not weighted?",
    )


@figure(guess="the Gini of an extreme cut")
def every_cut(cuts, cut_scores, feature):
    _, ax = panels(size=(6, 3.4))
    best = cuts[cut_scores.argmin()], cut_scores.min()
    ax.plot(cuts, cut_scores, color=BLUE, lw=2)
    ax.axhline(cut_scores.max(), color=GREY, ls=":", label="The parent's Gini")
    ax.annotate("", best, (best[0], cut_scores.max()), arrowprops={"arrowstyle": "->"})
    ax.annotate(
        "best gain", (best[0], cut_scores.max()), (0, 5), textcoords="offset points", ha="center"
    )
    ax.set(xlabel=f"Cut on {feature}", ylabel="Weighted Gini", ylim=(0, 0.54))
    ax.legend(frameon=False, loc="lower right")
    return Seen(
        f"Weighted Gini against the cut on {feature}: a valley that starts at "
        f"{cut_scores[0]:.3f}, falls to {cut_scores.min():.3f} and ends at {cut_scores[-1]:.3f}.",
        "A cut at either end makes one pure child, but with almost no weight, so it gains almost "
        "nothing. Without the weights, it would look good.",
        "the parent's",
    )


@figure("q2a", guess="the deepest tree's training accuracy")
def depth_curves(noisy_curve, DEPTHS, X_train, y_noisy, SEED):
    trees = (DecisionTreeClassifier(max_depth=depth, random_state=SEED) for depth in DEPTHS)
    folds = [cross_val_score(tree, X_train, y_noisy).mean() for tree in trees]
    train, test, folds = 100 * np.array([*noisy_curve, folds])
    _, (top, bottom) = panels(2, 1, size=(6, 5.6), sharex=True, height_ratios=[3, 2])
    places = range(len(DEPTHS))
    top.plot(places, train, "o--", color=BLUE, label="Training rows")
    top.plot(places, test, "s-", color=ORANGE, label="Held-out rows")
    bottom.plot(places, folds, "D-", color=GREEN, label="Cross-validated")
    for ax, scores in ((top, test), (bottom, folds)):
        for place, score in enumerate(scores):
            is_clear_above = ax is bottom or score > train[place]
            label(ax, f"{score:.1f}", (place, score), 8 if is_clear_above else -16, size=10)
        ax.set_ylabel("Accuracy (%)")
        ax.margins(x=0.06, y=0.3)
        ax.legend(frameon=False, loc="upper left" if ax is top else "upper right", ncols=2)
    top.set_yticks([tick for tick in top.get_yticks() if top.get_ylim()[0] <= tick <= 100])
    bottom.set_xticks(places, DEPTHS)
    bottom.set_xlabel("Maximum depth")
    rows = (f"{d}: {t:.1f}, {f:.1f}" for d, t, f in zip(DEPTHS, test, folds, strict=True))
    return Seen(
        "Training accuracy climbs with depth while the other two curves fall. By depth, held-out "
        f"and cross-validated percentages are {'; '.join(rows)}.",
        "A deep tree grows leaves just for the wrong labels, and those then mislabel new "
        "patients: overfitting, or high variance. The held-out curve can lie above the others, as "
        "its labels are all correct.",
        train[-1],
        "Could a tree reach 100% on labels that were all coin tosses?",
    )


@figure("q3a", guess="the forest at max_features=1")
def alike_and_accurate(feature_sweep):
    _, (top, bottom) = panels(2, 1, size=(6, 5.6), sharex=True, height_ratios=[2, 3])
    places, percents = range(len(feature_sweep)), 100 * feature_sweep
    top.plot(places, feature_sweep["correlation"], "D-", color=GREEN)
    top.set_ylabel("Mean correlation")
    for name, line, colour in (("forest", "o-", BLUE), ("average tree", "s--", ORANGE)):
        bottom.plot(places, percents[name], line, color=colour, label=name.capitalize())
        for place, score in enumerate(percents[name]):
            label(bottom, f"{score:.1f}", (place, score), 8 if name == "forest" else -16, size=10)
    bottom.set(xlabel="max_features", ylabel="Held-out accuracy (%)")
    bottom.set_xticks(places, feature_sweep.index)
    bottom.margins(x=0.07)
    bottom.set_ylim(80, 101)  # a close-up would make a hill of three patients
    bottom.legend(frameon=False, loc="lower right", ncols=2)
    rows = (
        f"{n}: {row['correlation'] / 100:.2f}, {row['forest']:.1f}, {row['average tree']:.1f}"
        for n, row in percents.iterrows()
    )
    return Seen(
        "By max_features, the trees' correlation, the forest's accuracy and the average tree's "
        f"are {'; '.join(rows)}.",
        "One patient is 0.6 points, so these forests differ by three patients at most: that is "
        "luck.",
        "barely move",
        "Why would anyone make each tree worse on purpose?",
    )


@figure("q3b")
def why_voting_pays():
    return Seen(
        "",
        "Hiding features makes each tree worse, but less like the others, so more of its mistakes "
        "are outvoted. Voting gains less at 30, where nothing is hidden: that is plain bagging.",
    )


def shuffled_losses(forest, X, y, columns, repeats=10):
    """Points of accuracy lost on each row, over the shuffles. The columns move in one order."""
    chance, copies = np.random.RandomState(0), pd.concat([X] * repeats, ignore_index=True)
    order = np.concatenate([chance.permutation(len(X)) for _ in range(repeats)])
    for column in columns:
        copies[column] = X[column].to_numpy()[order]
    right = forest.predict(copies).reshape(repeats, -1) == np.asarray(y)
    return 100 * ((forest.predict(X) == np.asarray(y)) - right.mean(axis=0))


def _bars(ax, means, spreads, marked):
    bars = ax.barh(means.index, means, xerr=spreads, color=BLUE, ecolor="black", capsize=2)
    for name, bar in zip(means.index, bars, strict=True):
        if name in marked:
            bar.set(facecolor=ORANGE, hatch="//", edgecolor="white")
    ax.axvline(0, color=GREY, lw=1)
    ax.set_ylim(len(means) - 0.4, -0.6)


def _numbers(ax, means, spreads):
    for at, (mean, spread) in enumerate(zip(means, spreads, strict=True)):
        end = max(mean + spread, 0), at
        ax.annotate(f"{mean:.1f}", end, (3, 0), textcoords="offset points", va="center", size=10)
    ax.margins(x=0.22)


def three_measures(train, y_train, test, y_test, seed):
    """Each column's importances, with how far luck can move a shuffle's; and the forest."""
    forest = RandomForestClassifier(50, random_state=seed).fit(train, y_train)
    table = pd.DataFrame({"impurity": 100 * forest.feature_importances_}, train.columns)
    for side, rows in {"training": (train, y_train), "held out": (test, y_test)}.items():
        lost = pd.DataFrame({name: shuffled_losses(forest, *rows, [name], 6) for name in train})
        table[side], table[f"{side} luck"] = lost.mean(), 2 * lost.sem()
    return table.sort_values("impurity", ascending=False), forest


def _three_charts(table, added):
    made, axes = panels(
        1, 3, size=(6, 2.1 + 0.26 * len(table)), sharey=True, width_ratios=[2, 3, 3]
    )
    _bars(axes[0], table["impurity"], None, added)
    axes[0].set(title="Impurity", xlabel="% of gain")
    axes[2].sharex(axes[1])
    titles = {"training": "Training\nshuffle", "held out": "Held-out\nshuffle"}
    for ax, (side, title) in zip(axes[1:], titles.items(), strict=True):
        _bars(ax, table[side], table[f"{side} luck"], added)
        _numbers(ax, table[side], table[f"{side} luck"])
        ax.set(title=title, xlabel="Points lost")
    made.supxlabel("Whiskers: how far luck can move a bar. Below zero, shuffling helped.", size=10)
    shown = table[["impurity", *titles]]
    told = (f"{n}: {', '.join(f'{v:.1f}' for v in row)}" for n, row in shown.iterrows())
    return f"Three bar charts: impurity, training shuffle and held-out shuffle. {'; '.join(told)}."


def with_decoy(decoy, train, y_train, test, y_test, seed):
    fresh = np.random.RandomState(seed).choice(decoy, len(test))
    train, test = train.assign(decoy=decoy), test.assign(decoy=fresh)
    return three_measures(train, y_train, test, y_test, seed)[0]


@figure("q4a", guess="the shuffle that a decoy fools")
def three_importances(decoy, passengers, survived, passengers_test, survived_test, SEED):
    table = with_decoy(np.ravel(decoy), passengers, survived, passengers_test, survived_test, SEED)
    return Seen(
        _three_charts(table, ["decoy"]),
        "Your decoy offers many cuts, and some look good by luck. The forest memorises with them, "
        "which fools the training shuffle too. The held-out shuffle is not fooled, and marks "
        "`age` and `fare` down as well. No importance shows a cause, or its direction: only what "
        "this model leans on.",
        "training",
        "Which of the three charts would you show to a historian?",
    )


@figure(guess="sex beside its copy")
def twins(twin_shuffles):
    _, ax = panels(size=(6, 3.8))
    means, spreads = twin_shuffles["mean"], 2 * twin_shuffles["sem"]
    _bars(ax, means, spreads, means.index[:1])
    _numbers(ax, means, spreads)
    ax.set(xlabel="Held-out points lost (whiskers: luck)", ylabel="Shuffled")
    return Seen(
        "Points lost by shuffling " + "; ".join(f"{n}: {v:.1f}" for n, v in means.items()) + ".",
        "The passengers have not changed, yet `sex` looks less important. When one twin is "
        "shuffled, the forest can still lean on the other. So shuffle near twins together.",
        "less",
        "Which columns of the tumour table are near twins?",
    )


@figure()
def own_trick(train, test, passengers, survived, passengers_test, survived_test, SEED):
    added = [name for name in train if name not in passengers]
    if lone := set(train) ^ set(test):
        raise ValueError(f"Only one of the tables has {lone.pop()!r}. Add it to both.")
    if not added:
        return Seen("", "There is no new column yet. Add yours above, and run this cell again.")
    for name in added:
        if not all(pd.api.types.is_numeric_dtype(table[name]) for table in (train, test)):
            raise ValueError(f"{name!r} holds text, and a forest takes numbers. Use 0, 1, 2...")
    table, forest = three_measures(train, survived, test[list(train)], survived_test, SEED)
    plain = RandomForestClassifier(50, random_state=SEED).fit(passengers, survived)
    before, after = (
        plain.score(passengers_test, survived_test),
        forest.score(test[list(train)], survived_test),
    )
    return Seen(
        _three_charts(table, added),
        f"Held-out accuracy is {before:.1%} without your trick, and {after:.1%} with it.",
    )


@figure()
def three_impurities():
    _, ax = panels()
    p = np.linspace(0, 1, 101)
    ax.plot(p, entropy([p, 1 - p], base=2), "--", color=ORANGE, lw=2, label="Entropy")
    ax.plot(p, 2 * p * (1 - p), color=BLUE, lw=2, label="Gini")
    ax.plot(p, np.minimum(p, 1 - p), "-.", color=GREEN, lw=2, label="Error")
    ax.set(xlabel="Share of the node's rows in class 1", ylabel="Impurity")
    ax.legend(frameon=False)
    return Seen(
        "Entropy and Gini are arches, and error is a triangle. All peak at half and half.",
        "Gini and entropy bulge, so they reward any split whose children differ in their mix. Error "
        "is straight on each side, so it rewards a split only if a child's majority changes.",
    )


def loan_scores(loans):
    questions = {
        "Home owner": loans["home_owner"],
        "Marital status": loans["marital_status"],
        "Income ≤ 97.5": loans["income"] <= 97.5,
        "Customer ID": loans["id"],
    }
    rows = {}
    for name, column in questions.items():
        counts = pd.crosstab(column, loans["defaulted"]).to_numpy()
        whole, sizes = counts.sum(axis=0), counts.sum(axis=1)
        gain = entropy(whole, base=2) - np.average(entropy(counts.T, base=2), weights=sizes)
        fewer_errors = (counts.max(axis=1).sum() - whole.max()) / len(loans)
        rows[name] = gain, gain / entropy(sizes, base=2), fewer_errors
    return pd.DataFrame(rows, index=["Gain in\nentropy", "Gain\nratio", "Gain in\nerror"]).T


@figure()
def loan_splits(loans):
    scores = loan_scores(loans)
    for ax, name in zip(panels(1, 3, size=(6, 2.6), sharey=True)[1], scores, strict=True):
        _bars(ax, scores[name], None, ["Customer ID"])
        ax.set_title(name)
    return Seen(
        "Three bar charts. The ID leads on gain in entropy and in error, and income on gain ratio.",
        "Ten children of one row each are pure, and say nothing about the next customer. Gain ratio "
        "puts income first, but the ID still beats the other two: no formula replaces taking it "
        "out. Error gives home owner no gain, although no home owner defaulted.",
    )


@figure()
def small_tree(X_train, y_train, X_test, SEED):
    tree = DecisionTreeClassifier(max_depth=2, random_state=SEED).fit(X_train, y_train)
    names = ["malignant", "benign"]
    print(export_text(tree, feature_names=list(X_train), class_names=names, decimals=3))
    for name in dict.fromkeys(X_train.columns[at] for at in tree.tree_.feature if at >= 0):
        print(f"The patient's {name} is {X_test[name].iloc[0]:g}")
    return Seen(
        "",
        "A tree is a set of nested questions. Follow the true ones, and you reach "
        f"{names[tree.predict(X_test[:1])[0]]}: the commonest class in that leaf.",
    )


@figure()
def out_of_bag(X_train, y_train, X_test, y_test, SEED):
    forest = RandomForestClassifier(100, oob_score=True, random_state=SEED).fit(X_train, y_train)
    trees = (DecisionTreeClassifier(max_depth=n, random_state=SEED) for n in range(1, 9))
    best = max(tree.fit(X_train, y_train).score(X_test, y_test) for tree in trees)
    return Seen(
        "",
        f"The forest scores {forest.oob_score_:.1%} out of bag, and "
        f"{forest.score(X_test, y_test):.1%} held out. The best single tree of depth 1 to 8 scores "
        f"{best:.1%} held out, even though we let it peek to choose its depth.",
    )
