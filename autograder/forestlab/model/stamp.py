"""What a notebook says of its data and its questions, so that it meets the right key."""

import re
from dataclasses import dataclass
from typing import Any

from .plain import digest

STAMP = re.compile(r"forestlab-stamp\.([0-9a-f.]*+/[0-9a-f.]++)")
# A notebook gives its own name twice: in its set-up cell, and under its title.
VARIANT_LINE = re.compile(r"""^VARIANT ?= ?["']([\w.-]{1,100})["']""", re.MULTILINE)
VARIANT_HEADING = re.compile(
    r"\*\*Section (?P<section>[\w.-]{1,50})\*\* · `(?P<name>[\w.-]{1,100})`"
)
NAME = 4  # digits that stand for a variable's name


@dataclass(frozen=True)
class Stamp:
    """A digest for each variable and each question, as a course may add one after a handout."""

    data: frozenset[str]
    questions: frozenset[str]

    @classmethod
    def of(cls, data: dict[str, Any], answers: dict[str, list[str]]) -> "Stamp":
        variables = (digest(name)[:NAME] + digest(value) for name, value in data.items())
        return cls(frozenset(variables), frozenset(map(_question, answers.items())))

    @classmethod
    def read(cls, text: str) -> "Stamp":
        data, questions = (
            frozenset(part.split(".")) - {""}
            for part in text.removeprefix("forestlab-stamp.").split("/")
        )
        return cls(data, questions)

    def __str__(self) -> str:
        return f"forestlab-stamp.{'.'.join(sorted(self.data))}/{'.'.join(sorted(self.questions))}"

    def fits(self, other: "Stamp") -> bool:
        """Whether they have something in common, and no variable with two values."""
        only_ours, only_theirs = self.data - other.data, other.data - self.data
        differ = {one[:NAME] for one in only_ours} & {one[:NAME] for one in only_theirs}
        share_data = self.data & other.data or not (self.data and other.data)
        return bool(share_data and self.questions & other.questions) and not differ

    def lacks(self, answers: dict[str, list[str]]) -> list[str]:
        return [item[0] for item in answers.items() if _question(item) not in self.questions]


def _question(item: tuple[str, list[str]]) -> str:
    """Its name, and the names that it asks for. Its wording and its cases may be mended freely."""
    return digest([item[0], sorted(item[1])])[:6]
