"""Picks the document to grade from an upload, and the section whose key it is graded with."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..student.variant import defined_name
from .bundle import Bundle
from .cells import Document, read_document
from .roster import Student, find
from .upload import Rejected, read_files

HOW_TO_DOWNLOAD = (
    "In Colab, choose File > Download > Download .ipynb. On your own computer, save the notebook "
    "and find its .ipynb file. Then upload that file."
)


@dataclass
class Choice:
    document: Document
    section: str = ""
    notes: list[str] = field(default_factory=list)  # for the student
    flags: list[str] = field(default_factory=list)  # for staff


def choose_document(bundle: Bundle, path: Path) -> Choice:
    documents, problems = [], []
    for name, content in read_files(path):
        try:
            documents.append(read_document(name, content))
        except Rejected as problem:
            problems.append((".ipynb" not in name.casefold(), problem.status, str(problem)))
    problems.sort()  # a broken notebook is the likeliest cause
    if not documents:
        causes = " ".join(message for *_, message in problems[:3]) or "The upload is empty."
        raise Rejected(problems[0][1] if problems else "unreadable", f"{causes} {HOW_TO_DOWNLOAD}")
    choice = Choice(max(documents, key=lambda document: _rank(bundle, document)))
    if len(documents) > 1:
        choice.notes.append(
            f"The upload has {len(documents)} notebooks or scripts. "
            f"{choice.document.name} has the most work in it, so it was graded."
        )
    for other_file, _, message in problems[:3]:
        if not other_file:
            choice.notes.append(f"{message} It was left out.")
            choice.flags.append("A notebook in the upload could not be read; another was graded.")
    return choice


def _rank(bundle: Bundle, document: Document) -> tuple[int, ...]:
    answers, lines = _work(bundle, document)
    named = document.variant
    ours = named in (variant.name for variant in bundle.variants.values())
    is_backup = ".ipynb_checkpoints" in document.name
    return (
        (ours or not named) and answers > 0,
        answers,
        ours,
        document.is_notebook,
        lines,
        not is_backup,
    )


def _work(bundle: Bundle, document: Document) -> tuple[int, int]:
    """How many answers are filled in, and how many lines are the student's own."""
    given = {line for handout in bundle.handouts.values() for line in handout.lines}
    wanted = _answer_names(bundle)
    filled, lines = set(), 0
    for cell in document.cells:
        defining = ""
        for line in cell.source.split("\n"):
            if cell.is_code and (name := defined_name(line)):
                defining = name
            text = line.strip()
            if text and text not in given and not text.startswith("#"):
                lines += 1
                filled.add(defining)
    return len(filled & wanted), lines


def _answer_names(bundle: Bundle) -> set[str]:
    answers = next(iter(bundle.variants.values())).answers
    return {name for names in answers.values() for name in names}


def choose_section(bundle: Bundle, choice: Choice, submitters: Sequence[Student]) -> None:
    name, named = choice.document.name, choice.document.variant
    ours = {variant.name: section for section, variant in bundle.variants.items()}
    expected = next(iter(ours)) if len(ours) == 1 else f"the {bundle.activity} notebooks"
    if named in ours:
        choice.section = ours[named]
        return
    if named:
        raise Rejected(
            "wrong notebook",
            f"{name} is the notebook {named}, but this assignment grades {expected}. "
            f"Submit it to the assignment for {named}, or upload your own section's "
            f"{bundle.activity} notebook here.",
        )
    if not _work(bundle, choice.document)[0]:
        message = f"{name} is not {expected}: none of its answers is there. {HOW_TO_DOWNLOAD}"
        raise Rejected("unreadable", message.replace("not the", "not one of the"))
    theirs = bundle.sections if len(ours) == 1 else _sections_of(bundle, submitters)
    if len(theirs) != 1:
        raise Rejected(
            "unreadable",
            f"{name} has lost both its heading and its set-up cell, which say what section it is "
            "for. Copy the set-up cell from your section's notebook into it, and upload it again.",
        )
    choice.section = theirs[0]
    choice.notes.append(f"{name} names no section, so it was graded as section {theirs[0]}.")


def _sections_of(bundle: Bundle, submitters: Sequence[Student]) -> list[str]:
    rows = (find(bundle.roster, person) for person in submitters)
    return sorted({row.section for row in rows if row} & set(bundle.sections))


def check_roster(bundle: Bundle, choice: Choice, submitters: Sequence[Student]) -> str:
    """Why the group may not hand in this section's notebook; empty if it may."""
    if not bundle.roster or not submitters:
        return ""
    rows = [find(bundle.roster, person) for person in submitters]
    if not all(rows):
        choice.flags.append("Someone in this group is not on the roster.")
        return ""
    theirs = sorted({row.section for row in rows if row})
    if choice.section in theirs:
        return ""
    notebooks = " or ".join(f"{bundle.activity}-{section}.ipynb" for section in theirs)
    return (
        f"This is the notebook {bundle.activity}-{choice.section}, but the roster has nobody in "
        f"your group in section {choice.section}. Your notebook is {notebooks}: copy your "
        "functions into it, redo the typed answers on its data, and upload it here. "
        "If you have changed section, tell the course staff."
    )
