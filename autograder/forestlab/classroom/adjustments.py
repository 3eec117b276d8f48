"""Reads and applies adjustments.csv, in which staff set totals and due times. We never write it."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from ..errors import UserError
from ..people.matching import typed_by_staff
from ..people.roster import Roster
from ..people.suggestions import Suggestions
from ..tables import Cells, Table, is_footer, is_placeholder, read_tables, squash
from .records import StudentRecord
from .state import digest
from .times import read_time

NAME = "adjustments.csv"
# Each field's headings, in lower case and without spaces or punctuation. The earlier one wins.
HEADINGS = {
    "student": ["student", "students", "email", "studentemail", "sid", "name"],
    "total": ["total", "newtotal", "score", "points"],
    "due": ["due", "duetime", "duedate", "deadline"],
    "reason": ["reason", "reasons", "why"],
}
# A comma before three digits may part thousands.
POINTS = re.compile(r"\d{1,4}(,(?!\d{3}$)\d+)?|\d{0,4}\.\d+([eE][-+]0\d)?")


@dataclass(frozen=True)
class Adjustment:
    """One row of the file, which has a total or a due time or both."""

    place: str  # the file and the row, for messages
    student: str  # as staff typed it
    total: float | None
    due: datetime | None
    reason: str


def read_adjustments(out: Path) -> list[Adjustment]:
    """Reads the adjustments in a graded folder, which need not have any."""
    path = _find_file(out)
    if not path or not path.stat().st_size:
        return []
    tables = read_tables(path, _count_headings)
    if not tables:
        raise UserError(f"{path} needs the header row student,total,due,reason.")
    return [adjustment for table in tables for adjustment in _read_rows(path, table)]


def fingerprint(out: Path) -> str:
    """Gives the digest of a folder's adjustments, by which a later change to them is noticed."""
    path = _find_file(out)
    return digest(path.read_bytes()) if path else ""


def apply(adjustments: list[Adjustment], records: list[StudentRecord]) -> None:
    """Copies each adjustment to its student's record. Raises UserError if it fits no one record."""
    by_student = defaultdict(list)
    for record in records:
        by_student[record.student].append(record)
    everyone = Roster(record.student for record in records)
    for adjustment in adjustments:
        student = typed_by_staff(adjustment.student, everyone)
        if not student or len(by_student[student]) > 1:
            raise _fits_nobody(adjustment, everyone)
        _adjust(by_student[student][0], adjustment)


def _fits_nobody(adjustment: Adjustment, everyone: Roster) -> UserError:
    message = (
        f"{adjustment.place}: '{adjustment.student}' is not exactly one student of this "
        "assignment. Give an email, an SID or a full name, as gradebook.csv has it."
    )
    if likely := Suggestions(everyone).matches(adjustment.student):
        message += f" Did you mean {' or '.join(likely)}?"
    return UserError(message)


def _adjust(record: StudentRecord, adjustment: Adjustment) -> None:
    for earlier, now in ((record.set_total, adjustment.total), (record.due, adjustment.due)):
        if earlier is not None and now is not None and earlier != now:
            raise UserError(
                f"{adjustment.place}: an earlier row for {record.name} differs. Keep one."
            )
    if adjustment.total is not None:
        record.set_total = adjustment.total
    if adjustment.due is not None:
        record.due = adjustment.due
    if adjustment.reason not in record.reasons:
        record.reasons.append(adjustment.reason)


def _find_file(out: Path) -> Path | None:
    """Finds the file, also under a name that a spreadsheet or Notepad has given it.

    To overlook it would undo staff's decisions.
    """
    found = [
        path
        for path in sorted(out.glob("*"))
        if path.name.casefold().startswith("adjustments.") and not path.name.endswith(("~", ".bak"))
    ]
    if len(found) > 1:
        raise UserError(f"{out} has both {found[0].name} and {found[1].name}. Keep one.")
    return found[0] if found else None


def _find_columns(cells: Cells) -> dict[str, int]:
    """Gives the column of each field that a header names."""
    headings = [squash(cell) for cell in cells]
    columns: dict[str, int] = {}
    for field, names in HEADINGS.items():
        for name in names:
            if name in headings:
                columns.setdefault(field, headings.index(name))
    return columns


def _count_headings(cells: Cells) -> int:
    """Counts a row's known headings. A header needs the student's and at least one more."""
    columns = _find_columns(cells)
    return len(columns) if "student" in columns and len(columns) > 1 else 0


def _read_rows(path: Path, table: Table) -> Iterator[Adjustment]:
    columns = _find_columns(table.header.cells)
    if "total" not in columns or "due" not in columns:
        _refuse_unknown_headings(path, table.header.cells)
    for row in table.body:
        values = {field: row.cell(column) for field, column in columns.items()}
        whom = values["student"] or row.first_text
        if is_footer(whom) and "@" not in whom:
            continue
        place = f"{path}, row {row.number}"
        table.refuse_extra_cells(row, place)
        yield _read_adjustment(place, values)


def _refuse_unknown_headings(path: Path, header: Cells) -> None:
    """Raises UserError at a heading that may be misspelt, whose column would be dropped unseen."""
    known = {name for names in HEADINGS.values() for name in names}
    for cell in header:
        if cell and squash(cell) not in known:
            raise UserError(f"{path}: '{cell}' is no column. They are student, total, due, reason.")


def _read_adjustment(place: str, values: dict[str, str]) -> Adjustment:
    """Makes an adjustment of one row's values, which are given by field."""
    student, total, due, reason = (values.get(field, "") for field in HEADINGS)
    total = "" if is_placeholder(total) else total
    due = "" if is_placeholder(due) else due
    if not (student and (total or due) and reason):
        raise UserError(f"{place}: give a student, a total or a due time, and a reason.")
    points = _read_points(place, total) if total else None
    # A workbook gives a date alone as its first midnight, which would make the whole day late.
    time = read_time(due.removesuffix(" 00:00:00"), f"{place}: the due time") if due else None
    return Adjustment(place, student, points, time, reason)


def _read_points(place: str, text: str) -> float:
    text = unicodedata.normalize("NFKC", text)  # full-width digits
    if not POINTS.fullmatch(text):
        raise UserError(f"{place}: the total '{text}' must be a number of points, as in 7.5.")
    return float(text.replace(",", "."))
