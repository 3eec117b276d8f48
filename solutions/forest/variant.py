"""How each section's data is drawn, and what it must show. Each lesson is a claim of the text."""

from functools import cached_property

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer
from sklearn.tree import DecisionTreeClassifier

from forestlab.authoring.draws import Draw, lesson

JOBS = ["nurse", "driver", "teacher", "cook", "farmer", "clerk"]
EDUCATION = ["primary", "secondary", "diploma", "bachelor", "master", "doctorate"]


def markdown_table(header, *rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


class Constants(Draw):
    def draw(self):
        return self.constants("SEED", "DEPTH", "SETTINGS")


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
        greedy = DecisionTreeClassifier(max_depth=2, random_state=self.solution.SEED)
        first = stairs.columns[greedy.fit(stairs, light_on).tree_.feature[0]]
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
        names = "people_train survived_train people_test survived_test"
        parts = self.split(people, table["survived"], names)
        X, y = parts["people_train"], parts["survived_train"]
        alpha = [0.004, 0.005, 0.006][self.seed % 3]
        cuts = [self.tree(ccp_alpha=price).fit(X, y) for price in (0.06, alpha, 0.002, 0)]
        subtrees = {
            "leaves": [int(cut.get_n_leaves()) for cut in cuts],
            "impurity": [round(self.impurity(cut.tree_), 3) for cut in cuts],
        }
        return {**parts, "subtrees": pd.DataFrame(subtrees), "alpha": alpha}

    def tree(self, **setting):
        return DecisionTreeClassifier(random_state=self.solution.SEED, **setting)

    @staticmethod
    def impurity(nodes):
        leaves = nodes.children_left < 0
        return float(np.average(nodes.impurity[leaves], weights=nodes.n_node_samples[leaves]))

    @property
    def training(self):
        return self.data.people_train, self.data.survived_train

    def lead(self, X, y):
        """How far the best split of these rows is ahead of the next best, in weighted Gini."""
        gini, midpoints = self.solution.weighted_gini, self.solution.midpoints
        scores = sorted(gini(y, x <= cut) for x in X.to_numpy().T for cut in midpoints(x))
        return scores[1] - scores[0] if len(scores) > 1 else np.inf

    @property
    def pruning(self):
        leaves, accuracy = self.solution.pruning
        ways = [next(iter(setting), "none") for setting in self.solution.SETTINGS]
        return pd.DataFrame({"way": ways, "leaves": leaves, "accuracy": accuracy})

    @lesson("The full tree is short of 100% in training, and 2 points behind the one rule held out")
    def rule_wins(self):
        training, held_out = self.solution.on_training["full tree"], self.solution.held_out
        return 0.95 < training < 0.99 and held_out["full tree"] + 0.02 <= held_out["one rule"]

    @lesson("One of the four subtrees is clearly the cheapest, and it is scikit-learn's")
    def one_cheapest_subtree(self):
        leaves, costs = self.data.subtrees["leaves"], self.solution._costs
        return (costs.drop(1) > costs[1] + 0.01).all() and 5 <= leaves[1] <= 8  # few enough to draw

    @lesson("The pruned tree beats the one rule by 2 points held out")
    def pruning_wins(self):
        return self.solution.pruned_score >= self.solution.held_out["one rule"] + 0.02

    @lesson("Sex is the first question by far, and men and women get different second ones")
    def sex_comes_first(self):
        nodes = self.tree(max_depth=2).fit(*self.training).tree_
        second = nodes.feature[[nodes.children_left[0], nodes.children_right[0]]]
        return nodes.feature[0] == 0 and self.lead(*self.training) > 0.05 and second[0] != second[1]

    @lesson("No split of the depth-3 tree is tied, so the student's must equal scikit-learn's")
    def one_greedy_tree(self):
        X, y = self.training
        greedy = self.tree(max_depth=self.solution.DEPTH).fit(X, y)
        nodes = greedy.decision_path(X).toarray().astype(bool).T[greedy.tree_.children_left >= 0]
        return all(self.lead(X[rows], y[rows]) > 1e-6 for rows in nodes)

    @lesson("Each way to prune can beat the one rule and can be overdone; the best tree is small")
    def every_way_has_a_peak(self):
        rule, table = self.solution.on_training["one rule"], self.pruning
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
        parts = self.split(*load_breast_cancer(return_X_y=True, as_frame=True))
        rows = len(parts["X_train"])
        bags = np.random.RandomState(self.seed).randint(rows, size=(100, rows)).astype("int64")
        return {**parts, "bags": bags}

    @property
    def votes(self):
        return self.solution.test_votes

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
        return np.mean(self.solution.majority(self.votes) == self.data.y_test)

    @lesson("The bags miss 37% of the rows on average, and the first is within 2 points of that")
    def bags_miss_a_third(self):
        shares = np.array([len(rows) for rows in self.solution.missed]) / len(self.data.X_train)
        return round(shares.mean(), 2) == 0.37 and abs(shares[0] - 0.37) <= 0.02

    @lesson("Dropping 5% of the rows changes the first question twice in ten, and 15 diagnoses")
    def trees_are_unstable(self):
        rivals = self.solution.rivals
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
        oob = np.mean(np.ravel(self.solution.oob_says) == self.data.y_train)
        perfect = (self.solution.majority(self.solution.train_votes) == self.data.y_train).all()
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
        oob, pooled = self.solution.oob_accuracy, ayes.sum() / voters.sum()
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
