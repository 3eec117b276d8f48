"""Recognises why a function gave the wrong thing, as a teaching assistant would."""

import contextlib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..model.key import Kind
from ..model.plain import Opaque, decode, encode
from .comparing.compare import ANOTHER_ORDER, Difference, matches
from .comparing.containers import WrongForm
from .comparing.describe import CALLABLES, describe, preview_with_labels
from .env import Env, Failed, Function, Outcome
from .slots import ComparedSlot, one_of
from .small_edits import MENDS_AN_ERROR, QUESTIONS
from .source_clues import CLASS_NAME, is_typed_in, name_part, parameters, visible_slip

TYPED_IN = "results typed in"
ONLY_THE_EXAMPLES = "suits only the examples"
RAISED = "an error in the answer"
ALTERED = "changed its input"
NAME_REUSED = "a function's name reused"
OUT_OF_ORDER = "another order"
ROUNDING = 0.051  # what rounding to one place can move a number by
SHORT = 60  # characters
FAMILIAR = [
    (
        "NotFittedError",
        "not fitted",
        "The model has not learned anything yet. Fit it before you score it or predict with it.",
    ),
    (
        r"for \+: 'int' and 'list'",
        "sum of lists",
        "Python's `sum` adds numbers, and was given lists of them. `np.sum` adds up all of those.",
    ),
    (
        r"unsupported operand.*'list' and '(int|float)'",
        "arithmetic on a list",
        "Arithmetic on every item at once needs a numpy array, and that is a plain list.",
    ),
    (
        "inconsistent numbers of samples|Number of labels=",
        "rows and labels differ",
        "The table and the labels have different numbers of rows. Do they belong together?",
    ),
    (
        # Only where the quoted line has one: a library may be the one that asked.
        r"truth value of (an array|a Series).*`[^`]*\b(if|elif|while|and|or|not)\b[^`]*`",
        "an if on an array",
        "`if`, `and`, `or` and `not` take one True or False, and were given one for each row. "
        "To turn all of those round, write `~` before them.",
    ),
    (
        "RecursionError",
        "endless recursion",
        "It never stops calling itself. Does each call get a smaller task, and does that end?",
    ),
    (
        "Expected (a )?2",
        "not a table",
        "The model wants a table of rows, and got one row or column.",
    ),
    (
        r"__init__\(\) takes 1 positional",
        "a setting without its name",
        "Give each of the model's settings by name, as in `name=value`.",
    ),
]


@dataclass(frozen=True)
class Call:
    slot: ComparedSlot
    function: Function
    outcome: Outcome
    want: Any
    errors: Sequence[tuple[str, ...]] = ()  # the test file's own, in the form of FAMILIAR

    def is_right(self, value: Any) -> bool:
        return self.slot.terms.matches(value, self.want)

    def departure(self, value: Any) -> Difference | None:
        """Finds where a value first differs from the key. Raises WrongForm."""
        terms = self.slot.terms
        return terms.difference(terms.conform(value, self.want), self.want)


Cause = tuple[str, str] | None  # the mistake's name, and what to say


def diagnose(env: Env, call: Call, tip: str) -> Failed:
    """The first of RULES that knows the cause speaks."""
    if not call.outcome.error and call.is_right(call.outcome.value):
        return Failed(
            f"{call.slot.shown} gave the right result, but changed the data that it was passed.",
            "That would spoil the data for later cells. Work on a copy, made with `.copy()`.",
            ALTERED,
        )
    causes = filter(None, (rule(env, call) for rule in RULES))
    mistake, advice = next(causes, (RAISED if call.outcome.error else "", tip))
    return Failed(what_it_gave(call), advice, mistake)


def what_it_gave(call: Call) -> str:
    got = call.outcome.value
    if call.outcome.error:
        return f"{call.slot.shown} stopped with {call.outcome.error}."
    if got is None:
        return f"{call.slot.shown} returned nothing."
    try:
        found = call.departure(got)
    except WrongForm as problem:
        part = name_part(call.function.source, problem.where)
        seen, whole = f"{call.slot.shown} gave {problem}{part}.", preview_with_labels(call.want)
        if whole == describe(call.want):  # a table is too large to show
            return seen
        if part and len(whole) > SHORT:  # the part says enough, and the advice must not be buried
            return seen
        return f"{seen} {'In all, it' if part else 'It'} should give {whole}."
    assert found is not None
    part = name_part(call.function.source, found.where)
    for digits in (4, 8, 12):  # the fewest that show a difference
        got_text, want_text = (preview_with_labels(x, digits) for x in (found.got, found.want))
        if got_text != want_text:
            break
    return f"{call.slot.shown} gave {got_text}{part}, and should give {want_text}."


def shadowed_builtin(env: Env, call: Call) -> Cause:
    if call.outcome.error and call.function.shadowed:
        return "a shadowed builtin", shadow_advice(call.function.shadowed[0])
    return None


def shadow_advice(name: str) -> str:
    return (
        f"You used `{name}` as a variable, which hides Python's own `{name}`: run `del {name}` in "
        "a new cell, and give your variable another name."
    )


def unfinished(env: Env, call: Call) -> Cause:
    if call.function.holes:
        return "unfinished", f"There is still a `...` to replace in `{call.function.name}`."
    return None


def typed_in(env: Env, call: Call) -> Cause:
    """Said only where the output does not come from the input."""
    key = env.variant.key
    others = [*map(decode, key.values(Kind.CALL, call.function.name) + key.values(Kind.RESULT))]
    repeats = not call.outcome.error and any(matches(call.outcome.value, x, 1e-4) for x in others)
    if repeats and is_typed_in(call.function.source, others) and not global_used(env, call):
        return TYPED_IN, (
            "That is the answer for a different input. Typed-in results earn no marks: "
            "compute the result from the parameters."
        )
    return None


def global_used(env: Env, call: Call) -> Cause:
    given = env.variant.given_names() - set(env.variant.shared.get(call.function.name, []))
    return next((_uses_global(name) for name in call.function.reads if name in given), None)


def _uses_global(name: str) -> Cause:
    return "a global in place of a parameter", (
        f"It uses the notebook's `{name}`, whatever it is passed. "
        "Inside the function, use the parameters on its `def` line, and what you make from them."
    )


def visible_in_source(env: Env, call: Call) -> Cause:
    source, reads = call.function.source, call.function.reads
    return visible_slip(source, lambda name: name in reads and isinstance(env.get(name), Function))


def nothing_returned(env: Env, call: Call) -> Cause:
    if call.outcome.value is not None or call.outcome.error or "return " in call.function.source:
        return None
    if call.outcome.printed:
        return "printed, not returned", "`print` only shows a value. Hand it back with `return`."
    return "no return", "End the function with a `return` that every path reaches."


def unseeded(env: Env, call: Call) -> Cause:
    """Before the known mistakes, which a random result may equal by chance."""
    outcome = call.outcome
    if outcome.error or _collects_in(env, call):
        return None
    if outcome.random or not _same_text(
        call.function.observe(*call.slot.args).value, outcome.value
    ):
        return "unseeded randomness", (
            "Something random in it has no seed, so every run differs. Use what it is passed: "
            "a scikit-learn model takes `random_state=seed`."
        )
    return None


def known_mistake(env: Env, call: Call) -> Cause:
    """The author's wrong attempts that gave this very output."""
    same = (known for known, theirs in _attempts(env, call) if _same_wrong(call, theirs))
    return one_of(list(same))


def _attempts(env: Env, call: Call) -> list[tuple[dict[str, Any], Any]]:
    known = () if call.outcome.error else env.variant.key.mistakes(call.slot)
    return [(one, decode(one["value"])) for one in known]


def _same_wrong(call: Call, theirs: Any) -> bool:
    return call.slot.terms.matches(call.outcome.value, theirs)


def undefined_name(env: Env, call: Call) -> Cause:
    if not call.outcome.undefined:
        return None
    listed = ", ".join(f"`{name}`" for name in parameters(call.function.source))
    return "an undefined name", (
        f"`{call.function.name}` is passed {listed}. " * bool(listed)
        + "Any other name must be set before it is used. Check its spelling too."
    )


def not_called(env: Env, call: Call) -> Cause:
    """A function stands where its result should: in the answer, or in Python's complaint."""
    found = any(f"'{kind}'" in call.outcome.error for kind in CALLABLES)
    try:
        call.departure(call.outcome.value)
    except WrongForm as problem:
        found |= isinstance(problem.got, Opaque) and problem.got.kind in CALLABLES
    advice = "A function or a method is named but never called. Add its `()`."
    return ("no brackets", advice) if found else None


def small_edit(env: Env, call: Call) -> Cause:
    """One small edit of one of the student's own lines makes this example right."""
    # Many an edit would give a small count or a class by chance.
    is_easy = isinstance(call.want, int | str)
    if is_easy and not call.outcome.error:
        return None
    name, args = call.function.name, [encode(arg) for arg in call.slot.args]
    tried = env.observer.edited(name, args, env.variant.skeletons.get(name, []))
    for row in tried if isinstance(tried, list) else ():
        match row:
            case [str(kind), str(line), value] if kind in (
                MENDS_AN_ERROR if is_easy else QUESTIONS
            ):
                with contextlib.suppress(ValueError):
                    if call.is_right(decode(value)):
                        return f"a slip: {kind}", f"Look at `{line[:120]}`. {QUESTIONS[kind]}"
    return None


def familiar_error(env: Env, call: Call) -> Cause:
    """Errors whose own words say little to a beginner."""
    seen = what_it_gave(call)
    for pattern, name, advice, *own_id in (*call.errors, *FAMILIAR):
        if re.search(pattern, seen):
            return (own_id[0] if own_id else name), advice
    return None


def global_model(env: Env, call: Call) -> Cause:
    """Such as a forest that an earlier cell fitted."""
    for name in call.function.reads:
        if isinstance(value := env.get(name), Opaque) and CLASS_NAME.fullmatch(value.kind):
            return _uses_global(name)
    return None


def changed_input(env: Env, call: Call) -> Cause:
    advice = "It also changed the data that it was passed. Work on a `.copy()`."
    return (ALTERED, advice) if call.outcome.altered and not call.outcome.error else None


def outside_list(env: Env, call: Call) -> Cause:
    if not call.outcome.error and (kept := _collects_in(env, call)):
        return "a list outside the function", (
            f"`{kept}` is made outside the function, so it keeps what earlier calls put in it. "
            "Make it inside."
        )
    return None


def _collects_in(env: Env, call: Call) -> str:
    added_to = re.findall(r"(\w+)\.(?:append|add|extend)\(", call.function.source)
    outside = (name for name in added_to if name in call.function.reads)
    return next((name for name in outside if isinstance(env.get(name), list | frozenset)), "")


def rounded(env: Env, call: Call) -> Cause:
    loosely = replace(call.slot.terms, tolerance=ROUNDING)
    if "round(" in call.function.source and loosely.matches(call.outcome.value, call.want):
        return "rounded", "That is close. Return the full value, without rounding."
    return None


def out_of_order(env: Env, call: Call) -> Cause:
    try:
        call.departure(call.outcome.value)
    except WrongForm as problem:
        if str(problem) == ANOTHER_ORDER:
            return OUT_OF_ORDER, "What should they be in order of, and which way round?"
    return None


def known_in_part(env: Env, call: Call) -> Cause:
    """The author's wrong attempts that first went wrong in the same place, with the same value."""
    own = _departure(call.outcome.value, call)
    if not own or not own.where or isinstance(own.got, int | str):  # those coincide by chance
        return None
    same = [
        known
        for known, theirs in _attempts(env, call)
        if (other := _departure(theirs, call))
        and other.where == own.where
        and matches(own.got, other.got, call.slot.terms.tolerance)
    ]
    return one_of(same)


def _departure(value: Any, call: Call) -> Difference | None:
    try:
        return call.departure(value)
    except WrongForm:
        return None


def _same_text(first: Any, second: Any) -> bool:
    return repr(encode(first)) == repr(encode(second))


# What is certain comes first, then what the author foresaw, then what a search can find.
RULES: list[Callable[[Env, Call], Cause]] = [
    shadowed_builtin,
    unfinished,
    global_used,
    visible_in_source,
    nothing_returned,
    typed_in,
    global_model,
    outside_list,
    unseeded,
    known_mistake,
    not_called,
    rounded,
    out_of_order,
    known_in_part,
    familiar_error,
    small_edit,
    undefined_name,
    changed_input,
]
