"""Says in a sentence what a failed call gave, and what it should have given."""

import re

from .call import Call
from .comparing.containers import WrongForm
from .comparing.describe import describe, preview_with_labels
from .comparing.differences import Difference
from .source_clues import returned_names

SHORT = 60  # characters: a longer right answer would bury the advice that follows it
# One step into a result: a position such as [1], or a label such as ['test'].
STEP = re.compile(r"\[(?:(?P<position>\d+)|'?(?P<label>[^\]']*)'?)\]")


def what_it_gave(call: Call) -> str:
    """Words the error or the wrong value that a call gave."""
    if call.outcome.error:
        return f"{call.slot.shown} stopped with {call.outcome.error}."
    if call.outcome.value is None:
        return f"{call.slot.shown} returned nothing."
    fault = call.fault_in(call.outcome.value)
    assert fault is not None
    if isinstance(fault, WrongForm):
        return _word_wrong_form(call, fault)
    return _word_difference(call, fault)


def _word_wrong_form(call: Call, problem: WrongForm) -> str:
    """Says what form the value had, and adds the right value where that helps."""
    part = name_part(call.function.source, problem.where)
    seen = f"{call.slot.shown} gave {problem}{part}."
    whole = preview_with_labels(call.want)
    if whole == describe(call.want):  # a table is too large to show
        return seen
    if not part:
        return f"{seen} It should give {whole}."
    if len(whole) > SHORT:
        return seen
    return f"{seen} In all, it should give {whole}."


def _word_difference(call: Call, difference: Difference) -> str:
    """Shows both values, with the fewest digits that tell them apart."""
    part = name_part(call.function.source, difference.where)
    for digits in (4, 8, 12):
        got = preview_with_labels(difference.got, digits)
        want = preview_with_labels(difference.want, digits)
        if got != want:
            break
    return f"{call.slot.shown} gave {got}{part}, and should give {want}."


def name_part(source: str, where: str) -> str:
    """Puts a place in a function's result into words, or gives "" for the whole result.

    If the source ends in `return cuts, scores`, then `[1][0]` gives " for item 1 of `scores`".
    """
    steps = STEP.findall(where)
    if not steps:
        return ""
    words = [f"item {int(position) + 1}" if position else f"`{label}`" for position, label in steps]
    first_position, _ = steps[0]
    if first_position and (name := returned_names(source).get(int(first_position))):
        words[0] = f"`{name}`"
    return f" for {' of '.join(reversed(words))}"
