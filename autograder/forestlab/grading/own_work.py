"""Tells a student's own code from the code that the handout gave them, without running either."""

from dataclasses import dataclass

from ..checking.names import defined_name
from .autograder import Autograder
from .document import Document


@dataclass(frozen=True)
class OwnWork:
    """What a document holds that no handout did."""

    answers: set[str]  # the names of the answers that are filled in
    lines: int  # of code


def own_work(autograder: Autograder, document: Document) -> OwnWork:
    """Finds the lines of code that are in no handout, and the answers that they belong to."""
    given = {line for handout in autograder.handouts.values() for line in handout.code}
    edited, lines = set(), 0
    for source in document.code:
        defining = ""  # the name whose definition this line is part of
        for line in source.split("\n"):
            defining = defined_name(line) or defining
            text = line.strip()
            if text and text not in given and not text.startswith("#"):
                lines += 1
                edited.add(defining)
    asked_for = {name for names in autograder.answers.values() for name in names}
    return OwnWork(edited & asked_for, lines)
