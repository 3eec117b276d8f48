"""Makes a section's key, by running the solution and the known mistakes through the checks."""

import ast
import json
import re
from dataclasses import dataclass, field, replace
from typing import Any

from ..errors import UserError
from ..grading.cells import Cell
from ..grading.runner import run_cell
from ..grading.session import Session
from ..student.compare import matches
from ..student.env import Env, Failed, Function, Outcome
from ..student.plain import decode, encode
from ..student.questions import Question
from ..student.typed import Typed
from ..student.variant import RESULT, TYPED, Key, Variant, code_lines
from ..student.verdict import FAULT, Verdict, examine
from .attempts import Attempt, Mistake
from .screen import steady
from .scripts import shown
from .source import Activity, SourceCell, parse


@dataclass
class Recorder(Key):
    typed: dict[str, float | str] = field(default_factory=dict)

    def expected(self, label: str, observed: Any) -> Any:
        if isinstance(observed, Typed):
            self.typed[label.removeprefix(TYPED)] = observed.value
            return self.right.setdefault(label, observed.digest)
        if isinstance(observed, Outcome) and observed.error:
            raise Failed(f"{label} stopped with {observed.error}.")
        value = observed.value if isinstance(observed, Outcome) else observed
        encoded = steady(encode(value))
        if value is None or '{"opaque":' in json.dumps(encoded):
            raise Failed(f"{label} is not plain data. Give numbers, text, lists, arrays or tables.")
        if not matches(value, decode(self.right.setdefault(label, encoded))):
            raise Failed(f"two checks are both named {label}. Give each an `on=` of its own.")
        return encoded


@dataclass(frozen=True)
class Recording:
    variant: Variant  # for the grader
    public: Variant  # for the notebook
    typed: dict[str, dict[str, float | str]]  # each question's typed answers, for staff


def record(activity: Activity, name: str, section: str, session: Session) -> Recording:
    """Leaves the session holding the solved notebook."""
    key = Recorder()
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
    public_labels, typed = [], {}
    for cell in activity.cells[: activity.open_from]:
        run_solution(activity, cell, session, list(results))
        if question := cell.checks:
            results[question], known = [], set(key.right)
            _must_pass(activity, activity.public_questions[question], Env(session, variant))
            labels = [label for label in key.right if label not in known]
            env = Env(session, variant)
            _must_pass(activity, activity.questions[question], env)
            public_labels += labels
            for function in (value for value in env.asked.values() if isinstance(value, Function)):
                variant.shared[function.name] = sorted(variant.given_names() & {*function.reads})
            results[question] = [name for name in env.asked if RESULT + name in labels]
            typed[question] = {name: key.typed[name] for name in env.asked if name in key.typed}
            answers[question] = _answers_read(activity, question, answers[question], env)
    variant.key = Key(key.right)
    public = replace(variant, key=Key({label: key.right[label] for label in public_labels}))
    variant.key.wrong = public.key.wrong = _learn_mistakes(activity, public, session)
    return Recording(variant, public, typed)


def try_attempt(
    attempt: Attempt, question: Question, variant: Variant, session: Session
) -> Verdict:
    put_in, take_out = attempt.cells(variant.results[attempt.question])
    problems = [step.problem for step in run_cell(session, Cell("the attempt", put_in, True), list)]
    verdict = examine(question, Env(session, variant))
    verdict.notes += filter(None, problems)
    list(run_cell(session, Cell("the solution", take_out, True), list))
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


def run_solution(activity: Activity, cell: SourceCell, session: Session, passed: list[str]) -> None:
    if not cell.is_code:
        return
    for step in run_cell(session, Cell("this cell", cell.solution, True), lambda: passed):
        if step.problem:
            raise UserError(f"{activity.where(cell.line)}: the solution fails. {step.problem}")


def _must_pass(activity: Activity, question: Question, env: Env) -> None:
    verdict = examine(question, env)
    path = activity.test_path(question.name)
    if verdict.state == FAULT:
        lines = re.findall(rf'File "{re.escape(str(path))}", line (\d+)', verdict.traceback)
        cause = verdict.traceback.strip().split("\n")[-1]
        raise UserError(f"{shown(path)}, line {(lines or [1])[-1]}: the check fails with {cause}")
    where = activity.where(activity.answer_cell(question.name).line)
    if not verdict.correct:
        raise UserError(f"{where}: the solution fails {shown(path)}. {' '.join(verdict.lines())}")
    if changed := env.changed():
        raise UserError(
            f"{where}: by here the notebook has changed {changed[0]}, which variant.py gives. "
            "Use another name, or a copy."
        )
    if env.stale:
        raise UserError(f"{where}: end this cell with the line `{env.stale[0]}`.")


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
            is_answer = (
                isinstance(env.asked.get(name), Function) or TYPED + name in env.variant.key.right
            )
            if is_answer and name not in marked:
                raise UserError(
                    f"{activity.where(cell.line)}: `{name}` is checked, but its solution is "
                    "outside the markers, where students would see it. Mark it."
                )
    return [name for name in env.asked if name in marked] or marked
