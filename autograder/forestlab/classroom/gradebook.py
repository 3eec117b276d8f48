"""gradebook.csv: one row a student, safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from ..grading.bundle import Bundle
from .records import NO_UPLOAD, Record

Cell = str | float | bool | None


def gradebook(bundle: Bundle, records: list[Record], feedback: dict[str, str]) -> bytes:
    """`feedback` has each upload's file, by label."""
    questions = [question.name for question in bundle.questions]
    header = ["name", "email", "sid", "canvas_id", "section", *questions, "total"]
    header += ["participation", "late", "status", "submitted", "members", "upload", "feedback"]
    header += ["notes"]
    rows = (_row(record, feedback) for record in records)
    return to_csv([header, *([row.get(column) for column in header] for row in rows)])


def _row(record: Record, feedback: dict[str, str]) -> dict[str, Cell]:
    row = vars(record.student) | {"name": record.name, "section": record.section}
    if (graded := record.graded) is None:
        return row | {"status": NO_UPLOAD, "notes": " ".join(record.notes)}
    upload = graded.upload
    return {
        **row,
        **record.scores,
        "total": graded.total,
        "participation": graded.writing.participation,
        "late": upload.late,
        "status": graded.status,
        "submitted": upload.submitted.isoformat(" ", "seconds") if upload.submitted else None,
        "members": graded.writing.members[:500],
        "upload": upload.label,
        "feedback": feedback[upload.label],
        "notes": " ".join([*record.notes, *graded.flags]),
    }


def to_csv(rows: Iterable[Sequence[Cell]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([_cell(value) for value in row] for row in rows)
    return text.getvalue().encode("utf-8-sig", "replace")  # without the mark Excel garbles accents


def _cell(value: Cell) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, str):
        return f"{value:g}"
    # Where Excel's list separator is a semicolon, a new cell starts after each one.
    return re.sub(r'(^|;)(?=[ "]*[-=+@＝＋－＠])', r"\1'", " ".join(value.split()))
