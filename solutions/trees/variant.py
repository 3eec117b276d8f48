"""How each section's data is drawn, and what it must show. Each lesson is a claim of the text."""

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer
from sklearn.inspection import permutation_importance
from sklearn.tree import DecisionTreeClassifier

from forestlab.authoring.draws import Draw, lesson


class Constants(Draw):
    def draw(self):
        return self.constants("SEED", "N_TREES", "DEPTHS", "OPTIONS")


class Counts(Draw):
    """The hand calculation: 100 rows, in numbers that are kind to a pencil."""

    tries = 3000  # each costs microseconds

    def draw(self):
        chance = np.random.RandomState(self.seed)
        size = int(chance.choice([20, 25, 30, 40]))
        first, second = int(chance.randint(1, size)), int(chance.randint(1, 100 - size))
        left, right = [first, size - first], [second, 100 - size - second]
        return {"parent": [first + second, 100 - first - second], "left": left, "right": right}

    @lesson("The hand split has a clear gain, and each common slip gives a different number")
    def slips_are_told_apart(self):
        s = self.solution
        left, right, weight = s.gini(s.left), s.gini(s.right), sum(s.left) / 100
        swapped = (1 - weight) * left + weight * right
        slips = [s.split_gini, swapped, (left + right) / 2, left + right, s.gini_gain]
        return s.gini_gain > 0.04 and s.parent_gini < 0.49 and np.diff(sorted(slips)).min() > 0.01

    def distinct(self):
        return {"the hand calculation's counts": [self.data.left, self.data.right]}

    def facts(self):
        return {
            f"{node}_{k}": n for node, row in vars(self.data).items() for k, n in enumerate(row)
        }


class Cancer(Draw):
    def draw(self):
        parts = self.split(*load_breast_cancer(return_X_y=True, as_frame=True))
        y = parts["y_train"]
        flipped = np.random.RandomState(self.seed).permutation(len(y)) < round(len(y) / 10)
        return parts | {
            "y_noisy": y.where(~flipped, 1 - y),
            "radius": parts["X_train"]["worst radius"].to_numpy(),
            "diagnosis": y.to_numpy(),
        }

    @lesson("One threshold on the radius is clearly the best")
    def one_best_threshold(self):
        best, second = sorted(self.solution.radius_sweep[1])[:2]
        return second - best > 1e-4

    @lesson("On flipped labels the deepest tree is perfect in training, and far worse held out")
    def overfits(self):
        train, test = self.solution.noisy_curve
        return train[-1] == 1 and max(test) - test[-1] >= 0.06

    @lesson("With clean labels, held-out accuracy falls much less")
    def clean_falls_less(self):
        train, test = self.solution.clean_curve
        return train[-1] == 1 and max(test) - test[-1] <= 0.03

    @lesson("Cross-validation clearly picks a depth small enough to read, above 1")
    def one_best_depth(self):
        second, best = sorted(self.solution.cv_scores)[-2:]
        return best - second >= 0.004 and self.solution.chosen_depth in (2, 3)

    @lesson(
        "The chosen tree beats the deepest by 4 points, but is not the peak of the held-out curve"
    )
    def choice_is_honest(self):
        test, cv = self.solution.noisy_curve[1], self.solution.cv_scores
        return max(test[-1] + 0.04, max(cv)) <= test[np.argmax(cv)] < max(test)

    @lesson("The forest beats the best single tree, and its OOB score is within 2 points")
    def forest_wins(self):
        s = self.solution
        test = s.forest.score(s.X_test, s.y_test)
        return test >= max(s.clean_curve[1]) + 0.01 and abs(test - s.forest.oob_score_) <= 0.02

    @lesson("With max_features=1 the trees are least alike and least accurate")
    def trade_off(self):
        sweep = self.solution.feature_sweep
        alike, accuracy = sweep["correlation"], sweep["one_tree"]
        rises = alike[1] + 0.03 < alike[5] < alike[30] and accuracy[1] + 0.01 < accuracy[30]
        return rises and alike.idxmin() == accuracy.idxmin() == 1

    @lesson("The OOB score moves by at most 2 points over the sweep, and stays above one tree's")
    def oob_is_level(self):
        oob, one_tree = self.solution.feature_sweep["oob"], self.solution.feature_sweep["one_tree"]
        return oob.max() - oob.min() <= 0.02 and (oob > one_tree + 0.01).all()

    def distinct(self):
        return {
            "the threshold sweep": np.array(self.solution.radius_sweep[1]),
            "the clean depth curve": np.array(self.solution.clean_curve),
            "the noisy depth curve": np.array(self.solution.noisy_curve),
            "the cross-validation curve": np.array(self.solution.cv_scores),
            "the max_features sweep": self.solution.feature_sweep,
        }

    def facts(self):
        s = self.solution
        tree = DecisionTreeClassifier(max_depth=s.chosen_depth, random_state=s.SEED)
        tree.fit(s.X_train, s.y_noisy)
        return {"traced": ["malignant", "benign"][tree.predict(s.X_test[:1])[0]]}


class Titanic(Draw):
    def draw(self):
        table = self.table("titanic.csv")
        chance = np.random.RandomState(self.seed)
        people = pd.DataFrame(
            {
                "passenger_class": table["pclass"],
                "sex": (table["sex"] == "female").astype("int64"),
                "age": table["age"].fillna(table["age"].median()),
                "siblings_spouses": table["sibsp"],
                "parents_children": table["parch"],
                "fare": table["fare"].fillna(table["fare"].median()),
                "port": table["embarked"].fillna("S").map({"S": 0, "C": 1, "Q": 2}).astype("int64"),
                "random_id": chance.permutation(len(table)).astype("int64"),
                "coin": chance.randint(0, 2, len(table)).astype("int64"),
            }
        )
        names = "people_train survived_train people_test survived_test"
        return self.split(people, table["survived"], names)

    @lesson("By impurity the random ID beats passenger class, and is five times the coin")
    def id_looks_important(self):
        gain = self.solution.ranking["impurity"]
        return gain["random_id"] > max(gain["passenger_class"] + 0.02, 5 * gain["coin"])

    @lesson("Held-out permutation puts the ID within 0.01 of zero, below passenger class")
    def held_out_exposes_it(self):
        drop = self.solution.ranking["on_test"]
        return abs(drop["random_id"]) <= 0.01 and drop["passenger_class"] >= 0.025

    @lesson("Permutation on the training rows still credits the ID")
    def training_rows_do_not(self):
        return self.solution.ranking["on_train"]["random_id"] >= 0.03

    @lesson("A copy of sex lowers both its importances, until the pair is shuffled together")
    def a_copy_hides_it(self):
        s, pair = self.solution, ["sex", "sex_copy"]
        # `twin_ranking` would fit this forest again, and shuffle the training rows too.
        forest, X, y, before = s.twin_forest, s.twin_test, s.survived_test, s.ranking.loc["sex"]
        drops = permutation_importance(forest, X, y, n_repeats=5, random_state=s.SEED)
        gain = pd.Series(forest.feature_importances_, X.columns)[pair]
        alone = pd.Series(drops.importances_mean, X.columns)[pair]
        chance = np.random.RandomState(0)
        tables = [s.shuffle_together(X, pair, chance.permutation(len(X))) for _ in range(10)]
        together = forest.score(X, y) - np.mean([forest.score(table, y) for table in tables])
        return (
            gain.max() < 0.8 * before["impurity"]
            and alone.max() < 0.7 * before["on_test"]
            and together > max(1.6 * alone.max(), 0.85 * before["on_test"])
        )

    def distinct(self):
        return {
            "the impurity importances": self.solution.ranking["impurity"].rename(None),
            "the held-out importances": self.solution.ranking["on_test"].rename(None),
        }
