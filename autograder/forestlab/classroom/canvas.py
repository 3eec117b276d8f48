"""canvas.csv, for the Import button of Canvas's gradebook."""

from ..grading.bundle import Bundle
from .gradebook import Cell, to_csv
from .records import Record


def canvas_import(bundle: Bundle, records: list[Record]) -> bytes | None:
    """None if no student has both a Canvas id and a score.

    A student with no score has no row. To Canvas an empty cell is a change like any other, which
    would erase a mark or an excusal entered by hand; a missing row changes nothing.
    """
    rows: list[list[Cell]] = [
        [record.name, record.student.canvas_id, record.student.sid, "", record.section, one.total]
        for record in records
        if record.student.canvas_id and (one := record.graded) and one.status.is_final
    ]
    if not rows:
        return None
    header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", bundle.title]
    possible = sum(question.points for question in bundle.questions)
    return to_csv([header, ["Points Possible", "", "", "", "", possible], *rows])
