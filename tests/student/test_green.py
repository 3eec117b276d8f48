"""Whatever is green in the saved file earns its marks. Each notebook is run in a real kernel."""

import random

import pytest

from classmate import Classmate, shown
from forestlab.checking.packing import unpack
from forestlab.grading.document import read_document
from forestlab.grading.explain import FROM_RECEIPT
from helpers import Notebook, flags, lost, on_both_libraries, said, sources

QUESTIONS = ["q1", "q2", "q3", "q4"]
DISTANCES = "\nspread = distances(values)"
OWN_MODULE = "def middle(numbers):\n    return sum(numbers) / len(numbers)\n"


def deleted_cells(at):
    at.run("third = second / 3")
    at.run("import statistics\ndef middle(numbers): return statistics.fmean(numbers)")
    at.answer("q1", "total = first + third")
    at.answer("q2", "def mean(numbers): return middle(numbers)")


def out_of_order(at):
    notebook = at.notebook
    notebook.before("q1", "parts = 4").after("q4", "parts = 3").answer("q1", "")
    notebook.after("q4", "def count(x): return len(x)")
    notebook.after("q4", "def add(x): return sum(x) / count(x)")
    at.run_all()
    at.answer("q1", "total = first + second / parts")
    at.answer("q1", "print(total)\ntotal = first + second / parts")
    at.answer("q2", "def mean(numbers): return add(numbers)")


def as_a_kernel_runs(at):
    at.notebook.before("q1", "first + second / 3").answer("q1", "total = _")
    at.notebook.atop("q2", "import asyncio\nawait asyncio.sleep(0)")
    at.notebook.atop("q3", "from __future__ import annotations")
    at.notebook.replace("def distances(numbers)", "def distances(numbers: Nowhere)")
    at.notebook.before("q4", "%%capture cap\nprint(1)").atop("q4", "cap.show()")
    at.run_all()


def libraries_that_pandas_reaches_for(at):
    at.notebook.replace("import numpy as np", "from tqdm.notebook import tqdm\nimport numpy as np")
    table = "    import pandas as pd\n    table = pd.DataFrame({'n': numbers})\n"
    table += "    display(table.style)\n    table.to_markdown()\n    list(tqdm(numbers))\n"
    at.notebook.replace("def mean(numbers):\n", f"def mean(numbers):\n{table}")
    at.run_all()


def an_unused_library(at):
    (at.folder / "site-packages").mkdir()
    (at.folder / "site-packages/xgboost.py").write_text("class XGBClassifier: pass")
    at.run("import sys; sys.path.append('site-packages')")
    at.notebook.before("q1", "from xgboost import XGBClassifier").atop("q2", "XGBClassifier()")
    at.run_all()


def own_module_written(at):
    at.notebook.before("q2", f"%%writefile ours.py\n{OWN_MODULE}")
    at.notebook.answer("q2", "import ours\ndef mean(numbers): return ours.middle(numbers)")
    at.run_all()


def pools_and_files(at):
    code = """
from multiprocessing.pool import ThreadPool
def distances(numbers):
    with open("/tmp/forestlab-test-debugging.txt", "w") as file:
        print(numbers, file=file)
    import os; os.remove(file.name)
    with ThreadPool(2) as pool:
        return pool.map(lambda number: abs(number - mean(numbers)), numbers)"""
    at.answer("q3", code + DISTANCES)


def closures_decorators_classes_and_lambdas(at):
    code = """
import functools
from dataclasses import dataclass
def scaled(by):
    def wrap(function):
        @functools.wraps(function)
        def call(numbers): return function(numbers) * by
        return call
    return wrap
@dataclass
class Ruler:
    centre: float
    def to(self, number): return abs(number - self.centre)
def taking(count): return lambda items: items[:count]
few = taking(3)"""
    at.notebook.before("q2", code)
    at.notebook.answer("q2", "@scaled(0.5)\ndef mean(numbers): return 2 * np.mean(numbers)")
    at.notebook.answer("q3", "distances = lambda x: [*map(Ruler(mean(x)).to, x)]" + DISTANCES)
    at.notebook.replace("np.random.RandomState(seed).permutation(numbers)[:3]", "few(DRAWN)")
    at.notebook.replace("DRAWN", "np.random.RandomState(seed).permutation(numbers)")
    at.run_all()


WAYS = [
    deleted_cells,
    out_of_order,
    as_a_kernel_runs,
    libraries_that_pandas_reaches_for,
    an_unused_library,
    own_module_written,
    pools_and_files,
    closures_decorators_classes_and_lambdas,
]


@pytest.fixture
def saved(once, small):
    """saved(way): the file that a group has after working that way, and checking everything."""

    def work(way):
        def make(folder):
            notebook = Notebook(small / "private/spread-A1/solution.ipynb")
            with Classmate(notebook, folder) as at:
                way(at.run_all())
                for question in QUESTIONS:
                    assert at.check(question) == f"{question}  Correct."
                assert "4 of 4 points" in at.summary()
            notebook.save(folder / "saved.ipynb")

        return Notebook(once(way.__name__, make) / "saved.ipynb", outputs=True)

    return work


@on_both_libraries
@pytest.mark.parametrize("way", WAYS)
def test_green_earns_its_marks(saved, graded, way):
    results = graded(saved(way))
    assert (results["score"], sources(results)) == (4, {"receipt"})
    assert flags(results) == ""


@on_both_libraries
@pytest.mark.parametrize("way", WAYS[1:])
def test_and_so_do_its_cells_where_none_is_gone(saved, graded, way):
    notebook = saved(way).cleared()
    if way is out_of_order:  # which value of `parts` was meant, only the kernel knew
        notebook.without("parts = 4")
    results = graded(notebook)
    assert (results["score"], sources(results)) == (4, {"cells"})


def test_a_receipt_that_differs_from_the_saved_cell_says_so(graded, ran):
    results = graded(ran.answer("q4", "def sample(numbers, seed:"))
    assert results["score"] == 4
    assert [q for q in QUESTIONS if FROM_RECEIPT in said(results, q)] == ["q4"]


def test_either_a_check_or_the_summary_is_enough(graded, ran, small):
    for question in QUESTIONS:
        ran.answer(question, "")
    assert graded(ran.without("grader.check("))["score"] == 4
    other = Notebook(small / "private/spread-A1/solution.ipynb", outputs=True)
    assert sources(graded(other.without("grader.summary("))) == {"receipt"}


def test_a_receipt_holds_only_what_the_answer_uses(saved):
    tokens = read_document(
        "x.ipynb", saved(closures_decorators_classes_and_lambdas).to_bytes()
    ).saved
    receipts = {f["question"]: str(f) for t in tokens if (f := unpack("receipt", t)[0])}
    assert "scaled" in receipts["q2"] and "Ruler" not in receipts["q2"]
    assert "taking" in receipts["q4"] and "scaled" not in receipts["q4"]


@on_both_libraries
def test_a_module_beside_the_notebook(graded, solved):
    solved.answer("q2", "from ours import middle as mean")
    assert graded({"work/x.ipynb": solved, "work/ours.py": OWN_MODULE.encode()})["score"] == 4
    assert "No module named 'ours'" in said(graded(solved), "q2")


WRONG = {
    "q1": "total = first",
    "q2": "def mean(numbers): return max(numbers)",
    "q3": "def distances(numbers): return numbers" + DISTANCES,
    "q4": "def sample(numbers, seed:",
}
HELPED = {
    "q1": ("third = second / 3", "total = first + third"),
    "q2": ("size = len", "def mean(numbers): return sum(numbers) / size(numbers)"),
    "q3": (
        "def gap(a, b): return abs(a - b)",
        "def distances(x): return [gap(one, mean(x)) for one in x]" + DISTANCES,
    ),
    "q4": (
        "from numpy.random import RandomState as Dice\nFEW = 3",
        "def sample(x, s): return Dice(s).permutation(x)[:FEW]\npicked = sample(values, SEED)",
    ),
}
SCRATCH = [
    "third = 0",
    "del gap",
    "FEW = 2",
    "size = 7",
    "sum = 1",
    "del sum",
    "values = values[:2]",
]


@pytest.mark.parametrize(
    "seed", [0, 1, *(pytest.param(n, marks=pytest.mark.platform) for n in range(2, 8))]
)
def test_no_way_of_working_leaves_a_green_check_without_its_marks(at_kernel, solved, graded, seed):
    chance, notebook = random.Random(seed), solved
    answers = {q: notebook.answer_cell(q) for q in QUESTIONS}
    right = {q: cell["source"] for q, cell in answers.items()}
    checks = {q: notebook.cells[notebook.check_of(q)] for q in QUESTIONS}
    above = [cell for cell in notebook.cells[: notebook.check_of("q1") - 1] if "outputs" in cell]
    summary, seen_green = notebook.cells[-1], 0

    def answer(question, source):
        answers[question]["source"] = source
        at.run(answers[question])
        at.run(checks[question])

    with at_kernel(notebook) as at:
        at.run_all(until="q1")
        for step in range(45):
            question = chance.choice(QUESTIONS)
            match "restart" if step == 22 else chance.choice("rrhhhwsemd."):
                case "r":
                    answer(question, right[question])
                case "h":
                    at.run(HELPED[question][0])  # in a cell that is then deleted
                    answer(question, HELPED[question][1])
                case "w":
                    answer(question, WRONG[question])
                case "s":
                    at.run(chance.choice(SCRATCH))
                case "e":
                    answers[question]["source"] = WRONG[question]  # and never run
                case "m":
                    moved = notebook.cells.pop(chance.randrange(len(notebook.cells)))
                    notebook.cells.insert(chance.randrange(len(notebook.cells)), moved)
                case "d":
                    notebook.cells[:] = [c for c in notebook.cells if c is not answers[question]]
                case ".":
                    at.run(summary)
                case "restart":
                    at.restart()
                    for cell in above:
                        at.run(cell)
            if step % 5 == 4:
                green = {q for q in QUESTIONS if shown(checks[q]).startswith(f"{q}  Correct")}
                green |= {q for q in QUESTIONS if f"✓ {q} " in shown(summary)}
                assert green.isdisjoint(lost(graded(notebook))), step
                seen_green += len(green)
    assert seen_green > 5
