"""Who a group's typed list of members certainly names. The rest is left over."""

import re
from dataclasses import dataclass, field

from .roster import Roster, Student, words_of

EMAIL = re.compile(r"[^\W_][\w.+'-]{0,63}@(?:[\w-]{1,63}\.){1,6}[^\W\d_]{2,24}(?![\w@])")
APART = re.compile(r"[,;&/+|\n()<>\[\]–—、，]|\s-+\s|\band\b", re.IGNORECASE)
MAX_PIECES, MAX_WORDS = 30, 24


@dataclass
class Members:
    found: list[Student] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)  # as they were typed


def read_members(text: str, roster: Roster) -> Members:
    members = Members()
    pieces = [*EMAIL.findall(text), *APART.split(EMAIL.sub(",", text))]
    tidied = (re.sub(r"^\W*(\d[.)])?\W*", "", piece[:200]).rstrip(" .:!-\"'") for piece in pieces)
    for piece in list(dict.fromkeys(filter(words_of, tidied)))[:MAX_PIECES]:
        named = [one] if (one := roster.look_up(piece)) else _run_together(piece, roster)
        members.found += [student for student in named if student not in members.found]
        members.unknown += [] if named else [piece]
    return members


def _run_together(piece: str, roster: Roster) -> list[Student]:
    """Names with only spaces between them, where all its words can be read so in just one way."""
    words = re.findall(r"[^\W_]+", piece)
    if "@" in piece or len(words) > MAX_WORDS:
        return []
    readings: list[list[list[Student]]] = [[[]]]  # of the first 0, 1, 2... words
    for end in range(1, len(words) + 1):
        ending_here = [
            [*before, student]
            for start in range(end)
            if readings[start] and (student := roster.look_up(" ".join(words[start:end])))
            for before in readings[start]
        ]
        readings.append(ending_here[:2])
    return readings[-1][0] if len(readings[-1]) == 1 else []
