"""Merges a roster's rows into students. A registrar gives a student a row for each enrolment."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import UserError
from ..tables import is_placeholder, squash
from .roster import Student, same_name
from .section_names import as_choices


@dataclass(frozen=True)
class Enrolment:
    """What one row of a roster says."""

    place: str  # such as "row 7"
    student: Student  # whose section is empty if the row names none of the course's
    section_as_written: str


def merge(path: Path, enrolments: list[Enrolment], sections: Sequence[str]) -> list[Student]:
    """Gives each student once. Raises UserError unless each is in exactly one section."""
    students = []
    for rows in _group_by_person(path, enrolments):
        _require_one_section(path, rows, sections)
        student = rows[0].student
        for row in rows[1:]:
            student = student.filled_from(row.student)
        students.append(student)
    return students


def _group_by_person(path: Path, enrolments: list[Enrolment]) -> list[list[Enrolment]]:
    """Gathers the rows that share an identifier, or else a login, or else a name."""
    people: list[list[Enrolment]] = []
    rows_by_key: dict[tuple[str, str], list[Enrolment]] = {}
    for enrolment in enrolments:
        student = enrolment.student
        keys = _keys_of(student)
        seen = [key for key in keys if key in rows_by_key]
        own_rows = rows_by_key[seen[0]] if seen else []
        for field, value in seen:
            holder = rows_by_key[field, value]
            if holder is not own_rows or _are_different_people(student, holder[0].student):
                raise UserError(
                    f"{path}, {enrolment.place}: '{getattr(student, field)}' also belongs to "
                    f"someone else, in {holder[0].place}. Mend one of the two rows."
                )
        if not seen:
            people.append(own_rows)
        own_rows.append(enrolment)
        for key in keys:
            rows_by_key[key] = own_rows
    return people


def _keys_of(student: Student) -> list[tuple[str, str]]:
    """Gives the fields and values by which two rows are known to be one student's."""
    if identifiers := student.identifiers():
        return list(identifiers.items())
    if student.login and not is_placeholder(student.login):
        return [("login", student.login.casefold())]
    return [("name", squash(student.name))]


def _are_different_people(one: Student, other: Student) -> bool:
    """Whether an identifier or the name that both rows have differs."""
    ours, theirs = one.identifiers(), other.identifiers()
    if any(ours[field] != theirs[field] for field in ours.keys() & theirs.keys()):
        return True
    return bool(one.name and other.name) and not same_name(one.name, other.name)


def _require_one_section(path: Path, rows: list[Enrolment], sections: Sequence[str]) -> None:
    """Raises UserError if one student's rows name none of the course's sections, or several."""
    who = rows[0].student.called
    placed = [row for row in rows if row.student.section]
    if not placed:
        fault = "no section"
        if written := rows[0].section_as_written:
            fault = f"the section '{written}', which the course does not have"
        raise UserError(
            f"{path}, {rows[0].place}: {who} has {fault}. "
            f"Write {as_choices(sections)}, add the section to course.toml, or delete the row."
        )
    first, *others = placed
    for row in others:
        if row.student.section != first.student.section:
            raise UserError(
                f"{path}, {row.place}: {who} is in {row.student.section}, but in "
                f"{first.student.section} in {first.place}. Delete one of the two rows "
                "or, if they are two people, give each an email."
            )
