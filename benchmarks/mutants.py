"""Small changes to every line that students write: python benchmarks/mutants.py ACTIVITY...

A mutant that passes the public cases is listed. It must be an equal answer, or get a new case.
Run `forestlab build` first.
"""

import ast
import sys
from dataclasses import replace

from forestlab.authoring.proving.running import AUTHOR_LIMITS, run_solution, try_attempt
from forestlab.authoring.reading.code_cells import parse
from forestlab.authoring.reading.compile import compile_activity
from forestlab.checking.names import code_lines
from forestlab.checking.small_edits import small_edits
from forestlab.grading.autograder import Autograder
from forestlab.model.cell import Cell
from forestlab.model.question import Attempt, AttemptKind
from forestlab.sandbox.launch import launcher
from forestlab.sandbox.session import Session
from measure import PRIVATE, REPOSITORY


def mutants(cell: Cell) -> dict[str, str]:
    """Each mutant's code, with the lines in which it differs from the solution."""
    lines, given, found = cell.solution.split("\n"), code_lines(cell.student), {}
    own = {at for at, line in enumerate(lines, 1) if line.split("#")[0].strip() not in given}
    for function in parse(cell.solution).body:
        if isinstance(function, ast.FunctionDef):
            original = ast.unparse(function)
            for edit in small_edits(function, own):
                # The sum of one number is that number, so that kind would only crowd the list.
                if edit.kind != "not reduced" and (code := ast.unparse(edit.apply())) != original:
                    changed = set(code_lines(code)) - set(code_lines(original))
                    found[code] = " / ".join(sorted(changed))
    return found


def main(name: str) -> None:
    activity = compile_activity(REPOSITORY / "solutions" / name)
    variant = Autograder.read(PRIVATE / f"{name}-A1/autograder.zip").variants["A1"]
    limits, count, survivors = replace(AUTHOR_LIMITS, cell_seconds=20), 0, 0
    with (
        launcher(confined=False, many=True) as workers,
        Session(workers, variant.data, activity.imports, limits) as session,
    ):
        for cell in activity.graded_cells:
            run_solution(activity, cell, session)
        for question, public in activity.public_questions.items():
            for code, change in mutants(activity.answer_cell(question)).items():
                count += 1
                attempt = Attempt(AttemptKind.WRONG, question, change, code)
                if try_attempt(attempt, public, variant, session, explains=False).correct:
                    survivors += 1
                    print(f"{name} {question} survives: {change}", flush=True)
    print(f"{name}: {survivors} of {count} mutants pass the public cases.")


if __name__ == "__main__":
    for activity_name in sys.argv[1:]:
        main(activity_name)
