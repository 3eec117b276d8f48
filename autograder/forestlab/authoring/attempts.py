"""What an activity's attempts.py is written with. Each attempt stands in for an answer cell."""

from collections.abc import Callable
from dataclasses import dataclass
from textwrap import dedent


@dataclass(frozen=True)
class Attempt:
    question: str
    name: str
    code: str

    def cells(self, results: list[str]) -> tuple[str, str]:
        """Code that puts this attempt into a solved notebook, and code that takes it out again."""
        forget = "".join(f"del {result}\n" for result in results)
        return (
            f"_solved = dict(globals())\n{forget}{dedent(self.code)}",
            "globals().update(_solved)",
        )


@dataclass(frozen=True)
class Right(Attempt):
    """A right answer, written another way."""


@dataclass(frozen=True)
class Wrong(Attempt):
    """A wrong answer that the checks recognise already. Its message must hold `hint`."""

    hint: str


@dataclass(frozen=True)
class Mistake(Wrong):
    """A wrong answer that teaches the checks.

    The build records what it gives, and any student whose answer gives the same is shown `hint`.
    Only the output ships in the notebook, never the code.
    """


def vary(template: str, **solution: str) -> Callable[..., str]:
    """Code for one question, with some of the template's parts changed from the solution's."""
    return lambda **changes: template.format(**solution | changes)
