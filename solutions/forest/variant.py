"""How each section's data is drawn, and what it must show. Each lesson is a claim of the text."""

from functools import cached_property

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import cross_val_score, train_test_split
from sklearn.tree import DecisionTreeClassifier

from forestlab.authoring.draws import Draw, lesson

# The notebook sets these too, and the build stops if the two disagree.
SEED, DEPTH = 42, 3
SETTINGS = [
    {},
    *[{"min_samples_leaf": rows} for rows in (2, 5, 10, 25, 100)],
    *[{"min_samples_split": rows} for rows in (5, 20, 50, 100, 400)],
    *[{"min_impurity_decrease": gain} for gain in (0.0005, 0.001, 0.002, 0.005, 0.03)],
    *[{"ccp_alpha": price} for price in (0.0005, 0.001, 0.002, 0.005, 0.03)],
]

JOBS = ["nurse", "driver", "teacher", "cook", "farmer", "clerk"]
EDUCATION = ["primary", "secondary", "diploma", "bachelor", "master", "doctorate"]


def split(X, y, seed):
    parts = train_test_split(X, y, test_size=0.3, stratify=y, random_state=seed)
    X_train, X_test, y_train, y_test = (part.reset_index(drop=True) for part in parts)
    return X_train, y_train, X_test, y_test


def tree(**setting):
    return DecisionTreeClassifier(random_state=SEED, **setting)


def markdown_table(header, *rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def split_scores(X, y):
    """The weighted Gini of every legal split of these rows, lowest first."""
    scores = []
    for column in X:
        left = y.groupby(X[column]).agg(["sum", "size"]).cumsum().to_numpy()
        sides = left[:-1].T, (left[-1] - left[:-1]).T
        scores.extend(sum(2 * ones * (1 - ones / size) for ones, size in sides) / len(y))
    return np.sort(scores)


def has_no_ties(X, y, depth):
    """Whether every right way to grow a greedy tree of this depth gives the same tree."""
    greedy = tree(max_depth=depth).fit(X, y)
    nodes = greedy.decision_path(X).toarray().astype(bool).T[greedy.tree_.children_left >= 0]
    return all((np.diff(split_scores(X[rows], y[rows])[:2]) > 1e-6).all() for rows in nodes)


class Applicants(Draw):
    """Twelve rows to count splits in. The three counts have 54 combinations."""

    tries = 1000

    def draw(self):
        chance = np.random.RandomState(self.seed)

        def column(values):
            repeats = chance.choice(values, 12 - len(values))
            return chance.permutation([*values, *repeats]).tolist()

        order = EDUCATION[: chance.randint(4, 7)]
        incomes = chance.choice(range(25, 125, 5), chance.randint(5, 11), replace=False)
        table = {
            "owns_home": column(["yes", "no"]),
            "job": column(JOBS[: chance.randint(4, 7)]),
            "education": column(order),
            "income": column(incomes),
        }
        return {"applicants": pd.DataFrame(table), "education_order": order}

    def distinct(self):
        return {"the numbers of splits": self.data.applicants.nunique()}

    def facts(self):
        return {"education_ladder": ", then ".join(self.data.education_order)}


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
        greedy = tree(max_depth=2).fit(stairs, light_on)
        first = stairs.columns[greedy.tree_.feature[0]]
        return first == "dark" and greedy.score(stairs, light_on) <= 0.8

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
        X_train, y_train, X_test, y_test = split(people, table["survived"], self.seed)
        alpha = [0.004, 0.005, 0.006][self.seed % 3]
        cuts = [tree(ccp_alpha=price).fit(X_train, y_train) for price in (0.06, alpha, 0.002, 0)]
        subtrees = {
            "leaves": [int(cut.get_n_leaves()) for cut in cuts],
            "impurity": [round(self.impurity(cut.tree_), 3) for cut in cuts],
        }
        return {
            "people_train": X_train,
            "survived_train": y_train,
            "people_test": X_test,
            "survived_test": y_test,
            "subtrees": pd.DataFrame(subtrees),
            "alpha": alpha,
            "SEED": SEED,
            "DEPTH": DEPTH,
            "SETTINGS": SETTINGS,
        }

    @staticmethod
    def impurity(nodes):
        leaves = nodes.children_left < 0
        return float(np.average(nodes.impurity[leaves], weights=nodes.n_node_samples[leaves]))

    @property
    def training(self):
        return self.data.people_train, self.data.survived_train

    def held_out(self, **setting):
        d = self.data
        return tree(**setting).fit(*self.training).score(d.people_test, d.survived_test)

    @property
    def rule_held_out(self):
        return (self.data.people_test["female"] == self.data.survived_test).mean()

    @cached_property
    def pruning(self):
        rows = [
            {
                "way": next(iter(setting), "none"),
                "leaves": tree(**setting).fit(*self.training).get_n_leaves(),
                "accuracy": cross_val_score(tree(**setting), *self.training, cv=5).mean(),
            }
            for setting in SETTINGS
        ]
        return pd.DataFrame(rows)

    @lesson("The full tree is short of 100% in training, and 2 points behind the one rule held out")
    def rule_wins(self):
        training = tree().fit(*self.training).score(*self.training)
        return 0.95 < training < 0.99 and self.held_out() + 0.02 <= self.rule_held_out

    @lesson("One of the four subtrees is clearly the cheapest, and it is scikit-learn's")
    def one_cheapest_subtree(self):
        leaves, impurity = self.data.subtrees["leaves"], self.data.subtrees["impurity"]
        costs = impurity + self.data.alpha * leaves
        return (costs.drop(1) > costs[1] + 0.01).all() and 5 <= leaves[1] <= 8  # few enough to draw

    @lesson("The pruned tree beats the one rule by 2 points held out")
    def pruning_wins(self):
        return self.held_out(ccp_alpha=self.data.alpha) >= self.rule_held_out + 0.02

    @lesson("Sex is the first question by far, and men and women get different second ones")
    def sex_comes_first(self):
        nodes = tree(max_depth=2).fit(*self.training).tree_
        second = nodes.feature[[nodes.children_left[0], nodes.children_right[0]]]
        best, runner_up = split_scores(*self.training)[:2]
        return nodes.feature[0] == 0 and runner_up - best > 0.05 and second[0] != second[1]

    @lesson("No split of the depth-3 tree is tied, so the student's must equal scikit-learn's")
    def one_greedy_tree(self):
        return has_no_ties(*self.training, DEPTH)

    @lesson("Each way to prune can beat the one rule and can be overdone; the best tree is small")
    def every_way_has_a_peak(self):
        X, y = self.training
        rule, table = (X["female"] == y).mean(), self.pruning
        ways = table[1:].groupby("way")["accuracy"]
        peaks = (ways.max() >= rule + 0.008) & (ways.max() >= ways.last() + 0.005)
        small = table["leaves"][table["accuracy"].idxmax()] <= table["leaves"][0] / 5
        return peaks.all() and small and table["accuracy"][0] < rule

    def distinct(self):
        return {"the subtrees to price": self.data.subtrees, "the pruning curves": self.pruning}

    def facts(self):
        leaves, impurity = self.data.subtrees["leaves"], self.data.subtrees["impurity"]
        rows = ["Leaves", *leaves], ["Impurity", *(f"{value:.3f}" for value in impurity)]
        table = markdown_table(["", "Cut hard", "Cut less", "Cut a little", "Not cut"], *rows)
        return {"full_leaves": leaves.iloc[-1], "subtree_table": table}


class Cancer(Draw):
    def draw(self):
        parts = split(*load_breast_cancer(return_X_y=True, as_frame=True), self.seed)
        rows = len(parts[0])
        bags = np.random.RandomState(self.seed).randint(rows, size=(100, rows)).astype("int64")
        names = "X_train", "y_train", "X_test", "y_test", "bags"
        return dict(zip(names, (*parts, bags), strict=True))

    @cached_property
    def trees(self):
        X, y = self.data.X_train.to_numpy(), self.data.y_train.to_numpy()
        return [tree().fit(X[bag], y[bag]) for bag in self.data.bags]

    def votes_on(self, X):
        return np.array([one.predict(X.to_numpy()) for one in self.trees])

    @cached_property
    def votes(self):
        return self.votes_on(self.data.X_test)

    @cached_property
    def missed(self):
        bags = self.data.bags
        return np.array([np.bincount(bag, minlength=len(bag)) == 0 for bag in bags])

    @cached_property
    def curves(self):
        """Held-out accuracy of the first 1, 3, ... 99 trees, in the orders that figures.py uses."""
        chance, sizes = np.random.RandomState(0), np.arange(1, 100, 2)
        orders = [np.arange(100), *(chance.permutation(100) for _ in range(199))]
        says = (sizes < 2 * self.votes[order].cumsum(axis=0)[sizes - 1].T for order in orders)
        truth = self.data.y_test.to_numpy()[:, None]
        return pd.DataFrame([(said == truth).mean(axis=0) for said in says], columns=sizes)

    @property
    def together(self):
        return np.mean((self.votes.mean(axis=0) > 0.5) == self.data.y_test)

    @lesson("The bags miss 37% of the rows on average, and the first is within 2 points of that")
    def bags_miss_a_third(self):
        shares = self.missed.mean(axis=1)
        return round(shares.mean(), 2) == 0.37 and abs(shares[0] - 0.37) <= 0.02

    @lesson("Dropping 5% of the rows changes the first question twice in ten, and 15 diagnoses")
    def trees_are_unstable(self):
        X, y = self.data.X_train, self.data.y_train
        samples = [X] + [X.sample(frac=0.95, random_state=number) for number in range(10)]
        rivals = [tree().fit(rows, y[rows.index]) for rows in samples]
        roots = np.array([rival.tree_.feature[0] for rival in rivals])
        says = np.array([rival.predict(self.data.X_test) for rival in rivals])
        return (roots != roots[0]).sum() >= 2 and np.ptp(says, axis=0).sum() >= 15

    @lesson("On 70% of the patients, nine trees in ten agree")
    def most_patients_are_easy(self):
        ones = self.votes.sum(axis=0)
        return np.mean((ones <= 10) | (ones >= 90)) >= 0.7

    @lesson("The vote beats the average tree by 2 points, and beats nine trees in ten")
    def the_vote_wins(self):
        alone = (self.votes == self.data.y_test.to_numpy()).mean(axis=1)
        return self.together >= alone.mean() + 0.02 and np.mean(alone < self.together) >= 0.9

    @lesson("The vote is perfect in training; OOB is within 1.5 points of held out, and nearer it")
    def oob_is_honest(self):
        votes, y = self.votes_on(self.data.X_train), self.data.y_train
        oob = np.mean((np.average(votes, axis=0, weights=self.missed) > 0.5) == y)
        perfect = ((votes.mean(axis=0) > 0.5) == y).all()
        return perfect and abs(oob - self.together) <= min(0.015, (1 - oob) / 2)

    @lesson("25 trees give 80% of the gain and the last 50 under 0.3 points, with dips on the way")
    def accuracy_levels_off(self):
        mean, own = self.curves.mean(), self.curves.iloc[0]
        early = mean[25] - mean[1] >= 0.8 * (mean[99] - mean[1])
        return early and abs(mean[99] - mean[49]) < 0.003 and (own.diff() < 0).any()

    def distinct(self):
        return {"the trees' votes": self.votes, "the plateau": self.curves.mean()}


class Toy(Draw):
    """Five trees and six rows, for OOB on paper. Like a full tree, each knows its own bag."""

    tries = 100_000  # each costs microseconds

    def draw(self):
        chance = np.random.RandomState(self.seed)
        classes = chance.permutation([0, 0, 0, 1, 1, 1])
        bags = np.sort(chance.randint(6, size=(5, 6)))
        votes = classes ^ (self.missed(bags) & (chance.rand(5, 6) < 0.35))
        toy = {"bags": bags.tolist(), "votes": votes.tolist(), "classes": classes.tolist()}
        return {"toy": {**toy, "row": int(chance.randint(6))}}

    @staticmethod
    def missed(bags):
        return np.array([[row not in bag for row in range(6)] for bag in bags])

    @lesson(
        "No toy OOB vote is tied, one outvotes a wrong tree, and each slip gives another number"
    )
    def slips_are_told_apart(self):
        toy = self.data.toy
        missed, right = self.missed(toy["bags"]), np.equal(toy["votes"], toy["classes"])
        voters, ayes = missed.sum(axis=0), (missed & right).sum(axis=0)
        if (2 * ayes == voters).any() or voters[toy["row"]] not in (2, 3):
            return False
        oob, pooled = np.mean(2 * ayes > voters), ayes.sum() / voters.sum()
        slips = [oob, 1 - oob, pooled, 1]
        all_trees_are_right = (right.sum(axis=0) >= 3).all()
        outvoted = ((2 * ayes > voters) & (ayes < voters)).any()
        return (
            oob > 0.5 and all_trees_are_right and outvoted and np.diff(sorted(slips)).min() > 0.03
        )

    def distinct(self):
        return {"the toy forest's bags": self.data.toy["bags"]}

    def facts(self):
        toy = self.data.toy
        header = ["Tree", "Rows in its bag", *(f"Row {row}" for row in range(6))]
        trees = zip("ABCDE", toy["bags"], toy["votes"], strict=True)
        rows = [[name, ", ".join(map(str, bag)), *votes] for name, bag, votes in trees]
        truth = ["**True class**", "", *(f"**{label}**" for label in toy["classes"])]
        return {"oob_table": markdown_table(header, *rows, truth), "asked_row": toy["row"]}


class Variance(Draw):
    """Round numbers for the variance formula, in 75 combinations."""

    tries = 1000

    def draw(self):
        chance = np.random.RandomState(self.seed)
        return {
            "sigma_squared": int(chance.choice([200, 300, 400, 500, 600])),
            # Never 0.5, where mixing up rho and 1 - rho would go unnoticed.
            "rho": float(chance.choice([0.2, 0.3, 0.4, 0.6, 0.7])),
            "few_trees": int(chance.choice([5, 10, 20])),
        }

    def distinct(self):
        return {"the variance formula's numbers": vars(self.data)}
