"""The notebook's `show`. Each figure fits half a screen, and carries its own conclusion."""

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

from forestlab.student.plots import BLUE, GREEN, GREY, ORANGE, PURPLE, Seen, figure, label, panels

FATES = ("died", "#FBE3AE"), ("survived", "#B9DCF2")
WAYS = {
    "min_samples_leaf": (2, 5, 10, 25, 100),
    "min_samples_split": (5, 20, 50, 100, 400),
    "min_impurity_decrease": (0.0005, 0.001, 0.002, 0.005, 0.03),
    "ccp_alpha": (0.0005, 0.001, 0.002, 0.005, 0.03),
}


def fitted(X, y, **setting):
    return DecisionTreeClassifier(**{"random_state": 0} | setting).fit(np.asarray(X), np.asarray(y))


def _luck(percent, rows):
    """The standard error of an accuracy, in points."""
    return np.sqrt(percent * (100 - percent) / rows)


def cut_scores(values, y):
    """The weighted Gini of each cut of a column, from running totals."""
    totals = y.groupby(values).agg(["size", "sum"]).cumsum().to_numpy()
    sides = totals[:-1].T, (totals[-1] - totals[:-1]).T
    return sum(2 * ones * (1 - ones / size) for size, ones in sides) / len(y)


@figure()
def split_search(people_train, survived_train):
    _, ax = panels()
    scores = {name: cut_scores(values, survived_train) for name, values in people_train.items()}
    for row, ticks in enumerate(scores.values()):
        ax.plot(ticks, [row] * len(ticks), "|", color=BLUE, markersize=14)
    column = min(scores, key=lambda name: scores[name].min())
    winner = scores[column].min(), list(scores).index(column)
    ax.plot(*winner, "*", color=ORANGE, markersize=16)
    ax.annotate("the best", winner, (12, 0), textcoords="offset points", va="center")
    ax.set_yticks(range(len(scores)), [f"{name} ({len(ticks)})" for name, ticks in scores.items()])
    ax.set(xlabel="Weighted Gini (a tick for each split)", ylim=(len(scores) - 0.5, -0.6))
    told = (f"{name}: {len(ticks)}, {ticks.min():.3f}" for name, ticks in scores.items())
    return Seen(
        f"Each column's number of splits and its lowest weighted Gini are {'; '.join(told)}.",
        "Many passengers share a value, so there are far fewer splits than rows. `female` offers "
        "just one, and it beats all the hundreds of others by a distance.",
        ask="How would the number of splits change with ten times the passengers?",
    )


def _in_words(tree):
    if not isinstance(tree, dict):
        return FATES[int(tree)][0]
    yes, no = _in_words(tree["left"]), _in_words(tree["right"])
    return f"(if {tree['column']} ≤ {tree['threshold']:.4g} then {yes}, else {no})"


@figure("q1a")
def your_tree(my_tree):
    _, ax = panels(size=(6, 4.4))
    leaves = []

    def box(x, y, text, colour):
        style = {"boxstyle": "round,pad=0.3", "facecolor": colour, "edgecolor": GREY}
        ax.text(x, y, text, ha="center", va="center", size=10, bbox=style)

    def place(node, x):
        if not isinstance(node, dict):
            leaves.append(x)
            box(x, len(leaves), *FATES[int(node)])
            return len(leaves)
        ends = place(node["left"], x + 1), place(node["right"], x + 1)
        for end, line in zip(ends, ("-", "--"), strict=True):
            ax.plot([x, x, x + 1], [np.mean(ends), end, end], line, color=GREY, lw=1.2)
        box(x, np.mean(ends), f"{node['column']}\n≤ {node['threshold']:.4g}", "white")
        return np.mean(ends)

    place(my_tree, 0)
    ax.set(xlim=(-0.35, max(leaves) + 0.35), ylim=(len(leaves) + 0.5, 0.5))
    ax.set_title("Solid, upwards: yes (left). Dashed, downwards: no (right).", size=10)
    ax.axis("off")
    return Seen(
        f"Your tree: {_in_words(my_tree)}.",
        "scikit-learn grows this very tree. Men and women are asked different things, since each "
        "side is a new job with its own rows. A split may have the same class on both sides, if it "
        "makes one of them purer.",
        ask="Would any prediction change if we merged two such leaves?",
    )


@figure(guess="the worst tree held out")
def four_trees(cut_backs, survived_train, survived_test):
    _, ax = panels(size=(6, 4))
    train, test = 100 - 100 * cut_backs["mistakes"] / len(survived_train), cut_backs["held out"]
    places, luck = np.arange(len(cut_backs)), _luck(test, len(survived_test))
    ax.axhline(test.iloc[0], color=GREY, lw=1, ls=":", label="The baseline, held out")
    ax.plot(places - 0.08, train, "o", color=BLUE, label="Training")
    ax.errorbar(places + 0.08, test, luck, fmt="s", color=ORANGE, label="Held out (whisker: luck)")
    for place, score in zip(places, test, strict=True):
        ax.annotate(f"{score:.1f}", (place + 0.08, score), (6, 3), textcoords="offset points")
    ax.set_xticks(places, [f"{name}\n{n} leaves" for name, n in cut_backs["leaves"].items()])
    ax.set(ylabel="Accuracy (%)", xlim=(-0.4, 3.6))
    ax.legend(frameon=False, loc="upper left")
    told = (f"{name}: {train[name]:.1f}, {test[name]:.1f}" for name in cut_backs.index)
    return Seen(
        f"Training and held-out accuracy in percent are {'; '.join(told)}.",
        "The full tree is by far the best in training, and here it loses to one rule on new "
        "passengers. Most of its leaves describe accidents. Cut back, it beats that baseline.",
        test.idxmin(),
        "Why does even the full tree make some training mistakes?",
    )


def _vote(ax, row, alone, together):
    """A dot for each tree, and a diamond for their vote."""
    jitter = np.random.RandomState(0).uniform(-0.25, 0.25, len(alone))
    ax.plot(alone, row + jitter, ".", color=BLUE, alpha=0.5)
    ax.plot(together, row, "D", color=ORANGE, markersize=10, markeredgecolor="black")
    label(ax, f"vote: {together:.1f}", (together, row - 0.25), 4)
    ax.set_xlabel("Held-out accuracy (%). A dot for each tree.")
    ax.margins(x=0.12)


def times_drawn(bags):
    """The percentage of rows that a bag holds 0, 1, 2, 3, and 4 or more times."""
    counts = np.array([np.bincount(bag, minlength=len(bag)) for bag in bags]).clip(max=4)
    return 100 * np.bincount(counts.ravel()) / counts.size


@figure("q2a", guess="the rows that a bag misses")
def bags_and_votes(bagged, bags, bag_votes, y_test):
    _, (top, bottom) = panels(2, 1, size=(6, 5), height_ratios=[3, 2])
    shares = times_drawn(bags)
    bars = top.bar(["0", "1", "2", "3", "4 or more"], shares, color=BLUE)
    bars[0].set(facecolor=ORANGE, hatch="//", edgecolor="white")
    top.bar_label(bars, fmt="%.0f")
    top.set(xlabel="Times that a row is drawn into a bag", ylabel="% of rows", ylim=(0, 44))
    truth = y_test.to_numpy()
    alone, together = 100 * (bag_votes == truth).mean(axis=1), 100 * np.mean(bagged == truth)
    _vote(bottom, 0, alone, together)
    bottom.set(yticks=[], ylim=(0.4, -0.6))
    return Seen(
        f"A bag holds {', '.join(f'{share:.0f}%' for share in shares)} of the rows 0, 1, 2, 3 and "
        f"more times. The trees average {alone.mean():.1f}% held out, and their vote {together:.1f}%.",
        "A row escapes all n draws with chance (1 − 1/n)ⁿ, about 37%, so a bag holds only 63%. "
        "The trees then differ, and go wrong on different patients. Their vote beats at least nine "
        "in ten of them.",
        float(round(shares[0])),
        "What would the vote gain if each bag were drawn without putting rows back?",
    )


@figure()
def out_of_bag(own_row_scores, bag_votes, y_test):
    held_out = np.mean((bag_votes.mean(axis=0) > 0.5) == y_test)
    return Seen(
        "",
        "With every tree voting, the forest scores "
        f"{own_row_scores[0]:.0f}% on its training rows. With only the trees that missed each row, it "
        f"scores {own_row_scores[1]:.1f}%: the out-of-bag accuracy. Held out, it scores {held_out:.1%}.",
    )


def first_columns(splits, X, y):
    """How many of the trees start with each column, in plain bagging and with feature sampling."""
    bags = np.random.RandomState(0).randint(len(X), size=(len(splits), len(X)))
    rows, labels = X.to_numpy(), y.to_numpy()
    plain = [
        X.columns[fitted(rows[bag], labels[bag], max_depth=1).tree_.feature[0]] for bag in bags
    ]
    ways = {"Plain bagging": plain, "Two on offer": [column for column, _ in splits]}
    return pd.DataFrame({way: [*map(firsts.count, X)] for way, firsts in ways.items()}, X.columns)


@figure("q3a", guess="the trees that start with female")
def first_questions(first_splits, people_train, survived_train):
    counts = first_columns(first_splits, people_train, survived_train)
    _, axes = panels(1, 2, size=(6, 3.3), sharex=True, sharey=True)
    for ax, way, colour in zip(axes, counts, (BLUE, ORANGE), strict=True):
        ax.bar_label(ax.barh(counts.index, counts[way], color=colour), padding=2)
        ax.set(title=way, xlabel="Trees that ask it first", xlim=(0, 122), ylim=(5.6, -0.6))
    told = (f"{name}: {plain}, {sampled}" for name, (plain, sampled) in counts.iterrows())
    return Seen(
        f"Trees that start with each column, in plain bagging and with two on offer: {'; '.join(told)}.",
        "Bags alone do not shake a strong column: every bagged tree starts the same way. With "
        "feature sampling, `female` is on offer only two times in six, give or take luck, so "
        "others get a turn.",
        float(counts.loc["female", "Two on offer"]),
        "Why shuffle again at every split, and not once for each tree?",
    )


@figure("q1a", "q1b", "q2a", "q3a")
def from_scratch(one_tree, plain_bagging, random_forest, new_diagnoses):
    says = {"One tree": one_tree, "Plain bagging": plain_bagging, "Random forest": random_forest}
    scores = pd.Series({name: 100 * np.mean(said == new_diagnoses) for name, said in says.items()})
    _, ax = panels(size=(6, 3.2))
    luck = _luck(scores, len(new_diagnoses))
    ax.errorbar(scores, range(3), xerr=luck, fmt="D", color=BLUE, markersize=9, capsize=4)
    for row, score in enumerate(scores):
        label(ax, f"{score:.1f}", (score, row), 9)
    ax.set_yticks(range(3), scores.index)
    ax.set(xlabel="Held-out accuracy (%). Whiskers: typical luck of the test.", ylim=(2.5, -0.7))
    return Seen(
        "Held-out accuracy: " + "; ".join(f"{n}: {v:.1f}%" for n, v in scores.items()) + ".",
        "That is a whole random forest, and it beats a single tree. Here the vote does the work. "
        "Feature sampling stays within luck of plain bagging, while searching only three columns "
        "in ten.",
        ask="On what kind of table would feature sampling gain more?",
    )


def agreement(votes):
    """How often two different trees give the same class."""
    trees, ones = len(votes), votes.sum(axis=0)
    return 1 - np.mean(2 * ones * (trees - ones)) / (trees * (trees - 1))


@figure()
def own_forest(my_bags, my_setting, bags, bag_votes, X_train, y_train, X_test, y_test):
    if not my_setting and len(my_bags) == len(bags) and all(map(np.array_equal, my_bags, bags)):
        return Seen("", "Nothing is changed yet. Make your change above, and run this cell again.")
    if len(my_bags) < 2 or any(np.ndim(bag) != 1 for bag in my_bags):
        raise ValueError("`my_bags` should hold at least two bags, each a list of row positions.")
    X, y, X_new, truth = (part.to_numpy() for part in (X_train, y_train, X_test, y_test))
    # With one seed for all, `max_features` would offer every tree the same columns.
    reseed = "max_features" in my_setting or "splitter" in my_setting
    trees = (
        fitted(X[bag], y[bag], **{"random_state": number * reseed} | my_setting)
        for number, bag in enumerate(map(np.asarray, my_bags))
    )
    forests = {"Before": bag_votes, "Yours": np.array([tree.predict(X_new) for tree in trees])}
    _, ax = panels(size=(6, 3.2))
    told = []
    for row, (name, votes) in enumerate(forests.items()):
        alone = 100 * (votes == truth).mean(axis=1)
        together = 100 * np.mean((2 * votes.sum(axis=0) > len(votes)) == truth)
        _vote(ax, row, alone, together)
        told.append(
            f"{name}: the average tree scores {alone.mean():.1f}%, two trees agree on "
            f"{agreement(votes):.1%} of patients, and the vote scores {together:.1f}%."
        )
    ax.set_yticks([0, 1], list(forests))
    ax.set_ylim(1.4, -0.6)
    return Seen(" ".join(told), " ".join([*told, "One patient is 0.6 points."]))


@figure()
def greedy_on_xor(stairs, light_on):
    tree = fitted(stairs, light_on, max_depth=2)
    return Seen(
        "",
        f"It asks about `{stairs.columns[tree.tree_.feature[0]]}`, and ends up "
        f"{tree.score(stairs.to_numpy(), light_on):.0%} right. Asking about both switches would be "
        "always right, but either one alone gains nothing. We put up with greed because there are "
        "far too many trees to try them all.",
    )


def pruning_curves(X, y, X_test, y_test):
    """For each way to prune, from gentle to hard: the leaves, and the held-out percentage."""
    trees = {way: [fitted(X, y, **{way: value}) for value in WAYS[way]] for way in WAYS}
    return {
        way: np.array([(t.get_n_leaves(), 100 * t.score(X_test.to_numpy(), y_test)) for t in row]).T
        for way, row in trees.items()
    }


@figure()
def ways_to_prune(people_train, survived_train, people_test, survived_test, cut_backs):
    _, ax = panels(size=(6, 4.4))
    curves = pruning_curves(people_train, survived_train, people_test, survived_test)
    for way, colour, marker in zip(curves, (BLUE, ORANGE, GREEN, PURPLE), "os^D", strict=True):
        ax.plot(*curves[way], marker=marker, mfc="none", color=colour, label=way)
    ax.axhline(cut_backs["held out"].iloc[0], color=GREY, ls=":", label="one rule")
    ax.set(xscale="log", xlabel="Leaves", ylabel="Held-out accuracy (%)")
    ax.set_xticks([2, 5, 10, 20, 50, 100, 200], [2, 5, 10, 20, 50, 100, 200])
    ax.figure.legend(frameon=False, loc="outside lower center", ncols=2)
    told = (f"{way} peaks at {scores.max():.1f}%" for way, (_, scores) in curves.items())
    return Seen(
        f"Held-out accuracy against leaves: {'; '.join(told)}.",
        "Each of the four can lift the tree above the one rule, and each can be overdone. To choose "
        "a setting, use cross-validation, and not these held-out rows.",
    )


def unsteadiness(X, y, X_new):
    """Of ten trees on 95% of the rows: those with a new first column, and the patients in dispute."""
    samples = [X, *(X.sample(frac=0.95, random_state=number) for number in range(10))]
    trees = [fitted(rows, y[rows.index]) for rows in samples]
    roots = np.array([tree.tree_.feature[0] for tree in trees])
    says = [tree.predict(X_new.to_numpy()) for tree in trees]
    return (roots != roots[0]).sum(), np.ptp(says, axis=0).sum()


@figure()
def instability(X_train, y_train, X_test):
    roots, patients = unsteadiness(X_train, y_train, X_test)
    return Seen(
        "",
        f"{roots} of the ten start with another column, and the trees disagree on {patients} of "
        f"{len(X_test)} patients. When two splits nearly tie, a few rows decide, and all below is "
        "grown on other rows. That is the high variance that bagging averages away.",
    )


def growth_curves(votes, truth):
    """Held-out percentages of the first 1, 3, 5... trees, for 200 orders of the trees."""
    chance, sizes = np.random.RandomState(0), np.arange(1, len(votes), 2)
    ones = (chance.permutation(votes).cumsum(axis=0)[sizes - 1].T for _ in range(200))
    right = [((2 * count > sizes) == truth.to_numpy()[:, None]).mean(axis=0) for count in ones]
    return 100 * pd.DataFrame(right, columns=sizes)


@figure()
def plateau(bag_votes, y_test):
    _, ax = panels()
    curves = growth_curves(bag_votes, y_test)
    mean = curves.mean()
    ax.fill_between(
        mean.index, *curves.quantile([0.05, 0.95]).to_numpy(), alpha=0.2, label="Nine orders in ten"
    )
    ax.plot(mean, color=BLUE, lw=2.5, label="Mean of 200 orders of the trees")
    ax.set(xlabel="Bagged trees that vote", ylabel="Held-out accuracy (%)")
    ax.legend(frameon=False, loc="lower right")
    return Seen(
        f"Accuracy is {mean[1]:.1f}% with one tree, {mean[25]:.1f}% with 25, {mean[99]:.1f}% with 99.",
        "Most of the gain comes with the first 25 trees. Averaging removes only the second term: "
        "what the trees share, ρσ², stays however many you add. Feature sampling aims at that ρ.",
    )
