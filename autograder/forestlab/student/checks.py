"""The functions that test files call.

No expected value is written in a test file: the build records the solution's, as the key.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from ..checking import typed
from ..checking.call import Call
from ..checking.comparing.compare import Comparison
from ..checking.comparing.describe import preview
from ..checking.comparing.rows import Inputs
from ..checking.diagnose import diagnose
from ..checking.env import MISSING, Env, Failed, Function
from ..checking.mistake_ids import NAME_REUSED, RAISED
from ..checking.slots import ComparedSlot
from ..checking.wording import what_it_gave
from ..model.key import SlotKind
from ..model.plain import decode, encode


def expect_call(
    env: Any,
    name: str,
    *args: Any,
    on: str = "",
    tip: str = "",
    tolerance: float = 0,
    ordered: bool | None = None,
    errors: Sequence[tuple[str, ...]] = (),
) -> None:
    """Fails unless the student's function gives what the solution's does for these arguments.

    `on` names the input where it is too long to show. `tip` is the advice for a failure that no
    known mistake explains. `tolerance` is a difference between numbers that is allowed beyond a
    float's last bits. `ordered` says whether the order of the items counts. `errors` holds a
    pattern, a name, a hint and optionally an id for each usual error.
    """
    env = Env.of(env)
    shown = f"`{name}` on {on}" if on else f"`{name}({', '.join(map(preview, args))})`"
    terms = _terms(env, tolerance, ordered, args)
    slot, function = (
        ComparedSlot(SlotKind.CALL, name, args, shown, name, terms, errors),
        _function(env, name),
    )
    outcome = function.observe(*args)
    want = decode(env.variant.key.expected(slot, outcome))
    right = not outcome.error and terms.matches(outcome.value, want)
    # A hidden case only stops typed-in results: it must not find a new fault in honest work.
    if not right or (outcome.altered and not env.hidden):
        raise _failure(env, Call(slot, function, outcome, want), right, tip)


def _failure(env: Env, call: Call, is_right: bool, tip: str) -> Failed:
    """Words a call that failed. With `is_right`, it failed only by changing its arguments."""
    if env.explains and not env.hidden:
        failure = diagnose(env, call, tip)
    elif env.hidden or is_right:
        failure = Failed(f"{call.slot.shown} is not right.")
    else:
        failure = Failed(what_it_gave(call))
    failure.subject = call.function.name
    if not call.outcome.error:  # by this value, the build learns an author's mistake
        failure.evidence = env.variant.key.id_of(call.slot), encode(call.evidence())
    return failure.after(call.outcome)


def _terms(env: Env, tolerance: float, ordered: bool | None, inputs: Iterable[Any]) -> Comparison:
    """Gives the terms on which a result is compared with the key."""
    if not isinstance(ordered, bool | None):
        raise TypeError(f"`ordered` takes True or False, without quotes, and not {ordered!r}")
    return Comparison(max(tolerance, env.variant.key.rounding), ordered, Inputs(inputs))


def expect_result(
    env: Any,
    result: str,
    name: str,
    *data: str,
    tip: str = "",
    tolerance: float = 0,
    ordered: bool | None = None,
) -> None:
    """Fails unless `result = name(*data)` is right on the section's variables that `data` names.

    The heavy work has been done once, by the notebook. It is done again, on a fresh copy of the
    data, only if that result is missing or wrong.
    """
    env = Env.of(env)
    function = _function(env, name)
    got = env.get(result)
    env.inputs += data
    if undrawn := [variable for variable in data if variable not in env.variant.data]:
        raise LookupError(f"`expect_result` names {undrawn[0]!r}, which variant.py does not draw")
    terms = _terms(env, tolerance, ordered, map(env.variant.load, data))
    slot = ComparedSlot(SlotKind.RESULT, result, function=name, terms=terms)
    want = decode(env.variant.key.expected(slot, got))
    if terms.matches(got, want):
        env.results[result] = terms.conform(got, want)
        return
    outcome = function.observe(*(env.variant.load(variable) for variable in data))
    if outcome.error:
        seen = f"On your section's data, `{name}` stopped with {outcome.error}."
        raise Failed(seen, tip, RAISED, name).after(outcome)
    if not terms.matches(outcome.value, want):
        seen = f"`{name}` is right on the small examples, but not on your section's data."
        advice = "Look for a size, a name or a value in it that suits only the small examples."
        raise Failed(seen, tip or advice, subject=name)
    env.results[result] = terms.conform(outcome.value, want)
    env.stale[result] = f"{result} = {name}({', '.join(data)})"


def expect_number(env: Any, name: str, *, within: float = 0, tip: str = "") -> None:
    """Fails unless a typed number is within this much of the solution's."""
    env = Env.of(env)
    value = typed.read_number(name, _filled(env, name))
    typed.judge_number(env, name, value, within, tip)


def expect_choice(env: Any, name: str, options: list[str], *, tip: str = "") -> None:
    """Fails unless a typed word is the solution's, out of these options."""
    env = Env.of(env)
    value = typed.read_choice(name, _filled(env, name), options)
    typed.judge(env, name, value, [value], tip)


def answer_to(env: Any, name: str) -> Any:
    """Gives a student's variable as plain data, for a question with many right answers."""
    return _filled(Env.of(env), name)


def section_data(env: Any, *names: str) -> Any:
    """Gives fresh copies of drawn variables, as `grader.load` does."""
    return Env.of(env).variant.load(*names)


def expect_that(
    holds: Any, seen: str, advice: str = "", mistake: str = "", *, id: str = ""
) -> None:
    """Fails unless `holds` is true, as `assert` does.

    `seen` says what is wrong, and `advice` what to try. The wrap-up shows it under the name
    `mistake`, and counts it by `id`, which is that name unless one is given.
    """
    if not holds:
        raise Failed(seen, advice, id or mistake)


def _filled(env: Env, name: str) -> Any:
    """Gives a student's value or function, and fails if it is still blank."""
    if env.is_blank(name):
        state = "is not defined" if env.asked[name] is MISSING else "is still to do"
        raise Failed(f"`{name}` {state}.", "Fill it in, and run its cell again.", subject=name)
    return env.get(name)


def _function(env: Env, name: str) -> Function:
    """Gives a student's function, and fails if its name holds something else."""
    value = _filled(env, name)
    if not isinstance(value, Function):
        raise Failed(
            f"`{name}` should be a function, but it holds {preview(value)}.",
            "If you used the name for something else, rename that and run the answer's cell again.",
            NAME_REUSED,
            name,
        )
    return value
