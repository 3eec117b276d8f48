"""The notebook's `show`."""

from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch
from sklearn.tree import DecisionTreeClassifier

from forestlab.student import plots
from forestlab.student.plots import BLUE, GREEN, GREY, ORANGE, PURPLE, YELLOW, panels, percent

PALE, PALE_BLUE, PALE_YELLOW = "#EEEEEE", "#B9DCF2", "#FBE3AE"
FATES = "died", "survived"


def _key(figure, labels):
    patches = [Patch(facecolor=colour, edgecolor=GREY, label=text) for text, colour in labels]
    figure.legend(handles=patches, loc="outside lower center", ncols=len(labels), frameon=False)


def legal_splits(applicants, education_order):
    """Every two-way split of a nominal, an ordinal and a continuous column."""
    jobs, incomes = sorted(set(applicants["job"])), sorted(set(applicants["income"]))
    # Keeping the first job on the left counts each grouping once, not also as its mirror image.
    groups = [group for size in range(1, len(jobs)) for group in combinations(jobs[1:], size)]
    columns = {
        "job\n(nominal)": (jobs, [[job in group for group in groups] for job in jobs]),
        "education\n(ordinal)": (education_order, _cuts(len(education_order))),
        "income\n(continuous)": (incomes, _cuts(len(incomes))),
    }
    widths = [len(sides[0]) + 2 for _, sides in columns.values()]
    figure, axes = panels(1, 3, size=(10, 3.6), width_ratios=widths)
    for ax, (name, (values, sides)) in zip(axes, columns.items(), strict=True):
        ax.pcolormesh(sides, cmap=ListedColormap([PALE_YELLOW, BLUE]), edgecolors="white")
        ax.set_yticks(np.arange(len(values)) + 0.5, values)
        ax.set(title=name, xticks=[], xlabel=f"{len(sides[0])} splits")
        ax.invert_yaxis()
    figure.suptitle("Each column of squares is one legal split")
    _key(figure, [("goes left", PALE_YELLOW), ("goes right", BLUE)])
    plt.show()


def _cuts(count):
    return np.tri(count, count - 1, -1)


def split_search(X, y, best, midpoints, split_gini):
    """The weighted Gini of every candidate for the root."""
    _, ax = panels(size=(8, 3.2))
    count = 0
    for row, column in enumerate(X):
        values = X[column].to_numpy()
        scores = [split_gini(y, values <= threshold) for threshold in midpoints(values)]
        ax.plot(scores, [row] * len(scores), "|", color=BLUE, markersize=14)
        count += len(scores)
    column, threshold = best
    winner = split_gini(y, X[column] <= threshold), list(X).index(column)
    ax.plot(*winner, "*", color=ORANGE, markersize=16)
    text = f"your choice: {column} <= {threshold:g}"
    ax.annotate(text, winner, (12, 0), textcoords="offset points", va="center")
    ax.set_yticks(range(X.shape[1]), list(X))
    ax.set(title=f"The {count} questions that could go first, one tick each")
    ax.set_xlabel("Weighted Gini of the two children (lower is better)")
    ax.set_ylim(X.shape[1] - 0.5, -0.6)
    plt.show()


def _as_nodes(model, node=0):
    """A fitted scikit-learn tree in the nested form that `grow` returns."""
    tree = model.tree_
    if tree.children_left[node] < 0:
        return int(tree.value[node].argmax())
    return {
        "column": model.feature_names_in_[tree.feature[node]],
        "threshold": tree.threshold[node],
        "left": _as_nodes(model, tree.children_left[node]),
        "right": _as_nodes(model, tree.children_right[node]),
    }


def _draw_tree(ax, tree, classes, title):
    leaves = []

    def box(x, y, text, colour):
        style = {"boxstyle": "round,pad=0.35", "facecolor": colour, "edgecolor": GREY}
        ax.text(x, y, text, ha="center", va="center", fontsize=9, bbox=style)

    def place(node, y):
        if not isinstance(node, dict):
            leaves.append(y)
            box(len(leaves), y, classes[node], (PALE_YELLOW, PALE_BLUE)[node])
            return len(leaves)
        ends = place(node["left"], y - 1), place(node["right"], y - 1)
        x = np.mean(ends)
        for end, answer in zip(ends, ("yes", "no"), strict=True):
            ax.plot([x, end], [y, y - 1], color=GREY, linewidth=1)
            gap = {"facecolor": "white", "edgecolor": "none", "pad": 1}
            ax.text((x + end) / 2, y - 0.5, answer, ha="center", va="center", fontsize=8, bbox=gap)
        box(x, y, f"{node['column']} <= {node['threshold']:.2f}".rstrip("0").rstrip("."), "white")
        return x

    place(tree, 0)
    ax.set(title=title, xlim=(0.5, len(leaves) + 0.5), ylim=(min(leaves) - 0.4, 0.4))
    ax.axis("off")


def two_trees(tree, model):
    """The student's tree above scikit-learn's."""
    _, axes = panels(2, 1, size=(9, 5.6))
    _draw_tree(axes[0], tree, FATES, "Grown by your code")
    _draw_tree(axes[1], _as_nodes(model), FATES, "Grown by scikit-learn")
    plt.show()


def greedy_and_best(greedy, stairs, light_on):
    """The greedy tree for the stair light, beside the one that it missed."""

    def ask(column, left, right):
        return {"column": column, "threshold": 0.5, "left": left, "right": right}

    _, (left, right) = panels(1, 2, size=(9.5, 2.6))
    title = f"The greedy tree: {greedy.score(stairs, light_on):.0%} right"
    _draw_tree(left, _as_nodes(greedy), ("off", "on"), title)
    best = ask("upstairs", ask("downstairs", 0, 1), ask("downstairs", 1, 0))
    accuracy = np.mean((stairs["upstairs"] != stairs["downstairs"]) == light_on)
    _draw_tree(right, best, ("off", "on"), f"The tree that it missed: {accuracy:.0%} right")
    plt.show()


def baseline(on_training, held_out):
    """The full tree against the one rule."""
    _, axes = panels(1, 2, size=(9, 2.2), sharex=True)
    groups = {"Training passengers": on_training, "Held-out passengers": held_out}
    for ax, (title, scores) in zip(axes, groups.items(), strict=True):
        _dots(ax, scores, title)
    plt.show()


def pruning_curves(settings, curve, rule_accuracy):
    """Cross-validated accuracy against size, with one line for each way to prune."""
    _, ax = panels(size=(8, 4.2))
    leaves, accuracy = map(np.array, curve)
    names = np.array([next(iter(setting), "") for setting in settings])
    ways, full = dict.fromkeys(names[names != ""]), names == ""
    for way, colour, marker in zip(ways, (BLUE, YELLOW, GREEN, PURPLE), "os^D", strict=True):
        own = names == way
        # Hollow, as two ways often give the very same tree.
        ax.plot(leaves[own], accuracy[own], marker=marker, mfc="none", color=colour, label=way)
    ax.plot(leaves[full], accuracy[full], "X", color="black", markersize=10, label="no pruning")
    ax.axhline(rule_accuracy, color=GREY, linestyle="--", label="the one rule")
    ax.set(xscale="log", xlabel="Leaves (log scale)", ylabel="Cross-validated accuracy")
    ax.set_xticks([2, 5, 10, 20, 50, 100, 200], [2, 5, 10, 20, 50, 100, 200])
    ax.set_title("Four ways to get a smaller tree")
    best = accuracy.argmax()
    tied = [settings[at] for at in np.flatnonzero(accuracy == accuracy[best])]
    text = "\n".join(f"{name}={value}" for setting in tied for name, value in setting.items())
    plots.label(ax, text, (leaves[best], accuracy[best]), lift=9)
    ax.margins(y=0.2)
    percent(ax.yaxis)
    ax.legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))
    plt.show()


def pruned_tree(model, accuracies):
    """The post-pruned tree, and how it does on the held-out passengers."""
    _, (left, right) = panels(1, 2, size=(10.5, 3.6), width_ratios=[3, 1])
    title = f"What ccp_alpha={model.ccp_alpha:g} leaves of the full tree"
    _draw_tree(left, _as_nodes(model), FATES, title)
    _dots(right, accuracies, "Held-out passengers")
    plt.show()


def _dots(ax, scores, title):
    """Dots rather than bars, because the axis does not start at zero."""
    ax.plot(list(scores.values()), list(scores), "o", color=BLUE, markersize=9)
    for name, score in scores.items():
        plots.label(ax, f"{score:.1%}", (score, name))
    ax.set(title=title, xlabel="Accuracy", ylim=(len(scores) - 0.6, -0.7))
    ax.margins(x=0.15)
    ax.grid(axis="y", color=PALE)
    percent(ax.xaxis)


def instability(models, X_test):
    """Where trees grown on nearly the same rows disagree. The first model saw every row."""
    votes = np.array([model.predict(X_test) for model in models])
    disputed = votes[:, votes.min(axis=0) < votes.max(axis=0)]
    figure, ax = panels(size=(9.5, 3.8))
    _draw_votes(figure, ax, disputed[:, np.argsort(disputed.mean(axis=0), kind="stable")], "white")
    roots = [model.feature_names_in_[model.tree_.feature[0]] for model in models]
    rows = ["all rows", *["95% of rows"] * (len(models) - 1)]
    labels = [f"{root} ({used})" for root, used in zip(roots, rows, strict=True)]
    ax.set_yticks(np.arange(len(models)) + 0.5, labels)
    ax.set(ylabel="Each tree's first question", title="Nearly the same rows, different diagnoses")
    ax.set_xlabel(f"The {disputed.shape[1]} of {len(X_test)} held-out patients on whom they differ")
    plt.show()


def _draw_votes(figure, ax, votes, edges):
    ax.pcolormesh(votes, cmap=ListedColormap([PALE_YELLOW, BLUE]), edgecolors=edges, vmin=0, vmax=1)
    ax.set_xticks([])
    ax.invert_yaxis()
    _key(figure, [("says malignant (0)", PALE_YELLOW), ("says benign (1)", BLUE)])


def bootstrap(bags, left_out):
    """How often one bag holds each row, and the share that every bag leaves out."""
    _, (left, right) = panels(1, 2, size=(9.5, 3.3))
    rows = bags.shape[1]
    counts = np.bincount(np.bincount(bags[0], minlength=rows))
    bars = left.bar(range(len(counts)), counts, color=[YELLOW] + [BLUE] * (len(counts) - 1))
    left.bar_label(bars)
    left.set_xticks(range(len(counts)), ["0\n(left out)", *range(1, len(counts))])
    left.set(title="The first bag", xlabel="Times that a row was drawn", ylabel="Rows")
    left.margins(y=0.1)
    shares = [len(rows_out) / rows for rows_out in left_out]
    right.hist(shares, bins=np.arange(0, 1.01, 0.01), color=YELLOW)
    right.text(0.46, 0.8, f"mean: {np.mean(shares):.1%}", transform=right.transAxes)
    right.set(title=f"All {len(bags)} bags", xlabel="Share of rows left out", ylabel="Bags")
    right.set_xlim(0, 1)
    percent(right.xaxis)
    plt.show()


def votes(votes):
    """Every tree's vote on every held-out patient."""
    figure, ax = panels(size=(9, 3.6))
    _draw_votes(figure, ax, votes[:, np.argsort(votes.mean(axis=0), kind="stable")], "none")
    ax.set(title=f"{votes.size:,} votes", ylabel="Tree")
    ax.set_xlabel("Held-out patients, from most votes for malignant to fewest")
    plt.show()


def _accuracy(says, y):
    return np.mean(np.ravel(says) == np.asarray(y))


def committee(votes, says, y):
    """The accuracy of each tree alone, and of their vote."""
    _committee(panels(size=(8, 3.3))[1], votes, says, y, "The trees alone, and together")
    plt.show()


def _committee(ax, votes, says, y, title):
    alone, together = (votes == np.asarray(y)).mean(axis=1), _accuracy(says, y)
    scores, counts = np.unique(alone, return_counts=True)
    ax.bar(scores, counts, 0.8 / len(y), color=PALE_BLUE, edgecolor=BLUE, label="single trees")
    ax.axvline(alone.mean(), color=GREY, linestyle="--", label=f"their mean: {alone.mean():.1%}")
    ax.axvline(together, color=ORANGE, linewidth=3, label=f"their vote: {together:.1%}")
    ax.set(title=title, xlabel="Accuracy on held-out patients", ylabel="Trees")
    percent(ax.xaxis)
    ax.yaxis.set_major_locator(plt.MaxNLocator(integer=True))
    ax.legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))


def three_scores(train_says, oob_says, y_train, test_says, y_test):
    """One forest, scored in three ways."""
    scores = {
        "training rows, every tree votes": _accuracy(train_says, y_train),
        "training rows, out of bag": _accuracy(oob_says, y_train),
        "held-out rows": _accuracy(test_says, y_test),
    }
    _, ax = panels(size=(8, 2.5))
    _dots(ax, scores, "Three ways to score the same forest")
    plt.show()


def plateau(votes, y, own_rho):
    """What more trees buy: by the variance formula, and on the held-out patients."""
    _, (left, right) = panels(1, 2, size=(10, 3.8))
    sizes = np.arange(1, len(votes), 2)  # odd, so that no vote is tied
    for rho, colour, line in ((1, GREY, "--"), (own_rho, BLUE, "-"), (0, GREEN, "-.")):
        share = rho + (1 - rho) / sizes
        left.plot(sizes, share, line, color=colour)
        left.text(sizes[-1], share[-1] + 0.02, rf"$\rho$ = {rho}", ha="right")
    left.set(title="The formula", xlabel="Trees", ylabel="Variance, as a share of one tree's")
    left.set_ylim(0, 1.1)
    chance = np.random.RandomState(0)
    orders = [np.arange(len(votes)), *(chance.permutation(len(votes)) for _ in range(199))]
    says = (sizes < 2 * votes[order].cumsum(axis=0)[sizes - 1].T for order in orders)
    curves = np.array([(np.asarray(y) == said.T).mean(axis=1) for said in says])
    right.plot(sizes, curves[0], ".-", color=YELLOW, linewidth=1, label="your trees, in order")
    right.plot(sizes, curves.mean(axis=0), color=BLUE, linewidth=2.5, label="mean of 200 orders")
    copies = (votes == np.asarray(y)).mean()
    right.axhline(copies, color=GREY, linestyle="--", label="copies of one average tree")
    right.set(title="Your forest", xlabel="Trees", ylabel="Accuracy on held-out patients")
    right.legend(frameon=False, loc="lower right", bbox_to_anchor=(1, 0.15))
    percent(left.yaxis)
    percent(right.yaxis)
    plt.show()


def own_forest(X_train, y_train, X_test, y_test, bags, my_bags, setting, seed):
    """The open part's forest, below the one of part 4."""
    if not isinstance(setting, dict):
        raise ValueError('`my_setting` should be a dict, with a colon: {"max_depth": 1}.')
    if not setting and my_bags is bags:
        print("`my_bags` and `my_setting` are as given. Change one, and run this cell again.")
        return
    if not np.ndim(my_bags[0]):
        raise ValueError("`my_bags` should be a list of bags. Mind the brackets in the examples.")
    X, y, new = np.asarray(X_train), np.asarray(y_train), np.asarray(X_test)
    forests = {}
    for title, rows, own in (("As in part 4", bags, {}), ("Your own recipe", my_bags, setting)):
        # With one seed, every tree would pick the same features to look at.
        seeds = range(len(rows)) if "max_features" in own else [seed] * len(rows)
        trees = (DecisionTreeClassifier(**{"random_state": n, **own}) for n in seeds)
        said = [
            tree.fit(X[bag], y[bag]).predict(new) for tree, bag in zip(trees, rows, strict=True)
        ]
        forests[f"{title}: {len(rows)} trees, each on {len(rows[0])} rows"] = np.array(said)
    _, axes = panels(2, 1, size=(8, 5), sharex=True)
    for ax, (title, said) in zip(axes, forests.items(), strict=True):
        ones = said.mean(axis=0)
        agree = np.mean(ones**2 + (1 - ones) ** 2)
        title = f"{title}\nTwo trees agree on {agree:.1%} of patients"
        _committee(ax, said, 2 * ones > 1, y_test, title)
    plt.show()
