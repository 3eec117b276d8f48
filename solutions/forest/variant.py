"""How each section's data is drawn, and what it must show. Each lesson is a claim of the text."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer

from forestlab.authoring.draws import Draw, lesson

figures = SimpleNamespace(**runpy.run_path(Path(__file__).with_name("figures.py")))
fitted = figures.fitted
SHOWN = 12  # trees in the hand count


def markdown_table(header, *rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def is_telling(times, is_right):
    """Enough trees missed the row, and they disagree about it."""
    fair = is_right[times == 0]
    return len(fair) >= 4 and 0 < fair.sum() < len(fair)


class Constants(Draw):
    def draw(self):
        return self.constants("SEED", "DEPTH")


class Stairs(Draw):
    """XOR, with a decoy. Each position of the switches has 20 rows, so neither has any gain."""

    def draw(self):
        chance = np.random.RandomState(self.seed)
        upstairs, downstairs = np.repeat([[0, 0, 1, 1], [0, 1, 0, 1]], 20, axis=1).astype("int64")
        light_on = upstairs ^ downstairs
        dark = light_on ^ (chance.permutation(80) < chance.choice([16, 20, 24]))
        stairs = pd.DataFrame({"upstairs": upstairs, "downstairs": downstairs, "dark": dark})
        return {"stairs": stairs, "light_on": light_on}

    @lesson("On XOR a greedy tree asks about the decoy first, and is at most 80% right")
    def greed_misses_it(self):
        stairs, light_on = self.data.stairs, self.data.light_on
        greedy = fitted(stairs, light_on, max_depth=2)
        first = stairs.columns[greedy.tree_.feature[0]]
        return first == "dark" and greedy.score(stairs.to_numpy(), light_on) <= 0.8

    def facts(self):
        return {"dark_agrees": f"{np.mean(self.data.stairs['dark'] == self.data.light_on):.0%}"}


class Titanic(Draw):
    def draw(self):
        table = self.table("titanic.csv")
        people = pd.DataFrame(
            {
                "female": (table["sex"] == "female").astype("int64"),
                "passenger_class": table["pclass"],
                "age": table["age"].fillna(table["age"].median()),
                "siblings_spouses": table["sibsp"],
                "parents_children": table["parch"],
                "fare": table["fare"].fillna(table["fare"].median()),
            }
        )
        names = "people_train survived_train people_test survived_test"
        parts = self.split(people, table["survived"], names)
        X, y = parts["people_train"], parts["survived_train"]
        X_test, y_test = parts["people_test"].to_numpy(), parts["survived_test"]
        cuts = {}
        for name, alpha in {"one rule": 0.06, "small": 0.005, "medium": 0.002, "full": 0}.items():
            tree = fitted(X, y, ccp_alpha=alpha)
            mistakes = int((tree.predict(X.to_numpy()) != y).sum())
            cuts[name] = (
                int(tree.get_n_leaves()),
                mistakes,
                round(100 * tree.score(X_test, y_test), 1),
            )
        cut_backs = pd.DataFrame(cuts.values(), list(cuts), ["leaves", "mistakes", "held out"])
        shuffles = np.random.RandomState(self.seed).rand(100, 6).argsort().tolist()
        return {**parts, "cut_backs": cut_backs, "price": 2 + self.seed % 2, "shuffles": shuffles}

    @property
    def training(self):
        return self.data.people_train, self.data.survived_train

    @lesson(
        "Held out, the full tree is 2 points behind the one rule, and both pruned trees beat it"
    )
    def rule_wins(self):
        rule, small, medium, full = self.data.cut_backs["held out"]
        return full + 2 <= rule < min(small, medium) and rule + 2 <= max(small, medium)

    @property
    def costs(self):
        return self.data.cut_backs["mistakes"] + self.data.price * self.data.cut_backs["leaves"]

    @lesson("The one rule has two leaves, and one of the pruned trees is the cheapest")
    def a_pruned_tree_is_kept(self):
        is_pruned = self.costs.idxmin() in ("small", "medium")
        return self.data.cut_backs["leaves"].iloc[0] == 2 and is_pruned and self.costs.is_unique

    @lesson("Of hundreds of splits, and far fewer than rows, the one on sex is the best by far")
    def sex_comes_first(self):
        X, y = self.training
        others = np.concatenate([figures.cut_scores(X[name], y) for name in X.columns[1:]])
        lead = others.min() - figures.cut_scores(X["female"], y)[0]
        return lead > 0.05 and 200 < len(others) < len(X) / 2

    @lesson("The grown tree is scikit-learn's, and asks men and women different second questions")
    def one_greedy_tree(self):
        X, y = self.training
        mine, nodes = self.solution.my_tree, fitted(X, y, max_depth=self.solution.DEPTH).tree_

        def nested(at):
            if nodes.children_left[at] < 0:
                return nodes.value[at].argmax()
            sides = {
                "left": nested(nodes.children_left[at]),
                "right": nested(nodes.children_right[at]),
            }
            return {
                "column": X.columns[nodes.feature[at]],
                "threshold": nodes.threshold[at],
                **sides,
            }

        return mine == nested(0) and mine["left"]["column"] != mine["right"]["column"]

    @lesson("Each way to prune can beat the one rule, and can be overdone")
    def every_way_has_a_peak(self):
        d = self.data
        curves = figures.pruning_curves(*self.training, d.people_test, d.survived_test).values()
        rule = d.cut_backs["held out"].iloc[0]
        return all(scores.max() >= max(rule, scores[-1]) + 0.5 for _, scores in curves)

    @lesson("Every bagged tree starts with sex, and about a third do with two columns on offer")
    def sampling_gives_others_a_turn(self):
        counts = figures.first_columns(self.solution.first_splits, *self.training)
        plain, sampled = counts.loc["female"]
        return plain == 100 and 30 <= sampled <= 36

    def facts(self):
        cuts = self.data.cut_backs
        rows = ["Leaves", *cuts["leaves"]], ["Training mistakes", *cuts["mistakes"]]
        return {
            "cuts_table": markdown_table(["", *cuts.index], *rows),
            "cut_costs": "{}, {}, {} and {}".format(*self.costs),
            "cut_kept": self.costs.idxmin(),
        }


class Cancer(Draw):
    def draw(self):
        parts = self.split(*load_breast_cancer(return_X_y=True, as_frame=True))
        X, y, X_test, _ = (part.to_numpy() for part in parts.values())
        bags = np.random.RandomState(self.seed).randint(len(X), size=(100, len(X))).astype("int64")
        # Drawn, so that three figures need not grow these trees again.
        rows = np.vstack([X, X_test])
        votes = np.array([self.solution.tree_says(X[bag], y[bag], rows) for bag in bags])
        seen, unseen = np.hsplit(votes, [len(X)])
        return {**parts, "bags": bags, "bag_votes": unseen, **self.out_of_bag(bags, seen, y)}

    def out_of_bag(self, bags, votes, y):
        """The forest's scores on its training rows, and a malignant one for the hand count."""
        times = np.array([np.bincount(bag, minlength=len(y)) for bag in bags]).astype("int64")
        scores = [
            100 * float(np.mean((np.average(votes, axis=0, weights=voters) > 0.5) == y))
            for voters in (None, times == 0)
        ]
        cases = [(times[:SHOWN, row], votes[:SHOWN, row] == 0) for row in np.flatnonzero(y == 0)]
        count, says = next((case for case in cases if is_telling(*case)), cases[0])
        return {"own_row_scores": scores, "times_in_bag": count, "says_malignant": says}

    @lesson("The trees that never drew the one tumour disagree about it")
    def fair_votes_differ(self):
        return is_telling(self.data.times_in_bag, self.data.says_malignant)

    @lesson(
        "All trees voting get every training row right; out of bag is within 2 points of held out"
    )
    def out_of_bag_is_fair(self):
        everyone, fair = self.data.own_row_scores
        held_out = 100 * np.mean(self.solution.bagged == self.data.y_test)
        return everyone == 100 and fair < 98 and abs(fair - held_out) < 2

    @lesson("The bags miss 37% of the rows on average")
    def bags_miss_a_third(self):
        return round(figures.times_drawn(self.data.bags)[0]) == 37

    @lesson("Dropping 5% of the rows changes the first column twice in ten, and 15 diagnoses")
    def trees_are_unstable(self):
        roots, patients = figures.unsteadiness(
            self.data.X_train, self.data.y_train, self.data.X_test
        )
        return roots >= 2 and patients >= 15

    @lesson("The first 25 trees give 80% of the gain")
    def accuracy_levels_off(self):
        mean = figures.growth_curves(self.data.bag_votes, self.data.y_test).mean()
        return mean[25] - mean[1] >= 0.8 * (mean[99] - mean[1])

    @lesson("The vote beats the average tree by 2 points, and beats nine trees in ten")
    def the_vote_wins(self):
        truth = self.data.y_test.to_numpy()
        alone = (self.data.bag_votes == truth).mean(axis=1)
        together = np.mean(self.solution.bagged == truth)
        return together >= alone.mean() + 0.02 and np.mean(alone < together) >= 0.9

    def distinct(self):
        return {"the trees' votes": self.data.bag_votes}

    def facts(self):
        rows = {
            "Tree": range(1, SHOWN + 1),
            "Times drawn": self.data.times_in_bag,
            "It says": np.where(self.data.says_malignant, "M", "B"),
        }
        lines = (f"{name:12}" + "".join(f"{x:>3}" for x in row) for name, row in rows.items())
        fair = self.data.says_malignant[self.data.times_in_bag == 0]
        return {"one_tumour": "\n".join(lines), "fair_votes": f"{fair.sum()} of {len(fair)}"}


class Scratch(Draw):
    """Few rows and columns, for the forest that is made of the students' own functions."""

    def draw(self):
        X, y = load_breast_cancer(return_X_y=True, as_frame=True)
        return self.split(X.iloc[:, :10], y, "tumours diagnoses new_tumours new_diagnoses", 369)

    def score(self, name):
        return np.mean(getattr(self.solution, name) == self.data.new_diagnoses)

    @lesson("Both votes beat one tree by 2.5 points, and are within 1.2 points of each other")
    def the_vote_does_the_work(self):
        floor = self.score("one_tree") + 0.025
        if floor > 0.945 or (bagged := self.score("plain_bagging")) < floor:  # the cheap ones first
            return False
        forest = self.score("random_forest")
        return forest >= floor and abs(forest - bagged) <= 0.012

    def distinct(self):
        return {"the small forest's rows": self.data.tumours}
