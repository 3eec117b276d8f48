"""How each section's data is drawn, and what it must show. Each lesson is a claim of the text."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import RandomForestClassifier

from forestlab.authoring.draws import Draw, all_apart, lesson

figures = SimpleNamespace(**runpy.run_path(Path(__file__).with_name("figures.py")))
shuffled_losses = figures.shuffled_losses
FEATURES = ["mean radius", "worst radius", "mean perimeter", "area error", "mean concavity"]
FEATURES += ["worst concavity", "mean compactness", "radius error"]


class Constants(Draw):
    def draw(self):
        return self.constants("SEED", "DEPTHS")


class Counts(Draw):
    """The hand calculation: 100 rows, and each child's shares in tenths, to be kind to a pencil."""

    tries = 3000  # each costs microseconds

    def draw(self):
        chance = np.random.RandomState(self.seed)
        size = int(chance.choice([20, 30, 40, 60, 70, 80]))
        first, second = (rows * int(chance.randint(1, 10)) // 10 for rows in (size, 100 - size))
        left, right = [first, size - first], [second, 100 - size - second]
        return {"parent": [first + second, 100 - first - second], "left": left, "right": right}

    @lesson("The hand split has a clear gain, and each common mistake gives a different number")
    def slips_are_told_apart(self):
        s, d = self.solution, self.data
        parent, left, right = s._gini
        weights = np.array([sum(d.left), sum(d.right)]) / 100
        mistakes = [
            left + right - s.split_gini,
            (left + right) / 2,
            left + right,
            left,
            right,
            parent,
        ]
        mistakes += [1 - s.split_gini, np.dot(d.parent, [left, right]) / 100, weights[0] * left]
        mistakes += [weights @ [left, parent]]
        return s.gini_gain > 0.04 and all_apart([*mistakes, s.split_gini, s.gini_gain], 0.005)

    def distinct(self):
        return {"the hand calculation's counts": [self.data.left, self.data.right]}

    def facts(self):
        rows = vars(self.data).items()
        counts = {f"{node}_{k}": n for node, row in rows for k, n in enumerate(row)}
        return counts | {"parent_gini": f"{self.solution._gini[0]:.4f}"}


class Cancer(Draw):
    tries = 600  # about one seed in 12 shows every lesson

    def draw(self):
        data = self.split(*load_breast_cancer(return_X_y=True, as_frame=True))
        X, y, feature = data["X_train"], data["y_train"], FEATURES[self.seed % len(FEATURES)]
        flipped = np.random.RandomState(self.seed).permutation(len(y)) < round(len(y) / 10)
        return data | self.every_cut(X[feature], y) | {"y_noisy": y.where(~flipped, 1 - y)}

    def every_cut(self, column, y):
        running, gini = pd.crosstab(column, y).cumsum(), self.solution.gini
        values, counts = running.index.to_numpy(), running.to_numpy()
        splits = ((left, counts[-1] - left) for left in counts[:-1])
        scores = [sum(side.sum() * gini(side) for side in sides) / len(y) for sides in splits]
        cuts = (values[:-1] + values[1:]) / 2
        return {"feature": column.name, "cuts": cuts, "cut_scores": np.round(scores, 4)}

    @lesson("The sweep of cuts is a clear valley, and both its ends are at the parent's Gini")
    def one_valley(self):
        scores, parent = self.data.cut_scores, self.solution.gini(np.bincount(self.data.y_train))
        return abs(scores[[0, -1]] - parent).max() < 0.01 and scores.min() < parent - 0.07

    @lesson("On flipped labels the deepest tree is perfect in training, and far worse held out")
    def overfits(self):
        train, test = self.solution.noisy_curve
        return train[-1] == 1 and max(test) - test[-1] >= 0.06

    @lesson(
        "Cross-validation clearly picks a depth above 1, which is not the held-out curve's peak"
    )
    def choice_is_honest(self):
        folds, test = self.solution._folds, self.solution.noisy_curve[1]
        second, best = np.sort(folds)[-2:]
        chosen = test[folds.argmax()]
        is_clear = best - second >= 0.004 and self.solution.chosen_depth > 1
        return is_clear and max(test[-1] + 0.04, best + 0.01) <= chosen < max(test)

    @lesson("With max_features=1 the trees are least alike and least accurate")
    def trade_off(self):
        sweep = self.solution.feature_sweep
        alike, accuracy = sweep["correlation"], sweep["average tree"]
        return alike[1] + 0.015 < alike.drop(1).min() and accuracy.idxmin() == 1

    @lesson("The forest moves by at most 2 points, and voting adds more at 1 feature than at 30")
    def forest_is_level(self):
        s = self.solution
        return np.ptp(s.feature_sweep["forest"]) <= 0.02 and 1 < s._lifts[30] < s.voting_gain - 1

    @lesson("Voting adds another amount at each max_features, so a misreading cannot pass")
    def lifts_are_told_apart(self):
        return all_apart(self.solution._lifts, 0.25)

    def distinct(self):
        s = self.solution
        return {"the readings of the plots": [s.chosen_depth, s.promised_percent, s.voting_gain]}


class Titanic(Draw):
    def draw(self):
        table = self.table("titanic.csv")
        people = pd.DataFrame(
            {
                "passenger_class": table["pclass"],
                "sex": (table["sex"] == "female").astype("int64"),
                "age": table["age"].fillna(table["age"].median()),
                "siblings_spouses": table["sibsp"],
                "parents_children": table["parch"],
                "fare": table["fare"].fillna(table["fare"].median()),
                "port": table["embarked"].fillna("S").map({"S": 0, "C": 1, "Q": 2}).astype("int64"),
            }
        )
        names = "passengers survived passengers_test survived_test"
        data = self.split(people, table["survived"], names)
        return data | {"twin_shuffles": self.twin_shuffles(*data.values())}

    def forest(self, X, y):
        return RandomForestClassifier(50, random_state=self.solution.SEED).fit(X, y)

    def twin_shuffles(self, X, y, X_test, y_test):
        """Drawn, so that the notebook need not fit two more forests."""
        lost = {"sex, before the copy": shuffled_losses(self.forest(X, y), X_test, y_test, ["sex"])}
        X, X_test = (table.assign(sex_copy=table["sex"]) for table in (X, X_test))
        forest = self.forest(X, y)
        for columns in (["sex"], ["sex_copy"], ["sex", "sex_copy"], ["passenger_class"]):
            lost[" and ".join(columns)] = shuffled_losses(forest, X_test, y_test, columns)
        return pd.DataFrame(lost).agg(["mean", "sem"]).T.round(2)

    @lesson("A copy of sex lowers its importance, until the pair is shuffled together")
    def a_copy_hides_it(self):
        lost = self.data.twin_shuffles["mean"]
        is_lower = lost["sex"] < 0.7 * lost["sex, before the copy"]
        return is_lower and lost["sex"] + lost["sex_copy"] <= lost["sex and sex_copy"] - 2

    @lesson("By impurity a coin loses to passenger class")
    def a_coin_loses(self):
        gain = self.solution.importances_with(np.arange(len(self.data.survived)) % 2)
        return gain["new_column"] < gain["passenger_class"] - 0.02

    @lesson(
        "A decoy of 12 values or more fools impurity and the training shuffle, as age and fare do"
    )
    def only_the_held_out_shuffle_is_not_fooled(self):
        chance, rows = np.random.RandomState(0), len(self.data.survived)
        decoys = self.solution.decoy, chance.randint(12, size=rows), chance.rand(rows)
        return all(map(self.is_exposed, decoys))

    def is_exposed(self, decoy):
        d = self.data
        tables = d.passengers, d.survived, d.passengers_test, d.survived_test
        charts = figures.with_decoy(decoy, *tables, self.solution.SEED)
        ours, flattery = charts.loc["decoy"], charts["training"] - charts["held out"]
        leads = ours["impurity"] > charts.loc["passenger_class", "impurity"] + 2
        is_flattered = flattery[["decoy", "age", "fare"]].min() > 4
        return leads and is_flattered and abs(ours["held out"]) < 1.5

    @lesson("A blurred copy of sex outranks sex by impurity, as the sample answer says")
    def a_worse_copy_wins(self):
        sex = self.data.passengers["sex"]
        noise = np.random.default_rng(self.solution.SEED).normal(0, 0.1, len(sex))
        gain = self.solution.importances_with(sex + noise)
        return gain["new_column"] > gain["sex"] + 0.02

    def distinct(self):
        return {"the twins' shuffles": self.data.twin_shuffles}
