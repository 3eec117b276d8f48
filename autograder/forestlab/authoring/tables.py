"""An instructor's CSV file in data/, as a spreadsheet saves it."""

import csv
import io
from collections import Counter
from pathlib import Path
from typing import Any

import pandas as pd

from ..errors import UserError
from .course import read_text

SAMPLE = 50  # lines by which the separator and the header are found


def read_table(path: Path, options: dict[str, Any]) -> pd.DataFrame:
    where = f"data/{path.name}"
    text = read_text(path)
    try:
        table = pd.read_csv(io.StringIO(text), **_layout(text) | options)
    except (ValueError, csv.Error) as error:
        raise UserError(f"{where} cannot be read as a table: {str(error).strip()}.") from None
    if not isinstance(table.index, pd.RangeIndex) and "index_col" not in options:
        raise UserError(f"{where} has more values in its rows than it has column names.")
    unnamed = table.columns.astype(str).str.startswith("Unnamed: ")
    table = table.loc[:, ~(unnamed & table.isna().all())].dropna(how="all")
    for name, column in table.select_dtypes(exclude="number").items():
        values = column.dropna().astype(str)
        if values.str.fullmatch(r"-?[\d,.]+").all() and values.str.contains(",").any():
            raise UserError(
                f"{where}: the numbers in column {name!r} hold commas. Say what they mean, with "
                f'self.table("{path.name}", decimal=",") or thousands=",".'
            )
    return table.rename(columns=lambda name: str(name).strip()).reset_index(drop=True)


def _layout(text: str) -> dict[str, Any]:
    """The separator that splits most lines alike, and the header: the first well-filled row."""
    lines = text.split("\n", SAMPLE)[:SAMPLE]

    def agreement(separator: str) -> int:
        widths = Counter(len(row) for row in csv.reader(lines, delimiter=separator) if len(row) > 1)
        return max(widths.values(), default=0)

    separator = max(",;\t|", key=agreement)
    filled = [sum(map(bool, row)) for row in csv.reader(lines, delimiter=separator)]
    header = next((at for at, count in enumerate(filled) if count >= min(2, max(filled))), 0)
    return {"sep": separator, "skiprows": header, "skipinitialspace": True}
