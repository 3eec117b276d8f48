"""What a student sees under a cell, in a real kernel."""

import nbformat
import pytest

from forestlab.authoring.proving.kernel import execute
from helpers import Notebook

CELLS = {
    "blank": 'grader.check("q2")',
    "mistake": 'def mean(numbers): return sum(numbers)\ngrader.check("Q2")',
    "error": 'def mean(numbers):\n    return 1 / 0\ngrader.check("q2")',
    "later": 'def distances(x): return abs(x - mean(x))\ngrader.check("q3")',
    "markup": 'mean = "<img src=x>"\ngrader.check("q2")',
    "waiting": 'grader.ready("q2");',
    "changed": 'mean = lambda x: sum(x) / len(x)\nvalues = values[:2]\ngrader.check("q3")',
    "stale": 'grader.ready("q3");',
    "hints": 'grader.hint("q1"); grader.hint("q1")',
    "unknown": 'grader.check("q9")',
    "summary": "grader.summary()",
    "broken": "def mean(numbers) return 1",
    "old value": 'grader.check("q2")',
    "mended": 'def mean(x): return sum(x) / len(x)\ngrader.check("q2")',
    "helper": 'def distances(x):\n    return x - mean(None)\ngrader.check("q3")',
}


@pytest.fixture(scope="module")
def shown(small):
    notebook = Notebook(small / "notebooks/spread-A1.ipynb")
    for source in CELLS.values():
        notebook.insert(len(notebook.cells), source)
    cells = execute(nbformat.reads(notebook.to_bytes().decode(), 4)).cells[-len(CELLS) :]
    return {name: cell.outputs[-1].get("data") for name, cell in zip(CELLS, cells, strict=True)}


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("blank", "q2  Not attempted: fill in `mean`"),
        (
            "mistake",
            "q2  Not yet: `mean([1, 2, 6])` gave 9, and should give 3.0.\n    Divide by the count.",
        ),
        ("error", "stopped with ZeroDivisionError: division by zero (`return 1 / 0`)"),
        ("later", "Mend q2 first: this answer calls `mean`"),
        ("waiting", "Waiting  for q2"),
        ("changed", "q3  Correct.\n    Note: `values` no longer holds"),
        ("stale", "ends with `spread = distances(values)`"),
        ("hints", "Hint 2 of 2: Try it on paper."),
        ("unknown", "They are: q1, q2, q3, q4"),
        ("summary", "2 of 4 points"),
        ("summary", "Download .ipynb"),
        ("old value", "Not yet: the cell that sets `mean` stopped with an error"),
        ("mended", "q2  Correct."),
        ("helper", "(`return x - mean(None)`, which led to `def mean(x): return sum(x)"),
    ],
)
def test_message(shown, cell, text):
    assert text in shown[cell]["text/plain"]


def test_a_students_text_stays_text(shown):
    assert "&lt;img src=x&gt;" in shown["markup"]["text/html"]
