"""Cuts, other points, no scaffold and make-up variants, from course.toml."""

import csv
import shutil

import pytest

from forestlab.authoring.drawing.lock import read_lock
from forestlab.authoring.reading.compile import compile_activity
from forestlab.authoring.reading.course import Cut
from forestlab.authoring.reading.cuts import apply_cut
from forestlab.errors import UserError
from forestlab.grading.autograder import Autograder
from forestlab.people.roster import Student
from helpers import CONFINEMENT, SMALL_COURSE, Notebook, edit, flags, forestlab, results_json

CONFIG = """
name = "Test course"
sections = ["A1", "B1"]
makeup = ["MK1"]
activities = []
roster = "roster.csv"
publish_url = "https://github.com/staff/class"

[Assignments.Spread-Home]
activity = "spread"
parts = [3]
sections = ["a1"]
points = { q4 = 2.5 }
scaffold = "None"
"""
UNUSED = """

class Unused(Draw):
    def draw(self):
        return {"unused": 1}

    @lesson("No seed shows this")
    def never(self):
        return False
"""


def in_parts(folder):
    source = shutil.copytree(SMALL_COURSE, folder) / "solutions/spread/activity.py"
    table = "| Warm-up | 1. Sums | 2. Spreads | 3. Samples | 5. Yours |\n# |---|---|---|---|---|\n"
    table += "# | 1 min | 2 min | 3 min | 4 min | 5 min |"
    edit(source, "are quick.\n", f"are quick.\n#\n# {table}\n")
    edit(source, "# ### q1", "# ## Warm-up\n#\n# Stretch.\n#\n# ## Part 1. Sums\n#\n# ### q1")
    edit(source, "first, second = ", "FEW = 3\nfirst, second = ")
    edit(source, "[:3]", "[:FEW]")
    edit(source, "# ### q3", "# ## Part 2. Spreads\n#\n# ### q3")
    prose = "Unlike q1, in part 1, part 3 is random."
    edit(
        source,
        "# ### q4",
        f"# So much for spreads.\n#\n# ## Part 3. Samples\n#\n# {prose}\n#\n# ### q4",
    )
    edit(source, "seed):\n", 'seed):\n    """Three of them."""\n    given = 1  # a scaffold\n')
    return source.parent


@pytest.fixture(scope="session")
def home(once):
    def make(folder):
        with (in_parts(folder) / "variant.py").open("a") as file:
            file.write(UNUSED)
        (folder / "course.toml").write_text(CONFIG)
        (folder / "roster.csv").write_text("Email,Section\nada@x.test,A1\nbo@x.test,B1\n")
        (folder / "said.txt").write_text(forestlab("build", cwd=folder).stdout)

    return once("home", make)


def test_the_text_follows_the_cut(home):
    notebook = Notebook(home / "notebooks/Spread-Home-A1.ipynb")
    text = "\n".join(cell["source"] for cell in notebook.cells if "_packed" not in cell["source"])
    for part in (
        "| 1. Samples |\n|---|\n| 4 min |",
        "## Part 1. Samples",
        "in another part of the activity, part 1 is random",
        'grader.hint("q4")',
        "FEW = 3",
        'def sample(numbers, seed):\n    """Three of them."""\n    ...\n\n\npicked = ',
        "Group members",
    ):
        assert part in text
    for part in ("Stretch", "So much for", 'check("q3")', "What we found"):
        assert part not in text
    assert "Spread-Home lacks q1, which its text" in (home / "said.txt").read_text()
    sheet = (home / "private/Spread-Home-answers.html").read_text()
    assert "q4 A sample" in sheet and "q3" not in sheet.partition("<h2 id")[0]


def test_it_shares_its_activitys_seeds_and_screens_only_what_it_uses(home, small):
    seeds = read_lock(home).seeds
    assert (list(seeds), list(seeds["spread"])) == (["spread"], ["A1", "MK1"])
    assert seeds["spread"]["A1"] == read_lock(small).seeds["spread"]["A1"]


def test_a_make_up_is_private_and_accepted_from_anyone(home, workers):
    assert [path.name for path in home.glob("notebooks/*.ipynb")] == ["Spread-Home-A1.ipynb"]
    assert "MK1" not in (home / "notebooks/README.md").read_text()
    spare = home / "private/Spread-Home-MK1"
    assert "colab.research" not in (spare / "Spread-Home-MK1.ipynb").read_text()
    for zip_ in ("A1", "all"):
        autograder = Autograder.read(home / f"private/Spread-Home-{zip_}/autograder.zip")
        results = results_json(
            autograder, spare / "solution.ipynb", workers, [Student(email="bo@x.test")]
        )
        assert (results["score"], len(results["tests"])) == (2.5, 1)
        assert "make-up notebook Spread-Home-MK1" in flags(results)


def test_a_class_owes_it_only_where_it_is_handed_out(home, tmp_path):
    solution = Notebook(home / "private/Spread-Home-A1/solution.ipynb")
    solution.replace("Course staff", "ada@x.test").save(tmp_path / "uploads/table 1.ipynb")
    zip_ = home / "private/Spread-Home-all/autograder.zip"
    forestlab("grade-class", zip_, tmp_path / "uploads", "--out", tmp_path / "out", *CONFINEMENT)
    with (tmp_path / "out/gradebook.csv").open(encoding="utf-8-sig") as file:
        assert [(row["email"], row["q4"]) for row in csv.DictReader(file)] == [
            ("ada@x.test", "2.5")
        ]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (
            {"parts": (2,)},
            r"part 2 needs `mean` \(solutions/spread/activity.py, line \d+\), which co",
        ),
        ({"parts": (4,)}, "has no part 4. It has 1, 2, 3, 5"),
        ({"parts": (5,)}, "these parts have no question"),
        ({"parts": (1,), "points": {"q4": 2}}, "points: it has no q4"),
    ],
)
def test_a_cut_that_cannot_stand(tmp_path, settings, message):
    with pytest.raises(UserError, match=message):
        apply_cut(
            compile_activity(in_parts(tmp_path / "c")), Cut("x", "spread", ("A1",), **settings)
        )
