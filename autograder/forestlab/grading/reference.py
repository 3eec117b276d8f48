"""The last line of a result on Gradescope, by which `grade-class` can use that result again.

It says which zip gave it, and holds what the rows do not. The export may drop `extra_data`.
"""

import re
from dataclasses import dataclass, field
from typing import Any

from ..checking.packing import pack, unpack
from ..checking.verdict import State
from .results import Flag, Mark, Result, Source, Status

LINE = re.compile(r"\s*^Reference for staff: ([0-9a-f]{12})(?: (\S+))?\s*\Z", re.MULTILINE)


@dataclass
class Exported:
    """A results.json, as far as the export is sure to keep it."""

    output: str
    rows: dict[str, str] = field(default_factory=dict)  # each row's text, by its name

    @property
    def grader(self) -> str:
        return found[1] if (found := LINE.search(self.output)) else ""


@dataclass
class Earlier:
    status: Status
    flags: dict[Flag, str]
    marks: dict[str, Mark]  # what the answers earned, also where the section was wrong
    overview: str


def reference(result: Result) -> str:
    """Short for the usual upload, in which every answer has a receipt."""
    marks = (result.withheld or result.marks).values() if result.section else ()
    odd = {
        mark.question: [mark.state, mark.source, mark.mistake, mark.score]
        for mark in marks
        if (mark.state, mark.source) != (State.CORRECT, Source.RECEIPT)
    }
    line = f"Reference for staff: {result.grader}"
    if odd or result.flags or result.status is not Status.GRADED:
        line += " " + pack("result", {"status": result.status, "flags": result.flags, "marks": odd})
    return line


def read_reference(exported: Exported, blank: Result) -> Earlier | None:
    """None if the result is another zip's, is not final, or has been damaged."""
    found = LINE.search(exported.output)
    if not found or found[1] != blank.grader:
        return None
    usual: dict[str, Any] = {"status": Status.GRADED, "flags": {}, "marks": {}}
    fields = unpack("result", found[2])[0] if found[2] else usual
    try:
        flags = {Flag(flag): str(detail) for flag, detail in fields["flags"].items()}
        earlier = Earlier(Status(fields["status"]), flags, {}, exported.output[: found.start()])
        for name, one in blank.marks.items():
            right = State.CORRECT, Source.RECEIPT, "", one.points
            state, source, mistake, score = fields["marks"].get(name, right)
            text = exported.rows.get(one.heading, "")
            earlier.marks[name] = Mark(
                name,
                one.title,
                one.points,
                State(state),
                source and Source(source),
                str(mistake),
                text.splitlines(),
                float(score),
            )
    except (KeyError, TypeError, ValueError, AttributeError):
        return None
    return earlier if earlier.status.is_final else None
