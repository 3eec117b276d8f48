"""Runs a question's cases and words the result. The notebook and the grader both use this."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from .compare import matches
from .diagnose import TYPED_IN
from .env import MISSING, Env, Failed, Function, Halted
from .plain import decode
from .questions import Question
from .variant import RESULT, Variant

CORRECT, NOT_YET, NOT_ATTEMPTED, FAULT = "correct", "not yet", "not attempted", "fault"


@dataclass
class Verdict:
    question: str
    state: str
    seen: str = ""
    advice: str = ""
    mistake: str = ""
    subject: str = ""  # the student's name that is at fault
    uses: tuple[str, ...] = ()  # the notebook's names that this answer depends on
    halted: bool = False
    notes: list[str] = field(default_factory=list)
    evidence: tuple[str, Any] | None = None
    traceback: str = ""  # of a fault, for staff

    @property
    def correct(self) -> bool:
        return self.state == CORRECT

    def lines(self) -> list[str]:
        label = "Could not be checked" if self.state == FAULT else self.state.capitalize()
        first = f"{label}: {self.seen}" if self.seen else f"{label}."
        return [line for line in (first, self.advice, *self.notes) if line]


def examine(question: Question, env: Env) -> Verdict:
    """All or nothing: the first case that fails decides."""
    try:
        verdict = _run_cases(question, env)
        if not verdict.halted:
            verdict.notes += _changed_note(env)
    except Failed as failure:
        verdict = _not_yet(question, failure)
    except Exception:
        verdict = fault(question.name)
    functions = [value for value in env.asked.values() if isinstance(value, Function)]
    verdict.uses = (*env.asked, *(name for function in functions for name in function.reads))
    return verdict


def fault(question: str) -> Verdict:
    """For the exception being handled, which is ours and not the student's."""
    seen = "the check itself failed. This is not your mistake."
    return Verdict(
        question, FAULT, seen, "Tell the course staff.", traceback=traceback.format_exc()
    )


def _run_cases(question: Question, env: Env) -> Verdict:
    for case in question.cases:
        env.hidden = case.hidden
        try:
            case.call_func(env)
        except Exception as error:
            answers = env.variant.answers[question.name]
            blank = [] if isinstance(error, Halted) else list(filter(env.is_blank, answers))
            if blank and blank == answers:
                return _not_attempted(question, env)
            if not isinstance(error, AssertionError):
                if not blank:
                    raise
                error = Failed(f"`{blank[0]}` is still to do.", subject=blank[0])
            if not isinstance(error, Failed):  # a plain `assert` in a test file
                error = Failed(str(error) or "the answer is not right.", case.failure_message or "")
            shown = not case.hidden or isinstance(error, Halted)
            return _not_yet(question, error if shown else _concealed(error))
    return Verdict(question.name, CORRECT)


def _not_yet(question: Question, failure: Failed) -> Verdict:
    return Verdict(
        question.name,
        NOT_YET,
        failure.seen,
        failure.advice,
        failure.mistake,
        failure.subject,
        halted=isinstance(failure, Halted),
        evidence=failure.evidence,
    )


def _concealed(failure: Failed) -> Failed:
    """Even an error's text could carry a hidden input out, so none of it is shown."""
    return Failed(
        "your answer passes the notebook's examples, but not another input of the same kind.",
        "Typed-in results earn no marks: the result must be computed from the parameters.",
        TYPED_IN,
        failure.subject,
    )


def _not_attempted(question: Question, env: Env) -> Verdict:
    answers = env.variant.answers[question.name]
    listed = ", ".join(f"`{name}`" for name in answers)
    for result in env.variant.results[question.name]:
        if matches(env.get(result), decode(env.variant.key.right.get(RESULT + result, [])), 0.01):
            seen = f"`{result}` holds values, but {listed} computes nothing."
            advice = "Typed-in results earn no marks: write the function."
            return Verdict(question.name, NOT_YET, seen, advice, TYPED_IN, answers[0])
    if all(env.asked[name] is MISSING for name in answers):
        seen = f"the cell that defines {listed} has not run, or stopped with an error."
    else:
        seen = f"fill in {listed}, then run that cell."
    return Verdict(question.name, NOT_ATTEMPTED, seen, subject=answers[0])


def _changed_note(env: Env) -> list[str]:
    try:
        changed = ", ".join(f"`{name}`" for name in env.changed())
    except Failed:  # a note is not worth a mark
        return []
    if not changed:
        return []
    return [
        f"Note: {changed} no longer holds what the notebook gave you. Undo that change, then run "
        "the given cell that sets it, and the cells after it."
    ]


def point_to_cause(
    verdict: Verdict, variant: Variant, verdict_of: Callable[[str], Verdict]
) -> None:
    """Says so when an answer fails because it calls an earlier one that is wrong."""
    if verdict.state != NOT_YET:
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
