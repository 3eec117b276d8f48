"""Reads solutions/<activity>/, and stops at an author's mistake with the file and the line."""

import ast
import re
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path

import jupytext
from IPython.core.inputtransformer2 import TransformerManager

from ..checking.questions import Question, read_question
from ..errors import UserError
from ..grading.writing import ANSWER, GIVEN, MEMBERS, PLACEHOLDER, mark, names_members
from . import markers
from .attempts import Attempt
from .blame import blame, run_script, shown
from .course import read_text

CHECK = re.compile(r"""^grader\.check\(["'](\w+)["']\)""", re.MULTILINE)


@dataclass
class SourceCell:
    line: int  # of its first line in activity.py
    is_code: bool
    student: str
    solution: str
    blocks: list[tuple[int, list[str]]]
    tags: list[str]
    answers: str = ""  # the question, in an answer cell
    checks: str = ""  # the question, in a check cell
    written: str = ""  # what the group writes here, in a cell of the open part


@dataclass
class Activity:
    name: str
    folder: Path
    title: str
    cells: list[SourceCell]
    tests: dict[str, str] = field(default_factory=dict)  # each question's test file, in order
    public_tests: dict[str, str] = field(default_factory=dict)
    questions: dict[str, Question] = field(default_factory=dict)
    public_questions: dict[str, Question] = field(default_factory=dict)
    attempts: list[Attempt] = field(default_factory=list)

    def where(self, line: int) -> str:
        return f"{shown(self.folder / 'activity.py')}, line {line}"

    def test_path(self, question: str) -> Path:
        return self.folder / "tests" / f"{question}.py"

    def answer_cell(self, question: str) -> SourceCell:
        return next(cell for cell in self.cells if cell.answers == question)

    def optional_file(self, name: str) -> str:
        return read_text(self.folder / name) if (self.folder / name).exists() else ""

    @property
    def open_from(self) -> int | None:
        """The position of the cell that starts the open part."""
        return next((at for at, cell in enumerate(self.cells) if "open" in cell.tags), None)

    @property
    def imports(self) -> list[str]:
        """What the graded cells import, for the worker to have ready."""
        names: list[str] = []
        for cell in self.cells[: self.open_from]:
            for node in parse(cell.solution).body if cell.is_code else ():
                if isinstance(node, ast.Import):
                    names += [alias.name for alias in node.names]
                elif isinstance(node, ast.ImportFrom) and node.module:
                    names.append(node.module)
        # matplotlib must find its configuration folder, which is made later.
        return [
            name for name in dict.fromkeys(names) if not name.startswith(("matplotlib", "seaborn"))
        ]


def parse(source: str) -> ast.Module:
    return ast.parse(TransformerManager().transform_cell(source))


def read_activity(folder: Path) -> Activity:
    path = folder / "activity.py"
    cells = _read_cells(path)
    heading = re.match(r"# (.+)", cells[0].student) if cells and not cells[0].is_code else None
    if not heading:
        raise UserError(
            f"{shown(path)}, line 1: start with `# %% [markdown]`, and under it `# # Title`."
        )
    activity = Activity(folder.name, folder, heading[1].strip(), cells)
    _pair_answers_with_checks(activity)
    for cell in cells:
        if cell.checks:
            _read_test(activity, cell)
    for file in sorted(folder.glob("tests/q*.py")):
        if file.stem not in activity.tests:
            raise UserError(
                f"{shown(file)}, line 1: no cell of activity.py runs this check. "
                f'Add a `grader.check("{file.stem}")` cell after its answer, or remove the file.'
            )
    if not activity.tests:
        raise UserError(f"{activity.where(1)}: there is no question. Add an answer and its check.")
    _read_attempts(activity)
    return activity


def _read_cells(path: Path) -> list[SourceCell]:
    text = read_text(path)
    lines = text.split("\n")
    cells: list[SourceCell] = []
    at = 0
    for cell in jupytext.reads(text, fmt="py:percent").cells:
        # jupytext keeps no line numbers, so find each cell's first line below the last cell.
        first = cell.source.split("\n")[0].strip()
        below = (
            n for n in range(at, len(lines)) if first in (lines[n].strip(), lines[n][2:].strip())
        )
        line = next(below, at) + 1
        at = line + cell.source.count("\n")
        if not cell.source.strip():
            continue
        is_code = cell.cell_type == "code"
        blocks = markers.solution_blocks(cell.source, is_code, shown(path), line)
        student = markers.for_students(cell.source, is_code)
        solution = markers.filled_in(cell.source, is_code)
        if is_code:
            _must_parse(cell.source, f"{shown(path)}, line {{}}: {{}}. Mend the code.", line)
            mend = "For an answer of several lines, use `# BEGIN SOLUTION` and `# END SOLUTION`."
            broken = "without its solution this cell is not Python"
            _must_parse(student, f"{shown(path)}, line {{}}: {broken} ({{}}). {mend}", line)
        tags = list(cell.metadata.get("tags", []))
        whole = SourceCell(line, is_code, student, solution, blocks, tags)
        if not is_code and any("open" in other.tags for other in (*cells, whole)):
            cells += _split_at_answers(whole, cell.source, cells[-1] if cells else whole)
        else:
            cells.append(whole)
    return cells


def _split_at_answers(whole: SourceCell, source: str, above: SourceCell) -> list[SourceCell]:
    """Gives each written answer a cell of its own, and marks it and our text around it."""
    cells: list[SourceCell] = []
    for text, block in zip_longest(markers.around_answers(source), whole.blocks):
        if text := text.strip():
            given = f"{mark(GIVEN)}\n\n{text}"
            cells.append(above := SourceCell(whole.line, False, given, given, [], whole.tags))
        if not block:
            break
        if above.is_code or above.written or not above.student.startswith(mark(GIVEN)):
            cells.append(
                above := SourceCell(block[0], False, mark(GIVEN), mark(GIVEN), [], whole.tags)
            )
        prompt = above.student.rpartition("\n")[2]
        is_members = MEMBERS in whole.tags or names_members(prompt)
        kind = MEMBERS if is_members and ANSWER not in whole.tags else ANSWER
        above.student = above.solution = f"{above.student} {mark(kind, prompt)}"
        sample = "\n".join(block[1])
        above = SourceCell(block[0], False, PLACEHOLDER, sample, [block], whole.tags, written=kind)
        cells.append(above)
    return cells


def _must_parse(source: str, complaint: str, first: int) -> None:
    try:
        parse(source)
    except SyntaxError as error:
        raise UserError(complaint.format(first + (error.lineno or 1) - 1, error.msg)) from None


def _pair_answers_with_checks(activity: Activity) -> None:
    waiting: SourceCell | None = None
    for position, cell in enumerate(activity.cells):
        in_open_part = activity.open_from is not None and position >= activity.open_from
        checks = CHECK.findall(cell.solution) if cell.is_code else []
        if checks:
            if len(checks) > 1 or cell.blocks:
                raise UserError(f"{activity.where(cell.line)}: give each check a cell of its own.")
            if waiting is None:
                above = [other for other in activity.cells[:position] if other.is_code]
                raise UserError(
                    f"{activity.where((above or [cell])[-1].line)}: the answer to {checks[0]} has "
                    "no solution markers, so students would see it. Put it between "
                    "`# BEGIN SOLUTION` and `# END SOLUTION`, or end its line with `# SOLUTION`."
                )
            if any(other.checks == checks[0] for other in activity.cells):
                raise UserError(
                    f"{activity.where(cell.line)}: {checks[0]} is checked twice. Rename one."
                )
            cell.checks = waiting.answers = checks[0]
            waiting = None
        elif cell.is_code and cell.blocks and not in_open_part and "ungraded" not in cell.tags:
            if waiting:
                break
            waiting = cell
    if waiting:
        raise UserError(
            f"{activity.where(waiting.blocks[0][0])}: this answer has no check. Follow it with a "
            '`grader.check("q...")` cell and write tests/q....py, or start its cell with '
            '`# %% tags=["ungraded"]`.'
        )


def _read_test(activity: Activity, cell: SourceCell) -> None:
    name, path = cell.checks, activity.test_path(cell.checks)
    if not path.is_file():
        raise UserError(f"{activity.where(cell.line)}: {name} has no check. Write {shown(path)}.")
    source = read_text(path)
    with blame(path):
        question = read_question(source, str(path))
    declared = question.cases[0].test_func.__globals__
    for key, value in (("name", name), ("OK_FORMAT", False), ("all_or_nothing", True)):
        if declared.get(key) != value:
            raise UserError(f"{shown(path)}, line 1: the file must set `{key} = {value!r}`.")
    if not isinstance(question.points, int | float) or not 0 < question.points < 1e6:
        raise UserError(f"{shown(path)}, line 1: set `points` to one number above 0.")
    if question.cases[0].hidden:
        raise UserError(f"{shown(path)}, line 1: every case is hidden. Make at least one public.")
    activity.tests[name], activity.questions[name] = source, question
    activity.public_tests[name] = _without_hidden_cases(source, question)
    with blame(path):
        activity.public_questions[name] = read_question(activity.public_tests[name], str(path))


def _without_hidden_cases(source: str, question: Question) -> str:
    """Blanks their lines and the comments above them, so that line numbers still hold."""
    hidden = {case.test_func.__name__ for case in question.cases if case.hidden}
    lines, previous_end = source.split("\n"), 0
    for node in ast.parse(source).body:
        end = node.end_lineno or node.lineno
        if isinstance(node, ast.FunctionDef) and node.name in hidden:
            lines[previous_end:end] = [""] * (end - previous_end)
        previous_end = end
    return "\n".join(lines)


def _read_attempts(activity: Activity) -> None:
    path = activity.folder / "attempts.py"
    if not path.exists():
        return
    attempts = run_script(path).get("ATTEMPTS")
    if not isinstance(attempts, list) or not all(isinstance(item, Attempt) for item in attempts):
        raise UserError(f"{shown(path)}: set ATTEMPTS to a list of Mistake, Wrong and Right.")
    for attempt in attempts:
        if attempt.question not in activity.tests:
            raise UserError(
                f"{shown(path)}: {attempt.name!r} is for {attempt.question}, which is not a "
                f"question. They are: {', '.join(activity.tests)}."
            )
    activity.attempts = attempts
