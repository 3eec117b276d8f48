"""Read a roster, as Gradescope, Canvas or a registrar exports it or as someone typed it."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..errors import UserError
from ..sheets import FOOTER, HEADER_WITHIN, NOTHING, Row, read_sheets, squash
from .roster import IDENTIFIERS, Student, fold, same_name

# Headings in lower case, without spaces or punctuation. Of two for one field, the earlier wins.
HEADINGS = {
    "name": "fullname|studentname|name|student|sortablename|displayname|namelastfirst|names",
    "first": "firstname|first|givennames?|forenames?|studentfirstname|preferredfirstname|fname",
    "last": "lastname|last|familyname|surname|studentlastname|lname",
    "email": "email|emailaddress|.+email|.+emailaddress|mail",
    "login": "sisloginid|loginid|login|username",
    "sid": "sid|sisuserid|studentid|studentnumber|studentno|studentidnumber|idnumber|"
    "universityid|campusid|emplid|uid|id",
    "canvas_id": "canvasid|canvasuserid",
    "role": "role",
    "status": "enroll?mentstatus|registrationstatus|status",
}
SECTION_HEADING = re.compile(
    r".*sections?(name|number|no|code|id)?\d*|sec|sect|lab|discussion|recitation|tutorial"
)
STAFF = re.compile(r"instructor|teacher|ta|teachingassistant|reader|grader|observer|designer")
GONE = re.compile(r"dropped|withdrawn|withdrew")
CANVAS_ROWS = {"pointspossible", "studenttest", "teststudent"}


@dataclass(frozen=True)
class Header:
    """Where a table keeps each field."""

    cells: list[str]
    fields: dict[str, int]
    sections: list[int]  # a registrar may give the lecture and the lab a column each


@dataclass(frozen=True)
class Entry:
    """One row. A student may have several, one for each thing that they are enrolled in."""

    place: str
    student: Student
    written: str  # the section as the row gives it


def read_roster(path: Path, sections: Sequence[str]) -> list[Student]:
    """The students in a CSV or xlsx file, each once, and each in exactly one of `sections`."""
    tables = read_sheets(path, _headings_in)
    entries = [
        entry
        for sheet, rows in tables.items()
        for entry in _entries(path, sheet, rows, sections, alone=len(tables) == 1)
    ]
    if not entries:
        raise UserError(
            f"{path}: found no students. A roster has a header row, such as "
            f"'Name,Email,Section', within its first {HEADER_WITHIN} rows, then a row a student."
        )
    return [_merge(path, rows, sections) for rows in _by_person(path, entries)]


def _headings_in(rows: list[Row]) -> int:
    found = _find_header(rows)
    return len(found[1].fields) + len(found[1].sections) if found else 0


def _find_header(rows: list[Row]) -> tuple[int, Header] | None:
    """The row near the top that names the most fields: a title may name one by chance."""
    headers = [(index, _header(cells)) for index, (_, cells) in enumerate(rows[:HEADER_WITHIN])]
    return max(
        ((index, header) for index, header in headers if header.fields.keys() - {"role", "status"}),
        key=lambda found: len(found[1].fields) + len(found[1].sections),
        default=None,
    )


def _header(cells: list[str]) -> Header:
    headings = [squash(cell) for cell in cells]
    fields: dict[str, int] = {}
    for field, patterns in HEADINGS.items():
        for pattern in patterns.split("|"):
            for column, heading in enumerate(headings):
                if re.fullmatch(pattern, heading):
                    fields.setdefault(field, column)
    sections = [column for column, text in enumerate(headings) if SECTION_HEADING.fullmatch(text)]
    # Beside a Section column, "Lab" or "Discussion" is as likely to hold marks.
    named = [column for column in sections if "sec" in headings[column]]
    return Header(cells, fields, named or sections)


def _for_canvas(header: Header, body: list[Row]) -> Header:
    """In Canvas's gradebook, and nowhere else, plain "ID" is the Canvas id."""
    headings = [squash(cell) for cell in header.cells]
    below = {squash(cell) for _, cells in body for cell in cells}
    if "id" not in headings or not (
        "pointspossible" in below or {"sisuserid", "sisloginid"} & set(headings)
    ):
        return header
    column = headings.index("id")
    fields = {field: at for field, at in header.fields.items() if at != column}
    # An assignment's heading ends in its id, as in "Section 2 (4417)".
    sections = [at for at in header.sections if headings[at] == "section"]
    return Header(header.cells, fields | {"canvas_id": column}, sections)


def _entries(
    path: Path, sheet: str, rows: list[Row], sections: Sequence[str], *, alone: bool
) -> Iterator[Entry]:
    found = _find_header(rows)
    assert found
    start, header = found
    body = rows[start + 1 :]
    header = _for_canvas(header, body[:3])
    prefix = f"sheet '{sheet}', " if sheet and not alone else ""

    implied = ""
    if not header.sections:
        candidates = _sections_in(sheet, sections) or (sections if alone else [])
        if len(candidates) != 1:
            raise UserError(
                f"{path}, {prefix}row {rows[start][0]}: no Section column among "
                f"{', '.join(filter(None, header.cells[:12]))}. "
                f"Add one that holds {_choices(sections)}."
            )
        implied = candidates[0]

    for number, cells in body:
        place = f"{prefix}row {number}"
        if cells == header.cells:  # two exports pasted together
            continue
        if not sheet and any(cells[len(header.cells) :]):
            raise UserError(
                f"{path}, {place}: more cells than the header has, from "
                f"'{cells[len(header.cells)]}' on. Put quotes around a value that holds a comma."
            )
        cells = cells + [""] * (len(header.cells) - len(cells))
        written = implied or ", ".join(filter(None, (cells[at] for at in header.sections)))
        values = {field: cells[at] for field, at in header.fields.items()}
        named = _sections_in(written, sections)
        if _is_no_student(values) or (not named and FOOTER.match(next(filter(None, cells)))):
            continue
        if len(named) > 1:
            raise UserError(
                f"{path}, {place}: '{written}' names the sections {' and '.join(named)}. "
                "Keep the one whose notebook this student gets."
            )
        student = _student(f"{path}, {place}", values, section="".join(named))
        if student.called:
            yield Entry(place, student, written)
        elif written:
            raise UserError(
                f"{path}, {place}: the section '{written}' has no student beside it. "
                "Add a name, an email or an id, or delete the row."
            )


def _is_no_student(values: dict[str, str]) -> bool:
    names = {values.get("name", ""), values.get("last", "") + values.get("first", "")}
    return bool(
        {squash(name) for name in names} & CANVAS_ROWS
        or STAFF.fullmatch(squash(values.get("role", "")))
        or GONE.fullmatch(squash(values.get("status", "")))
    )


def _student(place: str, values: dict[str, str], section: str) -> Student:
    name, first, last = (values.get(field, "") for field in ("name", "first", "last"))
    if "first" in values and "last" in values:
        name = f"{first} {last}".strip() or name
    elif not name or fold(first or last) not in fold(name):  # "Name" beside "Surname"
        name = " ".join(filter(None, (first, name, last)))

    ids = {field: values.get(field, "") for field in IDENTIFIERS}
    ids = {field: "" if value.casefold() in NOTHING else value for field, value in ids.items()}
    address = re.search(r"[^\s<>:;,]+@[^\s<>;,]+", ids["email"] or values.get("login", ""))
    if ids["email"] and not address:
        raise UserError(
            f"{place}: '{ids['email']}' is not an email address. Mend it or leave it empty."
        )
    ids["email"] = address[0] if address else ""
    for field in ("sid", "canvas_id"):
        if re.fullmatch(r"\d([.,]\d+)?e\+\d+", ids[field], re.IGNORECASE):
            raise UserError(
                f"{place}: a spreadsheet has rounded the id '{ids[field]}'. "
                "Export the roster again, and do not save it from the spreadsheet as CSV."
            )
        ids[field] = unicodedata.normalize("NFKC", ids[field])  # full-width digits
        if re.fullmatch(r"\d{1,3}([,. ']\d{3})+", ids[field]):  # formatted as an amount
            ids[field] = re.sub(r"\D", "", ids[field])
    login = values.get("login", "")
    return Student(name=name, section=section, login="" if "@" in login else login, **ids)


def _sections_in(cell: str, sections: Sequence[str]) -> list[str]:
    """The sections that a cell names, alone ("a 01") or among other words ("CS 101 A1")."""
    if cell in sections:
        return [cell]
    pieces = r"\d+|[^\W\d_]+"
    if whole := [name for name in sections if _words(name, pieces) == _words(cell, pieces)]:
        return whole
    words = _words(cell)
    spans = {
        (name, start, start + len(wanted))
        for name, wanted in ((name, _words(name)) for name in sections)
        for start in range(len(words))
        if wanted and words[start : start + len(wanted)] == wanted
    }
    # "Mon-2" names the section Mon-2, and not also a section Mon.
    longest = {
        name
        for name, start, end in spans
        if not any(a <= start and end <= b and b - a > end - start for _, a, b in spans)
    }
    return [name for name in sections if name in longest]


def _words(text: str, pattern: str = r"[^\W_]+") -> list[str]:
    return [re.sub(r"(?<!\d)0+(?=\d)", "", word) for word in re.findall(pattern, fold(text))]


def _by_person(path: Path, entries: list[Entry]) -> list[list[Entry]]:
    """Gather the rows that share an identifier, or a name where they have nothing else."""
    people: list[list[Entry]] = []
    seen: dict[tuple[str, str], list[Entry]] = {}
    for entry in entries:
        student = entry.student
        keys = list(student.identifiers().items()) or [
            ("name", squash(student.name + student.login))
        ]
        rows = next((seen[key] for key in keys if key in seen), [])
        for field, value in keys:
            for other in seen.get((field, value), [])[:1]:
                if seen[field, value] is not rows or _differ(student, other.student):
                    raise UserError(
                        f"{path}, {entry.place}: '{getattr(student, field)}' also belongs to "
                        f"someone else, in {other.place}. Mend one of the two rows."
                    )
        if not rows:
            people.append(rows)
        rows.append(entry)
        seen.update(dict.fromkeys(keys, rows))
    return people


def _differ(one: Student, other: Student) -> bool:
    ours, theirs = one.identifiers(), other.identifiers()
    return any(ours[field] != theirs[field] for field in ours.keys() & theirs.keys()) or bool(
        one.name and other.name and not same_name(one.name, other.name)
    )


def _merge(path: Path, rows: list[Entry], sections: Sequence[str]) -> Student:
    student = rows[0].student
    who = student.called
    placed = [row for row in rows if row.student.section]
    if not placed:
        fault = f"the section '{rows[0].written}', which the course does not have"
        raise UserError(
            f"{path}, {rows[0].place}: {who} has {fault if rows[0].written else 'no section'}. "
            f"Write {_choices(sections)}, add the section to course.toml, or delete the row."
        )
    for row in placed:
        if row.student.section != placed[0].student.section:
            raise UserError(
                f"{path}, {row.place}: {who} is in {row.student.section}, but in "
                f"{placed[0].student.section} in {placed[0].place}. Delete one of the two rows "
                "or, if they are two people, give each an email."
            )
    for row in rows[1:]:
        more = {field: value for field, value in vars(row.student).items() if value}
        student = replace(student, **{f: v for f, v in more.items() if not getattr(student, f)})
    return student


def _choices(sections: Sequence[str]) -> str:
    return " or ".join(filter(None, (", ".join(sections[:-1]), *sections[-1:])))
