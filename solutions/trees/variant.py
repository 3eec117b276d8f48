"""How each section's data is drawn, and what it must show. Each lesson is a claim of the text."""

from functools import cached_property

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import RandomForestClassifier
from sklearn.inspection import permutation_importance
from sklearn.model_selection import cross_val_score, train_test_split
from sklearn.tree import DecisionTreeClassifier

from forestlab.authoring.draws import Draw, lesson

# The notebook sets these too, and the build stops if the two disagree.
SEED, N_TREES = 42, 100
DEPTHS = [1, 2, 3, 4, 5, 6, 8, 10, 12, 16]
OPTIONS = [1, 2, 5, 10, 20, 30]


def two_class_gini(share):
    return 2 * share * (1 - share)


def split(X, y, seed):
    parts = train_test_split(X, y, test_size=0.3, stratify=y, random_state=seed)
    X_train, X_test, y_train, y_test = (part.reset_index(drop=True) for part in parts)
    return X_train, y_train, X_test, y_test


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
        nodes = self.data.parent, self.data.left, self.data.right
        parent, left, right = (two_class_gini(node[0] / sum(node)) for node in nodes)
        weight = sum(self.data.left) / 100
        weighted = weight * left + (1 - weight) * right
        swapped = (1 - weight) * left + weight * right
        slips = [weighted, swapped, (left + right) / 2, left + right, parent - weighted]
        return parent - weighted > 0.04 and parent < 0.49 and np.diff(sorted(slips)).min() > 0.01

    def distinct(self):
        return {"the hand calculation's counts": [self.data.left, self.data.right]}

    def facts(self):
        return {
            f"{node}_{k}": n for node, row in vars(self.data).items() for k, n in enumerate(row)
        }


class Loans(Draw):
    """The lecture's table, the same for every section."""

    def draw(self):
        return {"loans": self.table("loans.csv")}


class Cancer(Draw):
    def draw(self):
        X_train, y_train, X_test, y_test = split(
            *load_breast_cancer(return_X_y=True, as_frame=True), self.seed
        )
        flipped = np.random.RandomState(self.seed).permutation(len(y_train)) < round(
            len(y_train) / 10
        )
        return {
            "X_train": X_train,
            "y_train": y_train,
            "X_test": X_test,
            "y_test": y_test,
            "y_noisy": y_train.where(~flipped, 1 - y_train),
            "radius": X_train["worst radius"].to_numpy(),
            "diagnosis": y_train.to_numpy(),
            "SEED": SEED,
            "N_TREES": N_TREES,
            "DEPTHS": DEPTHS,
            "OPTIONS": OPTIONS,
        }

    def tree(self, depth):
        return DecisionTreeClassifier(max_depth=depth, random_state=SEED)

    def curve(self, labels):
        d = self.data
        trees = [self.tree(depth).fit(d.X_train, labels) for depth in DEPTHS]
        return np.array(
            [[t.score(d.X_train, labels), t.score(d.X_test, d.y_test)] for t in trees]
        ).T

    @cached_property
    def thresholds(self):
        """The weighted Gini at each midpoint of the radius."""
        benign = (
            pd.Series(self.data.diagnosis).groupby(self.data.radius).agg(["sum", "size"]).cumsum()
        )
        left, right = benign.iloc[:-1], benign.iloc[-1] - benign.iloc[:-1]
        sides = (
            side["size"] * two_class_gini(side["sum"] / side["size"]) for side in (left, right)
        )
        return (sum(sides) / len(self.data.radius)).to_numpy()

    @cached_property
    def clean(self):
        return self.curve(self.data.y_train)

    @cached_property
    def noisy(self):
        return self.curve(self.data.y_noisy)

    @cached_property
    def cv(self):
        d = self.data
        return np.array(
            [cross_val_score(self.tree(n), d.X_train, d.y_noisy, cv=5).mean() for n in DEPTHS]
        )

    def forest(self, max_features):
        d = self.data
        forest = RandomForestClassifier(
            N_TREES, max_features=max_features, oob_score=True, random_state=SEED
        )
        forest.fit(d.X_train, d.y_train)
        votes = np.array([tree.predict(d.X_test.to_numpy()) for tree in forest.estimators_])
        return {
            "correlation": (np.corrcoef(votes).sum() - N_TREES) / (N_TREES * (N_TREES - 1)),
            "one_tree": (votes == d.y_test.to_numpy()).mean(),
            "oob": forest.oob_score_,
            "test": forest.score(d.X_test, d.y_test),
        }

    @cached_property
    def sweep(self):
        return pd.DataFrame([self.forest(n) for n in OPTIONS], index=OPTIONS)

    @lesson("One threshold on the radius is clearly the best")
    def one_best_threshold(self):
        best, second = np.sort(self.thresholds)[:2]
        return second - best > 1e-4

    @lesson("On flipped labels the deepest tree is perfect in training, and far worse held out")
    def overfits(self):
        train, test = self.noisy
        return train[-1] == 1 and test.max() - test[-1] >= 0.06

    @lesson("With clean labels, held-out accuracy falls much less")
    def clean_falls_less(self):
        train, test = self.clean
        return train[-1] == 1 and test.max() - test[-1] <= 0.03

    @lesson("Cross-validation clearly picks a depth small enough to read, above 1")
    def one_best_depth(self):
        second, best = np.sort(self.cv)[-2:]
        return best - second >= 0.004 and DEPTHS[self.cv.argmax()] in (2, 3)

    @lesson(
        "The chosen tree beats the deepest by 4 points, but is not the peak of the held-out curve"
    )
    def choice_is_honest(self):
        test = self.noisy[1]
        return max(test[-1] + 0.04, self.cv.max()) <= test[self.cv.argmax()] < test.max()

    @lesson("The forest beats the best single tree, and its OOB score is within 2 points")
    def forest_wins(self):
        forest = self.forest("sqrt")
        return (
            forest["test"] >= self.clean[1].max() + 0.01
            and abs(forest["test"] - forest["oob"]) <= 0.02
        )

    @lesson("With max_features=1 the trees are least alike and least accurate")
    def trade_off(self):
        alike, accuracy = self.sweep["correlation"], self.sweep["one_tree"]
        rises = alike[1] + 0.03 < alike[5] < alike[30] and accuracy[1] + 0.01 < accuracy[30]
        return rises and alike.idxmin() == accuracy.idxmin() == 1

    @lesson("The OOB score moves by at most 2 points over the sweep, and stays above one tree's")
    def oob_is_level(self):
        oob = self.sweep["oob"]
        return oob.max() - oob.min() <= 0.02 and (oob > self.sweep["one_tree"] + 0.01).all()

    def distinct(self):
        return {
            "the threshold sweep": self.thresholds,
            "the clean depth curve": self.clean,
            "the noisy depth curve": self.noisy,
            "the cross-validation curve": self.cv,
            "the max_features sweep": self.sweep,
        }

    def facts(self):
        tree = self.tree(DEPTHS[self.cv.argmax()]).fit(self.data.X_train, self.data.y_noisy)
        return {"traced": ["malignant", "benign"][tree.predict(self.data.X_test[:1])[0]]}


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
        names = "people_train", "survived_train", "people_test", "survived_test"
        return dict(zip(names, split(people, table["survived"], self.seed), strict=True))

    def fitted(self, X):
        return RandomForestClassifier(N_TREES, random_state=SEED).fit(X, self.data.survived_train)

    def shuffled(self, forest, X, y):
        drops = permutation_importance(forest, X, y, n_repeats=5, random_state=SEED)
        return pd.Series(drops.importances_mean, X.columns)

    @cached_property
    def forest(self):
        return self.fitted(self.data.people_train)

    @cached_property
    def impurity(self):
        return pd.Series(self.forest.feature_importances_, self.data.people_train.columns)

    @cached_property
    def held_out(self):
        return self.shuffled(self.forest, self.data.people_test, self.data.survived_test)

    @lesson("By impurity the random ID beats passenger class, and is five times the coin")
    def id_looks_important(self):
        gain = self.impurity
        return gain["random_id"] > max(gain["passenger_class"] + 0.02, 5 * gain["coin"])

    @lesson("Held-out permutation puts the ID within 0.01 of zero, below passenger class")
    def held_out_exposes_it(self):
        drop = self.held_out
        return abs(drop["random_id"]) <= 0.01 and drop["passenger_class"] >= 0.025

    @lesson("Permutation on the training rows still credits the ID")
    def training_rows_do_not(self):
        d = self.data
        return self.shuffled(self.forest, d.people_train, d.survived_train)["random_id"] >= 0.03

    @lesson("A copy of sex lowers both its importances, until the pair is shuffled together")
    def a_copy_hides_it(self):
        d, pair = self.data, ["sex", "sex_copy"]
        train, test = (X.assign(sex_copy=X["sex"]) for X in (d.people_train, d.people_test))
        forest = self.fitted(train)
        gain = pd.Series(forest.feature_importances_, train.columns)[pair]
        alone = self.shuffled(forest, test, d.survived_test)[pair]
        chance, scores = np.random.RandomState(0), []
        for _ in range(10):
            sex = chance.permutation(test["sex"].to_numpy())
            scores.append(forest.score(test.assign(sex=sex, sex_copy=sex), d.survived_test))
        together = forest.score(test, d.survived_test) - np.mean(scores)
        return (
            gain.max() < 0.8 * self.impurity["sex"]
            and alone.max() < 0.7 * self.held_out["sex"]
            and together > max(1.6 * alone.max(), 0.85 * self.held_out["sex"])
        )

    def distinct(self):
        return {
            "the impurity importances": self.impurity,
            "the held-out importances": self.held_out,
        }
