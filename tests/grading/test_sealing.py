"""Staff's flags pass through Gradescope's export, and a student can neither read nor reuse them."""

import json
import shutil
import zipfile
from dataclasses import replace

import pytest

from classes import as_export, book, pack, run
from forestlab.checking.packing import pack as pack_plainly
from forestlab.checking.verdict import State
from forestlab.errors import UserError
from forestlab.grading.autograder import Autograder
from forestlab.grading.intake import blank as blank_result
from forestlab.grading.reference import Exported, Reference
from forestlab.grading.results import Flag, JudgedOn, Status
from forestlab.grading.sealing import BrokenSeal
from forestlab.people.roster import Student
from helpers import (
    CONFINEMENT,
    build_here,
    contents,
    flags,
    forestlab,
    results_json,
    tracebacks,
    with_a_faulty_q2,
)

FILES = {"w.ipynb": b"{}"}


def last_line(results):
    return results["output"].splitlines()[-1]


def test_nothing_in_the_results_shows_a_flag(with_roster, workers, ran):
    autograder, files = Autograder.read(with_roster), {"w.ipynb": ran.to_bytes()}
    plain = results_json(autograder, files, workers, [Student(email="zmarsh@example.edu")])
    marked = results_json(autograder, files, workers, [Student(email="guest@example.edu")])
    assert flags(plain) == "" and "not on the roster" in flags(marked)
    assert len(last_line(plain)) == len(last_line(marked))
    for results in (plain, marked):
        results["output"] = results["output"].rpartition(" ")[0]  # without the sealed word
        del results["execution_time"]
    assert plain == marked


def test_a_traceback_is_not_in_the_results(graded, solved, autograder):
    results = graded(solved, with_a_faulty_q2(autograder))
    assert "KeyError" in tracebacks(results)[0] and "KeyError" not in json.dumps(results)


def test_flags_reach_staff_on_the_terminal_and_through_the_export(a1, solved, tmp_path):
    crashing = solved.answer("q1", "import os; os._exit(1)")  # only a run shows this
    done = forestlab("grade", a1, crashing.save(tmp_path / "x.ipynb"), "--json", *CONFINEMENT)
    assert "or a crash: q1" in done.stderr and "or a crash" not in done.stdout

    export = pack(tmp_path / "export.zip", as_export(("ada", crashing, json.loads(done.stdout))))
    assert "this zip gave on Gradescope for 1." in run(a1, export, tmp_path / "out")
    total, notes = book(tmp_path / "out", "total", "notes")["ada"]
    assert total == "3" and "or a crash: q1" in notes


def test_a_result_serves_no_other_upload(a1, graded, ran, blank, tmp_path):
    friends = graded(ran)
    export = pack(tmp_path / "e.zip", as_export(("ada", ran, friends), ("eve", blank, friends)))
    said = run(a1, export, out := tmp_path / "out")
    assert "Gradescope for 1." in said and "for 1 was changed, or is for other files" in said
    assert book(out, "total") == {"ada": ("4",), "eve": ("0",)}
    assert "is for other files" in book(out, "notes")["eve"][0]


def test_a_result_still_fits_its_files_as_an_export_holds_them(a1, graded, ran, tmp_path):
    beside = {"notes/é.txt": b"ours", ".hidden": b"", "__MACOSX/._w.ipynb": b"litter"}
    files = as_export(("ada", ran, graded({"my work.ipynb": ran, **beside})))
    files |= {f"submission_1/{name}": content for name, content in beside.items()}
    said = run(a1, pack(tmp_path / "export.zip", files), tmp_path / "out")
    assert "this zip gave on Gradescope for 1." in said


@pytest.fixture
def result(autograder):
    return replace(blank_result(autograder), status=Status.GRADED, section="A1")


def test_a_changed_or_plain_line_is_refused(autograder, result):
    reference = Reference(autograder, FILES)
    start, _, word = reference.line(result).rpartition(" ")
    plain = pack_plainly("result", {"status": "graded", "flags": {}, "marks": {}})
    for other in ("", plain, word[:-8], word[::-1], word[:40] + "AAAA" + word[44:], "é", "A"):
        with pytest.raises(BrokenSeal):
            reference.read(Exported(f"{start} {other}"), blank_result(autograder))
    with pytest.raises(BrokenSeal):
        Reference(replace(autograder, secret=bytes(32)), FILES).read(
            Exported(f"{start} {word}"), result
        )


def test_many_flags_fit_and_too_many_are_never_cut_short(autograder, result):
    reference = Reference(autograder, FILES)
    length = len(reference.line(result))
    result.flags = dict.fromkeys(Flag, "q1, q2, q4")
    result.flags[Flag.ARCHIVED] = "private/archive/2026-10-05/spread-all/autograder.zip"
    mistakes = ["printed, not returned", "suits only the examples", "no third", "changed its input"]
    for mark, mistake in zip(result.marks.values(), mistakes, strict=True):
        mark.state, mark.source, mark.mistake = State.NOT_YET, JudgedOn.CELLS, mistake
    line = reference.line(result)
    earlier = reference.read(Exported(line), blank_result(autograder))
    assert (len(line), earlier.flags, earlier.marks) == (length, result.flags, result.marks)

    result.flags[Flag.HALTED] = " ".join(str(n**5) for n in range(500))
    line = reference.line(result)
    assert (len(line), reference.read(Exported(line), blank_result(autograder))) == (length, None)


def test_only_zips_hold_the_secret(small, a1, ran, tmp_path):
    with zipfile.ZipFile(a1) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    secret = files.pop("secrets/spread-A1")
    ran.save(tmp_path / "uploads/ada.ipynb")
    run(a1, tmp_path / "uploads", tmp_path / "out")
    others = [
        *files.values(),
        *contents(small / "notebooks").values(),
        *contents(tmp_path).values(),
    ]
    assert len(secret) == 64 and not any(secret in content for content in others)
    with pytest.raises(UserError, match="not a forestlab autograder"):
        Autograder.read(pack(tmp_path / "without.zip", files))


def test_a_rebuild_keeps_the_secret_and_a_new_one_grades_again(built, graded, solved, tmp_path):
    before = contents(built / "private")
    out = tmp_path / "elsewhere"
    out.mkdir()
    (built / "private").rename(out / "private")
    shutil.rmtree(out / "private/.built")
    assert "Built spread-A1" in forestlab("build", "--out", out, cwd=built).stdout
    for name in ("spread-A1", "spread-B1", "spread-all"):
        path = f"{name}/autograder.zip"
        assert (out / "private" / path).read_bytes() == before[path]

    build_here(built, "A1")
    solved.answer("q1", "import os; os._exit(1)")
    export = pack(tmp_path / "export.zip", as_export(("ada", solved, graded(solved))))
    said = run(built / "private/spread-A1/autograder.zip", export, tmp_path / "out")
    assert "or another build of this one, so those are graded again" in said
    assert "or a crash: q1" in book(tmp_path / "out", "notes")["ada"][0]
