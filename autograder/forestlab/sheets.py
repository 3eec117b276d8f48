"""Rows of text from a CSV or an xlsx file, as a spreadsheet saves it or as someone typed it."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Callable
from itertools import islice
from pathlib import Path

import openpyxl

from .errors import UserError
from .people.roster import fold

MAX_MB = 10
MAX_ROWS = 20_000
MAX_COLUMNS = 1_000
HEADER_WITHIN = 30  # rows: a registrar's report starts with titles
SEPARATORS = ",;\t|"
FOOTER = re.compile(r"#|```|(grand )?totals?\b|\d+ (students|rows|records)\b", re.IGNORECASE)
NOTHING = {"-", "--", "n/a", "#n/a", "null", "none", "nan", "?", "tbd", "unknown"}

Row = tuple[int, list[str]]  # the number that an editor shows, and the cells


def read_sheets(path: Path, headings_in: Callable[[list[Row]], int]) -> dict[str, list[Row]]:
    """The filled rows of each sheet that has a header. A CSV is one sheet with no name.

    `headings_in` counts the known headings near the top, which also tells a CSV's separator.
    """
    if path.suffix.lower() in {".xls", ".ods", ".numbers", ".pdf", ".docx"}:
        raise UserError(f"{path} must be a CSV or xlsx file. Save it as one of those.")
    try:
        if path.stat().st_size > MAX_MB * 2**20:
            raise _too_big(path)
        is_workbook = zipfile.is_zipfile(path)
        sheets = _workbook(path) if is_workbook else {"": _delimited(path, headings_in)}
    except OSError as error:
        raise UserError(f"{path}: cannot read it: {error.strerror}.") from None
    if sum(len(rows) for rows in sheets.values()) > MAX_ROWS:
        raise _too_big(path)
    return {sheet: rows for sheet, rows in sheets.items() if headings_in(rows)}


def _too_big(path: Path) -> UserError:
    return UserError(
        f"{path}: the limit is {MAX_MB} MB and {MAX_ROWS:,} rows. "
        "Keep only this course's students, and the columns that are needed."
    )


def _workbook(path: Path) -> dict[str, list[Row]]:
    sheets = {}
    try:
        with path.open("rb") as file, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles, which do not matter here
            if sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > MAX_MB * 2**24:
                raise _too_big(path)
            for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
                if sheet.sheet_state == "visible":
                    sheet.reset_dimensions()  # some exporters state a wrong size
                    rows = (
                        (number, [_clean(cell) for cell in cells[:MAX_COLUMNS]])
                        for number, cells in enumerate(sheet.values, start=1)
                    )
                    filled = (row for row in rows if any(row[1]))
                    sheets[sheet.title] = list(islice(filled, MAX_ROWS + 1))
    except UserError:
        raise
    except Exception as error:  # openpyxl has no error type of its own for a damaged file
        raise UserError(
            f"{path}: not a readable xlsx workbook ({error}). Save it again as xlsx or CSV."
        ) from None
    return sheets


def _delimited(path: Path, headings_in: Callable[[list[Row]], int]) -> list[Row]:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise UserError(
            f"{path}: neither UTF-8 text nor an xlsx workbook. Save it as 'CSV UTF-8' or as xlsx."
        ) from None

    def fields_found(separator: str) -> int:
        lines = [line[:20_000] for line in text.split("\n") if line.strip()][:HEADER_WITHIN]
        split = (next(csv.reader([line], delimiter=separator)) for line in lines)
        return headings_in(list(enumerate(split)))

    separator = max(SEPARATORS, key=fields_found)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows, number = [], 1
    try:
        for cells in reader:
            # A quote that is never closed swallows the students below it.
            if any(separator in cell.partition("\n")[2] for cell in cells[-1:]) and (
                cells[-1].endswith("\n") or text.endswith(cells[-1])
            ):
                raise csv.Error("a quotation mark is not closed")
            rows.append((number, [_clean(cell) for cell in cells]))
            number = reader.line_num + 1
    except csv.Error as error:
        raise UserError(f"{path}, row {number}: {error}. Mend that row's quotes.") from None
    return [row for row in rows if any(row[1])]


def _clean(cell: object) -> str:
    text = unicodedata.normalize("NFC", "" if cell is None else str(cell))
    text = " ".join(re.sub("[\0\u200b\ufeff]", "", text).split())
    # ="007" and '007 are how exports keep leading zeros; 7.0 has been through a float.
    number = re.fullmatch(r"""="(.*)"|'(\d+)|(\d+)[.,]0""", text)
    return "".join(number.groups("")) if number else text


def squash(text: str) -> str:
    return re.sub(r"[\W_]", "", fold(text))
