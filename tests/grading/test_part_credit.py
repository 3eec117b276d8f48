"""With `all_or_nothing = False`, the check, the grader and otter give the same points."""

import json
import shutil
import subprocess
import sys

import pytest

from forestlab.grading.autograder import Autograder
from helpers import SMALL_COURSE, Notebook, flags, forestlab, said
from hub import marks, nbgrader

TEST = '''"""The mean"""

all_or_nothing = False


@test_case(points=1)
def three(env):
    expect_call(env, "mean", [1, 2, 7])


@test_case(points=2)
def two(env):
    expect_call(env, "mean", [1, 2])


@test_case(points=1, hidden=True)
def unseen(env):
    expect_call(env, "mean", [7391, 4, 5, 9])
'''
PLAIN = '''"""A sum"""


@test_case()
def positive(total):
    assert total > 0, "It is more than nothing."
'''
ANSWERS = {
    "return sum(x) / len(x)": 4,
    "return sum(x) / 3": 1,
    "return sum(x) / 2": 2,
    "return max(x)": 0,
    "return 3 / 2": 0,
    "return 1.5 if x == [1, 2] else 0": 0,
}


@pytest.fixture(scope="session")
def partial(once):
    def make(folder):
        tests = shutil.copytree(SMALL_COURSE, folder) / "solutions/spread/tests"
        (tests / "q2.py").write_text(TEST)
        (tests / "q1.py").write_text(PLAIN)
        (folder / "said.txt").write_text(forestlab("build", "--section", "A1", cwd=folder).stdout)

    return once("partial", make)


@pytest.fixture
def work(partial):
    return Notebook(partial / "private/spread-A1/solution.ipynb")


@pytest.fixture
def its_zip(partial):
    return Autograder.read(partial / "private/spread-A1/autograder.zip")


def test_the_check_and_the_grader_agree(at_kernel, work, graded, its_zip):
    with at_kernel(work) as at:
        at.run_all(until="q2")
        for body, points in ANSWERS.items():
            at.forget_passes().answer("q2", f"def mean(x): {body}")
            shown = at.check("q2")
            assert (f"Points so far: {points}." in shown) == (0 < points < 4), body
            from_cells = graded({"x.py": work.as_colab_script()}, its_zip)
            from_receipt = graded(work.answer("q2", ""), its_zip)
            assert from_cells["tests"][1]["score"] == from_receipt["tests"][1]["score"] == points
            assert flags(from_receipt) == ""
        at.answer("q2", "def mean(x): return sum(x) / 2")
        assert "2 of 4 points so far" in at.forget_passes().summary()
        at.answer("q2", "def mean(x): return None")
        assert "Your earlier part credit is kept: 2 of 4 points." in at.check("q2")


def test_every_public_case_typed_in_earns_nothing(graded, work, its_zip):
    work.answer("q2", "def mean(x): return 10 / 3 if len(x) == 3 else 3 / 2")
    assert graded(work, its_zip)["tests"][1]["score"] == 0


def test_a_plain_case_that_raises_on_another_kind_of_answer(partial, graded, work, its_zip):
    assert "tests/q1.py: `positive` raises an error" in (partial / "said.txt").read_text()
    results = graded(work.answer("q1", "total = 'many'"), its_zip)
    assert "not the kind of value that the task asks for" in said(results, "q1")
    assert results["extra_data"]["status"] == "graded"


@pytest.mark.platform
def test_stock_otter_and_nbgrader_agree(partial, work, tmp_path):
    answer = "def mean(x): return sum(x) / 2"
    upload = work.answer("q2", answer).save(tmp_path / "spread-A1.ipynb")
    command = ["-m", "otter", "run", "-a", partial / "private/spread-A1/autograder.zip", upload]
    subprocess.run([sys.executable, *command], cwd=tmp_path, check=True, capture_output=True)
    rows = json.loads((tmp_path / "results.json").read_bytes())["tests"]
    assert [row["score"] for row in rows if row["name"] == "q2"] == [2]

    course = shutil.copytree(partial, tmp_path / "course")
    with (course / "course.toml").open("a") as config:
        config.write('[assignments.double]\nactivity = "spread"\npoints = { q2 = 8 }\n')
    forestlab("nbgrader", "hub", "--activity", "double", "--section", "A1", cwd=course)
    hub, file = course / "hub", "double-A1/double-A1.ipynb"
    nbgrader("generate_assignment", "double-A1", cwd=hub)
    for student, code in (("half", answer), ("typed", "def mean(x): return 1.5")):
        Notebook(hub / "release" / file).answer("q2", code).save(hub / "submitted" / student / file)
    nbgrader("autograde", "double-A1", cwd=hub)
    assert (marks(hub, "half")["q2"], marks(hub, "typed")["q2"]) == (4, 0)
