"""Trouble that lies in the kernel's state, and not in an answer."""

import traceback
from typing import Any

from ..checking.diagnose import shadow_advice
from ..checking.verdict import State, Verdict
from ..checking.workspace import shadowed_builtins, undefined_name
from ..model.variant import Variant
from .gathering.origins import Origins

UNRUN = "cells not run"
RUN_ABOVE = (
    "If the kernel was restarted: run the cells above. In Colab, choose Runtime > Run before; in "
    "JupyterLab, Run > Run All Above Selected Cell."
)


def for_verdict(verdict: Verdict, variant: Variant, origins: Origins) -> Verdict:
    """The verdict, or what stands in its way."""
    name = verdict.question
    for answer in variant.answers[name]:
        if origins.failed(answer) and (verdict.correct or verdict.subject == answer):
            seen = f"the cell that sets `{answer}` stopped with an error when it last ran."
            advice = "Read the last line of that error, mend the cell, and run it again."
            return Verdict(name, State.NOT_YET, seen, advice, subject=answer)
    unrun = _unrun(variant.set_above(name), origins)
    if verdict.undefined in unrun:
        verdict.advice, verdict.mistake = _comes_from_above(verdict.undefined), UNRUN
    elif verdict.undefined in variant.answers[name] and unrun:
        verdict.advice = RUN_ABOVE
    return verdict


def is_unrun(verdict: Verdict) -> bool:
    blank = verdict.state is State.NOT_ATTEMPTED
    return verdict.mistake == UNRUN or (blank and bool(verdict.undefined))


def for_error(result: Any, variant: Variant, origins: Origins) -> str:
    """For a cell that has just failed. Empty where its own traceback says it best."""
    error = result.error_in_exec
    if isinstance(error, TypeError) and "not callable" in str(error):
        frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
        own = [frame for frame in frames if frame.f_globals is origins.namespace]
        read = own[-1].f_code.co_names if own else ()
        if shadowed := shadowed_builtins(read, origins.namespace):
            return shadow_advice(shadowed[0])
    given = [name for names in variant.prepared.values() for name in names]
    name = undefined_name(error)
    if name in _unrun(given, origins):
        return _comes_from_above(name)
    return _unquoted(name) if name and name not in given and _is_top_level(error) else ""


def _is_top_level(error: BaseException) -> bool:
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    return frame.f_locals is frame.f_globals


def _unquoted(name: str) -> str:
    return (
        f"Nothing is called `{name}`. Did you mean it as text, such as an option or a column's "
        "name? That needs quotes. If not, check its spelling, and run the cell that sets it."
    )


def _unrun(names: list[str], origins: Origins) -> list[str]:
    return [name for name in names if name not in origins.namespace and not origins.failed(name)]


def _comes_from_above(name: str) -> str:
    return f"`{name}` comes from a cell that has not run in this kernel. {RUN_ABOVE}"
