"""Finds our own words for a mistake that a trail records.

A trail comes from a student's file, so its own text is never shown.
"""

from collections.abc import Iterable

from ...checking import diagnose
from ...checking.mistake_ids import EITHER
from ...checking.small_edits import QUESTIONS
from ...checking.trail import MAX_TEXT
from ...model.plan import PlannedMistake

# The hint for each mistake that the checks can find in any question, by the id that trails hold.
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


def explain(recorded: str, known: Iterable[PlannedMistake]) -> PlannedMistake | None:
    """Finds the mistake that a trail has recorded, or None if no check recognised the answer.

    A trail holds a mistake's id. One of format 2 holds its name, so that is tried next.
    """
    last_first = list(known)[::-1]  # so that the first of several with one id wins
    by_record = {one.name: one for one in last_first} | {one.id: one for one in last_first}
    for record, mistake in by_record.items():
        if record[:MAX_TEXT] == recorded:
            return mistake
    if recorded in GENERAL:
        return PlannedMistake(recorded, recorded, GENERAL[recorded])
    return _explain_several(recorded, by_record)


def _explain_several(recorded: str, by_record: dict[str, PlannedMistake]) -> PlannedMistake | None:
    """Joins the mistakes in a record that lists several, as it does where they give one value."""
    padded = f"{EITHER}{recorded}{EITHER}"
    records = [record for record in by_record if f"{EITHER}{record}{EITHER}" in padded]
    records.sort(key=recorded.index)
    mistakes = list(dict.fromkeys(by_record[record] for record in records))
    if not mistakes:
        return None
    return PlannedMistake(
        id=EITHER.join(one.id for one in mistakes),
        name=", or ".join(one.name for one in mistakes),
        hint=" ".join(one.hint for one in mistakes),
        example=mistakes[0].example,
    )
