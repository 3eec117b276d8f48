"""Makes a section's key, by running the solution and the known mistakes through the checks."""

import ast
import re
import sys
import traceback
from dataclasses import dataclass, field, replace
from typing import Any

from ..checking.compare import matches
from ..checking.env import Env, Failed, Function, Outcome
from ..checking.key import Key, Kind, Slot
from ..checking.plain import decode, encode, is_whole, steady
from ..checking.questions import Question
from ..checking.receipts import LIBRARIES
from ..checking.statements import code_lines, names_in
from ..checking.typed import Typed
from ..checking.variant import Variant
from ..checking.verdict import Verdict, examine
from ..errors import UserError
from ..sandbox.limits import TimeLimits
from ..sandbox.operations import CELLS
from ..sandbox.session import Remote, Session
from ..sandbox.steps import run_cell
from .attempts import Attempt, Mistake
from .blame import shown
from .source import Activity, SourceCell, parse


@dataclass
class Recorder(Key):
    typed: dict[str, float | str] = field(default_factory=dict)

    def expected(self, slot: Slot, observed: Any) -> Any:
        what = slot.shown or f"`{slot.name}`"
        if isinstance(observed, Typed):
            self.typed[slot.name] = observed.value
            return self.right.setdefault(self.id_of(slot), observed.digest)
        if isinstance(observed, Outcome) and observed.error:
            raise Failed(f"{what} stopped with {observed.error}.")
        value = observed.value if isinstance(observed, Outcome) else observed
        encoded = steady(encode(value))
        if value is None or not is_whole(encoded):
            raise Failed(f"{what} is not plain data. Give numbers, text, lists, arrays or tables.")
        if not matches(value, decode(self.right.setdefault(self.id_of(slot), encoded))):
            raise Failed(f"{what} is checked twice, with two values. Seed it, or rename one.")
        return encoded


@dataclass(frozen=True)
class Recording:
    variant: Variant  # for the grader
    public: Variant  # for the notebook
    typed: dict[str, dict[str, float | str]]  # each question's typed answers, for staff


def record(activity: Activity, section: str, session: Session, limits: TimeLimits) -> Recording:
    """Leaves the session holding the solved notebook."""
    key, name = Recorder(), f"{activity.name}-{section}"
    answers = {q: _marked_names(activity.answer_cell(q)) for q in activity.questions}
    results: dict[str, list[str]] = {}
    skeletons = {
        node.name: code_lines(ast.get_source_segment(cell.student, node) or "")
        for cell in activity.cells
        for node in (parse(cell.student).body if cell.answers else ())
        if isinstance(node, ast.FunctionDef) and node.name in answers[cell.answers]
    }
    has_open_part = activity.open_from is not None
    variant = Variant(name, section, session.data, key, answers, results, skeletons, has_open_part)
    variant.prepared, variant.libraries = _prepared(activity), _libraries(activity)
    variant.cell_seconds, variant.total_seconds = limits.cell_seconds, limits.total_seconds
    public_slots, typed, cells = [], {}, Remote(session, CELLS)
    for cell in activity.cells[: activity.open_from]:
        run_solution(activity, cell, session)
        if question := cell.checks:
            results[question], known = [], set(key.right)
            _must_pass(activity, activity.public_questions[question], Env(cells, variant))
            public_slots += [slot for slot in key.right if slot not in known]
            env = Env(cells, variant)
            _must_pass(activity, activity.questions[question], env)
            for function in (value for value in env.asked.values() if isinstance(value, Function)):
                variant.shared[function.name] = sorted(variant.given_names() & {*function.reads})
            results[question] = [
                name
                for name in env.results
                if key.id_of(Slot(Kind.RESULT, name)) in {*public_slots} - known
            ]
            typed[question] = {name: key.typed[name] for name in env.asked if name in key.typed}
            answers[question] = _answers_read(activity, question, answers[question], env)
    variant.key = Key(key.right)
    public = replace(variant, key=Key({slot: key.right[slot] for slot in public_slots}))
    variant.key.wrong = public.key.wrong = _learn_mistakes(activity, public, session)
    return Recording(variant, public, typed)


def _prepared(activity: Activity) -> dict[str, list[str]]:
    """Only names that are sure to be set: not those of a loop, or under `if grader.ready`."""
    prepared: dict[str, list[str]] = {}
    names: list[str] = []
    for cell in activity.cells[: activity.open_from]:
        if cell.answers:
            prepared[cell.answers], names = names, []
        elif cell.is_code and not cell.blocks:
            sure = (
                node for node in parse(cell.student).body if not isinstance(node, ast.If | ast.For)
            )
            names += sorted({name for node in sure for name in names_in(node).binds})
    return prepared


def _libraries(activity: Activity) -> list[str]:
    """Those beyond the image's own: what requirements.txt names, and what the cells import."""
    lines = activity.optional_file("requirements.txt").casefold().replace("-", "_").splitlines()
    named = {found[0] for line in lines if (found := re.match(r"[a-z]\w*", line.strip()))}
    imported = {module.partition(".")[0] for module in activity.imports}
    return sorted((named | imported) - LIBRARIES - sys.stdlib_module_names)


def try_attempt(
    attempt: Attempt, question: Question, variant: Variant, session: Session
) -> Verdict:
    put_in, take_out = attempt.cells(variant.results[attempt.question])
    problems = [step.problem for step in run_cell(session, "the attempt", put_in)]
    verdict = examine(question, Env(Remote(session, CELLS), variant))
    verdict.notes += filter(None, problems)
    list(run_cell(session, "the solution", take_out))
    return verdict


def _learn_mistakes(activity: Activity, public: Variant, session: Session) -> dict[str, Any]:
    wrong: dict[str, list[dict[str, Any]]] = {}
    for attempt in activity.attempts:
        if isinstance(attempt, Mistake):
            question = activity.public_questions[attempt.question]
            # One that passes or raises has no output to know it by; `forestlab check` reports it.
            if evidence := try_attempt(attempt, question, public, session).evidence:
                known = {"name": attempt.name, "hint": attempt.hint, "value": steady(evidence[1])}
                wrong.setdefault(evidence[0], []).append(known)
    return wrong


def run_solution(activity: Activity, cell: SourceCell, session: Session) -> None:
    if not cell.is_code:
        return
    for step in run_cell(session, "this cell", cell.solution, ready=True):
        if step.problem:
            raise UserError(f"{activity.where(cell.line)}: the solution fails. {step.problem}")


def _must_pass(activity: Activity, question: Question, env: Env) -> None:
    verdict = examine(question, env)
    path = activity.test_path(question.name)
    if error := verdict.error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno or 1 for frame in frames if frame.filename == str(path)]
        cause = f"{type(error).__name__}: {error}"
        raise UserError(f"{shown(path)}, line {(lines or [1])[-1]}: the check fails with {cause}")
    where = activity.where(activity.answer_cell(question.name).line)
    if not verdict.correct:
        raise UserError(f"{where}: the solution fails {shown(path)}. {' '.join(verdict.lines())}")
    if changed := env.observer.changed(list(env.variant.data)):
        raise UserError(
            f"{where}: by here the notebook has changed {changed[0]}, which variant.py gives. "
            "Use another name, or a copy."
        )
    if env.stale:
        raise UserError(f"{where}: end this cell with the line `{next(iter(env.stale.values()))}`.")


def _marked_names(cell: SourceCell) -> list[str]:
    """The top-level names whose definitions differ between the solution and the handout."""
    given = {ast.dump(node) for node in parse(cell.student).body}
    return [
        name
        for node in parse(cell.solution).body
        if ast.dump(node) not in given
        for name in _defined(node)
    ]


def _defined(node: ast.stmt) -> list[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return [node.name]
    stored = (part for part in ast.walk(node) if isinstance(part, ast.Name))
    return [part.id for part in stored if isinstance(part.ctx, ast.Store)]


def _answers_read(activity: Activity, question: str, marked: list[str], env: Env) -> list[str]:
    cell = activity.answer_cell(question)
    for node in parse(cell.solution).body:
        for name in _defined(node):
            is_typed = env.variant.key.values(Kind.TYPED, name)
            is_answer = isinstance(env.asked.get(name), Function) or is_typed
            if is_answer and name not in marked:
                raise UserError(
                    f"{activity.where(cell.line)}: `{name}` is checked, but its solution is "
                    "outside the markers, where students would see it. Mark it."
                )
    return [name for name in env.asked if name in marked] or marked
