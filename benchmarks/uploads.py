"""A made-up class: each upload is an activity's solution with some answers from attempts.py."""

import copy
import random
from textwrap import dedent

from nbformat import NotebookNode

from forestlab.model.assignment import Assignment
from forestlab.model.question import AttemptKind

OWN_ANSWERS = 3


def filled_in(
    activity: Assignment, blank: NotebookNode, seed: int, right: bool = False
) -> NotebookNode:
    """With `right`, every answer is a right one; without, at least one is wrong."""
    chance, notebook = random.Random(seed), copy.deepcopy(blank)
    attempts = [one for one in activity.attempts if (one.kind is AttemptKind.RIGHT) == right]
    own = {attempt.question: attempt for attempt in chance.sample(attempts, OWN_ANSWERS)}
    guesses = {c.student: c.solution for c in activity.cells if c.code.predictions}
    for cell in notebook.cells:  # a figure waits for its prediction
        cell.source = next((own for b, own in guesses.items() if b in cell.source), cell.source)
    for answer, check in zip(notebook.cells, notebook.cells[1:], strict=False):
        for question in activity.questions:
            if check.source.strip() == f'grader.check("{question}")':
                answer.source = activity.answer_cell(question).solution
                if question in own:
                    answer.source = _with(answer.source, dedent(own[question].code))
    return notebook


def _with(solution: str, attempt: str) -> str:
    """The attempt replaces the solution's functions before the given lines call them."""
    head, gap, tail = solution.rpartition("\n\n\n")
    return (
        f"{head}\n{attempt}{gap}{tail}" if gap and "def " not in tail else f"{solution}\n{attempt}"
    )
