"""Typed answers, compared by salted digest so that the notebook does not hold them.

This is a deterrent only: there are few possible answers, and a loop can try them all.
"""

import hashlib
import math
import numbers
import re
import unicodedata
from dataclasses import dataclass
from typing import Any

from ..model.key import Kind, Slot
from .comparing.compare import conform
from .comparing.containers import WrongForm
from .comparing.describe import preview
from .env import Env, Failed, Function
from .slots import one_of

STEPS = 20  # grid points on each side of a number, out to its tolerance
MOST_ROUNDING = 10  # in tolerances: a number that is rounded further is only a guess
# As in "k = 19", "depth 3", "$40", "86.5%" and "12.5 minutes".
WITH_NAME_OR_UNIT = re.compile(
    r"(?P<name>[^\W\d][\w ]*?(?:\s*[=:]|\s)|)\s*(?P<sign>[-+]?)[$€£¥]?\s*"
    r"(?P<number>[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)"
    r"\s*(?P<unit>(?:[^\W\d_]|[%°$€£¥/ ])*)\.?"
)
HEDGES = {"or", "not", "to", "than", "over", "under", "above", "below", "least", "most"}
HEDGES |= {"minus", "negative", "sqrt", "pi"}  # which make it another number


@dataclass(frozen=True)
class Typed:
    value: float | str
    digest: str
    within: float


def read_number(name: str, value: Any) -> float:
    try:
        number = _number_in(value) if isinstance(value, str) else float(conform(value, 0.0))
        if math.isfinite(number) and abs(number) < 1e100:
            return number
    except (WrongForm, TypeError, ValueError):
        pass
    pair = isinstance(value, tuple) and len(value) == 2
    comma = (pair and all(isinstance(part, numbers.Integral) for part in value)) or (
        isinstance(value, str) and "," in value
    )
    advice = "Python writes decimals with a point, and large numbers without commas."
    if isinstance(value, Function):
        comma, advice = True, "It is named but never called. Add its `()`."
    seen = f"`{name}` is {preview(value)}, and should be one number."
    raise Failed(seen, advice if comma else "", "not a number", name)


def _number_in(text: str) -> float:
    """Raises ValueError unless it says one number, with at most its name and its unit."""
    tidy = " ".join(unicodedata.normalize("NFKC", text[:200]).replace("−", "-").split())
    found = WITH_NAME_OR_UNIT.fullmatch(tidy)
    if not found:
        raise ValueError(text)
    # Before `=` or `:` any words are a name, as in "area under the curve = 0.9".
    before = "" if found["name"].endswith(("=", ":")) else found["name"]
    if HEDGES & set(f"{before} {found['unit']}".casefold().split()):
        raise ValueError(text)
    return float(found["sign"] + found["number"])


def read_choice(name: str, value: Any, options: list[str]) -> str:
    def bare(text: str) -> list[str]:
        return re.findall(r"[^\s_\-]+", text.casefold().strip().rstrip("."))

    if isinstance(value, str) and value in options:  # two options may differ only in case
        return value
    for option in options:
        if isinstance(value, str) and bare(value) == bare(option):
            return option
    listed = ", ".join(f'"{option}"' for option in options)
    seen = f"`{name}` is {preview(value)}."
    raise Failed(seen, f"Choose one of {listed}, in quotes.", "not one of the options", name)


def near(value: float, within: float, steps: int = STEPS) -> list[str]:
    """The grid point at a number, then the others within the tolerance of it."""
    if not within:
        return [f"{value + 0.0:.10g}"]
    at = round(value * STEPS / within)
    return [str(at + step) for step in sorted(range(-steps, steps + 1), key=abs)]


def judge_number(env: Env, name: str, value: float, within: float, tip: str) -> None:
    readings = near(value, within)
    if not within and value.is_integer() and env.variant.key.format >= 3:
        readings = [f"{value + 0.0:.15g}"]  # every digit of a whole number counts
    try:
        judge(env, name, value, readings, tip, within)
    except Failed as failure:
        if not failure.mistake and within:
            failure.mistake, failure.advice = _near_miss(env, name, value, within) or ("", tip)
        raise


def _near_miss(env: Env, name: str, value: float, within: float) -> tuple[str, str] | None:
    def is_near(number: float, slack: float) -> bool:
        readings = near(number, within, round(STEPS * max(slack / within, 1)))
        return env.variant.key.values(Kind.TYPED, name)[0] in _digests(env, name, readings)

    places = len(f"{value:f}".rstrip("0").partition(".")[2])
    rounding = 0.5 * 10**-places
    if rounding <= MOST_ROUNDING * within and is_near(value, 2 * rounding):  # up, or down
        return "too few decimals", "That is close. Did you round it? Keep more decimals."
    if is_near(value / 100, 0):
        return "a percentage", "That looks like a percentage. Divide it by a hundred."
    return None


def judge(
    env: Env, name: str, value: float | str, readings: list[str], tip: str, within: float = 0
) -> None:
    digests, slot, key = _digests(env, name, readings), Slot(Kind.TYPED, name), env.variant.key
    if key.expected(slot, Typed(value, digests[0], within)) in digests:
        return
    shown = f'"{value}"' if isinstance(value, str) else f"{value:.12g}"
    known = [item for item in key.mistakes(slot) if item["value"] in digests]
    mistake, advice = one_of(known) or ("", tip)
    failure = Failed(f"`{name}` is {shown}, which is not right.", advice, mistake, name)
    failure.evidence = key.id_of(slot), digests[0]
    raise failure


def _digests(env: Env, name: str, readings: list[str]) -> list[str]:
    salt = f"{env.variant.name}/{name}/"
    return [hashlib.sha256((salt + text).encode()).hexdigest()[:16] for text in readings]
