"""An instructor's CSV file in data/, as a spreadsheet saves it."""

import csv
import io
import re
from collections import Counter
from pathlib import Path
from typing import Any

import pandas as pd

from ...errors import UserError
from ..reading.text import read_text

SAMPLE = 50  # lines by which the separator and the header are found
NUMBER = re.compile(r"[-+]?[\d.,]+([eE][-+]?\d+)?")
SPACED_NUMBER = "-?[0-9]{1,3}(?:[ \u00a0\u202f][0-9]{3})+(?:[.,][0-9]+)?"  # as in 1 200,5


def read_table(path: Path, options: dict[str, Any]) -> pd.DataFrame:
    where = f"data/{path.name}"
    # A spreadsheet's empty rows, or a Markdown fence, would turn whole numbers into floats.
    text = re.sub(r"(?m)^([,;\t| ]+|\s*(```|~~~)\w*\s*)$", "", read_text(path))
    try:
        table = pd.read_csv(io.StringIO(text), **_layout(text) | options)
    except (ValueError, csv.Error) as error:
        raise UserError(f"{where} cannot be read as a table: {str(error).strip()}.") from None
    if not isinstance(table.index, pd.RangeIndex) and "index_col" not in options:
        raise UserError(f"{where} has more values in its rows than it has column names.")
    if table.empty:
        raise UserError(f"{where} has column names, and no rows.")
    unnamed = table.columns.astype(str).str.startswith("Unnamed: ")
    table = table.loc[:, ~(unnamed & table.isna().all())].dropna(how="all")
    for name, column in table.select_dtypes(exclude="number").items():
        table[name] = column.map(lambda value: value.strip() if isinstance(value, str) else value)
        if "dtype" not in options:
            _refuse_doubts(path.name, str(name), table[name].dropna().astype(str))
    return table.rename(columns=lambda name: str(name).strip()).reset_index(drop=True)


def _refuse_doubts(file: str, name: str, values: pd.Series) -> None:
    """Text that was probably meant as numbers, or is not data at all."""
    words = values[pd.to_numeric(values, errors="coerce").isna()]
    are_numbers = values.str.fullmatch(rf"-?[\d,.]+|{SPACED_NUMBER}").all()
    if are_numbers and values.str.fullmatch(SPACED_NUMBER).any():
        problem = (
            "holds numbers with spaces. Save them without, or pass thousands= (and decimal=) or, "
            "if they are text, dtype="
        )
    elif are_numbers and values.str.contains(",").any():
        problem = 'holds numbers with commas. Say what they mean: pass decimal="," or thousands=","'
    elif 0 < len(words) <= 2 < len(values) - len(words):
        problem = (
            f"holds numbers, and also {words.iloc[0]!r}. Mend that cell, or pass skiprows=, "
            "na_values= or dtype="
        )
    elif values[-1:].str.fullmatch("(?i)(grand )?totals?:?").any():
        problem = f"ends in {values.iloc[-1]!r}. Delete that row or, if it is data, pass dtype="
    else:
        return
    raise UserError(f'data/{file}: column {name!r} {problem} to self.table("{file}").')


def _layout(text: str) -> dict[str, Any]:
    """The separator that splits most lines alike, and the header: the first well-filled row."""
    lines = text.split("\n", SAMPLE)[:SAMPLE]

    def agreement(separator: str) -> int:
        widths = Counter(len(row) for row in csv.reader(lines, delimiter=separator) if len(row) > 1)
        return max(widths.values(), default=0)

    separator = max(",;\t|", key=agreement)
    rows = list(csv.reader(lines, delimiter=separator))
    filled = [sum(map(bool, row)) + _heads_an_index(rows[at:]) for at, row in enumerate(rows)]
    header = next((at for at, count in enumerate(filled) if count >= min(2, max(filled))), 0)
    return {"sep": separator, "skiprows": header, "skipinitialspace": True}


def _heads_an_index(rows: list[list[str]]) -> bool:
    """Recognises the header of `to_csv`, whose first cell is empty, with data right below it."""
    first, *below = rows
    if len(first) != 2 or first[0] or not first[1]:
        return False
    data = [row for row in below if any(row)]
    # Under a title comes a header, which has only words where the rows have a number.
    words = [all(cell and not NUMBER.fullmatch(cell) for cell in row) for row in data[:2]]
    return all(len(row) == 2 for row in data) and words != [True, False]
