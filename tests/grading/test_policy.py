"""When the judge looks at a question again, and which cells it runs again."""

from forestlab.checking.mistake_ids import NAME_REUSED
from forestlab.checking.verdict import State, Verdict
from forestlab.grading.policy import (
    MAX_RUNS,
    History,
    is_due,
    replaces,
    to_run_again,
    to_run_in_place,
)
from forestlab.sandbox.steps import Step

WRONG = Verdict("q1", State.NOT_YET, subject="f", uses=("f", "helper"))


def after(*cells):
    history = History()
    for at, steps in enumerate(cells):
        history.begin(at)
        for step in steps:
            history.note(at, step)
    return history


def sets(name, reads=()):
    return [Step(binds=[name], reads=list(reads)), Step(bound=[name])]


def misses(name, undefined):
    return [Step(binds=[name], reads=[undefined]), Step(problem="NameError", undefined=undefined)]


def test_a_question_is_judged_again_only_after_something_has_run():
    history = after(sets("f"))
    assert is_due("q1", None, history)
    history.judged_at["q1"] = history.time
    history.note(0, Step(checked=["q1"]))
    assert not is_due("q1", WRONG, history)
    history.note(0, Step())
    assert is_due("q1", WRONG, history)


def test_an_endless_answer_is_tried_again_only_if_what_it_uses_has_changed():
    history, halted = after(sets("f")), Verdict(**vars(WRONG) | {"halted": True})
    history.judged_at["q1"] = history.time
    history.note(0, Step(bound=["other"]))
    assert not is_due("q1", halted, history)
    history.note(0, Step(bound=["helper"]))
    assert is_due("q1", halted, history)


def test_a_wrong_answer_is_not_hidden_by_a_later_reuse_of_its_name():
    reused = Verdict("q1", State.NOT_YET, mistake=NAME_REUSED)
    assert not replaces(reused, WRONG)
    assert replaces(reused, Verdict("q1", State.NOT_ATTEMPTED))
    assert replaces(Verdict("q1", State.CORRECT), WRONG)


def test_a_cell_runs_again_once_the_name_that_it_missed_is_set():
    assert to_run_again(after(misses("total", "k"), sets("k")), {"total"}, set()) == [0]
    assert to_run_again(after(misses("total", "k"), sets("j")), {"total"}, set()) == []


def test_an_open_answer_runs_again_after_its_input_is_corrected_below():
    history = after(sets("k"), sets("total", ["k"]), sets("other", ["k"]), sets("k"))
    assert to_run_again(history, {"total"}, set()) == [1]


def test_a_demonstration_runs_only_if_something_lacks_its_name():
    history = after([Step(binds=["widest"]), Step(waited=True)])
    assert to_run_again(history, {"total"}, set()) == []
    assert to_run_again(history, {"total"}, {"widest"}) == [0]


def test_the_grader_goes_back_only_if_a_needed_demonstration_was_spoilt():
    demonstration = [Step(binds=["widest"], uses=["spread"]), Step(waited=True)]
    cells = [sets("spread"), demonstration, [Step(binds=["total"], uses=["widest"])]]
    assert to_run_in_place(after(*cells, sets("other")), {"total"}) == []
    for later in (sets("spread"), [Step(spoilt=["spread"])]):
        assert to_run_in_place(after(*cells, later), {"total"}) == [1]
        assert to_run_in_place(after(*cells, later), {"picked"}) == []


def test_no_cell_runs_again_after_a_limit_or_for_ever():
    halted = after([*misses("total", "k"), Step(problem="stopped", halted=True)], sets("k"))
    worn = after(misses("total", "k"), sets("k"))
    worn.runs[0].count = MAX_RUNS
    assert to_run_again(halted, {"total"}, set()) == to_run_again(worn, {"total"}, set()) == []
