"""Finds students' names in a text, so that the report can cover them."""

import re
from collections.abc import Iterable, Iterator

from ..grading.bundle import Bundle
from ..grading.roster import Student, fold
from .exports import PLAIN
from .records import Graded, Record

# An address, or a word with its combining accents.
TOKEN = re.compile(r"([\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+|(?:[^\W_]|[\u0300-\u036f])+)")
# These stand among names, in a file's name or a list of members, without being one.
FILLER = "and the of we our me my is are with in by group team copy final ipynb py zip txt json"

Pieces = list[tuple[str, bool]]  # a text in order, each piece with whether to cover it


class Names:
    """A group's own names are covered however they are written, and other people's only with a
    capital: one Will or May in the class must not take those words out of every answer.
    """

    def __init__(self, bundle: Bundle, records: list[Record], uploads: list[Graded]) -> None:
        titles = [f"{question.name} {question.title}" for question in bundle.questions]
        self.ordinary = _words([FILLER, bundle.activity, bundle.title, *bundle.sections, *titles])
        self.own = {graded.upload.label: self._typed(graded) for graded in uploads}
        self.everyone: set[str] = set()
        for record in records:
            if not record.key.startswith("upload "):  # else its name is only a file's
                words = _words(_texts(record.student))
                self.everyone |= words
                if record.graded:
                    self.own[record.graded.upload.label] |= words
        self.everyone.update(*self.own.values())

    def _typed(self, graded: Graded) -> set[str]:
        upload = graded.upload
        texts = [graded.writing.members, upload.label if upload.source == PLAIN else ""]
        people = _words(text for person in upload.submitters for text in _texts(person))
        return people | _words(texts) - self.ordinary

    def split(self, text: str, graded: Graded) -> Pieces:
        own = self.own[graded.upload.label]
        pieces: Pieces = []
        for position, piece in enumerate(TOKEN.split(text)):
            word = fold(piece)
            covered = position % 2 == 1 and (
                "@" in word or word in own or (word in self.everyone and not piece.islower())
            )
            # Chinese and Japanese put no space around a name.
            if position % 2 and not covered and re.search("[\u3040-\ud7af]", piece):
                covered = any(name in word for name in self.everyone if not name.isascii())
            if pieces and not covered and not pieces[-1][1]:
                pieces[-1] = (pieces[-1][0] + piece, False)
            else:
                pieces.append((piece, covered))
        return pieces


def _texts(student: Student) -> Iterator[str]:
    yield from (student.name, student.sid, student.email.partition("@")[0])


def _words(texts: Iterable[str]) -> set[str]:
    """Initials and short numbers identify nobody, and are everywhere in an answer."""
    words = {word for text in texts for word in TOKEN.findall(fold(text))}
    return {word for word in words if len(word) > (4 if word.isdigit() else word.isascii())}
