"""Makes a section's key, by running the solution and the known mistakes through the checks."""

import ast
import re
import sys
from dataclasses import dataclass, replace
from typing import Any

from ..checking.env import Env, Function
from ..checking.floats import steady
from ..checking.key import Key, Kind, Slot
from ..checking.plain import encode, is_whole
from ..checking.questions import Question
from ..checking.receipts import LIBRARIES
from ..checking.statements import code_lines, names_in
from ..checking.variant import Variant
from ..checking.verdict import Verdict, examine
from ..classroom.plan import Slipup
from ..errors import UserError
from ..grading.writing import ANSWER, MEMBERS
from ..sandbox.limits import TimeLimits
from ..sandbox.operations import CELLS
from ..sandbox.session import Remote, Session
from ..sandbox.steps import run_cell
from .attempts import Attempt, Mistake
from .blame import shown
from .cells import SourceCell, parse
from .cut_offs import tie_notes
from .doubts import ask_about_order, speck_notes
from .figure_needs import needs_of, offers
from .probes import probe_cases, where_raised
from .recorder import Recorder
from .simplest import try_simplest_answers
from .solution import Results, flat, result_of
from .source import Activity


@dataclass(frozen=True)
class Recording:
    variant: Variant  # for the grader
    public: Variant  # for the notebook
    typed: dict[str, dict[str, float | str]]  # each question's typed answers, for staff
    tolerances: dict[str, float]  # of those answers
    mistakes: dict[str, list[Slipup]]  # by question
    notes: list[str]  # for the author


def record(
    activity: Activity,
    section: str,
    session: Session,
    limits: TimeLimits,
    computed: Results | None = None,
) -> Recording:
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
    written = {cell.written for cell in activity.cells}
    has_open_part = activity.open_from is not None and not (
        activity.is_cut and ANSWER not in written
    )
    variant = Variant(name, section, session.data, key, answers, results, skeletons, has_open_part)
    variant.prepared, variant.libraries = _prepared(activity), _libraries(activity)
    variant.cell_seconds, variant.total_seconds = limits.cell_seconds, limits.total_seconds
    variant.lists_members, variant.offers = MEMBERS in written, offers(activity)
    spent, solved = 0.0, {}
    notes: list[str] = []
    public_slots, typed, cells = [], {}, Remote(session, CELLS)
    for cell in activity.cells[: activity.open_from]:
        spent += (seconds := run_solution(activity, cell, session, computed))
        if seconds > limits.cell_seconds or spent > limits.total_seconds:
            raise UserError(
                f"{activity.where(cell.line)}: the solution takes {seconds:.0f} seconds here, and "
                f"{spent:.0f} so far. Make it quicker, or raise the limits in course.toml."
            )
        _record_for_figures(activity, cell, Env(cells, variant), key)
        if question := cell.checks:
            results[question], known, key.compared = [], set(key.right), []
            env, whole = Env(cells, variant), activity.questions[question]
            _must_pass(activity, activity.public_questions[question], env)
            public_slots += [slot for slot in key.right if slot not in known]
            hidden = [case for case in whole.cases if case.hidden]
            _must_pass(activity, replace(whole, cases=hidden, shares=[]), env)
            for function in (value for value in env.asked.values() if isinstance(value, Function)):
                variant.shared[function.name] = sorted(variant.given_names() & {*function.reads})
            results[question] = [
                name
                for name in env.results
                if key.id_of(Slot(Kind.RESULT, name)) in {*public_slots} - known
            ]
            typed[question] = {name: key.typed[name] for name in env.asked if name in key.typed}
            answers[question] = _answers_read(activity, question, answers[question], env)
            solved[question] = env
            ask_about_order(activity, question, key.compared)
            notes += speck_notes(activity, question, key.compared)
            notes += tie_notes(activity, question, key.compared, env, session)
            notes += try_simplest_answers(activity, question, env, key)
    variant.key = Key(key.right)
    for question, env in solved.items():
        fragile, advice = probe_cases(activity, activity.questions[question], env)
        variant.fragile += fragile
        notes += advice
    public = replace(variant, key=Key({slot: key.right[slot] for slot in public_slots}))
    wrong, mistakes = _learn_mistakes(activity, public, session)
    variant.key.wrong = public.key.wrong = wrong
    return Recording(variant, public, typed, key.tolerances, mistakes, notes)


def _record_for_figures(activity: Activity, cell: SourceCell, env: Env, key: Recorder) -> None:
    for needs in needs_of(activity, cell):
        for name in (name for name in needs.names if name not in env.variant.data):
            value = encode(env.get(name, ...))
            if name in key.typed or value == encode(...) or not is_whole(value):
                raise UserError(
                    f"{activity.where(cell.line)}: `show.{needs.figure}` takes `{name}`, which "
                    "ships in the notebook. It must be plain data by here, and no typed answer."
                )
            env.variant.recorded[name] = steady(value)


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
    attempt: Attempt, question: Question, variant: Variant, session: Session, explains: bool = True
) -> Verdict:
    put_in, take_out = attempt.cells(variant.results[attempt.question])
    problems = [step.problem for step in run_cell(session, "the attempt", put_in)]
    verdict = examine(question, Env(Remote(session, CELLS), variant, explains=explains))
    verdict.notes += filter(None, problems)
    list(run_cell(session, "the solution", take_out))
    return verdict


def _learn_mistakes(
    activity: Activity, public: Variant, session: Session
) -> tuple[dict[str, Any], dict[str, list[Slipup]]]:
    """For the key, and for staff."""
    mistakes: dict[str, list[Slipup]] = {}
    wrong: dict[str, list[dict[str, Any]]] = {}
    for attempt in (attempt for attempt in activity.attempts if isinstance(attempt, Mistake)):
        question = activity.public_questions[attempt.question]
        verdict = try_attempt(attempt, question, public, session, explains=False)
        # One that passes or raises has no output to know it by; `forestlab check` reports it.
        if evidence := verdict.evidence:
            known = {"name": attempt.name, "hint": attempt.hint, "value": steady(evidence[1])}
            wrong.setdefault(evidence[0], []).append(known)
            seen = re.sub(r"\d+\.\d{5,}", lambda n: f"{float(n[0]):.5g}", verdict.seen)
            example = Slipup(attempt.name, attempt.hint, seen)
            mistakes.setdefault(attempt.question, []).append(example)
    return wrong, mistakes


def run_solution(
    activity: Activity, cell: SourceCell, session: Session, computed: Results | None = None
) -> float:
    """Gives the CPU seconds that the cell takes, with those of results that are known already."""
    if not cell.is_code:
        return 0
    session.revive()
    lines, seconds = cell.solution.split("\n"), -session.cpu
    body = parse(cell.solution).body
    for node in flat(body):
        stands_alone = lines[node.lineno - 1].lstrip().startswith(f"{result_of(node)} = ")
        if stands_alone and (known := (computed or {}).get(result_of(node))):
            session.ask("supply", {result_of(node): known[0]}, remember=True)
            span = slice(node.lineno - 1, node.end_lineno)
            lines[span] = [" " * node.col_offset + "pass", *[""] * (len(lines[span]) - 1)]
            seconds += known[1]
    # A demonstration is left to the kernel, unless something else reads what it sets.
    waiting = (node for node in body if isinstance(node, ast.If))
    sets = {name for node in waiting for name in names_in(node).binds}
    others = [other.solution for other in activity.cells if other.is_code and other is not cell]
    others += [str(attempt.code) for attempt in activity.attempts]
    figures = (needs for other in activity.cells if sets for needs in needs_of(activity, other))
    others += [name for needs in figures for name in needs.names]
    others += [test.text for test in activity.tests.values()]
    ready = bool(sets) and not sets.isdisjoint(re.findall(r"\w+", " ".join(others)))
    for step in run_cell(session, "this cell", "\n".join(lines), ready):
        if step.problem:
            raise UserError(f"{activity.where(cell.line)}: the solution fails. {step.problem}")
    return seconds + session.cpu


def _must_pass(activity: Activity, question: Question, env: Env) -> None:
    verdict = examine(question, env)
    path = activity.test_path(question.name)
    if error := verdict.error:
        place = where_raised(activity, question.name, error)
        raise UserError(f"{place}: the check fails with {type(error).__name__}: {error}")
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
