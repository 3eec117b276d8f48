"""The notebook's `show`."""

import time

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import display
from matplotlib.colors import ListedColormap
from matplotlib.ticker import StrMethodFormatter
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from forestlab.student.plots import BLUE, GREEN, GREY, ORANGE, label, panels, percent

LINES = [(BLUE, "o-"), (ORANGE, "s--")]
RULES = {
    "Diagonal": lambda x, y: y > x,
    "Corner": lambda x, y: (x > 0.35) & (y > 0.3),
    "Disc": lambda x, y: np.hypot(x - 0.5, y - 0.5) < 0.36,
}


def _two_classes(ax, points, labels, names=("class 0", "class 1"), size=26):
    for kind, colour, marker in ((0, ORANGE, "^"), (1, BLUE, "o")):
        x, y = points[labels == kind].T[:2]
        ax.scatter(x, y, size, colour, marker=marker, lw=0, label=names[kind])


def _scaled(voters):
    return make_pipeline(StandardScaler(), KNeighborsClassifier(voters))


def _rivals(seed):
    return {
        "Scaled 5-NN": _scaled(5),
        "Forest of 50 trees": RandomForestClassifier(50, random_state=seed),
    }


def neighbors(customers, bought, newcomer, raw_answer, scaled_answer):
    figure, axes = panels(1, 2, size=(10, 4.4), sharex=True, sharey=True)
    answers = {"Raw columns": raw_answer, "Scaled columns": scaled_answer}
    for ax, (title, answer) in zip(axes, answers.items(), strict=True):
        rows, vote = answer.values() if isinstance(answer, dict) else answer
        rows = np.ravel(rows).astype(int)
        _two_classes(ax, customers, bought, ("Did not buy", "Bought"))
        ring = {"facecolors": "none", "edgecolors": "black", "label": f"The {len(rows)} nearest"}
        ax.scatter(*customers[rows].T[:2], 130, **ring)
        star = {"marker": "*", "edgecolors": "white", "label": "The newcomer"}
        ax.scatter(*newcomer[:2], 280, "black", **star)
        verdict = "will buy" if vote else "will not buy"
        ax.set(title=f'{title}: the vote is "{verdict}"', xlabel="Age (years)")
    axes[0].set_ylabel("Income (dollars a year)")
    axes[0].yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    handles, _ = axes[0].get_legend_handles_labels()
    figure.legend(handles=handles, loc="outside lower center", ncols=4, frameon=False)
    plt.show()
    names = ["the newcomer", *(f"customer {row}" for row in rows)]
    cases = pd.DataFrame([newcomer, *customers[rows]], names, ["age", "income", "products"])
    print("The cases behind the scaled vote, nearest first:")
    display(cases.assign(bought=["?", *np.where(bought[rows], "yes", "no")]))


def scaling(X_train, y_test, raw_guesses, scaled_guesses):
    _, (left, right) = panels(1, 2, size=(10, 3))
    # The mean squared gap between two rows is twice the column's variance.
    shares = (X_train.var() / X_train.var().sum()).sort_values(ascending=False)
    names = [*shares.index[:2], f"the other {len(shares) - 2}\ntogether"]
    bars = left.barh(names, [*shares.iloc[:2], shares.iloc[2:].sum()], color=GREY)
    left.bar_label(bars, fmt="{:.1%}", padding=3)
    percent(left.xaxis)
    left.set(title="Unscaled, which columns count?", xlabel="Share of the mean squared distance")
    wrong = [(np.ravel(guess) != np.ravel(y_test)).sum() for guess in (raw_guesses, scaled_guesses)]
    bars = right.barh(["Unscaled", "Scaled"], wrong, color=[ORANGE, BLUE], height=0.55)
    right.bar_label(bars, [f"{n} (accuracy {1 - n / len(y_test):.1%})" for n in wrong], padding=3)
    right.set(title="Mistakes of 5-NN", xlabel=f"Wrong diagnoses, of {len(y_test)} held out")
    right.xaxis.get_major_locator().set_params(integer=True)
    for ax, room in ((left, 0.17), (right, 0.6)):
        ax.invert_yaxis()
        ax.margins(x=room)
    plt.show()


def k_curve(ks, scores, X, y):
    _, ax = panels(size=(8, 4))
    training = [_scaled(k).fit(X, y).score(X, y) for k in ks]
    ax.plot(ks, training, "s--", color=ORANGE, label="On its own training rows")
    ax.plot(ks, scores, "o-", color=BLUE, label="Cross-validated")
    for k, score in zip(ks, scores, strict=True):
        place = {"xytext": (-10, -17), "textcoords": "offset points", "ha": "center"}
        ax.annotate(f"{score:.3f}", (k, score), color=BLUE, **place)
    ax.set(title="How many neighbors should vote?", ylabel="Accuracy")
    ax.set(xscale="log", xlabel="k, the number of neighbors (log scale)")
    ax.set_xticks(ks, [str(k) for k in ks])
    ax.minorticks_off()
    ax.margins(x=0.07, y=0.12)
    ax.legend(loc="lower left", frameon=False)
    plt.show()


def curse(dimensions, ratios):
    _, (left, right) = panels(1, 2, size=(10, 3.6))
    # A cube's share of the points is its volume, so the curve needs no root: side ** columns.
    sides = np.linspace(0.01, 0.9954, 2000)
    left.plot(np.log(0.01) / np.log(sides), sides, color=GREY)
    left.set(title="The cube that holds 1% of the points", ylabel="Side of the cube")
    right.plot(dimensions, ratios, "o-", color=BLUE)
    right.set(title="How near is the nearest point?", ylabel="Nearest distance / farthest distance")
    for ax, limit in ((left, "The whole range of every column"), (right, "All equally far away")):
        ax.axhline(1, color="black", linestyle=":", linewidth=1)
        ax.text(1, 1.02, limit)
        ax.set(xscale="log", xlabel="Number of columns (log scale)", ylim=(-0.03, 1.1))
        ax.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    plt.show()


def noise_columns(X_train, y_train, X_test, y_test, counts, seed):
    _, ax = panels(size=(7, 3.6))
    chance = np.random.RandomState(seed)
    train, test = (
        np.hstack([X, chance.normal(size=(len(X), max(counts)))]) for X in (X_train, X_test)
    )
    widths = [X_train.shape[1] + count for count in counts]
    for (name, model), (colour, line) in zip(_rivals(seed).items(), LINES, strict=True):
        scores = [model.fit(train[:, :n], y_train).score(test[:, :n], y_test) for n in widths]
        ax.plot([f"{count:,}" for count in counts], scores, line, color=colour, label=name)
        label(ax, f"{scores[-1]:.3f}", (len(counts) - 1, scores[-1]), -16, color=colour)
    ax.set(title="What do useless columns cost?", ylabel="Held-out accuracy")
    ax.set_xlabel(f"Columns of pure noise, added to the {X_train.shape[1]} real ones")
    ax.margins(y=0.15)
    ax.legend(loc="lower left", frameon=False)
    plt.show()


def boundaries(dots, models):
    figure, axes = panels(len(RULES), len(models), size=(2.8 * len(models), 8.4), squeeze=False)
    # Unequal counts keep the grid's points off the diagonal, where that rule is a tie.
    across, up = np.meshgrid((np.arange(120) + 0.5) / 120, (np.arange(121) + 0.5) / 121)
    grid = np.column_stack([across.ravel(), up.ravel()])
    shades = ListedColormap(["#FCE9DA", "#B9D8EA"])
    for row, (shape, rule) in zip(axes, RULES.items(), strict=True):
        labels, truth = rule(*dots.T), rule(across, up)
        for ax, (name, model) in zip(row, models.items(), strict=True):
            guess = clone(model).fit(dots, labels).predict(grid).reshape(across.shape)
            ax.imshow(guess, shades, origin="lower", extent=(0, 1, 0, 1), vmin=0, vmax=1)
            ax.contour(across, up, truth, [0.5], colors="black", linewidths=1, linestyles="--")
            _two_classes(ax, dots, labels, size=12)
            ax.set(xticks=[], yticks=[], xlim=(0, 1), ylim=(0, 1))
            ax.set_title(f"{name}: {(guess == truth).mean():.1%}", fontsize=10)
        row[0].set_ylabel(shape, fontsize=12)
    figure.suptitle("Shading: what the model predicts. Dashed: the true boundary.")
    note = "The axes are the two columns. A score is the share of the square shaded rightly."
    figure.supxlabel(note, fontsize=10)
    plt.show()


def extrapolation(apartments, asked, seed):
    _, ax = panels(size=(8, 4))
    area, rent = apartments[["area"]].to_numpy(), apartments["rent"].to_numpy()
    grid = np.linspace(area.min(), asked, 500)[:, None]
    ax.axvspan(area.max(), asked, color="#F0F0F0", label="Larger than any seen")
    for name, model, colour, line in (
        ("Straight line", LinearRegression(), GREY, ":"),
        ("Full tree", DecisionTreeRegressor(random_state=seed), ORANGE, "--"),
        ("Forest", RandomForestRegressor(50, random_state=seed), GREEN, "-."),
        ("3-NN", KNeighborsRegressor(3), BLUE, "-"),
    ):
        ax.plot(grid, model.fit(area, rent).predict(grid), line, color=colour, label=name)
    ax.scatter(area, rent, 22, "black", zorder=3, label="The apartments")
    ax.set(title="What happens beyond the data?", xlabel="Area (square metres)")
    ax.set_ylabel("Rent (dollars a month)")
    ax.legend(loc="upper left", frameon=False)
    plt.show()


def race(results):
    figure, ax = panels(size=(8, 3.8))
    names = list(results.index)
    style = {"fmt": "o", "color": BLUE, "label": "Held out, ± one standard deviation"}
    ax.errorbar(results["held_out"], names, xerr=results["spread"], capsize=4, **style)
    ax.plot(results["train"], names, "s", color=ORANGE, label="On its training rows")
    for column, colour, lift in (("held_out", BLUE, 8), ("train", ORANGE, -16)):
        for name, value in results[column].items():
            label(ax, f"{value:.3f}", (value, name), lift, color=colour)
    ax.set(title="Which model ranks the passengers best?", ylim=(len(names) - 0.4, -0.6))
    ax.set_xlabel("AUC, the mean of five folds")
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    plt.show()


def single_columns(scores, survived):
    _, ax = panels(size=(7.5, 3.8))
    scores = pd.Series(scores).sort_values()
    bars = ax.barh(scores.index, scores, color=BLUE)
    bars[-1].set(facecolor=ORANGE, hatch="//", edgecolor="white")
    ax.axvline(1 - survived.mean(), color="black", linestyle="--", label='Always saying "died"')
    ax.bar_label(bars, fmt="{:.3f}", padding=6, bbox={"fc": "white", "ec": "none", "pad": 1})
    ax.set(title="How much does each column know on its own?", xlim=(0, 1.1))
    ax.set_xlabel("Cross-validated accuracy of a tree with one split")
    ax.legend(loc="lower right", frameon=False)
    plt.show()


def before_and_after(before, after, y_test, seed):
    """Each of the two is (training table, training labels, held-out table)."""
    if all(old.equals(new) for old, new in zip(before, after, strict=True)):
        print(
            "`my_train`, `my_labels` and `my_test` are as given. Change them, and run this again."
        )
        return
    train, labels, test = after
    if np.ndim(train) != 2 or np.ndim(test) != 2:
        raise ValueError("One column is not a table. Pick columns with double brackets.")
    if isinstance(train, pd.DataFrame) and (lone := set(train) ^ set(pd.DataFrame(test))):
        raise ValueError(f"Only one of the tables has {lone.pop()!r}. Change both alike.")
    if len(train) != len(labels) or len(test) != len(y_test):
        raise ValueError("Keep a label for each training row, and keep every held-out row.")
    _, axes = panels(1, 2, size=(9, 2.4), sharex=True, sharey=True)
    for ax, (name, model) in zip(axes, _rivals(seed).items(), strict=True):
        guesses = (
            model.fit(np.asarray(X), y).predict(np.asarray(new)) for X, y, new in (before, after)
        )
        wrong = [(guess != y_test).sum() for guess in guesses]
        bars = ax.barh(["As given", "After your change"], wrong, color=[BLUE, ORANGE], height=0.55)
        ax.bar_label(bars, padding=3)
        ax.set(title=name, xlabel=f"Wrong diagnoses, of {len(y_test)} held out", ylim=(1.5, -0.5))
        ax.margins(x=0.15)
        ax.locator_params(axis="x", integer=True)
    plt.show()


def _milliseconds(step, *args):
    start = time.perf_counter()
    step(*args)
    return 1000 * (time.perf_counter() - start)


def costs(sizes, seed):
    _, (left, right) = panels(1, 2, size=(10, 3.4), sharey=True)
    chance = np.random.RandomState(seed)
    X, asked = chance.normal(size=(max(sizes), 30)), chance.normal(size=(1000, 30))
    y = X[:, 0] + X[:, 1] > 0
    models = {
        "5-NN": KNeighborsClassifier(5),
        "Full tree": DecisionTreeClassifier(random_state=seed),
    }
    for (name, model), (colour, line) in zip(models.items(), LINES, strict=True):
        model.fit(X[:50], y[:50]).predict(asked)  # the first call also pays for setting up
        times = [
            (_milliseconds(model.fit, X[:n], y[:n]), _milliseconds(model.predict, asked))
            for n in sizes
        ]
        for ax, values in zip((left, right), np.transpose(times), strict=True):
            ax.plot(sizes, values, line, color=colour, label=name)
            ax.set(xlabel="Training rows, of 30 columns each", xticks=sizes, yscale="log")
    left.set(title="Fitting", ylabel="Milliseconds (log scale)")
    left.yaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    right.set_title("Predicting for 1,000 new rows")
    left.legend(frameon=False)
    left.figure.get_layout_engine().set(wspace=0.1)
    plt.show()
