"""`forestlab check`: runs an activity's attempts through the grader and through a real notebook."""

import re

from nbformat.v4 import new_code_cell, new_notebook
from rich.console import Console

from ..checking.verdict import State
from ..sandbox.launch import Launcher, launcher
from .attempts import Attempt, Mistake, Right, Wrong
from .course import Assignment, Course
from .editions import Edition, author_session, make_editions
from .kernel import boxes, execute
from .lock import read_lock
from .progress import in_parallel
from .recording import run_solution, try_attempt

Seen = tuple[str, str]  # a verdict's state and its text


def check(course: Course, pairs: list[tuple[Assignment, str]], console: Console) -> bool:
    with launcher(confined=False, many=True) as workers:
        editions = make_editions(course, pairs, read_lock(course.root), workers, console)
        jobs = [(place, edition) for edition in editions for place in ("notebook", "grader")]
        seen = in_parallel(
            "Trying the attempts",
            lambda job: (
                _in_notebook(job[1]) if job[0] == "notebook" else _in_grader(job[1], workers)
            ),
            jobs,
            console,
        )
    sound = True
    for edition, in_notebook, in_grader in zip(editions, seen[::2], seen[1::2], strict=True):
        attempts = edition.activity.attempts
        problems = _giveaways(edition)
        for attempt, *verdicts in zip(attempts, in_notebook, in_grader, strict=True):
            for place, verdict in zip(("notebook", "grader"), verdicts, strict=True):
                if problem := _problem(attempt, *verdict):
                    problems.append(
                        f'{attempt.question} "{attempt.name}", in the {place}: {problem}'
                    )
                    break
            problems += _giveaways_in(edition, attempt.question, verdicts[0][1].split("\n")[1:])
        right = sum(isinstance(attempt, Right) for attempt in attempts)
        counts = f"{len(attempts) - right} wrong and {right} right attempts"
        outcome = "problems:" if problems else "all as expected."
        lines = [f"{edition.name}: {counts}, {outcome}", *dict.fromkeys(problems), *_thin(edition)]
        lines += [f"Note: {note}" for note in edition.notes]
        console.print("\n  ".join(lines), markup=False, highlight=False, soft_wrap=True)
        sound = sound and not problems
    return sound


def _in_grader(edition: Edition, workers: Launcher) -> list[Seen]:
    activity, variant = edition.activity, edition.recording.variant
    with author_session(activity, edition.draws, workers) as session:
        for cell in activity.cells[: activity.open_from]:
            run_solution(activity, cell, session)
        verdicts = [
            try_attempt(a, activity.questions[a.question], variant, session)
            for a in activity.attempts
        ]
    return [(verdict.state, "\n".join(verdict.lines())) for verdict in verdicts]


def _in_notebook(edition: Edition) -> list[Seen]:
    """The notebook has only the public cases, so what fails here fails in class."""
    solved = edition.notebooks.solution.cells[: edition.notebooks.open_from]
    cells = [cell for cell in solved if cell.cell_type == "code"]
    for attempt in edition.activity.attempts:
        put_in, take_out = attempt.cells(edition.recording.variant.results[attempt.question])
        cells += [
            new_code_cell(put_in),
            new_code_cell(f"grader.check({attempt.question!r})\n{take_out}"),
        ]
    executed = execute(new_notebook(cells=cells)).cells
    checks = executed[len(cells) - 2 * len(edition.activity.attempts) + 1 :: 2]
    shown = [next(boxes(cell), ({"state": "no verdict"}, "")) for cell in checks]
    return [(facts["state"], text) for facts, text in shown]


def _problem(attempt: Attempt, state: str, text: str) -> str:
    said = " ".join(text.split())
    if not isinstance(attempt, Wrong):
        return "" if state == State.CORRECT else f"a right answer is refused. {said}"
    if state == State.CORRECT:
        return "a wrong answer passes. Add a public case, or screen for it in variant.py."
    if state == State.NOT_YET and " ".join(attempt.hint.split()) in said:
        return ""
    learnt = " A Mistake must give a value of its own on a public expect_call or typed answer."
    return f"it does not get its hint.{learnt * isinstance(attempt, Mistake)} It got: {said}"


def _giveaways(edition: Edition) -> list[str]:
    return [
        problem
        for name, question in edition.activity.questions.items()
        for problem in _giveaways_in(edition, name, question.hints)
    ]


def _giveaways_in(edition: Edition, question: str, hints: list[str]) -> list[str]:
    """Whole numbers and words count only in their own question; elsewhere they are coincidence."""
    return [
        f'{question}: a hint gives away `{name}`: "{hint.strip()}"'
        for asked_in, answers in edition.recording.typed.items()
        for name, value in answers.items()
        for hint in hints
        if _tells(hint, value, asked_in == question)
    ]


def _tells(hint: str, value: float | str, same_question: bool) -> bool:
    if isinstance(value, str):
        named = re.search(rf"(?i)(?<![\w`]){re.escape(value)}(?![\w`])", hint)
        return same_question and bool(named) and "Choose one of" not in hint
    tokens = re.finditer(r"(?<![\w.])\d+(?:,\d{3})*(\.\d+)?(?![\w-])", hint)
    return any(
        abs(float(token[0].replace(",", "")) - value) <= 0.002
        and (same_question or len(token[1] or "") > 3)
        for token in tokens
    )


def _thin(edition: Edition) -> list[str]:
    """Advice, not failure: where a question has fewer attempts or hints than the bundled ones."""
    notes = []
    for name, question in edition.activity.questions.items():
        own = [attempt for attempt in edition.activity.attempts if attempt.question == name]
        right = sum(isinstance(attempt, Right) for attempt in own)
        if len(own) - right < (2 if edition.recording.typed[name] else 3) or right < 2:
            notes.append(
                f"Note: {name} has only {len(own) - right} wrong and {right} right attempts."
            )
        if not question.hints:
            notes.append(f"Note: {name} has no hints.")
    return notes
