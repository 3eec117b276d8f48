"""Finds marks that rest on receipts from another notebook. They are flagged, and still count."""

from ..checking.receipts import Receipt, cell_digest
from .autograder import Autograder
from .intake import Intake
from .own_work import own_work


def pasted_questions(autograder: Autograder, intake: Intake, counted: list[Receipt]) -> list[str]:
    """Names the questions, among those that these receipts settled, whose receipt was pasted in."""
    runs: dict[str, list[Receipt]] = {}  # all the receipts, by the kernel's run that made them
    for receipts in intake.choice.saved.receipts.values():
        for receipt in receipts:
            runs.setdefault(receipt.run, []).append(receipt)
    suspects = {receipt.run for receipt in counted}
    foreign = {run for run in suspects if _is_foreign(autograder, intake, runs[run])}
    return [receipt.question for receipt in counted if receipt.run in foreign]


def _is_foreign(autograder: Autograder, intake: Intake, receipts: list[Receipt]) -> bool:
    """Whether the run that made these receipts was a run of another notebook."""
    given = set(autograder.handouts[intake.section].code)
    code = intake.choice.document.code
    own_cells = {cell_digest(source) for source in code if _lines(source) - given}
    if any(own_cells.intersection(receipt.cells) for receipt in receipts):
        return False

    lineage = intake.choice.saved.lineage
    if receipts[0].run in lineage.runs:  # unless the set-up cell's output was pasted in too
        return set().union(*map(_lines, code)) == given
    if lineage.runs and lineage.is_whole:
        return True

    # The notebook may have forgotten a run of its own. Then it takes more than one edited answer.
    questions = {receipt.question for receipt in receipts}
    answers = intake.variant.answers
    filled = own_work(autograder, intake.choice.document).answers
    all_blank = not any(filled.intersection(answers[question]) for question in questions)
    return all_blank or (bool(lineage.runs) and len(questions) > 1)


def _lines(source: str) -> set[str]:
    """Gives a cell's lines as a handout lists them, without the set-up cell's packed one."""
    lines = (line.strip() for line in source.split("\n"))
    return {line for line in lines if line and not line.startswith("_packed = ")}
