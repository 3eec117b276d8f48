"""Records a section's plan: its parts, predictions and conclusions, and the mistakes to expect."""

import ast
import re
from collections.abc import Iterator

from nbformat import NotebookNode

from ..classroom.plan import Part, Plan, Prediction, Slipup
from ..grading.writing import MARK
from .cells import parse
from .editions import Edition
from .kernel import boxes
from .source import CHECK

HEADING = re.compile(r"^## (.+?)(?: \((\d+) minutes?\b.*\))?$", re.MULTILINE)


def make_plan(edition: Edition, executed: NotebookNode) -> Plan:
    parts, prose = [Part(edition.activity.title)], ""
    for cell in executed.cells:
        if cell.cell_type == "markdown":
            prose = MARK.sub("", cell.source)
            parts += [Part(title, int(n) if n else None) for title, n in HEADING.findall(prose)]
            continue
        part = parts[-1]
        part.questions += CHECK.findall(cell.source)
        part.predictions += _predictions(cell.source, prose)
        for facts in (facts for facts, _ in boxes(cell) if "notice" in facts):
            part.takeaways.append(facts["notice"])
            part.asks += filter(None, [facts["ask"]])
            for asked in (one for each in parts for one in each.predictions):
                if asked.name == facts["prediction"]:
                    asked.result = (facts["result"] or "").removesuffix(".0")
    mistakes = {
        name: [*edition.recording.mistakes.get(name, []), *_named_in(test.text)]
        for name, test in edition.activity.tests.items()
    }
    return Plan([p for p in parts if p.questions or p.predictions or p.takeaways], mistakes)


def _predictions(source: str, prose: str) -> Iterator[Prediction]:
    for node in ast.walk(parse(source)) if "grader.predict(" in source else ():
        match node:
            case ast.Call(ast.Attribute(attr="predict"), [ast.Constant(str(name)), *rest], named):
                options = [*rest[1:], *(one.value for one in named if one.arg == "options")]
                words = (part for option in options for part in ast.walk(option))
                _, asks, prompt = prose.rpartition("**Predict")
                prompt = " ".join(prompt.partition("**")[2].replace("**", "").split()).lstrip(": ")
                yield Prediction(
                    name,
                    prompt[:1].upper() + prompt[1:] if asks else name,
                    [str(word.value) for word in words if isinstance(word, ast.Constant)],
                )


def _named_in(test: str) -> Iterator[Slipup]:
    """Those that a test file names itself: in `errors=`, and in `expect_that`."""
    for node in ast.walk(ast.parse(test)):
        match node:
            case ast.Tuple([_, ast.Constant(str(name)), ast.Constant(str(hint))]):
                yield Slipup(name, hint)
            case ast.Call(ast.Name("expect_that"), args, named):
                given = dict(zip(("holds", "seen", "advice", "mistake"), args, strict=False))
                given |= {str(one.arg): one.value for one in named}
                texts = {k: str(v.value) for k, v in given.items() if isinstance(v, ast.Constant)}
                if "mistake" in texts:
                    yield Slipup(texts["mistake"], texts.get("advice", ""))
