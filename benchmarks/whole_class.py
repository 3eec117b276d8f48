"""`grade-class` beside `nbgrader autograde`, on two cores and 20 notebooks that were run."""

import csv
import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat

from forestlab.authoring.proving.kernel import execute
from forestlab.authoring.reading.compile import compile_activity
from measure import FORESTLAB, PRIVATE, REPOSITORY, measure, pin, report
from uploads import filled_in

UPLOADS = 20
NAME = "trees-A1"
NBGRADER = [sys.executable, "-m", "nbgrader"]


def totals(path: Path, student: str, score: str) -> dict[str, float]:
    with path.open(encoding="utf-8-sig") as file:
        return {row[student]: float(row[score]) for row in csv.DictReader(file)}


def main(folder: Path) -> None:
    for name in ("course.toml", "course.lock"):
        (folder / name).write_bytes((REPOSITORY / name).read_bytes())
    measure([*FORESTLAB, "nbgrader", "hub", "--activity", "trees", "--section", "A1"], folder)
    hub = folder / "hub"
    measure([*NBGRADER, "generate_assignment", NAME], hub)
    blank = nbformat.read(hub / f"release/{NAME}/{NAME}.ipynb", 4)
    trees = compile_activity(REPOSITORY / "solutions/trees")

    def hand_in(number: int) -> None:
        path = hub / f"submitted/student{number}/{NAME}/{NAME}.ipynb"
        path.parent.mkdir(parents=True)
        nbformat.write(execute(filled_in(trees, blank, number, right=number % 4 > 0)), path)

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(hand_in, range(UPLOADS)))

    autograder = PRIVATE / NAME / "autograder.zip"
    ours = measure([*FORESTLAB, "grade-class", autograder, "submitted", "--out", "ours"], hub)
    theirs = measure([*NBGRADER, "autograde", NAME], hub)
    measure([*NBGRADER, "export"], hub)
    our_totals = totals(hub / "ours/gradebook.csv", "name", "total")
    their_totals = totals(hub / "grades.csv", "student_id", "score")
    report(f"Seconds for {UPLOADS} uploads: forestlab grade-class", ours.wall)
    report(f"Seconds for {UPLOADS} uploads: nbgrader autograde", theirs.wall)
    report("Throughput, forestlab / nbgrader", theirs.wall / ours.wall, "(at least 10)")
    report("Uploads with full marks", list(our_totals.values()).count(max(our_totals.values())))
    report("Totals on which they agree", len(our_totals.items() & their_totals.items()))


if __name__ == "__main__":
    pin(2)
    os.environ["PATH"] += os.pathsep + os.path.dirname(sys.executable)  # nbgrader runs alembic
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
