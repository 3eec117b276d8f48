"""Holds what an activity's figures.py may import.

The colours are Okabe and Ito's, and should never be the only cue.
"""

import io
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.ticker import MaxNLocator, PercentFormatter

BLUE, ORANGE, GREEN, YELLOW, PURPLE = "#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7"
GREY = "#555555"


@dataclass(frozen=True)
class Seen:
    """What a `@figure` returns: the words that go with its picture."""

    alt: str  # the picture in words, for a screen reader
    notice: str = ""  # our conclusion, shown below it
    result: str | float | None = None  # what happened, to set beside the group's guess
    ask: str = ""  # a question for staff to put to the room


def figure(*after: str, guess: str = "") -> Callable[[Any], Any]:
    """Marks a function that draws once these questions are right and this prediction is typed.

    Parameters that the notebook does not pass get its variables of the same names.
    """

    def mark(function: Any) -> Any:
        function.after, function.guess = after, guess
        return function

    return mark


def drawn(draw: Callable[[], Seen], guess: str) -> tuple[Seen, tuple[bytes, int] | None]:
    """Runs a figure's function, and writes the group's guess above its picture.

    Gives its words and, if it made a picture, the PNG with its width in pixels. The picture is
    white in any theme.
    """
    before = set(plt.get_fignums())
    try:
        with plt.style.context("default"), plt.rc_context({"font.size": 11}):
            seen = draw()
            if not set(plt.get_fignums()) - before:
                return seen, None
            made, png = plt.gcf(), io.BytesIO()
            if guess:
                result = f"{seen.result:g}" if isinstance(seen.result, float) else seen.result
                lines = f"Your guess: {guess}", f"Result: {result}"
                text = "\n".join(textwrap.fill(line, 55) for line in lines)
                made.suptitle(text, x=0.02, ha="left", size=11, weight="bold", parse_math=False)
            made.savefig(png, format="png", dpi=130, facecolor="white")
            return seen, (png.getvalue(), round(96 * made.get_figwidth()))
    finally:
        for number in set(plt.get_fignums()) - before:
            plt.close(number)


def panels(*grid: int, size: tuple[float, float] = (6, 3.8), **options: Any) -> tuple[Any, Any]:
    """Calls `plt.subplots`, with no top or right lines. Six inches fit half a screen."""
    made, axes = plt.subplots(*grid, figsize=size, layout="constrained", **options)
    for ax in np.ravel(axes):
        ax.spines[["top", "right"]].set_visible(False)
    return made, axes


def percent(axis: Any) -> None:
    """Shows shares as whole percentages."""
    axis.set_major_formatter(PercentFormatter(1, decimals=0))
    axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))


def label(ax: Any, text: str, at: tuple[Any, Any], lift: float = 8, **style: Any) -> None:
    """Writes text that is centred so many points above a place."""
    ax.annotate(text, at, (0, lift), textcoords="offset points", ha="center", **style)
