"""Our own words for a mistake's name. A trail is a student's file, so its text is never shown."""

from collections.abc import Iterable

from ..checking import diagnose
from ..checking.slips import QUESTIONS
from .plan import Slipup

# What the checks can find in any question.
GENERAL = {
    diagnose.TYPED_IN: "Compute the result from the parameters.",
    diagnose.ONLY_THE_EXAMPLES: "Does a size, a value or an order suit only the examples?",
    diagnose.RAISED: "Read the error's last line first.",
    diagnose.ALTERED: "Work on a `.copy()`.",
    diagnose.NAME_REUSED: "Give the variable another name, and run the answer's cell again.",
    diagnose.OUT_OF_ORDER: "What should they be in order of, and which way round?",
    "a shadowed builtin": "A variable called `sum` or `max` hides Python's own.",
    "unfinished": "There is still a `...` to replace.",
    "a global in place of a parameter": "Inside a function, use what it is passed.",
    "printed, not returned": "`print` only shows a value. Hand it back with `return`.",
    "no return": "End the function with a `return` that every path reaches.",
    "unseeded randomness": "A scikit-learn model takes `random_state=seed`.",
    "an undefined name": "A name must be set before it is used.",
    "no brackets": "A function is named but never called. Add its `()`.",
    "a list outside the function": "It keeps what earlier calls put in it. Make it inside.",
    "rounded": "Return the full value.",
    "^ for a power": "In Python `^` is not a power. Write `**`.",
    "return inside the loop": "The loop then runs only once. Move the `return` left.",
    "append outside the loop": "It then runs only once. Indent it.",
    "not a number": "Type one number, with a point for decimals.",
    "not one of the options": "Choose one of the options, in quotes.",
    "too few decimals": "Keep more decimals.",
    "a percentage": "Divide it by a hundred.",
    **{f"a slip: {kind}": question for kind, question in QUESTIONS.items()},
    **{name: advice for _, name, advice in diagnose.FAMILIAR},
}


def explain(name: str, known: Iterable[Slipup]) -> Slipup | None:
    """None for a wrong answer that no check recognised."""
    own = {one.name: one for one in reversed(list(known))}
    if name in own or name in GENERAL:
        return own.get(name) or Slipup(name, GENERAL[name])
    # Where several mistakes give one value, the check names them all.
    if some := [one for one in own.values() if f" or {one.name} or " in f" or {name} or "]:
        some.sort(key=lambda one: name.index(one.name))
        names, hints = (one.name for one in some), (one.hint for one in some)
        return Slipup(", or ".join(names), " ".join(hints), some[0].example)
    return None
