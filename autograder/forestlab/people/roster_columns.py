"""Says which column of a roster holds what, from the headings that platforms and people use."""

import re
from dataclasses import dataclass

from ..tables import Cells, Table, squash

# Patterns for headings in lower case, without spaces or punctuation. The earlier one wins.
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


@dataclass(frozen=True)
class Columns:
    """Where a roster keeps each field."""

    fields: dict[str, int]
    sections: list[int]  # a registrar may give the lecture and the lab a column each


def count_headings(cells: Cells) -> int:
    """Counts a row's known headings. It gives 0 if none of them says who a student is."""
    columns = _read_headings([squash(cell) for cell in cells])
    if not columns.fields.keys() - {"role", "status"}:
        return 0
    return len(columns.fields) + len(columns.sections)


def find_columns(table: Table) -> Columns:
    """Finds the columns of a roster. In Canvas's gradebook alone, "ID" is the Canvas id."""
    headings = [squash(cell) for cell in table.header.cells]
    columns = _read_headings(headings)
    if not _is_canvas_gradebook(headings, table):
        return columns
    id_column = headings.index("id")
    fields = {field: column for field, column in columns.fields.items() if column != id_column}
    # An assignment's heading ends in its id, as in "Section 2 (4417)".
    sections = [column for column in columns.sections if headings[column] == "section"]
    return Columns(fields | {"canvas_id": id_column}, sections)


def _read_headings(headings: list[str]) -> Columns:
    fields: dict[str, int] = {}
    for field, patterns in HEADINGS.items():
        for pattern in patterns.split("|"):
            for column, heading in enumerate(headings):
                if re.fullmatch(pattern, heading):
                    fields.setdefault(field, column)
    sections = [column for column, text in enumerate(headings) if SECTION_HEADING.fullmatch(text)]
    # Beside a Section column, "Lab" or "Discussion" is as likely to hold marks.
    called_section = [column for column in sections if "sec" in headings[column]]
    return Columns(fields, called_section or sections)


def _is_canvas_gradebook(headings: list[str], table: Table) -> bool:
    """Whether a table has an ID column, and also a heading or a row that only Canvas writes."""
    top_cells = {squash(cell) for row in table.body[:3] for cell in row.cells}
    has_sis_column = "sisuserid" in headings or "sisloginid" in headings
    return "id" in headings and (has_sis_column or "pointspossible" in top_cells)
