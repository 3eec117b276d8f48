"""Picks the one document to grade from an upload that may hold several, or none."""

import posixpath
import re
from dataclasses import dataclass, field

from ..sandbox.limits import MB
from .autograder import Autograder
from .document import Document, read_document
from .own_work import own_work
from .results import Flag, Status
from .saved import Saved, read_saved
from .stamps import stamp_of
from .upload import Contents, Rejected

MAX_BESIDE = 25 * MB  # of the other files that a worker is given
SHOWN_PROBLEMS = 3
# What editors call their own copies of a notebook.
BACKUP = re.compile(r"\.ipynb_checkpoints|-checkpoint( ?\(\d+\))?\.ipynb|~$|\.bak$", re.IGNORECASE)
HOW_TO_DOWNLOAD = (
    "In Colab, choose File > Download > Download .ipynb. On your own computer, save the notebook "
    "and find its .ipynb file. Then upload that file."
)


@dataclass
class Choice:
    """The document that is graded, with what goes with it and what was noticed in picking it."""

    document: Document
    saved: Saved  # the receipts and trails in its outputs
    beside: Contents  # the files in its folder and below, which its cells may import or read
    notes: list[str] = field(default_factory=list)  # for the student
    flags: dict[Flag, str] = field(default_factory=dict)


@dataclass(frozen=True, order=True)
class _Unreadable:
    """A file that gave no document. Notebooks sort first, being the likeliest to hold the work."""

    is_other_file: bool  # it is not named as a notebook
    status: Status
    message: str


@dataclass(frozen=True, order=True)
class _Rank:
    """How likely a document is to be the one that was meant. Earlier fields outweigh later ones."""

    has_our_answers: bool
    is_ours: bool  # by its name: a helper module may hold all the functions, and no set-up cell
    is_no_backup: bool
    answers: int  # that are filled in, or have a receipt
    is_notebook: bool
    green: int  # questions that have a receipt
    lines: int  # of the student's own code


def choose_document(autograder: Autograder, contents: Contents) -> Choice:
    """Picks the notebook or script with the most work in it. Raises Rejected if there is none."""
    documents, unreadable = _read_all(contents)
    if not documents:
        causes = " ".join(file.message for file in unreadable) or "The upload is empty."
        status = unreadable[0].status if unreadable else Status.UNREADABLE
        raise Rejected(status, f"{causes} {HOW_TO_DOWNLOAD}")
    # A module that stands beside a notebook is no rival of it.
    candidates = [one for one in documents if one.is_notebook or one.variant] or documents
    if len(candidates) == 1:
        choice = _choice_of(autograder, candidates[0], contents)
    else:
        choice = _choose_among(autograder, candidates, contents)
    for file in unreadable:
        if not file.is_other_file:
            choice.notes.append(f"{file.message} It was left out.")
            choice.flags[Flag.UNREADABLE_NOTEBOOK] = ""
    return choice


def _read_all(contents: Contents) -> tuple[list[Document], list[_Unreadable]]:
    """Gives the documents among the files, and the first few files that could not be read."""
    documents, unreadable = [], []
    for name, content in contents.items():
        try:
            documents.append(read_document(name, content))
        except Rejected as problem:
            is_other_file = ".ipynb" not in name.casefold()
            unreadable.append(_Unreadable(is_other_file, problem.status, str(problem)))
    return documents, sorted(unreadable)[:SHOWN_PROBLEMS]


def _choice_of(autograder: Autograder, document: Document, contents: Contents) -> Choice:
    saved = read_saved(document, [question.name for question in autograder.questions])
    return Choice(document, saved, _files_beside(document.name, contents))


def _choose_among(autograder: Autograder, documents: list[Document], contents: Contents) -> Choice:
    """Picks the best of several documents, tells the student so, and flags a close rival."""
    ranks = {one.name: _rank(autograder, one) for one in documents}
    best = max(documents, key=lambda one: ranks[one.name])
    choice = _choice_of(autograder, best, contents)
    others = [one for one in documents if one is not best]
    not_backups = [one for one in others if ranks[one.name].is_no_backup]
    if not_backups:
        choice.notes.append(
            f"The upload has {len(not_backups) + 1} notebooks or scripts. "
            f"{best.name} has the most work in it, so it was graded."
        )
    for other in others:
        if _is_rival(ranks[other.name], ranks[best.name]) and _words(other) != _words(best):
            choice.flags[Flag.RIVAL_NOTEBOOK] = ""
    return choice


def _rank(autograder: Autograder, document: Document) -> _Rank:
    work = own_work(autograder, document)
    green = read_saved(document, list(autograder.answers)).receipts
    answered = set(work.answers)
    for question in green:
        answered.update(autograder.answers[question])
    is_ours = _began_as_our_handout(autograder, document)
    may_be_ours = is_ours or not document.variant
    return _Rank(
        has_our_answers=may_be_ours and bool(answered),
        is_ours=is_ours,
        is_no_backup=not BACKUP.search(document.name),
        answers=len(answered),
        is_notebook=document.is_notebook,
        green=len(green),
        lines=work.lines,
    )


def _began_as_our_handout(autograder: Autograder, document: Document) -> bool:
    """Whether a document names one of the autograder's variants, and has no other term's stamp."""
    named = document.variants
    for variant in autograder.variants.values():
        if variant.name in named:
            wanted = autograder.stamp(variant.section)
            stamp = stamp_of(document, wanted)
            return stamp is None or stamp.fits(wanted)
    return False


def _is_rival(other: _Rank, best: _Rank) -> bool:
    """Whether another document has so many answers that it may be the one that was meant."""
    if not other.has_our_answers:
        return False
    if other.is_no_backup:
        return other.answers >= best.answers
    return other.answers > best.answers  # a backup is older, so it takes more to raise a doubt


def _words(document: Document) -> list[str]:
    """Gives a document's code without its spacing, for comparing with another's."""
    return [word for source in document.code for word in source.split()]


def _files_beside(name: str, contents: Contents) -> Contents:
    """Gives the files in a document's folder and below, smallest first, as many as fit."""
    folder = posixpath.join(posixpath.dirname(name), "")
    beside, room = {}, MAX_BESIDE
    for other, content in sorted(contents.items(), key=lambda item: len(item[1])):
        is_near = other.startswith(folder) and other != name and not other.endswith(".ipynb")
        if is_near and len(content) <= room:
            beside[other.removeprefix(folder)] = content
            room -= len(content)
    return beside
