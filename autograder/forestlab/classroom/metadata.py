"""Gradescope's submission_metadata.yml: who handed each upload in, when, and with what result."""

import contextlib
import io
import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

import yaml

from ..errors import UserError
from ..grading.reference import Exported
from ..grading.upload import File
from ..people.roster import Student

METADATA = "submission_metadata.yml"
SUBMISSION = re.compile(r"submission_\d+")
_ODD = yaml.YAMLError, KeyError, TypeError, AttributeError, ValueError


@dataclass
class Submission:
    submitters: list[Student] = field(default_factory=list)
    submitted: datetime | None = None
    exported: Exported | None = None


def read_metadata(file: File) -> dict[str, Submission]:
    return {name: _submission(parts) for name, parts in _entries(file).items()}


def _submission(parts: dict[str, list[str]]) -> Submission:
    def load(key: str) -> Any:
        # BaseLoader leaves every value as text: an SID such as 0041207 is not octal.
        return yaml.load("".join(parts[key]), yaml.BaseLoader)[f":{key}"]

    one = Submission()
    with contextlib.suppress(*_ODD):
        one.submitters = [
            Student(*(_text(person.get(key, "")) for key in (":name", ":email", ":sid")))
            for person in load("submitters")
        ]
    with contextlib.suppress(*_ODD):
        when = yaml.safe_load(load("created_at").replace(" UTC", " Z"))
        one.submitted = when.replace(tzinfo=when.tzinfo or UTC)
    with contextlib.suppress(*_ODD):
        results = load("results")
        rows = {row["name"]: str(row["output"]) for row in results["tests"]}
        one.exported = Exported(str(results["output"]), rows)
    return one


def _text(value: str) -> str:
    return "" if value in ("~", "null") else " ".join(value.split())


def _entries(file: File) -> dict[str, dict[str, list[str]]]:
    """The lines of what we use of each submission.

    The file also holds the results of every earlier attempt, so it can be large, and Gradescope may
    put an end-of-document mark between entries. Taking it a part at a time copes with both.
    """
    entries: dict[str, dict[str, list[str]]] = {}
    name = key = ""
    try:
        with io.TextIOWrapper(file.open(), encoding="utf-8-sig") as lines:
            for line in lines:
                if start := re.match(rf"[\"']?({SUBMISSION.pattern})[\"']?:", line):
                    name, key = start[1], ""
                    entries[name] = defaultdict(list)
                elif found := re.match(r"  [\"']?:(\w+)[\"']?:", line):
                    key = found[1]
                if name and key in ("submitters", "created_at", "results") and line[0] in " \n":
                    entries[name][key].append(line)
    except Exception as error:  # zipfile has a different error for each kind of damage
        raise UserError(
            f"Cannot read {METADATA} ({error}). Export the submissions again."
        ) from None
    return entries
