"""The file for the Import button of Canvas's gradebook."""

from collections.abc import Iterable, Mapping, Sequence

from ..grading.results import Status
from .gradebook import Cell, Line, to_csv
from .records import NO_UPLOAD

NO_ID = "no Canvas id is known for certain"
NOT_FINAL = [status for status in Status if not status.is_final]


def final_total(line: Line) -> str:
    """Empty where there is none. A total that staff have set is final."""
    return line["total"] if line.get("set_total") or line.get("status") not in NOT_FINAL else ""


def left_out(line: Line) -> str:
    """Why a student has no mark in the import; empty if they have one."""
    if not final_total(line):
        return "the score is not final" if line["total"] else NO_UPLOAD
    return "" if line["canvas_id"] else NO_ID


def canvas_import(
    columns: Mapping[str, Cell], students: Iterable[tuple[Line, Sequence[str]]]
) -> bytes | None:
    """`columns` has each assignment's points. None if nobody has both a Canvas id and a mark.

    A student with no mark has no row. To Canvas an empty cell is a change like any other, which
    would erase a mark or an excusal entered by hand; a missing row changes nothing.
    """
    rows = [
        [line["name"], line["canvas_id"], line["sid"], "", line["section"], *marks]
        for line, marks in students
        if line["canvas_id"] and any(marks)
    ]
    header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *columns]
    possible = ["Points Possible", "", "", "", "", *columns.values()]
    return to_csv([header, possible, *rows]) if rows else None
