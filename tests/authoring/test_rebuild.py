"""A second build does only what it must, and loses nothing."""

import json
import shutil
import subprocess
import sys

import pytest

from forestlab.authoring.drawing.lock import read_lock
from forestlab.authoring.reading.course import load_course
from forestlab.authoring.writing import cache
from forestlab.errors import UserError
from forestlab.grading.autograder import Autograder
from helpers import (
    REPOSITORY,
    Notebook,
    build_here,
    contents,
    edit,
    flags,
    forestlab,
    need,
    results_json,
)


def test_with_nothing_changed_nothing_is_built_and_lost_files_come_back(built):
    before = contents(built)
    (built / "notebooks/spread-A1.ipynb").unlink()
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
        return cache.fingerprint(course, course.targets()[0])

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

    today = Autograder.read(built / "private/spread-all/autograder.zip")
    for section in ("A1", "B1"):
        upload = small / f"private/spread-{section}/solution.ipynb"
        results = results_json(today, upload, workers)
        grader = flags(results).split()[-1].rstrip(".")
        assert results["score"] == 0 and grader.startswith("private/archive/")
        assert results_json(Autograder.read(built / grader), upload, workers)["score"] == 4
    assert "private/archive" not in build_here(built)
    assert list((built / "private/archive").iterdir()) == [archive]


def new_term(course):
    edit(course / "course.toml", "Test course", "Next term")
    (course / "course.lock").unlink()


def as_an_earlier_release_left_it(course):
    """With none of a build's own records, and with the zip of A1 that it wrote."""
    for name in (".built", ".lock"):
        shutil.rmtree(course / "private" / name)
    (course / "private/.written.json").unlink()
    shutil.copy(REPOSITORY / "tests/released/format2/autograder.zip", course / "private/spread-A1")
    solution = Notebook(course / "private/spread-A1/solution.ipynb", outputs=True)
    del solution.json["metadata"]["forestlab"]["typed"]
    solution.save(course / "private/spread-A1/solution.ipynb")


def test_a_term_begun_in_parts_with_no_cache_archives_the_old_lock(built, small):
    shutil.rmtree(built / "private/.built")
    new_term(built)
    for section in ("A1", "B1"):
        assert "with its autograders and its lock" in build_here(built, section)
    locks = [path.read_bytes() for path in built.glob("private/archive/*/course.lock")]
    assert locks == [(small / "course.lock").read_bytes()] * 2


def test_with_no_copy_of_the_lock_the_archive_still_gives_the_old_data(built, small):
    as_an_earlier_release_left_it(built)
    new_term(built)
    assert "with its autograders and its lock" in build_here(built, "A1")
    [archive] = (built / "private/archive").iterdir()
    assert list(read_lock(archive).seeds["spread"]) == ["A1", "B1"]

    shutil.copy(archive / "course.lock", built)
    build_here(built, "A1")
    again, first = (Autograder.read(c / "private/spread-A1/autograder.zip") for c in (built, small))
    assert again.variants["A1"].data == first.variants["A1"].data


def test_an_archive_that_lacks_seeds_says_so(built):
    as_an_earlier_release_left_it(built)
    (built / "private/spread-B1/solution.ipynb").unlink()
    new_term(built)
    said = build_here(built, "A1")
    assert "The seeds of spread-B1 were not found" in said and "its lock" not in said
    assert "key has changed" not in said


def test_a_section_dropped_in_a_fresh_clone_claims_no_grader(built):
    shutil.rmtree(built / "private")
    edit(built / "course.toml", ', "B1"', "")
    said = build_here(built)
    assert "It has no autograder for spread-B1" in said and "with its" not in said
    assert "had changed" not in said and len(list(built.glob("private/archive/*/notebooks/*"))) == 1


def test_every_file_that_was_edited_by_hand_is_kept(built, small):
    names = ["notebooks/spread-A1.ipynb", "notebooks/README.md", "private/spread-answers.html"]
    names += ["private/spread-B1/solution.ipynb", "private/spread-all/autograder.zip"]
    for name in names:
        (built / name).write_text(f"my {name}")
    said = build_here(built)
    [kept] = (built / "private/kept").iterdir()
    assert contents(kept) == {name: f"my {name}".encode() for name in names}
    assert f"{', '.join(sorted(names))} had changed" in said and f"kept in {kept}." in said
    assert all((built / name).read_bytes() == (small / name).read_bytes() for name in names)
    assert "kept" not in build_here(built)


def test_an_edited_file_is_kept_before_it_is_removed_and_no_other_is(built):
    (built / "private/spread-all/autograder.zip").write_text("mine")
    edit(built / "solutions/spread/activity.py", "A tiny", "A small")
    assert "key has changed" not in build_here(built, "A1")
    [kept] = (built / "private/kept").iterdir()
    assert contents(kept) == {"private/spread-all/autograder.zip": b"mine"}


def test_a_fresh_clone_builds_with_nothing_to_say(built):
    shutil.rmtree(built / "private")
    said = build_here(built)
    assert "Note:" not in said and "key has changed" not in said
    assert not (built / "private/kept").exists()


def test_a_handout_that_was_tried_and_saved_leaves_no_answer_behind(built, small):
    solved = Notebook(small / "private/spread-A1/solution.ipynb").to_bytes()
    hidden = built / "notebooks/.ipynb_checkpoints"
    hidden.mkdir()
    (built / "notebooks/spread-A1.ipynb").write_bytes(solved)
    (hidden / "spread-A1-checkpoint.ipynb").write_bytes(solved)
    shutil.copy(built / "notebooks/spread-B1.ipynb", hidden / "spread-B1-checkpoint.ipynb")
    build_here(built)
    assert contents(built / "notebooks") == contents(small / "notebooks") and not hidden.exists()
    [kept] = (built / "private/kept").iterdir()
    assert contents(kept) == {
        "notebooks/spread-A1.ipynb": solved,
        "notebooks/checkpoints/spread-A1-checkpoint.ipynb": solved,
    }


@pytest.mark.parametrize("is_upgrade", [False, True])
def test_a_changed_key_is_announced_with_both_values(built, is_upgrade):
    first, second = (
        Autograder.read(built / "private/spread-A1/autograder.zip")
        .variants["A1"]
        .load("first", "second")
    )
    was = round(first + second / 3, 4)
    if is_upgrade:
        as_an_earlier_release_left_it(built)
    edit(built / "solutions/spread/activity.py", "second / 3", "second")
    edit(built / "solutions/spread/activity.py", "abs(number - centre)", "number - centre")
    said = build_here(built, "A1")
    changes = [line.strip() for line in said.split("\n") if " of spread-A1: " in line]
    assert changes[:2] == [
        f"q1 of spread-A1: `total` was {was}, and is now {first + second}.0.",
        "q3 of spread-A1: in one case, `distances(...)` was [2.0, 1.0, 3.0], and is now "
        "[-2.0, -1.0, 3.0].",
    ]
    assert len(changes) == 3 and changes[2].startswith("q3 of spread-A1: `spread` was [")
    assert "had changed" not in said and ("There is no record" in said) == is_upgrade


def test_an_upgrade_alone_changes_no_key(built):
    as_an_earlier_release_left_it(built)
    assert "key has changed" not in build_here(built, "A1")


def test_another_activitys_solution_in_notebooks_is_found(built):
    shutil.copy(REPOSITORY / "solutions/forest/activity.py", built / "notebooks/notes.py")
    with pytest.raises(UserError, match="notes.py holds answers"):
        build_here(built)


FILL = """
import json, pathlib, sys
from forestlab.authoring.writing.files import replace_files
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
