"""Who is in which section."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Student:
    """A roster's row or a submitter. Whatever is not known is empty."""

    name: str = ""
    email: str = ""
    sid: str = ""
    canvas_id: str = ""
    section: str = ""


def find(roster: Sequence[Student], person: Student) -> Student | None:
    """The roster's row for a submitter, by the surest identifier that both have."""
    for field in ("canvas_id", "email", "sid"):
        wanted = getattr(person, field).strip().casefold()
        for student in roster if wanted else ():
            if getattr(student, field).strip().casefold() == wanted:
                return student
    return None
