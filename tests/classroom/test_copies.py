"""Different groups' identical uploads are flagged, and nobody else is."""

import json

import pytest

from classes import as_export, book, pack, run
from forestlab.classroom.state import STATE_FOLDER
from helpers import Notebook

FINDING = "One large value moves the mean a long way."
LONG_WAY = """def mean(numbers):
    running_total, how_many_so_far = 0, 0
    for each_number in numbers:  # we could not remember the built-in
        running_total = running_total + each_number
        how_many_so_far = how_many_so_far + 1
    our_answer = running_total / how_many_so_far
    return our_answer"""


@pytest.fixture
def accused(tmp_path):
    def grade(autograder, files):
        run(autograder, pack(tmp_path / "uploads.zip", files), tmp_path / "out")
        notes = book(tmp_path / "out", "notes")
        return {name for name, (note,) in notes.items() if "under different groups" in note}

    return grade


def saved_by_another_editor(notebook):
    for cell in notebook.cells:
        cell["source"] = cell["source"].replace("\n", " \r\n").splitlines(keepends=True)
        del cell["id"]
    notebook.json["metadata"] = {"colab": {"provenance": []}}
    return json.dumps(notebook.json).encode()


def test_copies_are_flagged_however_they_were_saved(a1, work, ran, accused, tmp_path):
    files = {
        "ada.ipynb": work(),
        "same.ipynb": work(),
        "outputs/Copy of spread.ipynb": ran,
        "editor.ipynb": saved_by_another_editor(work()),
        "colab.py": work().as_colab_script(),
        "lab.py": work().as_lab_script(),
        "members.ipynb": work().replace("Course staff", "eve@example.edu"),
        "honest.ipynb": work().replace(
            FINDING, "The mean follows the outlier, and the median not."
        ),
    }
    assert accused(a1, files) == {"ada", "same", "outputs", "editor", "colab", "lab", "members"}
    assert set(book(tmp_path / "out", "total").values()) == {("4",)}
    assert book(tmp_path / "out", "notes")["ada"][0].count("hold the same work") == 1


def test_long_code_or_one_file_is_enough(a1, work, accused):
    files = {
        "ada.ipynb": work().answer("q2", LONG_WAY),
        "bo.ipynb": work().answer("q2", LONG_WAY).replace(FINDING, "In our own words."),
        "cy.ipynb": work().replace(FINDING, ""),
        "di.ipynb": work().replace(FINDING, ""),
    }
    assert accused(a1, files) == {"ada", "bo", "cy", "di"}


def test_short_right_answers_and_untouched_handouts_are_not(a1, small, work, blank, accused):
    short = Notebook(small / "notebooks/spread-A1.ipynb")
    short.answer("q2", "def mean(numbers):\n    return np.mean(numbers)")
    files = {"short1.ipynb": short, "short2.ipynb": short}
    for name in ("ada", "bo"):
        files[f"{name}.ipynb"] = work().replace(FINDING, "It moves.").replace("Course staff", name)
    for name in ("cy", "di"):
        files[f"{name}.ipynb"], files[f"{name}-script.py"] = blank, blank.as_colab_script()
    assert accused(a1, files) == set()


def test_a_groups_own_copies_are_not_but_an_outsiders_is(with_roster, work, accused):
    pair = work().replace("Course staff", "zmarsh@example.edu, tokafor@example.edu")
    files = dict.fromkeys(["zmarsh.ipynb", "tokafor.ipynb", "table 3.ipynb"], pair)
    assert accused(with_roster, files) == set()
    outsider = accused(with_roster, files | {"msato.ipynb": pair})
    assert outsider == {"Marsh, Zoë", "Okafor, Tunde", "Sato, Mei"}


@pytest.mark.parametrize(
    ("uploaders", "expected"),
    [(["ada", "btern"], set()), (["p101", "p102"], set()), (["ada", "eve"], {"ada", "eve"})],
)
def test_with_no_roster_the_list_of_members_tells(a1, work, accused, uploaders, expected):
    pair = work().replace("Course staff", "ada@example.edu, btern@example.edu")
    assert accused(a1, {f"{name}.ipynb": pair for name in uploaders}) == expected


def test_results_from_gradescope_are_compared_too(a1, graded, solved, accused, tmp_path):
    results = graded(solved)
    files = as_export(("ada", solved, results), ("bo", solved, results))
    assert accused(a1, files) == {"ada", "bo"}
    assert not any((tmp_path / "out" / STATE_FOLDER / "results").iterdir())  # nothing was run
