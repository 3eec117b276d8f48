"""Gradescope's results.json. Every row is visible, since one hidden row hides the total."""

import textwrap
import time
from dataclasses import dataclass, field
from typing import Any

from ..student.diagnose import TYPED_IN
from ..student.questions import Question
from ..student.verdict import FAULT, NOT_ATTEMPTED, Verdict
from .open_part import OpenAnswer

UNFINISHED = "The grader was stopped before it finished. Tell the course staff."
GRADER_FAULT = (
    "The grader itself failed. This is not your mistake: keep your notebook, and tell the "
    "course staff."
)


@dataclass
class Report:
    """All that is known of an upload so far. It can be written out at any moment."""

    questions: list[Question]
    status: str = "unfinished"
    file: str = ""
    section: str = ""
    messages: list[str] = field(default_factory=list)  # for the student
    flags: list[str] = field(default_factory=list)  # for staff
    tracebacks: list[str] = field(default_factory=list)  # for staff
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    open_answer: OpenAnswer | None = None
    started: float = field(default_factory=time.monotonic)

    def score(self) -> float:
        right = [name for name, verdict in self.verdicts.items() if verdict.correct]
        return sum(question.points for question in self.questions if question.name in right)

    def to_gradescope(self) -> dict[str, Any]:
        verdicts = list(self.verdicts.values())
        faults = [verdict for verdict in verdicts if verdict.state == FAULT]
        flags = [*self.flags, *(f"The check for {v.question} failed." for v in faults)]
        if typed_in := [verdict.question for verdict in verdicts if verdict.mistake == TYPED_IN]:
            flags.append(f"Results look typed in, not computed: {', '.join(typed_in)}.")
        notes = [note for v in verdicts for note in v.notes if note.startswith("Note:")]
        messages = [*self.messages, *dict.fromkeys(notes)]
        answer = self.open_answer or OpenAnswer()
        results = {
            "score": self.score(),
            "execution_time": round(time.monotonic() - self.started, 1),
            "output": "\n\n".join(messages + [UNFINISHED] * (self.status == "unfinished")),
            "output_format": "text",
            "visibility": "visible",
            "stdout_visibility": "hidden",
            "tests": [*map(self._row, self.questions), *self._open_row()],
            "extra_data": {
                "status": "grader fault" if faults and self.status == "graded" else self.status,
                "section": self.section,
                "file": self.file,
                "flags": flags,
                "participation": answer.answered,
                "open_text": answer.text,
                "open_code": answer.code,
                "members": answer.members,
                "tracebacks": [*self.tracebacks, *(verdict.traceback for verdict in faults)],
            },
        }
        return _printable(results)

    def _row(self, question: Question) -> dict[str, Any]:
        verdict = self.verdicts.get(question.name)
        correct = verdict is not None and verdict.correct
        return {
            "name": f"{question.name} {question.title}".strip(),
            "score": question.points if correct else 0,
            "max_score": question.points,
            "status": "passed" if correct else "failed",
            "output": "\n".join(verdict.lines()) if verdict else "Not graded: see the note above.",
            "output_format": "text",
            "visibility": "visible",
            "extra_data": {
                "question": question.name,
                "state": verdict.state if verdict else NOT_ATTEMPTED,
                "mistake": verdict.mistake if verdict else "",
            },
        }

    def _open_row(self) -> list[dict[str, Any]]:
        if (answer := self.open_answer) is None:
            return []
        first = "Not answered. Staff read this part, for participation."
        if answer.answered:
            first = "Answered. Staff read this part, for participation."
        parts = [first, answer.text, answer.members and f"Group members: {answer.members}"]
        return [
            {
                "name": "Open part (participation)",
                "status": "passed" if answer.answered else "failed",
                "output": "\n\n".join(filter(None, parts)),
                "output_format": "text",
                "visibility": "visible",
            }
        ]


# A student's text reaches terminals and databases, so control characters are taken out of it.
_CONTROLS = {code: "\ufffd" for code in (*range(32), *range(127, 160)) if chr(code) not in "\n\t"}


def _printable(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _printable(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_printable(item) for item in value]
    if isinstance(value, str):
        return value.encode(errors="replace").decode().translate(_CONTROLS)
    return value


def as_text(results: dict[str, Any]) -> str:
    """What the student would read on Gradescope."""
    lines = [results["output"], ""]
    for row in results["tests"]:
        marks = f"  {row['score']:g}/{row['max_score']:g}" if "score" in row else ""
        lines += [row["name"] + marks, textwrap.indent(row["output"], "    ")]
    total = sum(row.get("max_score", 0) for row in results["tests"])
    return "\n".join([*lines, "", f"Score: {results['score']:g} of {total:g}"])
