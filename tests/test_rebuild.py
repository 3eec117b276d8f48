"""A second build does only what it must, and loses nothing."""

import json
import shutil
import subprocess
import sys

import pytest

from forestlab.authoring import cache
from forestlab.authoring.course import load_course
from forestlab.errors import UserError
from forestlab.grading.bundle import Bundle
from helpers import REPOSITORY, build_here, contents, edit, flags, forestlab, need, results_json


def test_with_nothing_changed_nothing_is_built_and_lost_files_come_back(built):
    before = contents(built)
    (built / "notebooks/spread-A1.ipynb").write_text("{}")
    (built / "private/spread-all/autograder.zip").unlink()
    said = forestlab("build", cwd=built).stdout
    assert "Up to date already: spread-A1, spread-B1" in said and "Built" not in said
    assert contents(built) == before


def test_an_edit_rebuilds_only_its_activity(built):
    shutil.copytree(built / "solutions/spread", built / "solutions/other")
    edit(built / "solutions/other/activity.py", "A tiny", "Another")
    said = forestlab("build", "--section", "A1", cwd=built).stdout
    assert "Built other-A1" in said and "Up to date already: spread-A1." in said
    assert (built / "private/spread-all/autograder.zip").exists()
    assert "no zip for all sections of other until you build B1" in said
    assert not (built / "private/archive").exists()


@pytest.mark.parametrize(
    "change",
    [
        lambda c: edit(c / "solutions/spread/tests/q1.py", "paper", "a napkin"),
        lambda c: (c / "solutions/spread/requirements.txt").write_text("seaborn"),
        lambda c: (c / "data").mkdir() or (c / "data/x.csv").write_text("a"),
        lambda c: edit(c / "course.toml", "= 4", "= 5"),
        lambda c: (c / "libraries/numpy-9.0.dist-info").mkdir(),
    ],
)
def test_whatever_an_edition_is_made_from_is_in_its_fingerprint(built, monkeypatch, change):
    def fingerprint():
        cache._environment.cache_clear()
        course = load_course(built)
        return cache.fingerprint(course, course.assignments[0], "A1")

    (built / "libraries").mkdir()
    monkeypatch.syspath_prepend(built / "libraries")
    before = fingerprint()
    assert fingerprint() == before
    change(built)
    assert fingerprint() != before
    cache._environment.cache_clear()


def test_a_new_term_keeps_the_last_one_gradable(built, small, workers):
    edit(built / "course.toml", "Test course", "Next term")
    edit(built / "course.toml", ', "B1"', "")
    (built / "course.lock").unlink()
    said = build_here(built)

    [archive] = (built / "private/archive").iterdir()
    assert f"in {archive}." in said and "spread-B1 left" in said
    kept, before = contents(archive), contents(small)
    for name in ("spread-A1", "spread-B1", "spread-all"):
        assert kept[f"{name}/autograder.zip"] == before[f"private/{name}/autograder.zip"]
    for name in ("course.lock", "notebooks/spread-A1.ipynb", "notebooks/spread-B1.ipynb"):
        assert kept[name] == before[name]
    assert not list(built.glob("notebooks/*B1*")) and not (built / "private/spread-B1").exists()

    today = Bundle.read(built / "private/spread-all/autograder.zip")
    for section in ("A1", "B1"):
        upload = small / f"private/spread-{section}/solution.ipynb"
        results = results_json(today, upload, workers)
        grader = flags(results).split()[-1].rstrip(".")
        assert results["score"] == 0 and grader.startswith("private/archive/")
        assert results_json(Bundle.read(built / grader), upload, workers)["score"] == 4
    assert "private/archive" not in build_here(built)
    assert list((built / "private/archive").iterdir()) == [archive]


def test_another_activitys_solution_in_notebooks_is_found(built):
    shutil.copy(REPOSITORY / "solutions/forest/activity.py", built / "notebooks/notes.py")
    with pytest.raises(UserError, match="notes.py holds answers"):
        build_here(built)


FILL = """
import json, pathlib, sys
from forestlab.authoring.files import replace_files
from forestlab.errors import UserError
folder = pathlib.Path(sys.argv[1])
for name in "abc":
    (folder / name).write_bytes(b"old" * 5000)
new = {"a": b"x", "b": None, "d/e": b"x", "c": bytes(10**5)}
try:
    replace_files({folder / name: content for name, content in new.items()})
except UserError as error:
    intact = {path.name: path.read_bytes() == b"old" * 5000 for path in folder.iterdir()}
    print(json.dumps([str(error), intact]))
"""


def test_a_disk_that_fills_changes_nothing(tmp_path):
    """A real file system of 64 KB, in a mount namespace."""
    enter = ["unshare", "--user", "--map-root-user", "--mount"]
    need(
        shutil.which("unshare") and not subprocess.run([*enter, "true"]).returncode, "no namespaces"
    )
    script = 'mount -t tmpfs -o size=64k none "$1" && "$2" -c "$3" "$1"'
    output = subprocess.check_output(
        [*enter, "sh", "-c", script, "sh", tmp_path, sys.executable, FILL]
    )
    message, files = json.loads(output)
    assert "No space left on device. Nothing was changed." in message
    assert files == {"a": True, "b": True, "c": True}
