"""300 uploads, a tenth of them mishaps: time, memory, and each score beside `forestlab grade`'s.

It takes about half an hour on two cores, so `make bench` leaves it out.
"""

import csv
import json
import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell

from forestlab.authoring.reading.compile import compile_activity
from measure import FORESTLAB, PRIVATE, REPOSITORY, measure, pin, report
from uploads import filled_in

SMALL, LARGE = 50, 300
FOREST = compile_activity(REPOSITORY / "solutions/forest")
AUTOGRADER = PRIVATE / "forest-all/autograder.zip"
BAD_CELLS = [
    "while True: pass",
    "import ctypes; ctypes.string_at(0)",
    "hoard = [bytearray(10**7) for _ in range(10**4)]",
    "for n in range(10**6): print(n)",
]


def upload(number: int) -> str:
    blank = nbformat.read(REPOSITORY / f"notebooks/forest-{'AB'[number % 3 % 2]}1.ipynb", 4)
    notebook = filled_in(FOREST, blank, number, right=number % 2 > 0)
    mishap = number // 10 % (len(BAD_CELLS) + 1)
    if number % 10:
        return nbformat.writes(notebook)
    if mishap == len(BAD_CELLS):
        return nbformat.writes(notebook)[:-500]
    notebook.cells.insert(20, new_code_cell(BAD_CELLS[mishap]))
    return nbformat.writes(notebook)


def alone(path: Path) -> list[float]:
    results = json.loads(subprocess.check_output([*FORESTLAB, "grade", AUTOGRADER, path, "--json"]))
    return [row["score"] for row in results["tests"] if "score" in row]


def main(folder: Path) -> None:
    uploads, out, costs = folder / "uploads", folder / "out", {}
    uploads.mkdir()
    for size in (SMALL, LARGE):
        for number in range(size):
            (uploads / f"{number:03}.ipynb").write_text(upload(number))
        shutil.rmtree(out, ignore_errors=True)
        costs[size] = measure(
            [*FORESTLAB, "grade-class", AUTOGRADER, uploads, "--out", out], folder
        )
        report(f"{size} uploads: seconds each", costs[size].wall / size)
        report(f"{size} uploads: peak MB", costs[size].peak_mb)
    with (out / "gradebook.csv").open(encoding="utf-8-sig") as file:
        rows = sorted(csv.DictReader(file), key=lambda row: row["upload"])
    together = [[float(row[question]) for question in FOREST.questions] for row in rows]
    with ThreadPoolExecutor(2) as pool:
        pairs = zip(together, pool.map(alone, sorted(uploads.iterdir())), strict=True)
        report("Uploads scored as by forestlab grade", sum(a == b for a, b in pairs), f"of {LARGE}")


if __name__ == "__main__":
    pin(2)
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
