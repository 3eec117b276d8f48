"""`forestlab nbgrader`, judged by the real nbgrader."""

import base64
import csv
import io
import json
import re
import shutil
import zipfile

import nbformat
import pytest

from forestlab.authoring.proving.kernel import boxes, execute
from forestlab.grading.writing import PLACEHOLDER
from helpers import SMALL_COURSE, Notebook, forestlab
from hub import marks, nbgrader

pytestmark = pytest.mark.platform

NAME = "spread-A1"
FILE = f"{NAME}/{NAME}.ipynb"
QUESTIONS = ["q1", "q2", "q3", "q4"]
HIDDEN_NUMBER = "7391"  # stands in every hidden case of the small course, and nowhere else
LOGGING_MEAN = """import logging
logging.basicConfig()
def mean(numbers):
    logging.warning("adding up")
    return sum(numbers) / len(numbers)"""


@pytest.fixture(scope="session")
def hub(once, small):
    """The small course's A1, written for nbgrader and released."""

    def make(folder):
        shutil.copytree(SMALL_COURSE, folder)
        shutil.copy(small / "course.lock", folder)
        with (folder / "course.toml").open("r+") as config:
            text = config.read()
            config.seek(0)
            config.write(f'publish_url = "https://github.com/staff/class"\n{text}')
        forestlab("nbgrader", "hub", "--section", "A1", cwd=folder)
        nbgrader("generate_assignment", NAME, cwd=folder / "hub")

    return once("nbgrader", make) / "hub"


@pytest.fixture(scope="session")
def marked(once, hub, small):
    """A copy of that course in which four students' notebooks have been autograded."""

    def solved():
        notebook = Notebook(hub / "release" / FILE)
        solution = Notebook(small / f"private/{NAME}/solution.ipynb")
        for question in QUESTIONS:
            notebook.answer(question, solution.answer_cell(question)["source"])
        return notebook.replace(PLACEHOLDER, "One large value moves the mean.")

    partly = solved().answer("q1", "total = 5")
    typed_in = "sum(numbers) / len(numbers) if len(numbers) > 4 else 3"
    partly.answer("q2", f"def mean(numbers):\n    return {typed_in}")
    partly.answer("q3", "def distances(numbers):\n    return 1 / 0")
    untidy = solved().answer("q2", LOGGING_MEAN).without('grader.check("q3")')
    untidy.atop("q4", 'grader.check("q4")')
    # What nbgrader's default stub leaves, where the instructor's own config lacks ours.
    untidy.answer_cell("q1")["source"] += "\n# YOUR CODE HERE\nraise NotImplementedError()"
    blank = Notebook(hub / "release" / FILE).replace('grader.check("q2")', "1")
    students = {"solved": solved(), "partly": partly, "blank": blank, "untidy": untidy}

    def make(folder):
        shutil.copytree(hub, folder)
        for student, notebook in students.items():
            notebook.save(folder / "submitted" / student / FILE)
        nbgrader("autograde", NAME, cwd=folder)
        nbgrader("export", cwd=folder)

    return once("nbgrader-marked", make)


@pytest.fixture
def own_course(tmp_path):
    return shutil.copytree(SMALL_COURSE, tmp_path / "course")


def payload(notebook):
    packed = re.search(r'_packed = "(.+)"', notebook.cells[notebook.position("_packed")]["source"])
    with zipfile.ZipFile(io.BytesIO(base64.b64decode(packed[1]))) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


@pytest.mark.parametrize(
    ("student", "points"),
    [
        ("solved", [1, 1, 1, 1]),
        ("partly", [0, 0, 0, 1]),
        ("blank", [0, 0, 0, 0]),
        ("untidy", [1, 1, 1, 1]),
    ],
)
def test_nbgrader_gives_the_points_that_our_grader_gives(marked, graded, student, points):
    ours = graded(Notebook(marked / "submitted" / student / FILE))
    assert "_start" not in ours["output"]  # the set-up cell ran
    theirs = marks(marked, student)
    assert [row["score"] for row in ours["tests"] if "score" in row] == points
    assert [theirs[question] for question in QUESTIONS] == points
    with (marked / "grades.csv").open() as export:
        row = next(row for row in csv.DictReader(export) if row["student_id"] == student)
    assert (float(row["score"]), float(row["max_score"])) == (sum(points), 4)


def test_only_a_written_open_answer_waits_for_a_person(marked):
    def waiting(student):
        return [name for name, score in marks(marked, student).items() if score is None]

    assert [name.split("-")[0] for name in waiting("solved")] == ["open"]
    assert waiting("blank") == []


def test_feedback_has_our_messages_and_no_hidden_test(marked, tmp_path):
    course = shutil.copytree(marked, tmp_path / "hub")
    nbgrader("generate_feedback", NAME, "--student", "partly", cwd=course)
    page = (course / f"feedback/partly/{NAME}/{NAME}.html").read_text("utf-8")
    assert "is 5, which is not right" in page
    assert "Typed-in results earn no marks" in page
    assert "1 of 4 points" in page
    assert "add_hidden" not in page


def test_validate_fails_what_the_public_cases_fail(marked):
    report = nbgrader("validate", f"submitted/partly/{FILE}", cwd=marked)
    assert re.findall(r"(q\d)  Not yet", report) == ["q1", "q3"]


def test_the_release_is_our_student_notebook_with_other_instructions(hub, blank):
    release = Notebook(hub / "release" / FILE)
    pairs = zip(release.cells, blank.cells, strict=True)
    other = [a["source"] for a, b in pairs if a["source"].strip() != b["source"].strip()]
    assert [text.split()[1] for text in other] == ["this", "Set-up:", "forestlab:"]
    assert not re.search("Colab|Gradescope", " ".join(cell["source"] for cell in release.cells))
    editable = [cell for cell in release.cells if cell["metadata"].get("editable", True)]
    assert editable == [*map(release.answer_cell, QUESTIONS), *release.cells[-5:-2:2]]


def test_the_release_holds_nothing_private(hub, blank):
    release = Notebook(hub / "release" / FILE)
    carried = payload(release)
    assert carried["variant.json"] == payload(blank)["variant.json"]
    shown = re.sub(r'_packed = \\"[^"]+', "", json.dumps([c["source"] for c in release.cells]))
    own = [text for name, text in carried.items() if not name.startswith("forestlab/")]
    for secret in (HIDDEN_NUMBER, "add_hidden", "sum(numbers)", "One large value"):
        assert secret not in "".join([shown, *own])
    assert [path.name for path in (hub / "release" / NAME).iterdir()] == [f"{NAME}.ipynb"]


def test_run_all_on_the_blank_release_runs_to_the_end(hub):
    cells = execute(nbformat.read(hub / "release" / FILE, 4)).cells
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    assert {output.output_type for output in outputs} == {"display_data"}
    assert [facts["state"] for cell in cells for facts, _ in boxes(cell)] == ["not attempted"] * 4
    summary = outputs[-1].data["text/plain"]
    assert "Assignment List" in summary
    assert "Colab" not in summary


def test_writing_again_keeps_what_is_the_instructors(marked, hub, tmp_path):
    course = shutil.copytree(marked, tmp_path / "hub")
    (course / "nbgrader_config.py").write_text(
        "c.Execute.timeout = 5\n# c.ClearSolutions.code_stub"
    )

    def contents():
        return {path: path.read_bytes() for path in course.rglob("*") if path.is_file()}

    before = contents()
    sources = shutil.copytree(hub.parent, tmp_path / "course", ignore=lambda *_: ["hub"])
    # The import log shows that nbgrader, an optional extra, is not needed for this.
    watch = {"PYTHONPROFILEIMPORTTIME": "1"}
    done = forestlab("nbgrader", course, "--section", "A1", cwd=sources, env=watch)
    assert contents() == before
    assert "c.ClearSolutions.code_stub =" in done.stdout
    assert "c.Execute.timeout" not in done.stdout
    imported = set(re.findall(r"\| +([\w.]+)$", done.stderr, re.MULTILINE))
    assert "nbformat" in imported
    assert "nbgrader" not in imported


def test_a_source_that_was_edited_in_the_hub_is_kept(hub, tmp_path):
    course = shutil.copytree(hub.parent, tmp_path / "course")
    source = course / "hub/source" / FILE
    edited = Notebook(source).replace("A tiny", "My own").save(source).read_bytes()
    said = forestlab("nbgrader", "hub", "--section", "A1", cwd=course).stdout
    [kept] = course.glob(f"hub/kept/*/source/{FILE}")
    assert kept.read_bytes() == edited and f"source/{FILE} had changed" in said
    assert source.read_bytes() == (hub / "source" / FILE).read_bytes()


def test_a_new_course_gets_a_lock_and_a_config_that_any_name_leaves_valid(own_course):
    name = json.dumps('Trees "2"\n\\ + [forêts]*')
    (own_course / "course.toml").write_text(f'name = {name}\nsections = ["1.2"]')
    forestlab("nbgrader", "hub", cwd=own_course)
    config = (own_course / "hub/nbgrader_config.py").read_text("utf-8")
    assert 'course_id = "trees-2-forêts"\n' in config
    assert '[seeds.spread."1.2".numbers]' in (own_course / "course.lock").read_text()
    assert (own_course / "hub/source/spread-1.2/spread-1.2.ipynb").exists()


@pytest.mark.parametrize(
    ("args", "complaint"),
    [
        (["course.toml"], "course.toml is a file"),
        (["notebooks/hub"], "notebooks/ is what you publish"),
        (["hub", "--section", "Z9"], "there is no 'Z9'"),
    ],
)
def test_bad_arguments(own_course, args, complaint):
    assert complaint in forestlab("nbgrader", *args, cwd=own_course, ok=False).stderr


@pytest.mark.parametrize(
    ("prose", "complaint"),
    [
        ("BEGIN HIDDEN TESTS", "is not a marker here"),
        ('Text.\n# %% tags=["solution"]\nx = 1\n# %% [markdown]\n# Text', "the tag `solution`"),
        ("Text.\n# %%\nfirst + second / 3\n# %% [markdown]\n# Text", "repeats the solution to q1"),
        ("return sum(numbers) / len(numbers)", "this solution also stands in"),
    ],
)
def test_a_source_unfit_to_release_writes_nothing(own_course, prose, complaint):
    source = own_course / "solutions/spread/activity.py"
    source.write_text(source.read_text().replace("A tiny activity", prose))
    done = forestlab("nbgrader", "hub", "--section", "A1", cwd=own_course, ok=False)
    assert complaint in done.stderr
    assert not (own_course / "hub").exists()
    assert not (own_course / "course.lock").exists()
