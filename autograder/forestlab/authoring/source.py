"""Reads solutions/<activity>/, and stops at an author's mistake with the file and the line."""

import ast
import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..checking.questions import Question
from ..errors import UserError
from . import author_only
from .attempts import Attempt, Edit
from .blame import run_script, shown
from .cells import Source, SourceCell, parse, read_source
from .course import read_text
from .otter_files import OtterFile, read_test

CHECK = re.compile(r"""^grader\.check\(["'](\w+)["']\)""", re.MULTILINE)


@dataclass
class Activity:
    name: str  # an assignment's, once it is cut
    source: Source
    title: str
    cells: list[SourceCell]
    tests: dict[str, OtterFile] = field(default_factory=dict)  # by question, in order
    public_tests: dict[str, OtterFile] = field(default_factory=dict)
    attempts: list[Attempt] = field(default_factory=list)
    is_cut: bool = False  # it lacks some of the source's parts

    @property
    def folder(self) -> Path:
        return self.source.path.parent

    @property
    def questions(self) -> dict[str, Question]:
        return {name: test.question for name, test in self.tests.items()}

    @property
    def public_questions(self) -> dict[str, Question]:
        return {name: test.question for name, test in self.public_tests.items()}

    def where(self, line: int) -> str:
        return self.source.where(line)

    def test_path(self, question: str) -> Path:
        return self.folder / "tests" / f"{question}.py"

    def read_test(self, name: str, points: float | None = None) -> None:
        self.tests[name], self.public_tests[name] = read_test(self.test_path(name), points)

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


def read_activity(folder: Path, until: str = "") -> Activity:
    """`until` names a question after which to stop, for an author who has got no further."""
    source = read_source(folder)
    cells = source.cells
    if until:
        ends = (at for at, cell in enumerate(cells, 1) if until in CHECK.findall(cell.solution))
        cells = cells[: next(ends, len(cells))]
    heading = re.match(r"# (.+)", cells[0].student) if cells and not cells[0].is_code else None
    if not heading:
        script = "`# %% [markdown]`, and under it `# # Title`"
        start = "a Markdown cell that begins `# Title`" if source.starts else script
        raise UserError(f"{source.where(1)}: start with {start}.")
    activity = Activity(folder.name, source, heading[1].strip(), cells)
    _pair_answers_with_checks(activity)
    for cell in (cell for cell in cells if cell.checks):
        if not (path := activity.test_path(cell.checks)).is_file():
            where = activity.where(cell.line)
            raise UserError(f"{where}: {cell.checks} has no check. Write {shown(path)}.")
        activity.read_test(cell.checks)
    for file in sorted(folder.glob("tests/q*.py")):
        if file.stem not in activity.tests and not until:
            raise UserError(
                f"{shown(file)}, line 1: no cell of {source.path.name} runs this check. "
                f'Add a `grader.check("{file.stem}")` cell after its answer, or remove the file.'
            )
    if not activity.tests:
        raise UserError(f"{activity.where(1)}: there is no question. Add an answer and its check.")
    _read_attempts(activity, bool(until))
    return activity


def _pair_answers_with_checks(activity: Activity) -> None:
    waiting: SourceCell | None = None
    for position, cell in enumerate(activity.cells):
        in_open_part = activity.open_from is not None and position >= activity.open_from
        checks = CHECK.findall(cell.solution) if cell.is_code else []
        if checks:
            where = activity.where(cell.line)
            if len(checks) > 1 or cell.blocks:
                raise UserError(f"{where}: give each check a cell of its own. {author_only.ADVICE}")
            if any(other.checks == checks[0] for other in activity.cells):
                raise UserError(
                    f"{where}: {checks[0]} is checked twice. Rename one. {author_only.ADVICE}"
                )
            if waiting is None:
                above = [other for other in activity.cells[:position] if other.is_code]
                raise UserError(
                    f"{activity.where((above or [cell])[-1].line)}: the answer to {checks[0]} has "
                    "no solution markers, so students would see it. Put it between "
                    "`# BEGIN SOLUTION` and `# END SOLUTION`, or end its line with `# SOLUTION`."
                )
            cell.checks = waiting.answers = checks[0]
            waiting = None
        elif cell.is_code and "grader.predict(" in cell.solution:
            cell.tags = [*cell.tags, "ungraded"]
        elif cell.is_code and cell.blocks and not in_open_part and "ungraded" not in cell.tags:
            if waiting:
                break
            waiting = cell
    if waiting:
        raise UserError(
            f"{activity.where(waiting.blocks[0][0])}: this answer has no check. Follow it with a "
            '`grader.check("q...")` cell and write tests/q....py, or start its cell with '
            f'`# %% tags=["ungraded"]`. {author_only.ADVICE}'
        )


def _read_attempts(activity: Activity, unfinished: bool) -> None:
    path = activity.folder / "attempts.py"
    if not path.exists():
        return
    attempts = run_script(path).get("ATTEMPTS")
    if not isinstance(attempts, list) or not all(isinstance(item, Attempt) for item in attempts):
        raise UserError(f"{shown(path)}: set ATTEMPTS to a list of Mistake, Wrong and Right.")
    for attempt in attempts:
        which = f"{shown(path)}: {attempt.name!r} is for {attempt.question}"
        if attempt.question not in activity.tests:
            if unfinished:
                continue
            listed = ", ".join(activity.tests)
            raise UserError(f"{which}, which is not a question. They are: {listed}.")
        if isinstance(attempt.code, Edit):
            try:
                code = attempt.code.apply(activity.answer_cell(attempt.question).solution)
            except ValueError as problem:
                mend = "Mend the edit or, if you typed over the solution, restore that."
                raise UserError(f"{which}, whose answer {problem}. {mend}") from None
            attempt = replace(attempt, code=code)
        activity.attempts.append(attempt)
