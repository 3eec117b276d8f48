"""Who is in which section."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

IDENTIFIERS = ("canvas_id", "email", "sid")  # surest first


@dataclass(frozen=True)
class Student:
    """A roster's row or a submitter. Whatever is not known is empty."""

    name: str = ""
    email: str = ""
    sid: str = ""
    canvas_id: str = ""
    section: str = ""
    login: str = ""  # where it is not an email address

    @property
    def called(self) -> str:
        return self.name or self.email or self.sid or self.canvas_id or self.login

    @property
    def logins(self) -> set[str]:
        return {self.login.casefold(), self.email.casefold().partition("@")[0]} - {""}

    def filled_from(self, other: "Student") -> "Student":
        """With what only the other knows."""
        return replace(other, **{field: value for field, value in vars(self).items() if value})

    def identifiers(self) -> dict[str, str]:
        """Those that are known, in a form to compare."""
        known = {field: _comparable(getattr(self, field)) for field in IDENTIFIERS}
        return {field: value for field, value in known.items() if value}


class Roster:
    """Students, indexed so that finding one takes the same time in a class of any size."""

    def __init__(self, students: Iterable[Student] = ()) -> None:
        self._students: list[Student] = []
        self._index: dict[tuple[str, str], list[Student]] = defaultdict(list)
        for student in students:
            self.add(student)

    def add(self, student: Student) -> None:
        self._students.append(student)
        keys = {*student.identifiers().items(), *(("login", login) for login in student.logins)}
        keys |= {("name", spelling) for spelling in _spellings(student.name)}
        keys |= {("word", word) for word in words_of(student.name)}
        for key in keys:
            self._index[key].append(student)

    def __iter__(self) -> Iterator[Student]:
        return iter(self._students)

    def __len__(self) -> int:
        return len(self._students)

    def having(self, field: str, value: str) -> list[Student]:
        return self._index.get((field, value), [])

    def find(self, person: Student) -> Student | None:
        """The row for a submitter, by the surest identifier that both have.

        A name decides only if one row has it, and no identifier says that the row is someone else.
        """
        wanted = person.identifiers()
        for key in wanted.items():
            if rows := self.having(*key):
                return rows[0]
        login = person.login
        rows = self.having("login", login.casefold()) or self.having("sid", _comparable(login))
        rows = rows or self.having("email", login.casefold())
        if len(rows) == 1:
            return rows[0]
        namesakes = self._called(person.name)
        if len(namesakes) != 1:
            return None
        [row] = namesakes
        other_identifier = wanted.keys() & row.identifiers().keys()  # an equal one matched above
        other_login = login and row.logins and login.casefold().partition("@")[0] not in row.logins
        return None if other_identifier or other_login else row

    def look_up(self, text: str) -> Student | None:
        """The one student whose email, SID, login or full name someone has typed."""
        typed = _comparable(text)
        if "@" in typed:
            return next(iter(self.having("email", typed)), None)
        fits = {*self.having("sid", typed), *self.having("login", text.casefold())}
        fits |= {*self._called(text)}
        # One student's login may be another's first name.
        return fits.pop() if len(fits) == 1 and fits >= {*self.having("word", fold(text))} else None

    def _called(self, name: str) -> list[Student]:
        rows = (row for spelling in _spellings(name) for row in self.having("name", spelling))
        return list({id(row): row for row in rows}.values())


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


def words_of(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", fold(name[:200]))


def _spellings(name: str) -> set[str]:
    # Any word may be where the family name starts, and Canvas's file names have no spaces.
    words = words_of(name)
    return {"".join(words[start:] + words[:start]) for start in range(len(words))}
