"""How each section's data is drawn, and what it must show. Each lesson is a claim of the text."""

from functools import cached_property

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from forestlab.authoring.draws import Draw, lesson


def all_apart(values, margin):
    return np.diff(sorted(values)).min() > margin


def described(name, customer):
    age, income, products = customer
    return {f"{name}_age": age, f"{name}_income": f"{income:,}", f"{name}_products": products}


class Constants(Draw):
    def draw(self):
        return self.constants("SEED", "VOTERS", "K", "KS", "DIMENSIONS", "NAMES")


class Pair(Draw):
    """The hand calculation: two customers, decades apart in age and close in income."""

    def draw(self):
        chance = np.random.RandomState(self.seed)
        ana = np.array([chance.randint(21, 30), 1000 * chance.randint(40, 70), 1])
        gaps = [chance.randint(30, 48), chance.choice([1000, 1500, 2000]), chance.randint(2, 6)]
        return {"ana": ana.tolist(), "ben": (ana + gaps).tolist()}

    @lesson("Income is over 99.7% of the squared distance, and each slip gives a different number")
    def income_swamps_age(self):
        percent = self.solution.income_percent
        return percent > 99.7 and all_apart([percent, 100 * (percent / 100) ** 0.5, 100], 0.015)

    def distinct(self):
        return {"the hand calculation's gaps": self.solution._squares}

    def facts(self):
        return described("ana", self.data.ana) | described("ben", self.data.ben)


class Shop(Draw):
    """Invented customers, of whom the young ones buy. Income and products tell nothing."""

    def draw(self):
        chance = np.random.RandomState(self.seed)
        ranges = [(20, 71), (300, 1200), (1, 7)]
        customers = np.column_stack([chance.randint(*ends, 150) for ends in ranges])
        newcomer = np.array([chance.randint(*ends) for ends in [(24, 31), (550, 950), (3, 5)]])
        return {
            "customers": (customers * [1, 100, 1]).astype("int64"),
            "bought": (customers[:, 0] + chance.normal(0, 4, 150) < 38).astype("int64"),
            "newcomer": (newcomer * [1, 100, 1]).astype("int64"),
        }

    @lesson("No two of the nearest customers are equally far from the newcomer")
    def no_ties(self):
        s = self.solution
        both = s.customers - s.newcomer, s.scaled_customers - s.scaled_newcomer
        return all(all_apart(np.sort((gaps**2).sum(1))[: s.VOTERS + 1], 1e-6) for gaps in both)

    @lesson("Raw neighbors are the nearest in income and span 30 years; scaled ones are her age")
    def stripe(self):
        s = self.solution
        gaps, raw, fair = s.customers - s.newcomer, s.raw_answer[0], s.scaled_answer[0]
        by_income = abs(gaps[raw, 1]).max() == np.sort(abs(gaps[:, 1]))[s.VOTERS - 1]
        return by_income and np.ptp(gaps[raw, 0]) >= 30 and abs(gaps[fair, 0]).max() <= 10

    @lesson("Scaling flips the vote from a clear no to a clear yes")
    def vote_flips(self):
        s = self.solution
        return s.bought[s.raw_answer[0]].sum() <= 2 and s.bought[s.scaled_answer[0]].sum() >= 6

    def distinct(self):
        return {"the newcomer's neighbors": self.solution.raw_answer[0]}

    def facts(self):
        return described("newcomer", self.data.newcomer.tolist())


class Cancer(Draw):
    def draw(self):
        return self.split(*load_breast_cancer(return_X_y=True, as_frame=True))

    def accuracy(self, guesses):
        return np.mean(guesses == self.data.y_test)

    def fitted(self, k, weights="uniform"):
        """The optional part's models, which lie beyond `self.solution`."""
        model = make_pipeline(StandardScaler(), KNeighborsClassifier(k, weights=weights))
        return model.fit(self.data.X_train, self.data.y_train)

    def forest_guesses(self, train, test):
        """Those of the forest of figures.py."""
        forest = RandomForestClassifier(50, random_state=self.solution.SEED)
        return forest.fit(train, self.data.y_train).predict(test)

    @cached_property
    def lead(self):
        """Of k-NN over the forest, on the columns as given."""
        forest = self.forest_guesses(self.data.X_train, self.data.X_test)
        return self.accuracy(self.solution.scaled_guesses) - self.accuracy(forest)

    def extra_loss(self, more_train, more_test):
        """How much more accuracy k-NN loses than the forest, when given further columns."""
        s = self.solution
        train, test = np.hstack([s.X_train, more_train]), np.hstack([s.X_test, more_test])
        knn, forest = s.scaled_knn(train, s.y_train, test, s.K), self.forest_guesses(train, test)
        return self.lead - (self.accuracy(knn) - self.accuracy(forest))

    @lesson("Unscaled, two area columns make up 98% of the squared distance")
    def area_swamps_the_rest(self):
        variance = self.data.X_train.var()
        return variance[["worst area", "mean area"]].sum() > 0.98 * variance.sum()

    @lesson("Scaled 5-NN scores 95% or more, and beats unscaled by 2 points")
    def scaling_helps(self):
        s = self.solution
        return self.accuracy(s.scaled_guesses) >= max(0.95, self.accuracy(s.raw_guesses) + 0.02)

    @lesson("At k = 4 at least two held-out votes are tied")
    def even_k_ties(self):
        return (self.fitted(4).predict_proba(self.data.X_test)[:, 1] == 0.5).sum() >= 2

    @lesson(
        "Distance weights gain 1.5 points at k = 201, stay below k = 5, and change little there"
    )
    def weights_help_a_large_k(self):
        models = self.fitted(5, "distance"), self.fitted(201, "distance"), self.fitted(201)
        few, many, plain = (model.score(self.data.X_test, self.data.y_test) for model in models)
        helps = plain + 0.015 <= many <= few - 0.03
        return helps and abs(few - self.accuracy(self.solution.scaled_guesses)) < 0.007

    @lesson("Cross-validation picks one k, a point above k = 1 and ten above k = 201")
    def one_best_k(self):
        scores = self.solution.k_scores
        second, best = sorted(scores)[-2:]
        return best >= max(second + 0.002, scores[0] + 0.01, scores[-1] + 0.1)

    @lesson("1,000 noise columns cost k-NN 8 points more than they cost the forest")
    def noise_hurts_knn_more(self):
        chance, d = np.random.RandomState(self.solution.SEED), self.data
        noise = [chance.normal(size=(len(X), 1000)) for X in (d.X_train, d.X_test)]
        return self.extra_loss(*noise) >= 0.08

    @lesson("60 copies of a weak column cost k-NN more than the forest, as the sample answer says")
    def copies_hurt_knn_more(self):
        tables = self.data.X_train, self.data.X_test
        return self.extra_loss(*(X[["texture error"] * 60] for X in tables)) > 0.005

    def distinct(self):
        return {"the k curve": np.array(self.solution.k_scores)}

    def facts(self):
        return {"scaled_accuracy": f"{self.accuracy(self.solution.scaled_guesses):.1%}"}


class Cube(Draw):
    """Sixty sizes, which is the most sections that can each have their own."""

    tries = 3000  # each costs microseconds

    def draw(self):
        return {"cube_columns": int(np.random.RandomState(self.seed).randint(8, 68))}

    @lesson("The cube that holds 1% spans more than half of every column")
    def is_not_local(self):
        return self.solution.cube_side > 0.5

    def distinct(self):
        return {"the cube's number of columns": self.data.cube_columns}


class Cloud(Draw):
    """Only the seed travels: the points themselves would make the notebook too large."""

    def draw(self):
        return {"CLOUD_SEED": self.seed}

    @lesson("Nearest over farthest rises at every step, from under 0.05 in 2 columns to over 0.85")
    def distances_converge(self):
        ratios = self.solution.cloud_ratios
        return (np.diff(ratios) > 0).all() and ratios[1] < 0.05 and ratios[-1] > 0.85

    def distinct(self):
        return {"the distance ratios": np.array(self.solution.cloud_ratios)}


class Dots(Draw):
    """The rules and the grid are those of `boundaries` in figures.py."""

    def draw(self):
        return {"dots": np.random.RandomState(self.seed).rand(200, 2).round(4)}

    @lesson(
        "Logistic regression wins the diagonal, the tree the corner and 5-NN the disc, by 1.5 points"
    )
    def each_wins_once(self):
        rules = [
            lambda x, y: y > x,
            lambda x, y: (x > 0.35) & (y > 0.3),
            lambda x, y: np.hypot(x - 0.5, y - 0.5) < 0.36,
        ]
        tree = DecisionTreeClassifier(random_state=self.solution.SEED)
        models = LogisticRegression(C=100), tree, KNeighborsClassifier(5)
        axes = np.meshgrid((np.arange(120) + 0.5) / 120, (np.arange(121) + 0.5) / 121)
        dots, grid = self.data.dots, np.column_stack([axis.ravel() for axis in axes])
        for winner, rule in enumerate(rules):
            scores = [m.fit(dots, rule(*dots.T)).score(grid, rule(*grid.T)) for m in models]
            if scores.pop(winner) < max(scores) + 0.015:
                return False
        return True

    def distinct(self):
        return {"the boundaries' points": self.data.dots}


class Apartments(Draw):
    """Invented rents, on a straight line with a little noise."""

    def draw(self):
        chance = np.random.RandomState(self.seed)
        area = np.arange(25, 105, 10) + chance.randint(0, 8, 8)
        rent = (300 + 14 * area + chance.normal(0, 40, 8)).round(-1)
        return {"apartments": pd.DataFrame({"area": area, "rent": rent}).astype("int64")}

    @lesson("Rent rises with every step in area, and each slip gives a different number")
    def slips_are_told_apart(self):
        rent = self.data.apartments["rent"].to_numpy()
        slips = [self.solution.tree_rent, rent[-2], self.solution.knn_rent, rent.mean()]
        return (np.diff(rent) > 0).all() and all_apart(slips, 5)

    def distinct(self):
        return {"the largest apartments' rents": self.data.apartments["rent"].tail(3).tolist()}


class Titanic(Draw):
    def draw(self):
        chance = np.random.RandomState(self.seed)
        table = self.table("titanic.csv").dropna(subset=["age", "fare", "embarked"])
        # `cv=5` does not shuffle, so the order of the rows gives each section its own folds.
        table = table.iloc[chance.permutation(len(table))].reset_index(drop=True)
        people = pd.DataFrame(
            {
                "passenger_class": table["pclass"],
                "sex": (table["sex"] == "female").astype("int64"),
                # Equal rows tie as neighbors, and libraries and machines break such ties differently.
                "age": (table["age"] + chance.uniform(0, 0.05, len(table))).round(6),
                "siblings_spouses": table["sibsp"],
                "parents_children": table["parch"],
                "fare": table["fare"],
            }
        )
        archive = people.assign(
            port=table["embarked"].map({"S": 0, "C": 1, "Q": 2}).astype("int64"),
            boat=table["boat"].notna().astype("int64"),
        )
        return {"people": people, "survived": table["survived"], "archive": archive}

    @cached_property
    def archive_auc(self):
        s = self.solution
        tree = s.make_model("depth-4 tree", s.SEED)
        return cross_val_score(tree, s.archive, s.survived, scoring="roc_auc").mean()

    @lesson("In no fold does a passenger's 15th neighbor tie with the 16th")
    def no_ties(self):
        X = self.data.people.to_numpy()
        for train, _ in StratifiedKFold(5).split(X, self.data.survived):
            rows = StandardScaler().fit(X[train]).transform(X)
            lengths, _ = NearestNeighbors(n_neighbors=16).fit(rows[train]).kneighbors(rows)
            if np.diff(lengths[:, -2:] ** 2).min() < 1e-10:  # rounding errors are near 1e-14
                return False
        return True

    @lesson("One split on the lifeboat scores over 0.97, and on any other column under 0.8")
    def boat_leaks(self):
        alone = pd.Series(self.solution.column_scores)
        return min(alone["boat"], self.archive_auc) > 0.97 and alone.drop("boat").max() < 0.8

    @lesson(
        "The full tree and the forest are perfect in training; held out, the tree is last by 0.06"
    )
    def training_auc_misleads(self):
        train, held_out = self.solution.race["train"], self.solution.race["held_out"]
        last = held_out["full tree"] + 0.06 <= held_out.drop("full tree").min()
        return last and train[["full tree", "forest"]].min() > 0.9995

    @lesson("The other three differ by less than the spread of any of them")
    def no_clear_winner(self):
        others = self.solution.race.drop("full tree")
        return np.ptp(others["held_out"].to_numpy()) < 0.9 * others["spread"].min()

    def distinct(self):
        alone = pd.Series(self.solution.column_scores)
        return {"the models' AUCs": self.solution.race, "the one-split scores": alone}

    def facts(self):
        boat = self.solution.column_scores["boat"]
        return {"archive_auc": f"{self.archive_auc:.2f}", "boat_accuracy": f"{boat:.2f}"}
