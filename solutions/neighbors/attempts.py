"""Model-written answers, wrong and right. `forestlab check` runs each in place of the solution."""

from forestlab.authoring.attempts import Mistake, Right, Wrong, edit

GLOBAL = "whatever it is passed"
NO_VOTER = (
    "No neighbor has the label that you gave. Is it a position, as `np.argmax` gives, and not a "
    "label? If not, what does your vote count, and which way does it compare?"
)
LEAKS = "[name for name in archive if accuracy_with([name]) > 90]"
HERS = "scaled = StandardScaler().fit_transform(X)"
SCORE, STEPS = "cross_val_score(chain, X, y, cv=5)", "StandardScaler(), "


def using(imports, *changes):
    return edit("def ", f"from sklearn.{imports}\ndef ", *changes)


def folds(cv):
    return using("model_selection import KFold, StratifiedKFold", "cv=5", f"cv={cv}")


def by_hand(train, scored):
    """Her folds in a loop, with these two tables for the classifier."""
    return f"""
        from sklearn.model_selection import StratifiedKFold
        def fair_curve(X, y, ks):
            X, y, scores = np.array(X), np.array(y), []
            for a, b in StratifiedKFold(5).split(X, y):
                scaler = StandardScaler().fit(X[a])
                models = [KNeighborsClassifier(k).fit({train}, y[a]) for k in ks]
                scores.append([model.score({scored}, y[b]) for model in models])
            return np.mean(scores, axis=0)
        """


def any_k(name, ks, hint):
    """One mistake for each of the first few of these k."""
    return [
        Mistake("q2b", name, edit(steady_k=f"np.take({ks}, {at}, mode='clip')"), hint)
        for at in range(4)
    ]


# fmt: off
ATTEMPTS = [
    Mistake("q1a", "the farthest rows", edit("[:k]", "[::-1][:k]"),
        "Did you take the farthest rows? `np.argsort` already puts the smallest first."),
    Mistake("q1a", "the last rows", edit("[:k]", "[-k:]"),
        "Did you slice from the far end? The nearest rows come first."),
    Mistake("q1a", "nearest last", edit("[:k]", "[:k][::-1]"),
        "Are the right rows in reverse? Give the nearest first."),
    Mistake("q1a", "in the table's order", edit(rows="np.sort(np.argsort(distances)[:k])"),
        "Are the right rows in the table's order? Give the nearest first."),
    Mistake("q1a", "sliced before sorting", edit(rows="np.argsort(distances[:k])"),
        "Did you slice before sorting? Every row must get its chance to be near."),
    Mistake("q1a", "gaps not squared", edit(distances="(X - point).sum(axis=1)"),
        "Did you add the gaps with their signs? Then they cancel. Square them first."),
    Mistake("q1a", "squared after adding", edit(distances="np.sqrt((X - point).sum(axis=1) ** 2)"),
        "Did you add the gaps and then square? Square each one first."),
    Mistake("q1a", "absolute gaps", edit(distances="abs(X - point).sum(axis=1)"),
        "Did you add the sizes of the gaps, or take the root too soon? Square, add, then take the root."),
    Mistake("q1a", "columns scaled", edit("(X - point)", "((X - point) / X.std(axis=0))"),
        "Did you scale the columns? Use them as they stand."),
    Mistake("q1a", "two columns only", edit("(X - point)", "(X - point)[:, :2]"),
        "Do only two columns count? Use them all."),
    Mistake("q1a", "point not used", edit("(X - point)", "X"),
        "Did you measure from zero? Measure from `point`."),
    Mistake("q1a", "added down the columns", edit("axis=1", "axis=0"),
        "Did you add down the columns? You need one distance for each row."),
    Mistake("q1a", "no axis", edit("axis=1", ""),
        "Did you add everything into one number, or keep one row? You need a distance for each row, and `k` rows."),
    Mistake("q1a", "nearest row skipped", edit("[:k]", "[1 : k + 1]"),
        "Did you skip the nearest row? Positions start at 0."),
    Mistake("q1a", "every row kept", edit("[:k]", ""),
        "Did you keep every row, or a fixed number? Keep just `k`."),
    Mistake("q1a", "one row too few", edit("[:k]", "[: k - 1]"),
        "Is your slice one short? A slice stops just before its end."),
    Mistake("q1a", "one row too many", edit("[:k]", "[: k + 1]"),
        "Is your slice one too long? Keep exactly `k` rows."),
    Mistake("q1a", "three rows always", edit("[:k]", "[:3]"),
        "Did you type a number of neighbors? Use `k`."),
    Mistake("q1a", "distances returned", edit(returns="distances[rows], vote"),
        "Did you return the distances? Return the positions of those rows."),
    Mistake("q1a", "rows returned", edit(returns="X[rows], vote"),
        "Did you return the rows themselves? Return their positions."),
    Mistake("q1a", "labels returned", edit(returns="y[rows], vote"),
        "Did you return the neighbors' labels first? Return their positions."),
    Mistake("q1a", "results swapped", edit(returns="vote, rows"),
        "Are the two results swapped? The positions come first."),
    Mistake("q1a", "only the vote", edit(returns="vote"),
        "Did you return only the label? Return the positions too, before it."),
    Mistake("q1a", "only the rows", edit(returns="rows"),
        "Did you return only the positions? Return the label too, after them."),
    Mistake("q1a", "no vote", edit(vote="y[rows]"),
        "Is there still a label for each neighbor? Boil them down to the commonest."),
    Mistake("q1a", "a share, not a label", edit(vote="y[rows].mean()"),
        "Is that the share of votes for 1? Turn it into a label."),
    Mistake("q1a", "a count, not a label", edit(vote="y[rows].sum()"),
        "Is that a number of votes? Return the label that wins."),
    # Many mistakes give the same 0 or 1, so each hint says what happened before it asks why.
    Mistake("q1a", "a label that no neighbor has", edit("> 0.5", "< 0.5"), NO_VOTER),
    Mistake("q1a", "a label that no neighbor has", edit(vote="np.argmax(y[rows])"), NO_VOTER),
    Mistake("q1a", "every row votes", edit("y[rows]", "y"),
        "The neighbors all agree, yet their label lost. Do you count the labels at their positions in `y`, and only those?"),
    Mistake("q1a", "the nearest decides", edit(vote="y[rows[0]]"),
        "The nearest row was outvoted, yet its label won. Does one row decide, or count for more? All `k` get an equal vote."),
    Mistake("q1a", "the last decides", edit(vote="y[rows[-1]]"),
        "The last neighbor was outvoted, yet its label won. Does one row decide, or get left out? All `k` get an equal vote."),
    Mistake("q1a", "share cut down to 0", edit(vote="int(y[rows].mean())"),
        "Two votes of three lost. Did you round down (`int` and `//` do), ask all to agree, or let one row decide?"),
    Mistake("q1a", "any vote wins", edit(vote="y[rows].max()"),
        "One vote of three won. Did you take the largest label, not the commonest, or let under half of the votes win?"),
    Mistake("q1a", "two votes always win", edit(vote="int(y[rows].sum() >= 2)"),
        "Two votes of five won. Do all `k` vote, and does the number that wins depend on `k`?"),
    Mistake("q1a", "above the overall share", edit("> 0.5", "> y.mean()"),
        "Three votes of five lost. Do all `k` vote, and is more than half enough, whatever the other rows are?"),
    Mistake("q1a", "more than a majority", edit("> 0.5", "> 0.55"),
        "The label with one vote more lost. Do all `k` vote, and is a bare majority enough?"),
    Mistake("q1a", "less than a majority", edit("> 0.5", "> 0.45"),
        "The label with one vote fewer won. Do all `k` vote, and does it take more than half?"),
    Mistake("q1a", "identical row dropped", edit("np.argsort(distances)", "np.argsort(np.where(distances > 0, distances, np.inf))"),
        "Did you leave out a row at distance 0? It is the nearest of all."),
    Wrong("q1a", "distances sorted", edit("np.argsort", "np.sort"), "positions"),
    Wrong("q1a", "math's root", edit("def ", "import math\ndef ", "np.sqrt", "math.sqrt"), "takes one number"),
    Wrong("q1a", "a pandas method", edit(vote="y[rows].mode()"), "These are numpy arrays"),
    Wrong("q1a", "a caret", edit("** 2", "^ 2"), "`^` is not a power"),
    Wrong("q1a", "a global", edit("X - point", "customers - newcomer", vote="0"), GLOBAL),
    Wrong("q1a", "changed in place", edit("X - point", "X", "distances =", "X -= point; distances ="),
        "changed the data that it was passed"),
    Wrong("q1a", "printed", edit("return rows, vote", "print(rows, vote)"), "Hand it back with `return`"),
    Right("q1a", "norm and bincount",
        edit(distances="np.linalg.norm(X - point, axis=1)", vote="np.bincount(y[rows]).argmax()")),
    Right("q1a", "no root, and a bool", edit("np.sqrt", "", vote="y[rows].sum() > k / 2")),
    Right("q1a", "loops", """
        import math, statistics
        def knn(X, y, point, k):
            distances = [math.dist(row, point) for row in X]
            rows = sorted(range(len(X)), key=lambda i: distances[i])[:k]
            return rows, statistics.mode(y[i] for i in rows)
        """),
    Right("q1a", "pandas",
        edit("def ", "import pandas as pd\ndef ", rows="pd.Series(distances).nsmallest(k).index", vote="pd.Series(y[rows]).mode()")),

    Mistake("q2a", "scaler fitted on all rows", edit(STEPS, "", "chain, X", "chain, StandardScaler().fit_transform(X)"),
        "Does the scaler still learn from all the rows before the folds are cut? It must learn afresh for each fold."),
    Mistake("q2a", "no scaler", edit(STEPS, ""),
        "Did the scaling get lost? It must still happen, inside the model that is scored."),
    Mistake("q2a", "another scaler", using("preprocessing import MinMaxScaler", "StandardScaler", "MinMaxScaler"),
        "Did you change the kind of scaler? Keep hers."),
    Mistake("q2a", "scored on the training rows", edit(f"{SCORE}.mean()", "chain.fit(X, y).score(X, y)"),
        "Did you score the model on the rows that it stores? Keep her cross-validation."),
    Mistake("q2a", "no mean", edit(".mean()", ""),
        "Does each k still have five scores? Give their mean."),
    Mistake("q2a", "the best fold", edit(".mean()", ".max()"),
        "Did you keep the best fold? Give the mean of all five."),
    Mistake("q2a", "percentages", edit("append(", "append(100 * "),
        "Are those percentages? Give accuracies from 0 to 1, as she does."),
    Mistake("q2a", "k left out", edit("n_neighbors=k", ""),
        "Does every model have the same number of neighbors? Give each its own k."),
    Mistake("q2a", "the last k throughout", edit("n_neighbors=k", "n_neighbors=ks[-1]"),
        "Is one model scored for every k? Make a new one each time round the loop."),
    Mistake("q2a", "ks sorted", edit("in ks", "in sorted(ks)"),
        "Did you sort `ks`? Keep them in the order given."),
    Mistake("q2a", "nothing appended", edit("scores.append", ""),
        "Is the list still empty? Add each mean to it."),
    Mistake("q2a", "unstratified folds", folds("KFold(5)"),
        "Did you cut the folds with `KFold`? Hers, from `cv=5`, are those of `StratifiedKFold`."),
    *(Mistake("q2a", "folds shuffled", folds(f"{kind}(5, shuffle=True, random_state={seed})"),
        "Did you shuffle the folds? The fault is not there: keep hers.")
        for kind in ("KFold", "StratifiedKFold") for seed in (0, 42)),
    *(Mistake("q2a", "another number of folds", folds(count),
        "Did you change the number of folds? The fault is not there: keep hers.") for count in (3, 10)),
    Mistake("q2a", "folds pooled", using("model_selection import cross_val_predict", SCORE, "(cross_val_predict(chain, X, y) == y)"),
        "Did you pool the folds' predictions? Score each fold, then take the mean, as she does."),
    Mistake("q2a", "scaler fitted again", by_hand("scaler.transform(X[a])", "scaler.fit_transform(X[b])"),
        "Does the scored fold get a scale of its own? Use the one learned from the other four."),
    Mistake("q2a", "scored fold not scaled", by_hand("scaler.transform(X[a])", "X[b]"),
        "Is the scored fold left unscaled? It needs the scale learned from the other four."),
    Wrong("q2a", "steps swapped", edit(chain="make_pipeline(KNeighborsClassifier(k), StandardScaler())"), "the last step"),
    Wrong("q2a", "steps in a list", edit(chain="make_pipeline([StandardScaler(), KNeighborsClassifier(k)])"), "not in a list"),
    Wrong("q2a", "a table for a step", edit(STEPS, "StandardScaler().fit_transform(X), "), "the scaler itself"),
    Wrong("q2a", "every k at once", edit("n_neighbors=k", "n_neighbors=ks"), "one k at a time"),
    Wrong("q2a", "scaler not called", edit("StandardScaler()", "StandardScaler"), "never called"),
    Wrong("q2a", "a global", edit("chain, X, y", "chain, X_train, y_train"), GLOBAL),
    Wrong("q2a", "her line kept", edit("scores = []", f"{HERS}\n    scores = []", "chain, X", "chain, scaled"), "keep her line"),
    Right("q2a", "her line left unused", edit("scores = []", f"{HERS}\n    scores = []")),
    Right("q2a", "explicit folds", folds("StratifiedKFold(5)")),
    Right("q2a", "folds by hand", by_hand("scaler.transform(X[a])", "scaler.transform(X[b])")),

    Mistake("q2b", "the peak", edit(steady_k="KS[_percents.argmax()]"),
        "Did you take the highest score, though others are tied with it? Or did you expect fewer voters to vary less? Ask how easily one changed row could swing each vote."),
    *any_k("too few voters", "[k for k in _tied[:-1] if k != KS[_percents.argmax()]]",
        "That k is tied, but did you list all that are? Think of the model, not the curve's shape: is a vote steadier with fewer voters, or more?"),
    *any_k("not among the tied", "[k for k in KS if k not in _tied][::-1]",
        "Is that k within one percentage point, or 0.01, of the best score? Go by the numbers on the fair curve."),
    Mistake("q2b", "one voter", edit(steady_k="1"),
        "Is that k within one percentage point, or 0.01, of the best score? Go by the numbers on the fair curve."),
    Mistake("q2b", "the score, not k", edit(steady_k="_percents[KS.index(_tied.max())]"),
        "Is that a score? Give the k that earns it."),
    Right("q2b", "in quotes", edit(steady_k="str(_tied.max())")),
    Right("q2b", "a float", edit(steady_k="float(_tied.max())")),

    Mistake("q3a", "the most accurate rule", edit(lowest_cost="_costs[0]"),
        "Did you go by the fewest mistakes? Work out the cost of all three rules."),
    Mistake("q3a", "the fewest misses", edit(lowest_cost="_costs[2]"),
        "Did you go by the fewest misses? False alarms add up too. Price all three rules."),
    Mistake("q3a", "prices swapped", edit(_costs="_missed + 10 * _alarms"),
        "Are the two mistakes swapped? A miss is a malignant tumour that was cleared."),
    Mistake("q3a", "mistakes counted", edit(_costs="_missed + _alarms"),
        "Did you count the mistakes without pricing them? A miss costs more."),
    Mistake("q3a", "the cheapest rule's mistakes", edit(lowest_cost="_missed[1] + _alarms[1]"),
        "Did you count the mistakes without pricing them? A miss costs more."),
    *(Mistake("q3a", "false alarms left out", edit(lowest_cost=f"10 * _missed[{at}]"),
        "Did you price only the misses? False alarms cost something too.") for at in (1, 2)),
    Mistake("q3a", "the rule, not its cost", edit(lowest_cost="4"),
        "Is that a rule's number of votes? Give its total cost."),
    Mistake("q3a", "the flip at a lower price", edit(flip_price="(_alarms[1] - _alarms[0]) / (_missed[0] - _missed[1])"),
        "Did you compare with the majority rule? That one wins if misses get cheaper, and the doctor wants them dearer."),
    Mistake("q3a", "the two outer rules", edit(flip_price="(_alarms[2] - _alarms[0]) / (_missed[0] - _missed[2])"),
        "Did you compare the first rule with the last? One of the two must be your cheapest."),
    Mistake("q3a", "upside down", edit(flip_price="(_missed[1] - _missed[2]) / (_alarms[2] - _alarms[1])"),
        "Is the ratio upside down? The price is in false alarms for each miss."),
    Mistake("q3a", "the sign", edit("(_missed[1] - _missed[2])", "(_missed[2] - _missed[1])"),
        "Is one subtraction backwards? A price is above zero."),
    Mistake("q3a", "not divided", edit(" / (_missed[1] - _missed[2])", ""),
        "Is that all of the extra false alarms? Share them among the misses that they save."),
    Mistake("q3a", "one rule's ratio", edit(flip_price="_alarms[2] / _missed[2]"),
        "Did you use one rule's counts alone? The flip depends on how two rules differ."),
    Mistake("q3a", "one price left at ten", edit(flip_price="(_costs[2] - _alarms[1]) / _missed[1]"),
        "Did you keep the old price for one rule? The new price holds for both."),
    *(Mistake("q3a", "one price left at ten", edit(flip_price=f"(_costs[1] - _alarms[{at}]) / _missed[{at}]"),
        "Did you hold your own rule at its old cost? Its misses get dearer too.") for at in (0, 2)),
    Mistake("q3a", "own false alarms left out", edit("(_alarms[2] - _alarms[1])", "_alarms[2]"),
        "Did you forget your own rule's false alarms? Only the extra ones count."),
    Mistake("q3a", "the rise, not the price", edit("(_missed[1] - _missed[2])", "(_missed[1] - _missed[2]) - 10"),
        "Is that how far the price rises? Give the new price itself."),
    Wrong("q3a", "a whole number", edit(flip_price="(_alarms[2] - _alarms[1]) // (_missed[1] - _missed[2]) + 1"), "Keep more decimals"),
    Right("q3a", "one decimal", edit(flip_price="round((_alarms[2] - _alarms[1]) / (_missed[1] - _missed[2]), 1)")),
    Right("q3a", "in quotes", edit(lowest_cost="str(min(_costs))")),

    Wrong("q4a", "one leak", edit(leaks=f"{LEAKS}[:1]"), "stop too soon"),
    Wrong("q4a", "no leak", edit(leaks="[]"), "stand in for each other"),
    Wrong("q4a", "the whole archive", edit(leaks="list(archive)"), "more than the leaks"),
    Wrong("q4a", "the columns to keep", edit("> 90", "< 90"), "the ones to keep"),
    Wrong("q4a", "sex accused", edit(leaks=f'[*{LEAKS}, "sex"]'), "for being useful"),
    Wrong("q4a", "positions", edit(leaks="[0, 3]"), "names in quotes"),
    Wrong("q4a", "the columns themselves", edit(leaks=f"archive[{LEAKS}]"), "names in quotes"),
    Right("q4a", "a set, in lower case", edit(leaks=f"set(map(str.lower, {LEAKS}))")),
    Right("q4a", "from the table", edit(leaks=f"archive[{LEAKS}[::-1]].columns")),
]
# fmt: on
