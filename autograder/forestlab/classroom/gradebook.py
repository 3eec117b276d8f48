"""gradebook.csv: one row a student, safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from datetime import datetime

from ..grading.autograder import Autograder
from .records import NO_UPLOAD, Record

Cell = str | float | bool | datetime | None
Line = dict[str, str]  # a student's row, by column

WHO = ["name", "email", "sid", "canvas_id", "section"]
ABOUT = ["submitted", "due", "members", "upload", "feedback", "notes"]  # these are no marks


def gradebook(
    autograder: Autograder, records: list[Record], feedback: dict[str, str]
) -> dict[str, Line]:
    """By each record's key. `feedback` has each upload's file, by label."""
    asks = any(variant.has_open_part for variant in autograder.variants.values())
    header = [*WHO, *(question.name for question in autograder.questions), "total"]
    header += ["earned", "set_total", "adjustment", *["participation"] * asks]
    header += ["late", "status", *ABOUT]
    rows = ((record.key, _row(record, feedback)) for record in records)
    return {key: {column: _text(row.get(column)) for column in header} for key, row in rows}


def _row(record: Record, feedback: dict[str, str]) -> dict[str, Cell]:
    row = vars(record.student) | {"name": record.name, "section": record.section}
    row |= {"total": record.total, "adjustment": " ".join(record.reasons), "due": record.due}
    row |= {"set_total": record.set_total}
    if (graded := record.graded) is None:
        return row | {"status": NO_UPLOAD, "notes": " ".join(record.notes)}
    upload = graded.upload
    return {
        **row,
        **{name: mark.score for name, mark in graded.result.marks.items()},
        "earned": graded.total,
        "participation": graded.writing.participation,
        "late": record.is_late(upload),
        "status": graded.status,
        "submitted": upload.submitted,
        "members": graded.writing.members[:500],
        "upload": upload.label,
        "feedback": feedback[upload.label],
        "notes": " ".join([*record.notes, *graded.flags]),
    }


def to_csv(rows: Iterable[Iterable[Cell]]) -> bytes:
    text = io.StringIO()
    # Where Excel's list separator is a semicolon, a new cell starts after each one.
    formula = re.compile(r'(^|;)(?=[ "]*[-=+@＝＋－＠])')
    csv.writer(text).writerows([formula.sub(r"\1'", _text(cell)) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig", "replace")  # without the mark Excel garbles accents


def as_table(lines: Sequence[Line]) -> bytes:
    return to_csv([*lines[:1], *(line.values() for line in lines)])


def _text(value: Cell) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds")
    return " ".join(value.split()) if isinstance(value, str) else f"{value:g}"


def changes(before: dict[str, Line], after: dict[str, Line]) -> list[str]:
    """A line for each row that is new, gone, or changed in any mark."""

    def standing(line: Line) -> str:
        return line["total"] or NO_UPLOAD

    lines = []
    for key, new in after.items():
        if not (old := before.get(key)):
            late = ", late" * (new["late"] == "yes")
            lines.append(f"{new['name']}: new, {standing(new)}{late}")
        elif moved := [c for c in new if old.get(c, new[c]) != new[c] and c not in WHO + ABOUT]:
            what = [
                f"{column} {old[column] or 'empty'} -> {new[column] or 'empty'}"
                for column in moved
                if column not in ("total", "earned", "set_total") and old[column] and old["total"]
            ]
            what += [f"adjusted: {new['adjustment']}"] * (
                "adjustment" in moved and bool(new["adjustment"])
            )
            detail = f" ({', '.join(what)})" if what and new["total"] else ""
            lines.append(f"{new['name']}: {standing(old)} -> {standing(new)}{detail}")
    gone = (line for key, line in before.items() if key not in after)
    return lines + [f"{line['name']}: gone, was {standing(line)}" for line in gone]
