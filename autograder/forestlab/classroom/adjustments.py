"""adjustments.csv: staff's own decisions on totals and due times. We never write it."""

import re
import unicodedata
import warnings
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from dateutil import parser

from ..errors import UserError
from ..people.likely import Likely
from ..people.roster import Roster, Student
from ..sheets import FOOTER, HEADER_WITHIN, NOTHING, Row, read_sheets, squash
from .records import Record
from .state import digest

NAME = "adjustments.csv"
HEADINGS = {
    "student": "student|students|email|studentemail|sid|name",
    "total": "total|newtotal|score|points",
    "due": "due|duetime|duedate|deadline",
    "reason": "reason|reasons|why",
}
# A comma before three digits may part thousands.
POINTS = re.compile(r"\d{1,4}(,(?!\d{3}$)\d+)?|\d{0,4}\.\d+([eE][-+]0\d)?")


@dataclass(frozen=True)
class Adjustment:
    place: str
    student: str
    total: float | None
    due: datetime | None
    reason: str


def file_in(out: Path) -> Path | None:
    """Also as a spreadsheet or Notepad has named it, since to overlook it would undo it."""
    found = [
        path for path in sorted(out.glob("*")) if path.name.casefold().startswith("adjustments.")
    ]
    found = [path for path in found if not path.name.endswith(("~", ".bak"))]
    if found[1:]:
        raise UserError(f"{out} has both {found[0].name} and {found[1].name}. Keep one.")
    return found[0] if found else None


def fingerprint(out: Path) -> str:
    return digest(path.read_bytes()) if (path := file_in(out)) else ""


def read_adjustments(out: Path) -> list[Adjustment]:
    if not (path := file_in(out)) or not path.stat().st_size:
        return []
    sheets = read_sheets(path, lambda rows: len(_header(rows)[1]))
    if not sheets:
        raise UserError(f"{path} needs the header row student,total,due,reason.")
    return [one for rows in sheets.values() for one in _adjustments(path, rows)]


def _header(rows: list[Row]) -> tuple[int, dict[str, int]]:
    def columns(cells: list[str]) -> dict[str, int]:
        headings = [squash(cell) for cell in cells]
        pairs = ((field, name) for field, names in HEADINGS.items() for name in names.split("|"))
        return {field: headings.index(name) for field, name in [*pairs][::-1] if name in headings}

    found = [(at, columns(cells)) for at, (_, cells) in enumerate(rows[:HEADER_WITHIN])]
    return max((one for one in found if one[1].keys() > {"student"}), key=_width, default=(0, {}))


def _width(header: tuple[int, dict[str, int]]) -> int:
    return len(header[1])


def _adjustments(path: Path, rows: list[Row]) -> list[Adjustment]:
    start, columns = _header(rows)
    header, found = rows[start][1], []
    known = {name for names in HEADINGS.values() for name in names.split("|")}
    # A misspelt heading would drop its decisions without a word.
    if {"total", "due"} - columns.keys():
        for cell in (cell for cell in header if cell and squash(cell) not in known):
            raise UserError(f"{path}: '{cell}' is no column. They are student, total, due, reason.")
    for number, cells in rows[start + 1 :]:
        place = f"{path}, row {number}"
        whom = "".join(cells[columns["student"] :][:1]) or next(filter(None, cells))
        if cells == header or (FOOTER.match(whom) and "@" not in whom):
            continue
        if any(cells[len(header) :]):
            raise UserError(
                f"{place}: more cells than the header has, from '{cells[len(header)]}' on. Put "
                "quotes around a value that holds a comma."
            )
        values = {field: "".join(cells[at : at + 1]) for field, at in columns.items()}
        student, total, due, reason = (values.get(field, "") for field in HEADINGS)
        total, due = ("" if text.casefold() in NOTHING else text for text in (total, due))
        if not (student and (total or due) and reason):
            raise UserError(f"{place}: give a student, a total or a due time, and a reason.")
        total = unicodedata.normalize("NFKC", total)  # full-width digits
        if total and not POINTS.fullmatch(total):
            raise UserError(f"{place}: the total '{total}' must be a number of points, as in 7.5.")
        points = float(total.replace(",", ".")) if total else None
        # A workbook gives a date alone as its first midnight, which makes the whole day late.
        due = due.removesuffix(" 00:00:00")
        when = read_time(due, f"{place}: the due time") if due else None
        found.append(Adjustment(place, student, points, when, reason))
    return found


def read_time(text: str, what: str) -> datetime:
    """Local time, unless it has an offset. A spreadsheet may have put it in its own order."""
    readings = set()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")  # about a zone's name, such as EST, which is ambiguous
            # Two defaults show up a part that is missing, and two orders one that is in doubt.
            for day, is_day_first in (
                (datetime(2000, 1, 1), False),
                (datetime(2004, 3, 3, 3), True),
            ):
                is_day_first |= bool(re.match(r"\d\d?\.", text))
                is_day_first &= not re.match(r"\d{4}", text)
                readings.add(parser.parse(text, default=day, dayfirst=is_day_first).astimezone())
    except (ValueError, OverflowError, Warning):
        readings.clear()
    if len(readings) == 1:
        return readings.pop()
    doubt = ", in which the day and the month cannot be told apart" * bool(
        readings and re.match(r"\d\d?[/-]\d\d?[/-]\d+ \d", text)
    )
    raise UserError(
        f"{what} is '{text}'{doubt}. Give a date and a time, as in '2026-10-05 15:00' for local "
        "time, or '2026-10-05 15:00-04:00'."
    )


def apply(adjustments: list[Adjustment], records: list[Record]) -> None:
    by_student = defaultdict(list)
    for record in records:
        by_student[record.student].append(record)
    everyone = Roster(record.student for record in records)
    for one in adjustments:
        row = everyone.look_up(one.student) or everyone.find(Student(canvas_id=one.student))
        by_id = everyone.having("canvas_id", one.student)
        if not row or by_student[row][1:] or by_id not in ([], [row]):
            guesses = " or ".join(Likely(everyone).matches(one.student))
            raise UserError(
                f"{one.place}: '{one.student}' is not exactly one student of this assignment. Give "
                "an email, an SID or a full name, as gradebook.csv has it."
                + f" Did you mean {guesses}?"
                * bool(guesses)
            )
        [record] = by_student[row]
        for was, now in ((record.set_total, one.total), (record.due, one.due)):
            if None not in (was, now) and was != now:
                raise UserError(f"{one.place}: an earlier row for {record.name} differs. Keep one.")
        record.set_total = record.set_total if one.total is None else one.total
        record.due = one.due or record.due
        record.reasons += [one.reason] * (one.reason not in record.reasons)
