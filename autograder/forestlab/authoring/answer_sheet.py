"""What the staff's page shows of an edition: its answers, and its executed solution's figures."""

import re
from typing import Any

from nbformat import NotebookNode

from ..checking.compare import preview
from ..checking.key import Kind
from ..checking.plain import decode
from .attempts import Wrong
from .editions import Edition


def annotate(solution: NotebookNode, edition: Edition) -> None:
    """Keeps the answers and the seeds with the solution."""
    variant = edition.recording.variant
    answers = {}
    for question, typed in edition.recording.typed.items():
        values = {
            name: f"{v:.10g}" if isinstance(v, float) and v.is_integer() else v
            for name, v in typed.items()
        }
        lines = [
            f"{name} = {v if isinstance(v, str) else preview(v)}" for name, v in values.items()
        ]
        for name in variant.results[question]:
            lines += _result_lines(name, decode(variant.key.values(Kind.RESULT, name)[0]))
        answers[question] = lines
    solution.metadata["forestlab"] = {
        "section": edition.section,
        "answers": answers,
        "seeds": {name: found.entry.seed for name, found in edition.draws.items()},
    }


def _result_lines(name: str, value: Any) -> list[str]:
    if hasattr(value, "columns") or isinstance(value, dict):
        return [f"{name}[{key!r}] = {preview(part, 3)}" for key, part in list(value.items())[:12]]
    return [f"{name} = {preview(dict(value.items()) if hasattr(value, 'iloc') else value, 3)}"]


def sheet_of(edition: Edition, solution: NotebookNode) -> dict[str, Any]:
    activity = edition.activity
    questions = {
        name: {
            "title": question.title,
            "solution": activity.answer_cell(name).solution,
            "mistakes": [
                a.name for a in activity.attempts if a.question == name and isinstance(a, Wrong)
            ],
        }
        for name, question in activity.questions.items()
    }
    return {
        **solution.metadata["forestlab"],
        "title": activity.title,
        "points": sum(question.points for question in activity.questions.values()),
        "questions": questions,
        "lessons": [claim for found in edition.draws.values() for claim in found.lessons],
        "outputs": _outputs(solution),
    }


def _outputs(solution: NotebookNode) -> list[dict[str, str]]:
    """The figures and printed results, each under the heading that it follows."""
    found, heading = [], ""
    for cell in solution.cells:
        if cell.cell_type == "markdown":
            heading = (re.findall(r"(?m)^#+ (.+)", cell.source) or [heading])[-1]
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            text = output.get("text", "") or data.get("text/plain", "")
            if "image/png" in data:
                found.append({"heading": heading, "image": data["image/png"], "text": ""})
            elif "notice" in output.get("metadata", {}).get("forestlab", {}) or (
                text and 'class="forestlab' not in data.get("text/html", "")
            ):
                found.append({"heading": heading, "image": "", "text": text[:3000]})
    return found
