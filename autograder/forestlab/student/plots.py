"""What an activity's figures.py may share. Colours are Okabe and Ito's, and never the only cue."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.ticker import MaxNLocator, PercentFormatter

BLUE, ORANGE, GREEN, YELLOW, PURPLE = "#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7"
GREY = "#555555"


def panels(*grid: int, size: tuple[float, float], **options: Any) -> tuple[Any, Any]:
    """`plt.subplots`, laid out and without the top and right lines."""
    figure, axes = plt.subplots(*grid, figsize=size, layout="constrained", **options)
    for ax in np.ravel(axes):
        ax.spines[["top", "right"]].set_visible(False)
    return figure, axes


def percent(axis: Any) -> None:
    """Shows shares as whole percentages."""
    axis.set_major_formatter(PercentFormatter(1, decimals=0))
    axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))


def label(ax: Any, text: str, at: tuple[Any, Any], lift: float = 8, **style: Any) -> None:
    """Text that is centred so many points above a place."""
    ax.annotate(text, at, (0, lift), textcoords="offset points", ha="center", **style)
