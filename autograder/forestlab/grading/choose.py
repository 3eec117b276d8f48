"""Picks the document to grade from an upload, and the section whose key it is graded with."""

import posixpath
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..checking.names import defined_name
from ..model.stamp import STAMP, Stamp
from ..people.members import read_members
from ..people.roster import Student
from ..sandbox.limits import MB
from . import format1
from .autograder import Autograder
from .document import Document, read_document
from .results import Flag, Status, printable
from .saved import Saved, read_saved
from .upload import Contents, Rejected

MAX_BESIDE = 25 * MB
# What editors call their own copies of a notebook.
BACKUP = re.compile(r"\.ipynb_checkpoints|-checkpoint( ?\(\d+\))?\.ipynb|~$|\.bak$", re.IGNORECASE)
HOW_TO_DOWNLOAD = (
    "In Colab, choose File > Download > Download .ipynb. On your own computer, save the notebook "
    "and find its .ipynb file. Then upload that file."
)


@dataclass
class Choice:
    document: Document
    saved: Saved
    beside: Contents  # the files in its folder and below, which its cells may import or read
    section: str = ""
    lacking: list[str] = field(default_factory=list)  # questions added since its handout
    notes: list[str] = field(default_factory=list)  # for the student
    flags: dict[Flag, str] = field(default_factory=dict)


@dataclass(frozen=True, order=True)
class _Rank:
    """In order of weight."""

    has_our_answers: bool
    is_ours: bool  # by its name: a helper module may hold all the functions, and no set-up cell
    is_no_backup: bool
    answers: int
    is_notebook: bool
    green: int
    lines: int


def choose_document(autograder: Autograder, contents: Contents) -> Choice:
    documents, problems = [], []
    for name, content in contents.items():
        try:
            documents.append(read_document(name, content))
        except Rejected as problem:
            problems.append((".ipynb" not in name.casefold(), problem.status, str(problem)))
    problems.sort()  # a broken notebook is the likeliest cause
    if not documents:
        causes = " ".join(message for *_, message in problems[:3]) or "The upload is empty."
        status = problems[0][1] if problems else Status.UNREADABLE
        raise Rejected(status, f"{causes} {HOW_TO_DOWNLOAD}")
    # A module that stands beside a notebook is no rival of it.
    documents = [one for one in documents if one.is_notebook or one.variant] or documents
    choice = _best(autograder, documents, contents)
    for other_file, _, message in problems[:3]:
        if not other_file:
            choice.notes.append(f"{message} It was left out.")
            choice.flags[Flag.UNREADABLE_NOTEBOOK] = ""
    return choice


def _best(autograder: Autograder, documents: list[Document], contents: Contents) -> Choice:
    ranks = {one.name: _rank(autograder, one) for one in documents} if documents[1:] else {}
    best = max(documents, key=lambda one: ranks[one.name]) if ranks else documents[0]
    saved = read_saved(best, [question.name for question in autograder.questions])
    choice = Choice(best, saved, _beside(best.name, contents))
    if others := [one for one in documents if one is not best and ranks[one.name].is_no_backup]:
        choice.notes.append(
            f"The upload has {len(others) + 1} notebooks or scripts. "
            f"{best.name} has the most work in it, so it was graded."
        )
    for other in (one for one in documents if one is not best):
        theirs, ours = ranks[other.name], ranks[best.name]
        # A backup is older than its notebook, so it raises a doubt only with more in it.
        rivals = theirs.answers > ours.answers - theirs.is_no_backup
        if rivals and theirs.has_our_answers and _code(other) != _code(best):
            choice.flags[Flag.RIVAL_NOTEBOOK] = ""
    return choice


def _rank(autograder: Autograder, document: Document) -> _Rank:
    filled, lines = work_in(autograder, document)
    named = document.variant
    variant = next(
        (one for one in autograder.variants.values() if one.name in document.variants), None
    )
    stamp = _stamp(document, autograder.stamp(variant.section)) if variant else None
    ours = bool(variant and (not stamp or stamp.fits(autograder.stamp(variant.section))))
    asked = next(iter(autograder.variants.values())).answers
    green = read_saved(document, list(asked)).receipts
    answers = len(filled.union(*(asked[question] for question in green)))
    is_backup = bool(BACKUP.search(document.name))
    has_ours = (ours or not named) and answers > 0
    return _Rank(has_ours, ours, not is_backup, answers, document.is_notebook, len(green), lines)


def _code(document: Document) -> list[str]:
    return [word for cell in document.cells if cell.is_code for word in cell.source.split()]


def _beside(name: str, contents: Contents) -> Contents:
    folder, beside, room = posixpath.join(posixpath.dirname(name), ""), {}, MAX_BESIDE
    for other, content in sorted(contents.items(), key=lambda item: len(item[1])):
        is_near = other.startswith(folder) and other != name and not other.endswith(".ipynb")
        if is_near and (room := room - len(content)) >= 0:
            beside[other.removeprefix(folder)] = content
    return beside


def work_in(autograder: Autograder, document: Document) -> tuple[set[str], int]:
    """The answers that are filled in, and how many lines of code are the student's own."""
    given = {line for handout in autograder.handouts.values() for line in handout.code}
    filled, lines = set(), 0
    for cell in document.cells:
        defining = ""
        for line in cell.source.split("\n") if cell.is_code else ():
            defining = defined_name(line) or defining
            text = line.strip()
            if text and text not in given and not text.startswith("#"):
                lines += 1
                filled.add(defining)
    return filled & _answer_names(autograder), lines


def _answer_names(autograder: Autograder) -> set[str]:
    answers = next(iter(autograder.variants.values())).answers
    return {name for names in answers.values() for name in names}


def choose_section(autograder: Autograder, choice: Choice, submitters: Sequence[Student]) -> None:
    name = choice.document.name
    ours = {variant.name: section for section, variant in autograder.variants.items()}
    only = autograder.variants[autograder.sections[0]].name if len(autograder.sections) == 1 else ""
    expected = only or f"the {autograder.activity} notebooks"
    receipts = (one for receipts in choice.saved.receipts.values() for one in receipts)
    checked_on = Counter(printable(one.variant[:100]) for one in receipts if one.variant)
    names = choice.document.variants or [variant for variant, _ in checked_on.most_common()]
    named = names[0] if names else ""
    if fitting := [variant for variant in names if variant in ours]:
        own = _sections_of(autograder, submitters)
        named = max(fitting, key=lambda variant: (ours[variant] in own, checked_on[variant]))
        choice.section = ours[named]
        if choice.section in autograder.makeup:
            choice.flags[Flag.MAKEUP] = named
        if others := sorted(checked_on.keys() - {named}):
            choice.flags[Flag.MIXED_SECTIONS] = ", ".join(others[:3])
        return
    if named:
        raise Rejected(
            Status.WRONG_NOTEBOOK,
            f"{name} is the notebook {named}, but this assignment grades {expected}. "
            f"Submit it to the assignment for {named}, or upload your own section's "
            f"{autograder.activity} notebook here.",
            _archived(autograder, choice.document),
        )
    if not (work_in(autograder, choice.document)[0] or choice.saved.receipts):
        message = f"{name} is not {expected}: none of its answers is there. {HOW_TO_DOWNLOAD}"
        raise Rejected(Status.UNREADABLE, message.replace("not the", "not one of the"))
    theirs = autograder.sections if only else _sections_of(autograder, submitters)
    if len(theirs) != 1:
        raise Rejected(
            Status.UNREADABLE,
            f"{name} has lost both its heading and its set-up cell, which say what section it is "
            "for. Copy the set-up cell from your section's notebook into it, and upload it again.",
        )
    choice.section = theirs[0]
    choice.notes.append(f"{name} names no section, so it was graded as section {theirs[0]}.")


def _sections_of(autograder: Autograder, submitters: Sequence[Student]) -> list[str]:
    rows = map(autograder.roster.find, submitters)
    return sorted({row.section for row in rows if row} & set(autograder.sections))


def _stamp(document: Document, wanted: Stamp | None = None) -> Stamp | None:
    """Gives the notebook's stamp. If a pasted set-up cell brought another, one that fits wins."""
    stamps = [Stamp.read(text) for text in document.find_all(STAMP)]
    fitting = [stamp for stamp in stamps if wanted and stamp.fits(wanted)]
    return (fitting or stamps)[0] if stamps else format1.stamp_of(document)


def check_stamp(autograder: Autograder, choice: Choice) -> None:
    variant = autograder.variants[choice.section]
    if (stamp := _stamp(choice.document, autograder.stamp(choice.section))) is None:
        choice.flags[Flag.NO_STAMP] = ""
    elif stamp.fits(autograder.stamp(choice.section)):
        choice.lacking = stamp.lacks(variant.answers)
        if stamp.questions != autograder.stamp(choice.section).questions:
            choice.flags |= _archived(autograder, choice.document)
    else:
        raise Rejected(
            Status.OTHER_TERM,
            f"{choice.document.name} is a {variant.name} notebook from another term or course: it "
            "has other data than this assignment, so it was not marked. Take this course's "
            f"{variant.name}.ipynb, copy your functions into it, redo the typed answers on its "
            "data, and upload that. If this is the notebook that you were given, tell the course "
            "staff.",
            _archived(autograder, choice.document),
        )


def _archived(autograder: Autograder, document: Document) -> dict[Flag, str]:
    stamp, name = _stamp(document), document.variant
    paths = [
        path for of, text, path in autograder.archived if (of, Stamp.read(text)) == (name, stamp)
    ]
    return {Flag.ARCHIVED: paths[-1]} if paths else {}


def check_roster(
    autograder: Autograder, choice: Choice, submitters: Sequence[Student], members: str
) -> str:
    """Why the group may not hand in this section's notebook; empty if it may.

    The group is whoever handed it in, and whoever its list of members certainly names.
    """
    if not autograder.roster:
        return ""
    rows = [
        *map(autograder.roster.find, submitters),
        *read_members(members, autograder.roster).found,
    ]
    if not all(rows):
        choice.flags[Flag.NOT_ON_ROSTER] = ""
        return ""
    theirs = sorted({row.section for row in rows if row})
    if not theirs or choice.section in (*theirs, *autograder.makeup):
        return ""
    own = [
        f"{autograder.activity}-{section}.ipynb"
        for section in theirs
        if section in autograder.variants
    ]
    mend = "your section has another assignment."
    if own:
        mend = f"your notebook is {' or '.join(own)}: copy your functions into it, redo the typed "
        mend += "answers on its data, and upload it here."
    return (
        f"This is the notebook {autograder.activity}-{choice.section}, but the roster has neither "
        f"the uploader nor a listed member in section {choice.section}. If one of your group is in "
        f"{choice.section}, let them upload it. If not, {mend} If you have changed section, tell "
        "the course staff."
    )
