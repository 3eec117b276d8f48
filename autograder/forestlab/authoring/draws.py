"""What an activity's variant.py is written with."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TypeVar

import pandas as pd

from ..errors import UserError
from .tables import read_table

Method = TypeVar("Method", bound=Callable[..., Any])


def lesson(claim: str) -> Callable[[Method], Method]:
    """Marks a method that says whether this draw shows what the text claims."""

    def mark(method: Method) -> Method:
        vars(method)["claim"] = claim
        return method

    return mark


class Draw:
    """One data set, drawn from a seed. Each subclass is screened on its own.

    Lessons are tried in the order written, so put the cheap ones first.
    """

    tries = 300  # seeds tried for a section before the build gives up

    def __init__(self, seed: int, data_folders: list[Path]) -> None:
        self.seed = seed
        self._data_folders = data_folders

    def draw(self) -> dict[str, Any]:
        """The variables that the notebook gets from `grader.load`."""
        raise UserError(f"{type(self).__name__} needs a draw(self) method that returns a dict.")

    def distinct(self) -> dict[str, Any]:
        """Values in each of which any two sections must differ."""
        return {}

    def facts(self) -> dict[str, Any]:
        """Further values for the notebook's prose to quote as {{ name }}."""
        return {}

    @cached_property
    def data(self) -> SimpleNamespace:
        return SimpleNamespace(**self.draw())

    def table(self, name: str, **options: Any) -> pd.DataFrame:
        """A CSV file in data/. The options go to pandas.read_csv."""
        for folder in self._data_folders:
            if (folder / name).is_file():
                return read_table(folder / name, options)
        raise UserError(f"There is no data/{name}. Put the file there, or mend its name.")

    @classmethod
    def lessons(cls) -> list[Callable[["Draw"], Any]]:
        members = {name: item for base in cls.__mro__[::-1] for name, item in vars(base).items()}
        return [member for member in members.values() if hasattr(member, "claim")]
