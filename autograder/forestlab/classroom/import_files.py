"""Makes the files from which platforms import one assignment's marks, and says who is left out.

A student with no final mark has no row. To a platform an empty cell is a change like any other,
which would erase a mark or an excusal entered by hand, while a missing row changes nothing.
"""

from collections import defaultdict

from .gradebook import NO_UPLOAD, GradebookRow, final_total
from .platforms.interface import ImportWriter
from .platforms.registry import Format, import_writers


def import_files(title: str, points: float, rows: list[GradebookRow]) -> dict[str, bytes]:
    """Gives, by its name, the file of each platform for which anyone has an id and a mark."""
    files = {}
    for writer in import_writers():
        students = [(row, [final_total(row)]) for row in rows if not _why_left_out(row, writer)]
        if students:
            files[writer.file_name] = writer.write({title: points}, students)
    return files


def left_out_notices(rows: list[GradebookRow], sources: set[Format]) -> list[str]:
    """Lists who is missing from the file of each platform that the class seems to use."""
    notices = []
    for writer in import_writers():
        if writer.format not in sources and not any(writer.has_id(row) for row in rows):
            continue
        names_by_reason = defaultdict(list)
        for row in rows:
            if reason := _why_left_out(row, writer):
                names_by_reason[reason].append(row["name"])
        for reason, names in names_by_reason.items():
            notices.append(f"Left out of {writer.file_name} ({reason}): {'; '.join(names)}")
    return notices


def _why_left_out(row: GradebookRow, writer: ImportWriter) -> str:
    """Says why a student has no row in a platform's file, or gives nothing if they have one."""
    if not row["total"]:
        return NO_UPLOAD
    if not final_total(row):
        return "the score is not final"
    return "" if writer.has_id(row) else writer.no_id
