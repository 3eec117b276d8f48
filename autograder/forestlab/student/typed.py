"""Typed answers, compared by salted digest so that the notebook does not hold them.

This is a deterrent only: there are few possible answers, and a loop can try them all.
"""

import hashlib
import math
import numbers
import re
from dataclasses import dataclass
from typing import Any

from .compare import WrongForm, conform, preview
from .env import Env, Failed
from .variant import TYPED

STEPS = 20  # grid points on each side of a number, out to its tolerance


@dataclass(frozen=True)
class Typed:
    value: float | str
    digest: str


def read_number(name: str, value: Any) -> float:
    try:
        number = float(value if isinstance(value, str) else conform(value, 0.0))
        if math.isfinite(number) and abs(number) < 1e100:
            return number
    except (WrongForm, ValueError):
        pass
    pair = isinstance(value, tuple) and len(value) == 2
    comma = (pair and all(isinstance(part, numbers.Integral) for part in value)) or (
        isinstance(value, str) and "," in value
    )
    advice = "Python writes decimals with a point, and large numbers without commas."
    seen = f"`{name}` is {preview(value)}, and should be one number."
    raise Failed(seen, advice if comma else "", "not a number", name)


def read_choice(name: str, value: Any, options: list[str]) -> str:
    def bare(text: str) -> list[str]:
        return re.findall(r"[^\s_\-]+", text.casefold().strip().rstrip("."))

    for option in options:
        if isinstance(value, str) and bare(value) == bare(option):
            return option
    listed = ", ".join(f'"{option}"' for option in options)
    seen = f"`{name}` is {preview(value)}."
    raise Failed(seen, f"Choose one of {listed}, in quotes.", "not one of the options", name)


def near(value: float, within: float) -> list[str]:
    """The grid point at a number, then the others within the tolerance of it."""
    if not within:
        return [f"{value + 0.0:.10g}"]
    at = round(value * STEPS / within)
    return [str(at + step) for step in sorted(range(-STEPS, STEPS + 1), key=abs)]


def judge(env: Env, name: str, value: float | str, readings: list[str], tip: str) -> None:
    salt = f"{env.variant.name}/{name}/"
    digests = [hashlib.sha256((salt + text).encode()).hexdigest()[:16] for text in readings]
    label = TYPED + name
    if env.variant.key.expected(label, Typed(value, digests[0])) in digests:
        return
    shown = f'"{value}"' if isinstance(value, str) else f"{value:.10g}"
    known = [item for item in env.variant.key.wrong.get(label, []) if item["value"] in digests]
    advice, mistake = (known[0]["hint"], known[0]["name"]) if known else (tip, "")
    failure = Failed(f"`{name}` is {shown}, which is not right.", advice, mistake, name)
    failure.evidence = label, digests[0]
    raise failure
