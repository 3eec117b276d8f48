"""One section's edition of an activity: its data, and the key that its checks compare with."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from .plain import decode

# How the key's labels begin. The label of a call is the call as the student sees it.
RESULT, TYPED = "result: ", "typed: "


@dataclass
class Key:
    """What the solution gave, and what known mistakes give, under the label of each comparison.

    A typed answer stands here only as a digest.
    """

    right: dict[str, Any] = field(default_factory=dict)
    wrong: dict[str, list[dict[str, Any]]] = field(default_factory=dict)

    def expected(self, label: str, observed: Any) -> Any:
        """The solution's value. `observed` is for the build's subclass, which records it."""
        return self.right[label]


@dataclass
class Variant:
    name: str  # such as "trees-A1"
    section: str
    data: dict[str, Any]  # encoded, so that every reader gets a copy of its own
    key: Key
    answers: dict[str, list[str]]  # for each question, in order: the names that a student fills in
    results: dict[str, list[str]]  # and the names that given code computes from them
    skeletons: dict[str, list[str]]  # the functions to fill in, as they are handed out
    has_open_part: bool
    shared: dict[str, list[str]] = field(default_factory=dict)  # given names that a solution reads

    def load(self, *names: str) -> Any:
        return load(self.data, *names)

    def given_names(self) -> set[str]:
        return {*self.data, *(name for names in self.results.values() for name in names)}

    def to_json(self) -> str:
        fields = {**vars(self), "key": {"right": self.key.right, "wrong": self.key.wrong}}
        return json.dumps(fields, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str | bytes) -> "Variant":
        fields = json.loads(text)
        return cls(**{**fields, "key": Key(**fields["key"])})


def load(data: dict[str, Any], *names: str) -> Any:
    """A fresh copy of one of a section's variables, or a list of several."""
    for name in names:
        if name not in data:
            raise LookupError(f"This notebook has no {name!r}. It has: {', '.join(data)}.")
    values = [decode(data[name]) for name in names]
    return values[0] if len(values) == 1 else values


def code_lines(source: str) -> list[str]:
    return [code for line in source.split("\n") if (code := line.split("#")[0].strip())]


def defined_name(line: str) -> str:
    """The name that a top-level line defines, even if the rest of the line is not Python."""
    found = re.match(r"def (\w+)|(\w+) *=(?!=)", line)
    return (found[1] or found[2]) if found else ""
