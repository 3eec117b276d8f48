"""Receipts from another notebook are flagged, and a group's own never are."""

import copy

import pytest

from helpers import flags

PASTED = "green checks from another notebook"
WRONG = "def mean(numbers): return max(numbers)"


def paste(source, text, into):
    into.cells.append(copy.deepcopy(source.cells[source.position(text)]))
    return into


@pytest.mark.parametrize("cell", ["grader.summary()", "_packed"])
def test_a_friends_cell_in_a_blank_notebook(ran, blank, graded, cell):
    results = graded(paste(ran, cell, blank))
    assert results["score"] == 4
    assert f"{PASTED}, whose code this one lacks: q1, q2, q3, q4" in flags(results)


def test_run_all_does_not_make_them_the_notebooks_own(at_kernel, ran, blank, graded):
    paste(ran, 'grader.check("q2")', blank.answer("q2", WRONG))
    with at_kernel(blank, in_lab=True) as at:
        at.press_run_all().save().reopen().press_run_all()
    assert f"{PASTED}, whose code this one lacks: q2." in flags(graded(blank))


def test_an_editor_that_hides_its_file(at_kernel, ran, blank, graded):
    with at_kernel(blank.answer("q2", WRONG)) as at:
        at.run_all()
    assert PASTED in flags(graded(paste(ran, "grader.summary()", blank)))


@pytest.mark.parametrize("answer", [WRONG, "", "def mean(numbers):\n    ..."])
@pytest.mark.parametrize("in_lab", [False, True])
def test_honest_edits_after_a_restart(at_kernel, blank, graded, answer, in_lab):
    blank.answer("q2", "def mean(numbers): return sum(numbers) / len(numbers)")
    with at_kernel(blank, in_lab=in_lab) as at:
        at.run_all()
        at.restart().set_up()
    results = graded(blank.answer("q2", answer).before("q1", "print('scratch')"))
    assert (results["score"], flags(results)) == (1, "")


def test_every_answer_rewritten(ran, graded):
    for question in ("q1", "q2", "q3", "q4"):
        ran.answer(question, "experiment = 1")
    assert (graded(ran)["score"], flags(graded(ran))) == (4, "")


def test_a_groups_cells_moved_into_a_new_copy(ran, blank, graded):
    for question in ("q1", "q2", "q3", "q4"):
        blank.answer(question, ran.answer_cell(question)["source"])
    assert flags(graded(paste(ran, "grader.summary()", blank))) == ""
