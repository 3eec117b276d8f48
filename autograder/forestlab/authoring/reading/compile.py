"""Compiles solutions/<activity>/ into an `Assignment`.

It stops at an author's error, and names the file and the line.
"""

from dataclasses import replace
from pathlib import Path

from ...errors import UserError
from ...model.assignment import FIGURES_FILE, REQUIREMENTS_FILE, Assignment, test_file_of
from ...model.cell import Cell, CellKind
from ...model.question import Attempt, AttemptKind, KnownMistake
from ...model.source_file import SourceFile, shown
from ..attempts import Edit, Mistake, WrittenAttempt, Wrong
from . import author_only
from .blame import run_script
from .figures import read_figures
from .named_mistakes import mistakes_named_in
from .otter_files import compile_test
from .prose import title_of
from .source import Source, read_source
from .text import read_text


def compile_activity(folder: Path, until: str = "") -> Assignment:
    """Compiles the whole activity, under its own name.

    `until` names a question after which to stop, for an author who has got no further.
    """
    source = read_source(folder)
    file = source.file
    title = _title(source)
    cells = _paired(_up_to(source.cells, until), file)
    files = _test_files(cells, file, is_whole=not until)
    names = [cell.question for cell in cells if cell.kind is CellKind.CHECK]
    if not names:
        raise UserError(f"{file.where(1)}: there is no question. Add an answer and its check.")
    for name in (FIGURES_FILE, REQUIREMENTS_FILE):
        files[name] = read_text(folder / name) if (folder / name).exists() else ""

    questions, public = {}, {}
    for name in names:
        path = test_file_of(name)
        questions[name], public[name] = compile_test(files[path], folder / path)
    attempts = _read_attempts(folder / "attempts.py", cells, is_whole=not until)
    shows_figures = any(cell.code.shows for cell in cells)
    return Assignment(
        name=folder.name,
        title=title,
        source=file,
        cells=cells,
        questions=questions,
        public_questions=public,
        mistakes={name: _mistakes(name, attempts, files[test_file_of(name)]) for name in names},
        attempts=attempts,
        figures=read_figures(files[FIGURES_FILE], folder / FIGURES_FILE) if shows_figures else {},
        files=files,
    )


def _title(source: Source) -> str:
    title = title_of(source.cells[0]) if source.cells else None
    if title is None:
        in_a_script = "`# %% [markdown]`, and under it `# # Title`"
        start = "a Markdown cell that begins `# Title`" if source.file.cell_starts else in_a_script
        raise UserError(f"{source.file.where(1)}: start with {start}.")
    return title


def _up_to(cells: tuple[Cell, ...], question: str) -> tuple[Cell, ...]:
    """Gives the cells as far as a question's check, or all of them if it has none."""
    for count, cell in enumerate(cells, 1):
        if question in cell.code.checks:
            return cells[:count]
    return cells


def _paired(source_cells: tuple[Cell, ...], file: SourceFile) -> tuple[Cell, ...]:
    """Gives each answer cell, and the check that follows it, the name of their question."""
    cells = list(source_cells)
    waiting: int | None = None  # the position of an answer whose check is still to come
    for position, cell in enumerate(cells):
        if cell.kind is CellKind.ANSWER:
            if waiting is not None:
                break
            waiting = position
        elif cell.kind is CellKind.CHECK:
            question = _question_of(cell, cells[:position], file)
            if waiting is None:
                raise _unmarked_answer(question, cells[: position + 1], file)
            cells[waiting] = replace(cells[waiting], question=question)
            cells[position] = replace(cell, question=question)
            waiting = None
    if waiting is not None:
        raise UserError(
            f"{file.where(cells[waiting].solutions[0].line)}: this answer has no check. Follow it "
            'with a `grader.check("q...")` cell and write tests/q....py, or start its cell with '
            f'`# %% tags=["ungraded"]`. {author_only.ADVICE}'
        )
    return tuple(cells)


def _question_of(check: Cell, above: list[Cell], file: SourceFile) -> str:
    where, (question, *others) = file.where(check.line), check.code.checks
    if others or check.solutions:
        raise UserError(f"{where}: give each check a cell of its own. {author_only.ADVICE}")
    if any(cell.question == question for cell in above):
        raise UserError(f"{where}: {question} is checked twice. Rename one. {author_only.ADVICE}")
    return question


def _unmarked_answer(question: str, cells: list[Cell], file: SourceFile) -> UserError:
    """Words the error for a check that no answer waits for. `cells` ends with that check."""
    *code_above, check = (cell for cell in cells if cell.is_code)
    answer = code_above[-1] if code_above else check
    return UserError(
        f"{file.where(answer.line)}: the answer to {question} has no solution markers, so students "
        "would see it. Put it between `# BEGIN SOLUTION` and `# END SOLUTION`, or end its line "
        "with `# SOLUTION`."
    )


def _test_files(cells: tuple[Cell, ...], file: SourceFile, is_whole: bool) -> dict[str, str]:
    """Reads each question's test file. In a whole activity, every test file must have a check."""
    files = {}
    for cell in (cell for cell in cells if cell.kind is CellKind.CHECK):
        path = file.folder / test_file_of(cell.question)
        if not path.is_file():
            where = file.where(cell.line)
            raise UserError(f"{where}: {cell.question} has no check. Write {shown(path)}.")
        files[test_file_of(cell.question)] = read_text(path)
    for path in sorted(file.folder.glob(test_file_of("q*"))):
        if is_whole and test_file_of(path.stem) not in files:
            raise UserError(
                f"{shown(path)}, line 1: no cell of {file.path.name} runs this check. "
                f'Add a `grader.check("{path.stem}")` cell after its answer, or remove the file.'
            )
    return files


def _read_attempts(path: Path, cells: tuple[Cell, ...], is_whole: bool) -> tuple[Attempt, ...]:
    listed = run_script(path).get("ATTEMPTS") if path.exists() else []
    if not isinstance(listed, list) or not all(isinstance(one, WrittenAttempt) for one in listed):
        raise UserError(f"{shown(path)}: set ATTEMPTS to a list of Mistake, Wrong and Right.")
    answers = {cell.question: cell.solution for cell in cells if cell.kind is CellKind.ANSWER}
    attempts = []
    for written in listed:
        which = f"{shown(path)}: {written.name!r} is for {written.question}"
        if written.question in answers:
            attempts.append(_compile_attempt(written, answers[written.question], which))
        elif is_whole:
            raise UserError(f"{which}, which is not a question. They are: {', '.join(answers)}.")
    return tuple(attempts)


def _compile_attempt(written: WrittenAttempt, answer: str, which: str) -> Attempt:
    """Applies an attempt's edit, if it is one, to the real answer. `which` starts an error."""
    try:
        code = written.code.apply(answer) if isinstance(written.code, Edit) else written.code
    except ValueError as problem:
        mend = "Mend the edit or, if you typed over the solution, restore that."
        raise UserError(f"{which}, whose answer {problem}. {mend}") from None
    right = Attempt(AttemptKind.RIGHT, written.question, written.name, code)
    if isinstance(written, Mistake):
        return replace(right, kind=AttemptKind.MISTAKE, hint=written.hint, id=str(written.id))
    if isinstance(written, Wrong):
        return replace(right, kind=AttemptKind.WRONG, hint=written.hint)
    return right


def _mistakes(
    question: str, attempts: tuple[Attempt, ...], test_file: str
) -> tuple[KnownMistake, ...]:
    """Lists a question's mistakes: those of attempts.py, then those that its test file names."""
    own = (one for one in attempts if one.question == question)
    taught = [one.mistake for one in own if one.kind is AttemptKind.MISTAKE]
    return tuple(dict.fromkeys([*taught, *mistakes_named_in(test_file)]))
