"""Runs a question's cases and words the result. The notebook and the grader both use this."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from ..model.key import Kind
from ..model.plain import decode
from ..model.question import Question
from ..model.variant import Variant
from .comparing.compare import matches
from .diagnose import ONLY_THE_EXAMPLES, TYPED_IN
from .env import MISSING, Env, Failed, Function, Halted
from .source_clues import is_typed_in

# What Python raises for a value of the wrong kind or shape.
WRONG_KIND = (TypeError, ValueError, AttributeError, IndexError, KeyError, ArithmeticError)


class State(StrEnum):
    CORRECT = "correct"
    NOT_YET = "not yet"
    NOT_ATTEMPTED = "not attempted"
    FAULT = "fault"


@dataclass
class Verdict:
    question: str
    state: State
    seen: str = ""
    advice: str = ""
    mistake: str = ""
    subject: str = ""  # the student's name that is at fault
    uses: tuple[str, ...] = ()  # the notebook's names that this answer depends on
    undefined: str = ""  # a name that it needs, and nothing has set
    changed: list[str] = field(default_factory=list)  # given variables that were overwritten
    raised: bool = False  # `seen` quotes an error of the student's
    halted: bool = False
    notes: list[str] = field(default_factory=list)
    evidence: tuple[str, Any] | None = None
    error: Exception | None = None  # of a fault, for staff
    credit: float = 0  # the points so far of an answer that is not right yet

    @property
    def correct(self) -> bool:
        return self.state is State.CORRECT

    def score(self, question: Question) -> float:
        return question.points if self.correct else self.credit

    def lines(self) -> list[str]:
        label = "Could not be checked" if self.state is State.FAULT else self.state.capitalize()
        first = f"{label}: {self.seen}" if self.seen else f"{label}."
        so_far = f"Points so far: {self.credit:g}." if self.credit else ""
        lines = first, self.advice, *self.notes, so_far, changed_note(self.changed)
        return [line for line in lines if line]


def changed_note(names: list[str]) -> str:
    if not names:
        return ""
    return (
        f"Note: `{'`, `'.join(names)}` no longer holds what the notebook gave you. Undo that "
        "change, then run the given cell that sets it, and the cells after it."
    )


def examine(question: Question, env: Env) -> Verdict:
    """The first case that fails is the one shown."""
    try:
        verdict = _run_cases(question, env)
        if not verdict.halted:
            with contextlib.suppress(Failed):  # a note is not worth a mark
                verdict.changed = env.changed()
    except Failed as failure:
        verdict = _not_yet(question, failure)
    except Exception as error:
        verdict = fault(question.name, error)
    verdict.uses = env.uses()
    return verdict


def fault(question: str, error: Exception) -> Verdict:
    """For an exception that is ours and not the student's."""
    seen = "the check itself failed. This is not your mistake."
    return Verdict(question, State.FAULT, seen, "Tell the course staff.", error=error)


def _run_cases(question: Question, env: Env) -> Verdict:
    first: Verdict | None = None
    passed: list[tuple[float, set[str]]] = []  # each public case's points, and what it looked at
    for at, case in enumerate(question.cases):
        if first and (case.hidden or first.halted or not question.shares):
            break
        env.hidden, env.touched = case.hidden, set()
        if verdict := _run_case(question, case, env):
            first = first or verdict
            if case.hidden:  # whatever it looked at passed in public only by being typed in
                suspects = {verdict.subject} if verdict.subject else set(env.touched)
                passed = [one for one in passed if suspects and not one[1] & suspects]
        elif question.shares and not case.hidden:
            passed.append((question.shares[at], set(env.touched)))
    if first is None:
        return Verdict(question.name, State.CORRECT)
    if first.state is State.NOT_YET and passed:
        typed_in = _typed_in(question, env)
        first.credit = round(sum(points for points, used in passed if not used & typed_in), 6)
        if any(used & typed_in for _, used in passed):
            first.notes.append("Typed-in results earn no points: compute them from the parameters.")
    return first


def _typed_in(question: Question, env: Env) -> set[str]:
    """A hidden case cannot tell a function that is partly right from one that is typed in."""
    return {
        name
        for name in env.variant.answers[question.name]
        if isinstance(function := env.asked.get(name), Function)
        and not function.empty
        and is_typed_in(function.source, list(map(decode, env.variant.key.values(Kind.CALL, name))))
    }


def _run_case(question: Question, case: Any, env: Env) -> Verdict | None:
    try:
        case.call_func(env)
    except Exception as error:
        touched, answers = set(env.touched), env.variant.answers[question.name]
        blank = [] if isinstance(error, Halted) else list(filter(env.is_blank, answers))
        env.touched = touched
        if blank and blank == answers:
            return _not_attempted(question, env)
        if not isinstance(error, AssertionError):
            is_fragile = f"{question.name}/{case.test_func.__name__}" in env.variant.fragile
            if blank:
                error = Failed(f"`{blank[0]}` is still to do.", subject=blank[0])
            elif is_fragile and isinstance(error, WRONG_KIND):
                seen = "your answer is not the kind of value that the task asks for."
                error = Failed(seen, f"Reading it gave {type(error).__name__}: {str(error)[:200]}.")
            else:
                raise
        if not isinstance(error, Failed):  # a plain `assert` in a test file
            error = Failed(str(error) or "the answer is not right.", case.failure_message or "")
        if case.hidden and not isinstance(error, Halted):
            error = _concealed(error, bool(_typed_in(question, env)))
        return _not_yet(question, error)
    return None


def _not_yet(question: Question, failure: Failed) -> Verdict:
    return Verdict(
        question.name,
        State.NOT_YET,
        failure.seen,
        failure.advice,
        failure.mistake,
        failure.subject,
        undefined=failure.undefined,
        raised=failure.raised,
        halted=isinstance(failure, Halted),
        evidence=failure.evidence,
    )


def _concealed(failure: Failed, typed_in: bool) -> Failed:
    """Even an error's text could carry a hidden input out, so none of it is shown."""
    seen = "your answer passes the notebook's examples, but not another input of the same kind."
    if typed_in:
        advice = "Typed-in results earn no marks: the result must be computed from the parameters."
        return Failed(seen, advice, TYPED_IN, failure.subject)
    advice = "Is there a size, a value or an order in it that suits only those examples?"
    return Failed(seen, advice, ONLY_THE_EXAMPLES, failure.subject)


def _not_attempted(question: Question, env: Env) -> Verdict:
    answers = env.variant.answers[question.name]
    listed = ", ".join(f"`{name}`" for name in answers)
    for result in env.variant.results[question.name]:
        if matches(env.get(result), decode(env.variant.key.values(Kind.RESULT, result)[0]), 0.01):
            seen = f"`{result}` holds values, but {listed} computes nothing."
            advice = "Typed-in results earn no marks: write the function."
            return Verdict(question.name, State.NOT_YET, seen, advice, TYPED_IN, answers[0])
    verdict = Verdict(question.name, State.NOT_ATTEMPTED, subject=answers[0])
    if all(env.asked[name] is MISSING for name in answers):
        verdict.seen = f"the cell that defines {listed} has not run, or stopped with an error."
        verdict.undefined = answers[0]
    else:
        verdict.seen = f"fill in {listed}, then run that cell."
    return verdict


def point_to_cause(
    verdict: Verdict, variant: Variant, verdict_of: Callable[[str], Verdict]
) -> None:
    """Says so when an answer fails because it calls an earlier one that is wrong."""
    if verdict.state is not State.NOT_YET:
        return
    for question, answers in variant.answers.items():
        if question == verdict.question:
            return
        if set(answers) & set(verdict.uses):
            earlier = verdict_of(question)
            culprits = answers if earlier.subject not in answers else [earlier.subject]
            used = [name for name in culprits if name in verdict.uses]
            if used and not earlier.correct:
                verdict.advice = (
                    f"Mend {question} first: this answer calls `{used[0]}`, which is not right "
                    "yet. Then run this answer's cell again."
                )
                verdict.mistake = f"calls an unfinished {question}"
                return
