"""Reads the list of members that a group types into its notebook, and says whom it names."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from .roster import LONGEST_NAME, Roster, Student, fold, words_of

EMAIL = re.compile(r"[^\W_][\w.+'-]{0,63}@(?:[\w-]{1,63}\.){1,6}[^\W\d_]{2,24}(?![\w@])")
BETWEEN_MEMBERS = re.compile(r"[,;&/+|\n()<>\[\]–—、，]|\s-+\s|\band\b", re.IGNORECASE)
BULLET = re.compile(r"^\W*(\d[.)])?\W*")
MAX_PIECES = 30
MAX_WORDS = 24  # in one piece


@dataclass
class Members:
    """The students whom a list names for certain, and the pieces of it that name nobody."""

    found: list[Student] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)  # as they were typed


def read_members(text: str, roster: Roster) -> Members:
    """Looks up each piece of a typed list on the roster. Nobody is found on a guess."""
    members = Members()
    for piece in _split(text):
        student = roster.look_up(piece)
        named = [student] if student else _read_run_together(piece, roster)
        members.found += [student for student in named if student not in members.found]
        if not named:
            members.unknown.append(piece)
    return members


def strangers(unknown: list[str], group: Iterable[Student]) -> list[str]:
    """Gives those of a list's unknown pieces that may mean someone outside the group.

    In "Ada (ada@example.edu)" the email finds a student, and the name adds nobody.
    """
    known_words = {word for student in group for word in words_of(student.name)}
    return [
        piece for piece in unknown if "@" in piece or not known_words.issuperset(words_of(piece))
    ]


def mentions(text: str, name: str) -> bool:
    """Whether a typed list holds any word of a name, other than an initial."""
    return any(word in fold(text) for word in words_of(name) if len(word) > 1)


def _split(text: str) -> list[str]:
    """Splits a list into its emails and the pieces between separators, each once."""
    pieces = EMAIL.findall(text) + BETWEEN_MEMBERS.split(EMAIL.sub(",", text))
    tidied = (BULLET.sub("", piece[:LONGEST_NAME]).rstrip(" .:!-\"'") for piece in pieces)
    distinct = dict.fromkeys(piece for piece in tidied if words_of(piece))
    return list(distinct)[:MAX_PIECES]


def _read_run_together(piece: str, roster: Roster) -> list[Student]:
    """Reads names with only spaces between them, if all the words can be read so in one way."""
    words = re.findall(r"[^\W_]+", piece)
    if "@" in piece or len(words) > MAX_WORDS:
        return []
    # readings[n] holds the ways to read the first n words, each as a list of students.
    readings: list[list[list[Student]]] = [[[]]]
    for end in range(1, len(words) + 1):
        ending_here = []
        for start in range(end):
            if not readings[start]:
                continue
            if student := roster.look_up(" ".join(words[start:end])):
                ending_here += [[*before, student] for before in readings[start]]
        readings.append(ending_here[:2])  # two are enough to show a doubt
    of_all_words = readings[-1]
    return of_all_words[0] if len(of_all_words) == 1 else []
