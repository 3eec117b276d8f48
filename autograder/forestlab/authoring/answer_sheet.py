"""What the staff's page shows of an edition: its answers, its plan, and its solution's figures."""

import json
from dataclasses import asdict
from typing import Any

from nbformat import NotebookNode

from ..checking.describe import preview
from ..checking.key import Kind
from ..checking.plain import decode
from ..classroom.plan import Plan
from .editions import Edition
from .lesson_plan import HEADING


def annotate(solution: NotebookNode, edition: Edition) -> None:
    """Keeps the typed answers and the seeds with the solution."""
    typed = edition.recording.typed
    solution.metadata["forestlab"] = {
        "section": edition.section,
        "answers": {
            question: [f"{name} = {_as_typed(edition, name, v)}" for name, v in values.items()]
            for question, values in typed.items()
        },
        "typed": {name: value for values in typed.values() for name, value in values.items()},
        "seeds": {name: found.entry.seed for name, found in edition.draws.items()},
    }


def _as_typed(edition: Edition, name: str, value: float | str) -> str:
    """A word in its quotes, and a number with enough decimals to pass."""
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    within = edition.recording.tolerances.get(name, 0)
    rounded = (round(value, places) for places in range(1, 10))
    return f"{next((near for near in rounded if abs(near - value) < within / 10), value):.10g}"


def _results(edition: Edition, question: str) -> list[str]:
    variant, lines = edition.recording.variant, []
    for name in variant.results[question]:
        value = decode(variant.key.values(Kind.RESULT, name)[0])
        if hasattr(value, "iloc"):
            lines.append(f"{name} =\n{value.to_string(max_rows=12, float_format='{:.3f}'.format)}")
        else:
            lines.append(f"{name} = {preview(value, 3)}")
    return lines


def sheet_of(edition: Edition, solution: NotebookNode, plan: Plan) -> dict[str, Any]:
    activity = edition.activity
    questions = {
        name: {
            "title": question.title,
            "solution": activity.answer_cell(name).solution,
            "results": _results(edition, name),
            "mistakes": [asdict(one) for one in edition.recording.mistakes.get(name, [])],
        }
        for name, question in activity.questions.items()
    }
    outputs = _outputs(solution, activity.title)
    return {
        **solution.metadata["forestlab"],
        "title": activity.title,
        "points": sum(question.points for question in activity.questions.values()),
        "questions": questions,
        "parts": [asdict(part) | {"outputs": outputs.pop(part.title, [])} for part in plan.parts],
        "other_outputs": [output for listed in outputs.values() for output in listed],
        "lessons": [claim for found in edition.draws.values() for claim in found.lessons],
    }


def _outputs(solution: NotebookNode, part: str) -> dict[str, list[dict[str, str]]]:
    """Each part's figures and printed results. A figure's text is its alt text."""
    found: dict[str, list[dict[str, str]]] = {}
    for cell in solution.cells:
        if cell.cell_type == "markdown":
            part = next((title for title, _ in HEADING.findall(cell.source)[::-1]), part)
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            text = output.get("text", "") or data.get("text/plain", "")
            if text and 'class="forestlab' not in data.get("text/html", ""):
                shown = {"image": data.get("image/png", ""), "text": text[:3000]}
                found.setdefault(part, []).append(shown)
    return found
