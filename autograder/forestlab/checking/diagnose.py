"""Recognises why a function gave the wrong thing, as a teaching assistant would."""

import re
from dataclasses import dataclass
from typing import Any

from .compare import Difference, WrongForm, conform, difference, matches, preview
from .env import Env, Failed, Function, Outcome
from .key import Kind, Slot
from .plain import Opaque, decode, encode
from .reading import CLASS_NAME, name_part, parameters, visible_slip

TYPED_IN = "results typed in"
RAISED = "an error in the answer"
ALTERED = "changed its input"
NAME_REUSED = "a function's name reused"
ROUNDING = 0.051  # what rounding to one place can move a number by
CALLABLES = ("builtin_function_or_method", "method", "function")  # as Python names their types


@dataclass(frozen=True)
class Call:
    slot: Slot
    function: Function
    outcome: Outcome
    want: Any
    tolerance: float


def diagnose(env: Env, call: Call, tip: str) -> Failed:
    if not call.outcome.error and matches(call.outcome.value, call.want, call.tolerance):
        return Failed(
            f"{call.slot.shown} gave the right result, but changed the data that it was passed.",
            "That would spoil the data for later cells. Work on a copy, made with `.copy()`.",
            ALTERED,
        )
    source, reads = call.function.source, call.function.reads
    cause = (
        _shadowed_builtin(call)
        or _global_used(env, call)
        or visible_slip(source, lambda name: name in reads and isinstance(env.get(name), Function))
        or _known_mistake(env, call)
        or _slip(env, call)
    )
    mistake, advice = cause or ("", tip)
    if call.outcome.error and not mistake:
        mistake = RAISED
    return Failed(_seen(call), advice, mistake)


def _seen(call: Call) -> str:
    got = call.outcome.value
    if call.outcome.error:
        return f"{call.slot.shown} stopped with {call.outcome.error}."
    if got is None:
        return f"{call.slot.shown} returned nothing."
    try:
        found = difference(conform(got, call.want), call.want, call.tolerance)
    except WrongForm as problem:
        part = name_part(call.function.source, problem.where)
        whole = "In all, it" if part else "It"
        return f"{call.slot.shown} gave {problem}{part}. {whole} should give {preview(call.want)}."
    assert found is not None
    digits = 4 if preview(found.got) != preview(found.want) else 8
    part = name_part(call.function.source, found.where)
    got_text, want_text = preview(found.got, digits), preview(found.want, digits)
    return f"{call.slot.shown} gave {got_text}{part}, and should give {want_text}."


def _shadowed_builtin(call: Call) -> tuple[str, str] | None:
    if call.outcome.error and call.function.shadowed:
        return "a shadowed builtin", shadow_advice(call.function.shadowed[0])
    return None


def shadow_advice(name: str) -> str:
    return (
        f"You used `{name}` as a variable, which hides Python's own `{name}`: run `del {name}` in "
        "a new cell, and give your variable another name."
    )


def _global_used(env: Env, call: Call) -> tuple[str, str] | None:
    given = env.variant.given_names() - set(env.variant.shared.get(call.function.name, []))
    return next((_uses_global(name) for name in call.function.reads if name in given), None)


def _uses_global(name: str) -> tuple[str, str]:
    return "a global in place of a parameter", (
        f"It uses the notebook's `{name}`, whatever it is passed. "
        "Inside the function, use the parameters on its `def` line, and what you make from them."
    )


def _known_mistake(env: Env, call: Call) -> tuple[str, str] | None:
    """The author's wrong attempt that gave this output, or else went wrong in the same place."""
    if call.outcome.error:
        return None
    attempts = [(known, decode(known["value"])) for known in env.variant.key.mistakes(call.slot)]
    for known, theirs in attempts:
        if matches(call.outcome.value, theirs, call.tolerance):
            return known["name"], known["hint"]
    own = _departure(call.outcome.value, call)
    if own and own.where and not isinstance(own.got, int | str):  # those coincide by chance
        for known, theirs in attempts:
            other = _departure(theirs, call)
            if other and other.where == own.where and matches(own.got, other.got, call.tolerance):
                return known["name"], known["hint"]
    return None


def _departure(value: Any, call: Call) -> Difference | None:
    try:
        return difference(conform(value, call.want), call.want, call.tolerance)
    except WrongForm:
        return None


def _slip(env: Env, call: Call) -> tuple[str, str] | None:
    """A mistake that can be made in any question."""
    outcome, function = call.outcome, call.function
    if function.holes:
        return "unfinished", f"There is still a `...` to replace in `{function.name}`."
    if outcome.value is None and not outcome.error:
        if outcome.printed:
            return (
                "printed, not returned",
                "`print` only shows a value. Hand it back with `return`.",
            )
        return "no return", "End the function with a `return` that every path reaches."
    if outcome.undefined:
        listed = ", ".join(f"`{name}`" for name in parameters(function.source))
        return "an undefined name", (
            f"`{function.name}` is passed {listed}. " * bool(listed)
            + "Any other name must be set before it is used. Check its spelling too."
        )
    if _is_uncalled(call):
        return "no brackets", "A function or a method is named but never called. Add its `()`."
    for name in function.reads:
        if isinstance(value := env.get(name), Opaque) and CLASS_NAME.fullmatch(value.kind):
            return _uses_global(name)  # such as a model that an earlier cell fitted
    if outcome.error:
        return None
    if _repeats_another_answer(env, call):
        return TYPED_IN, (
            "That is the answer for a different input. Typed-in results earn no marks: "
            "compute the result from the parameters."
        )
    if outcome.altered:
        return ALTERED, "It also changed the data that it was passed. Work on a `.copy()`."
    if not outcome.random and (kept := _collects_in(env, call)):
        return "a list outside the function", (
            f"`{kept}` is made outside the function, so it keeps what earlier calls put in it. "
            "Make it inside."
        )
    if outcome.random or not _same_text(function.observe(*call.slot.args).value, outcome.value):
        return "unseeded randomness", (
            "It draws random numbers without the seed, so every run differs. "
            "Pass the seed wherever the task says, as in `random_state=seed`."
        )
    if "round(" in function.source and matches(outcome.value, call.want, ROUNDING):
        return "rounded", "That is close. Return the full value, without rounding."
    return None


def _is_uncalled(call: Call) -> bool:
    """A function stands where its result should: in the answer, or in Python's complaint."""
    if call.outcome.error:
        return any(f"'{kind}'" in call.outcome.error for kind in CALLABLES)
    try:
        conform(call.outcome.value, call.want)
    except WrongForm as problem:
        return isinstance(problem.got, Opaque) and problem.got.kind in CALLABLES
    return False


def _collects_in(env: Env, call: Call) -> str:
    added_to = re.findall(r"(\w+)\.(?:append|add|extend)\(", call.function.source)
    outside = (name for name in added_to if name in call.function.reads)
    return next((name for name in outside if isinstance(env.get(name), list | frozenset)), "")


def _same_text(first: Any, second: Any) -> bool:
    return repr(encode(first)) == repr(encode(second))


def _repeats_another_answer(env: Env, call: Call) -> bool:
    """It gave the right answer to another of its inputs, or the section's result."""
    name, got = call.function.name, call.outcome.value
    if isinstance(got, int | str) or (isinstance(got, float) and got in (0, 0.5, 1)):
        return False  # such values coincide by chance
    key = env.variant.key
    others = map(decode, key.values(Kind.CALL, name) + key.values(Kind.RESULT))
    return any(matches(got, other, 1e-4) for other in others) and not matches(got, call.want, 1e-4)
