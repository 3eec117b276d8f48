"""Who is in which section."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

IDENTIFIERS = ("canvas_id", "email", "sid")  # surest first


@dataclass(frozen=True)
class Student:
    """A roster's row or a submitter. Whatever is not known is empty."""

    name: str = ""
    email: str = ""
    sid: str = ""
    canvas_id: str = ""
    section: str = ""

    def identifiers(self) -> dict[str, str]:
        """Those that are known, in a form to compare."""
        known = {field: _comparable(getattr(self, field)) for field in IDENTIFIERS}
        return {field: value for field, value in known.items() if value}


def find(roster: Sequence[Student], person: Student) -> Student | None:
    """The roster's row for a submitter, by the surest identifier that both have.

    A name decides only if one row has it, and no identifier says that the row is someone else.
    """
    wanted = person.identifiers()
    for field, value in wanted.items():
        for student in roster:
            if _comparable(getattr(student, field)) == value:
                return student
    namesakes = [row for row in roster if same_name(row.name, person.name)] if person.name else []
    if len(namesakes) == 1 and not wanted.keys() & namesakes[0].identifiers().keys():
        return namesakes[0]
    return None


def same_name(one: str, other: str) -> bool:
    """Whether two spellings are one name, as "Zoë Marsh", "MARSH, Zoe" and "marshzoë" are."""
    return not _spellings(one).isdisjoint(_spellings(other))


def fold(text: str) -> str:
    """The text in lower case and without accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _comparable(identifier: str) -> str:
    text = identifier.strip().casefold()
    return text.lstrip("0") if text.isdigit() else text  # spreadsheets drop leading zeros


@lru_cache(maxsize=16384)
def _spellings(name: str) -> frozenset[str]:
    # Any word may be where the family name starts, and Canvas's file names have no spaces.
    words = re.findall(r"[^\W_]+", fold(name[:200]))
    return frozenset("".join(words[start:] + words[:start]) for start in range(len(words)))
