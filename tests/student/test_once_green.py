"""Once green, always earned: no restart, Run All or later check takes a mark away."""

import copy
import json

import pytest

from classmate import receipts_in
from forestlab.checking.receipts import Receipt
from forestlab.grading.autograder import Autograder
from forestlab.student.keeping.ledger import MAX_KEPT, Ledger
from helpers import Notebook, flags, lost, said, sources

KEPT = "Your earlier pass is kept"


def with_a_helper(solved):
    """q2, and so q3, will need a cell of the group's own."""
    solved.before("q2", "def add_up(numbers): return sum(numbers)")
    return solved.answer("q2", "def mean(numbers): return add_up(numbers) / len(numbers)")


@pytest.mark.parametrize("then", ["an unsaved restart", "a save and a new kernel"])
def test_run_all_after_a_helpers_cell_was_deleted(at_kernel, solved, graded, then):
    with at_kernel(with_a_helper(solved), in_lab=True) as at:
        at.run_all()
        [first] = receipts_in(solved.cells[solved.check_of("q2")])
        solved.without("def add_up")
        at.restart() if "unsaved" in then else at.save().reopen()
        at.press_run_all()
        assert "kept: q1, q2, q3, q4" in at.set_up()
        assert at.check("q2").startswith("q2  Not yet") and KEPT in at.check("q2")
        assert "4 of 4 points." in at.summary()
        assert "q2 The mean: correct earlier, and that pass is kept" in at.summary()
        assert "Waiting  for q3" in at.run("grader.ready('q3')")
    assert receipts_in(solved.cells[solved.check_of("q2")]) == [first]  # with its own run's id
    results = graded(solved)
    assert (results["score"], sources(results), flags(results)) == (4, {"receipt"}, "")


def test_an_experiment_in_the_same_cell(at_kernel, solved, graded):
    with at_kernel(solved) as at:
        at.run_all(until="q3")
        at.answer("q2", "def mean(numbers): return max(numbers)")
        assert at.check("q2").startswith("q2  Not yet") and KEPT in at.check("q2")
        at.set_up()  # again, which starts no new run
    solved.without("_packed").without("grader.summary()")  # so that the check's output is alone
    results = graded(solved)
    assert "q2" not in lost(results) and "has been edited or deleted since" in said(results, "q2")
    assert "another notebook" not in flags(results)


def test_tries_and_first_guesses_survive_two_restarts(at_kernel, solved, graded):
    with at_kernel(solved, in_lab=True) as at:
        at.run_all(until="q2")
        at.run("grader.predict('wider', 3)")
        right = solved.answer_cell("q2")["source"]
        at.answer("q2", "def mean(numbers): return sum(numbers)")
        at.check("q2")
        solved.answer("q2", right)
        at.restart().set_up()
        at.save().reopen().press_run_all()
        assert "your first guess, 3, stands" in at.run("grader.predict('wider', 5)")
    first, last = graded(solved)["extra_data"]["trails"]
    assert [one["mistake"] for one in first["tries"]["q2"]] == ["the sum"]
    assert [one["state"] for one in last["tries"]["q2"]] == ["correct"]
    assert (first["number"], last["number"], last["predictions"]) == (0, 1, {"wider": 3})


def test_the_set_up_cell_alone_holds_everything(at_kernel, solved, blank, graded):
    """So it costs nothing if Run All ends early, with all the later outputs erased."""
    with at_kernel(with_a_helper(solved), in_lab=True) as at:
        at.run_all()
        solved.without("def add_up").before("q1", "a scratch cell that fails")
        at.restart().press_run_all()
    assert not solved.cells[-1]["outputs"]
    assert graded(solved)["score"] == 4


def test_clearing_the_outputs_loses_nothing_while_the_kernel_lasts(at_kernel, solved):
    with at_kernel(solved, in_lab=True) as at:
        at.run_all()
        solved.cleared()
        assert "kept: q1, q2, q3, q4" in at.save().restart().set_up()


@pytest.mark.parametrize("restarts", [False, True])
def test_a_fresh_copy_of_the_handout_inherits_nothing(at_kernel, solved, blank, graded, restarts):
    with at_kernel(solved, in_lab=True) as at:
        at.run_all().run("grader.predict('wider', 3)")
        at.save().notebook = blank
        at.save()  # over the old file, and under the same kernel
        if restarts:
            at.restart()
        assert "kept" not in at.set_up()
        assert "0 of 4 points" in at.press_run_all().summary()
        assert "noted" in at.run("grader.predict('wider', 5)")
    assert graded(blank)["score"] == 0


def test_vs_code_names_the_file_in_a_variable(at_kernel, ran):
    with at_kernel(ran) as at:
        at.save().run(f"__vsc_ipynb_file__ = {str(at.file)!r}")
        assert "kept: q1, q2, q3, q4" in at.set_up()


def colab_with(notebook):
    """Colab itself cannot run here. This stands in for the one function of it that is called."""
    return f"""
import json, sys, types
sys.modules["google"] = types.ModuleType("google")
sys.modules["google.colab"] = colab = types.ModuleType("google.colab")
def blocking_request(request_type, request="", timeout_sec=5):
    return {{"get_ipynb": {{"ipynb": json.loads({json.dumps(notebook.json)!r})}}}}[request_type]
colab._message = types.SimpleNamespace(blocking_request=blocking_request)
"""


def test_colab_hands_over_the_notebook(at_kernel, ran):
    with at_kernel(ran) as at:
        at.run(colab_with(ran))
        assert "kept: q1, q2, q3, q4" in at.set_up()


def test_a_new_colab_runtime_does_not_disown_the_last_ones_receipts(at_kernel, blank, graded):
    blank.answer("q2", "def mean(numbers): return sum(numbers) / len(numbers)")
    with at_kernel(blank) as at:
        at.run_all()
        blank.answer("q2", "def mean(numbers): return max(numbers)")
        blank.cells[blank.position("_packed")]["outputs"] = []  # as when that cell starts to run
        at.reopen().run(colab_with(blank))
        assert "kept: q2" in at.set_up()
    results = graded(blank)
    assert (results["score"], flags(results)) == (1, "")


def test_a_file_that_cannot_be_read_stops_nothing(at_kernel, solved):
    with at_kernel(solved, in_lab=True) as at:
        at.file.write_text('{"cells": [{"cell_ty')
        assert "4 of 4 points" in at.run_all().summary()


def test_the_first_and_the_latest_of_the_best_receipts_are_kept():
    ledger = Ledger("now")
    for number, points in enumerate([0.5, 1.0, 1.0, 1.0, 1.0, 0.5]):
        receipt = Receipt("q1", [f"x = {number}"], points=points, basis="now")
        ledger.keep(receipt, receipt.pack())
    kept = receipts_in({"outputs": ledger.saved("q1")})
    assert [one.statements for one in kept] == [["x = 1"], ["x = 3"], ["x = 4"]]
    assert (len(kept), ledger.points("q1")) == (MAX_KEPT, 1)


def test_a_pass_of_checks_that_were_mended_since_is_repeated_but_not_promised():
    ledger, receipt = Ledger("now"), Receipt("q1", points=1.0, basis="before")
    ledger.recover([receipt.pack()], ["q1"])
    assert receipt.pack() in ledger.saved("q1") and ledger.points("q1") == 0


def test_such_passes_do_not_crowd_out_todays_part_credit():
    ledger, today = Ledger("now"), Receipt("q1", points=0.5, basis="now")
    earlier = [Receipt("q1", [f"x = {n}"], points=1.0, basis="before") for n in range(MAX_KEPT)]
    ledger.recover([receipt.pack() for receipt in earlier], ["q1"])
    ledger.keep(today, today.pack())
    assert receipts_in({"outputs": ledger.saved("q1")}) == [*earlier, today]


def set_up_cell(notebook):
    return copy.deepcopy(notebook.cells[notebook.position("_packed")])


@pytest.mark.parametrize("in_lab", [False, True])
def test_another_sections_set_up_cell_is_refused(at_kernel, solved, work, graded, in_lab):
    theirs = set_up_cell(work("B1"))
    solved.cells.insert(solved.position("_packed") + 1, theirs)
    with at_kernel(solved, in_lab=in_lab) as at:
        assert "4 of 4 points" in at.run_all().summary()
        assert "is for spread-B1, but this notebook is spread-A1" in at.run(theirs)
    results = graded(solved)
    assert (results["score"], sources(results), flags(results)) == (4, {"receipt"}, "")


def test_no_check_is_green_on_a_set_up_cell_that_replaced_the_notebooks(at_kernel, solved, work):
    solved.cells[solved.position("_packed")] = set_up_cell(work("B1"))
    with at_kernel(solved, in_lab=True) as at:
        assert "copy it from a new spread-A1.ipynb" in at.set_up()
        assert "this set-up cell is for spread-B1" in at.check("q1")


def test_another_terms_set_up_cell_is_refused(at_kernel, solved):
    title = solved.cells[0]
    before, _, stamp = title["source"].partition("forestlab-stamp.")
    title["source"] = f"{before}forestlab-stamp.{stamp[:4]}0000{stamp[8:]}"  # one variable differs
    with at_kernel(solved, in_lab=True) as at:
        assert "from another term or course" in at.set_up()


def test_checks_on_another_sections_data_that_nothing_could_refuse(at_kernel, solved, work, graded):
    solved.cells[solved.position("_packed")] = set_up_cell(work("B1"))
    with at_kernel(solved) as at:
        at.run_all()
    results = graded(solved)
    assert results["score"] == 4  # by the heading's section, from the cells where need be
    assert "from the set-up cell of spread-B1" in flags(results)


def test_receipts_say_the_section_once_the_set_up_cell_and_the_title_are_gone(
    small, ran, graded, with_roster
):
    theirs = Notebook(small / "private/spread-B1/solution.ipynb", outputs=True)
    theirs.without("forestlab-stamp")
    results = graded(theirs, Autograder.read(with_roster))
    assert (results["score"], results["extra_data"]["section"]) == (4, "B1")
    assert graded(theirs)["extra_data"]["status"] == "wrong notebook"
