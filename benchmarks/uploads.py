"""A made-up class: each upload is the trees solution with some answers from attempts.py."""

import copy
import random
from textwrap import dedent

from nbformat import NotebookNode

from forestlab.authoring.source import read_activity
from measure import REPOSITORY

TREES = read_activity(REPOSITORY / "solutions/trees")
OWN_ANSWERS = 3


def filled_in(blank: NotebookNode, seed: int) -> NotebookNode:
    chance, notebook = random.Random(seed), copy.deepcopy(blank)
    own = {attempt.question: attempt for attempt in chance.sample(TREES.attempts, OWN_ANSWERS)}
    for answer, check in zip(notebook.cells, notebook.cells[1:], strict=False):
        for question in TREES.questions:
            if check.source.strip() == f'grader.check("{question}")':
                answer.source = TREES.answer_cell(question).solution
                if question in own:
                    answer.source = _with(answer.source, dedent(own[question].code))
    return notebook


def _with(solution: str, attempt: str) -> str:
    """The attempt replaces the solution's functions before the given lines call them."""
    head, gap, tail = solution.rpartition("\n\n\n")
    return (
        f"{head}\n{attempt}{gap}{tail}" if gap and "def " not in tail else f"{solution}\n{attempt}"
    )
