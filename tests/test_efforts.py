"""Tries and minutes from trails."""

import ast
import inspect

from forestlab.checking import diagnose, reading, typed
from forestlab.checking.trail import Trail, Try
from forestlab.checking.verdict import State
from forestlab.classroom.efforts import effort_in
from forestlab.classroom.mistakes import GENERAL, explain
from forestlab.classroom.plan import Part, Slipup

PARTS = [Part("one", questions=["q1", "q2"]), Part("two", questions=["q3"])]
STATES = {"+": State.CORRECT, "-": State.NOT_YET, ".": State.NOT_ATTEMPTED}


def trail(guess="a", **tries):
    made = {
        question: [Try(STATES[word[0]], "slip", int(word[1:])) for word in text.split()]
        for question, text in tries.items()
    }
    return Trail("0" * 16, made, {"p": guess})


def test_blank_checks_and_checks_after_green_are_no_tries():
    effort = effort_in([trail(q1=".3 -60 +90 +700", q2=".4 +300", q3=".5 -500 +900")], PARTS)
    assert (effort.tries, effort.seconds) == ({"q1": 2, "q2": 1, "q3": 2}, {"one": 300, "two": 600})


def test_an_abandoned_part_has_no_time_and_does_not_lengthen_the_next():
    effort = effort_in([trail(q1="+60", q2="-200 -400", q3="+500")], PARTS)
    assert effort.seconds == {"two": 100}


def test_running_all_again_after_a_restart_counts_for_nothing():
    again = trail("b", q1="+4", q2="+9", q3="+20")
    assert effort_in([again], PARTS).tries == {}
    effort = effort_in([trail(q1="-60 +90"), again], PARTS)
    assert (effort.tries, effort.guesses) == ({"q1": 2}, {"p": "a"})


def test_only_our_own_words_name_a_mistake():
    known = [Slipup("a sum", "Divide.", "It gave 6."), Slipup("a count", "Add.")]
    assert explain("zoe or a count or a sum", known) == Slipup("a count, or a sum", "Add. Divide.")
    assert explain("zoe", known) is None


def test_each_cause_that_a_rule_returns_has_words_for_the_wall():
    trees = (ast.parse(inspect.getsource(module)) for module in (diagnose, reading, typed))
    returned = (n.value for tree in trees for n in ast.walk(tree) if isinstance(n, ast.Return))
    firsts = (value.elts[0] for value in returned if isinstance(value, ast.Tuple))
    names = {first.value for first in firsts if isinstance(first, ast.Constant)}
    assert len(names) > 10 and names <= GENERAL.keys()
