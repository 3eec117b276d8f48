"""Asks what the solution's results leave open: whether order counts, and whether a speck is 0."""

import ast
import math
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ...checking.comparing.floats import stands_for_zero
from ...checking.comparing.rows import ENOUGH_ROWS, looks_sorted_by_value, sorted_columns
from ...checking.names import names_in
from ...errors import UserError
from ...model.assignment import Assignment
from ...model.source_file import shown
from ..reading.code_cells import parse
from .recorder import Compared

# A result of this size is as likely to be noise, or its square, as a true value.
SPECKS = (1e-36, 1e-10)
RANKS = re.compile(r"sort|largest|smallest|most_common|value_counts")


def place_of(assignment: Assignment, question: str, compared: Compared) -> str:
    """Names the line of a test file that made a comparison."""
    path = assignment.test_path(question)
    return f"{shown(path)}, line {compared.lines.get(str(path), 1)}"


def ask_about_order(assignment: Assignment, question: str, comparisons: list[Compared]) -> None:
    """Stops if a function's results look sorted by value, and the author has not said why.

    A few rows can be in order by chance. One result that is not shows that the function does not
    sort, and settles the matter for its others. So does a solution with no code that sorts.
    """
    if not _may_sort(assignment, question):
        return
    by_function: dict[tuple[str, str], list[tuple[Compared, bool]]] = {}
    for one in comparisons:
        for part, table in _tables_in(one.value, ""):
            looks_sorted = looks_sorted_by_value(table, one.slot.terms.inputs)
            if looks_sorted or not _could_be_sorted(table):
                by_function.setdefault((one.slot.function, part), []).append((one, looks_sorted))
    for (function, _), results in by_function.items():
        unsaid = [one for one, _ in results if one.slot.terms.ordered is None]
        if unsaid and all(looks_sorted for _, looks_sorted in results):
            raise UserError(
                f"{place_of(assignment, question, unsaid[0])}: the solution's result for "
                f"{unsaid[0].what} is sorted by its values, and the build cannot know whether "
                f"{question} asks for that. Add `ordered=True` to each check of `{function}` if it "
                "does, or `ordered=False` if any order will do."
            )


def _may_sort(assignment: Assignment, question: str) -> bool:
    """Says whether the answer cell, or the notebook's code that it rests on, ranks things."""
    code = [cell for cell in assignment.cells if cell.is_code]
    statements = [node for cell in code for node in parse(cell.solution).body]
    reached = parse(assignment.answer_cell(question).solution).body
    for node in reached:  # which grows as it goes
        if RANKS.search(ast.unparse(node)):
            return True
        used = names_in(node).uses
        reached += [one for one in statements if one not in reached and names_in(one).binds & used]
    return False


def _could_be_sorted(table: pd.DataFrame) -> bool:
    """Whether a table is in order of some column, or has one whose values are all alike."""
    return bool(sorted_columns(table)) or table.astype(str).nunique().min() == 1


def _tables_in(value: Any, part: str) -> Iterator[tuple[str, pd.DataFrame]]:
    """Yields each Series or table that is long enough to be sorted, with its place in the value."""
    if isinstance(value, pd.Series | pd.DataFrame) and len(value) >= ENOUGH_ROWS and value.size:
        yield part, pd.DataFrame(value)
    elif isinstance(value, tuple | list | dict):
        for at, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _tables_in(item, f"{part}[{at!r}]")


def speck_notes(
    assignment: Assignment, question: str, comparisons: list[Compared]
) -> Iterator[str]:
    """Notes each result that may be either a tiny value or the rounding noise of a 0."""
    for one in comparisons:
        numbers = _floats_in(one.value)
        largest = max(numbers, key=abs, default=0)
        if one.slot.terms.tolerance or not largest:
            continue
        start = f"{place_of(assignment, question, one)}: {one.what} gives {largest:.3g}"
        if stands_for_zero(largest):
            yield (
                f"{start}, which is taken for the rounding noise of a 0. If it is a true value, "
                "check a larger one too."
            )
        elif SPECKS[0] < abs(largest) < SPECKS[1]:
            yield f"{start}, so an answer of 0 is refused. If it means 0, add `tolerance=1e-9`."


def _floats_in(value: Any) -> list[float]:
    if isinstance(value, pd.Series | pd.DataFrame):
        value = value.to_numpy()
    if isinstance(value, np.ndarray):
        value = value.ravel().tolist()
    if isinstance(value, dict | list | tuple):
        items = value.values() if isinstance(value, dict) else value
        return [number for item in items for number in _floats_in(item)]
    return [value] if isinstance(value, float) and math.isfinite(value) else []
