"""Recognises why a function gave the wrong thing, as a teaching assistant would."""

from dataclasses import dataclass
from typing import Any

from .compare import WrongForm, conform, difference, matches, preview
from .env import Env, Failed, Function, Outcome
from .plain import decode, encode
from .variant import RESULT

TYPED_IN = "results typed in"
RAISED = "an error in the answer"
ALTERED = "changed its input"
ROUNDING = 0.0051  # what rounding to two places can move a number by


@dataclass(frozen=True)
class Call:
    shown: str
    function: Function
    args: tuple[Any, ...]
    outcome: Outcome
    want: Any
    tolerance: float


def diagnose(env: Env, call: Call, tip: str) -> Failed:
    if not call.outcome.error and matches(call.outcome.value, call.want, call.tolerance):
        return Failed(
            f"{call.shown} gave the right result, but changed the data that it was passed.",
            "That would spoil the data for later cells. Work on a copy, made with `.copy()`.",
            ALTERED,
        )
    cause = _global_used(env, call) or _known_mistake(env, call) or _slip(env, call)
    mistake, advice = cause or ("", tip)
    if call.outcome.error and not mistake:
        mistake = RAISED
    return Failed(_seen(call), advice, mistake)


def _seen(call: Call) -> str:
    got = call.outcome.value
    if call.outcome.error:
        return f"{call.shown} stopped with {call.outcome.error}."
    if got is None:
        return f"{call.shown} returned nothing."
    try:
        found = difference(conform(got, call.want), call.want, call.tolerance)
    except WrongForm as problem:
        return f"{call.shown} gave {problem}. It should give {preview(call.want)}."
    assert found is not None
    digits = 4 if preview(found.got) != preview(found.want) else 8
    part = f"`result{found.where}` = " if found.where else ""
    got_text, want_text = preview(found.got, digits), preview(found.want, digits)
    return f"{call.shown} gave {part}{got_text}, and should give {want_text}."


def _global_used(env: Env, call: Call) -> tuple[str, str] | None:
    allowed = env.variant.shared.get(call.function.name, [])
    for name in call.function.reads:
        if name in env.variant.data and name not in allowed:
            return "a global in place of a parameter", (
                f"It uses the notebook's `{name}`, whatever it is passed. "
                "Inside the function, use the parameters on its `def` line."
            )
    return None


def _known_mistake(env: Env, call: Call) -> tuple[str, str] | None:
    """The author's wrong attempt that gave this same output, if there is one."""
    for known in env.variant.key.wrong.get(call.shown, []):
        theirs = decode(known["value"])
        if not call.outcome.error and matches(call.outcome.value, theirs, call.tolerance):
            return known["name"], known["hint"]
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
    if "NameError" in outcome.error:
        return "an undefined name", "Check that name's spelling, and run the cell that defines it."
    if outcome.error:
        return None
    if _repeats_another_answer(env, call):
        return TYPED_IN, (
            "That is the answer for a different input. Typed-in results earn no marks: "
            "compute the result from the parameters."
        )
    if outcome.altered:
        return ALTERED, "It also changed the data that it was passed. Work on a `.copy()`."
    if outcome.random or _varies(call):
        return "unseeded randomness", (
            "It draws random numbers without the seed, so every run differs. "
            "Pass the seed wherever the task says, as in `random_state=seed`."
        )
    if matches(outcome.value, call.want, ROUNDING) and _is_rounded(encode(outcome.value)):
        return "rounded", "That is close. Return the full value, without rounding."
    return None


def _varies(call: Call) -> bool:
    return not _same_text(call.function.observe(*call.args).value, call.outcome.value)


def _same_text(first: Any, second: Any) -> bool:
    return repr(encode(first)) == repr(encode(second))


def _repeats_another_answer(env: Env, call: Call) -> bool:
    """It gave the right answer to another of its inputs, or the section's result."""
    name, got = call.function.name, call.outcome.value
    if isinstance(got, int | str) or (isinstance(got, float) and got in (0, 0.5, 1)):
        return False  # such values coincide by chance
    labels = (f"`{name}(", f"`{name}` ", RESULT)
    right = env.variant.key.right
    others = (decode(value) for label, value in right.items() if label.startswith(labels))
    return any(matches(got, other, 1e-4) for other in others) and not matches(got, call.want, 1e-4)


def _is_rounded(encoded: Any) -> bool:
    if isinstance(encoded, dict | list):
        return all(map(_is_rounded, encoded.values() if isinstance(encoded, dict) else encoded))
    return not isinstance(encoded, float) or encoded == round(encoded, 5)
