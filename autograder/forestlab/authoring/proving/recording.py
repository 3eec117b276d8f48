"""Makes a section's key, by running the solution and the known mistakes through the checks."""

import re
from dataclasses import replace
from typing import Any

from ...checking.comparing.floats import steady
from ...checking.env import Env, Function
from ...checking.verdict import examine
from ...errors import UserError
from ...model.assignment import Assignment
from ...model.cell import Cell, CellKind
from ...model.key import Key, Slot, SlotKind
from ...model.plain import encode, is_whole
from ...model.plan import PlannedMistake
from ...model.question import AttemptKind, KnownMistake, Question
from ...model.source_file import shown
from ...model.variant import Variant
from ...sandbox.launch import Launcher
from ...sandbox.limits import TimeLimits
from ...sandbox.protocol import CELLS
from ...sandbox.session import Remote, Session
from ..drawing.screen import Drawn
from ..drawing.solution import Computed
from ..reading.answers import names_written
from ..reading.code_cells import parse
from .blank_variant import blank_variant
from .cut_offs import tie_notes
from .doubts import ask_about_order, speck_notes
from .draft import Draft
from .probes import probe_cases, where_raised
from .recorder import Recorder
from .running import author_session, run_solution, try_attempt
from .simplest import try_simplest_answers


def record(
    assignment: Assignment,
    section: str,
    drawn: dict[str, Drawn],
    launcher: Launcher,
    limits: TimeLimits,
) -> Draft:
    """Records an assignment's key on one section's data. Stops at a check that is not sound."""
    computed = {name: result for one in drawn.values() for name, result in one.computed.items()}
    with author_session(assignment, drawn, launcher) as session:
        run = _SolutionRun(assignment, section, session, limits)
        for cell in assignment.graded_cells:
            run.go_through(cell, computed)
        variant, public = run.finish()
        wrong, examples = _learn_mistakes(assignment, public, session)
    variant.key.wrong = public.key.wrong = wrong
    return Draft(
        assignment=assignment,
        drawn=drawn,
        variant=variant,
        public_variant=public,
        typed=run.typed,
        tolerances=run.key.tolerances,
        examples=examples,
        usual_errors=run.usual_errors,
        notes=run.notes,
    )


class _SolutionRun:
    """Runs the solution cell by cell, and at each check records what the solution gives."""

    def __init__(
        self, assignment: Assignment, section: str, session: Session, limits: TimeLimits
    ) -> None:
        self.key = Recorder()
        self.typed: dict[str, dict[str, float | str]] = {}
        self.usual_errors: dict[str, list[KnownMistake]] = {}
        self.notes: list[str] = []
        self._assignment, self._session, self._limits = assignment, session, limits
        self._variant = blank_variant(assignment, section, session.data, self.key, limits)
        self._public_slots: list[str] = []
        self._solved: dict[str, Env] = {}  # what each question's check saw of the solution
        self._seconds = 0.0

    def go_through(self, cell: Cell, computed: Computed) -> None:
        seconds = run_solution(self._assignment, cell, self._session, computed)
        self._seconds += seconds
        if seconds > self._limits.cell_seconds or self._seconds > self._limits.total_seconds:
            raise UserError(
                f"{self._assignment.where(cell.line)}: the solution takes {seconds:.0f} seconds "
                f"here, and {self._seconds:.0f} so far. Make it quicker, or raise the limits in "
                "course.toml."
            )
        self._record_for_figures(cell)
        if cell.kind is CellKind.CHECK:
            self._solved[cell.question] = self._record_question(cell.question)
            self._doubt(cell.question)

    def finish(self) -> tuple[Variant, Variant]:
        """Tries each case on odd answers. Gives the grader's variant, and then the notebook's."""
        variant = self._variant
        variant.key = Key(self.key.right)
        for name, env in self._solved.items():
            fragile, notes = probe_cases(self._assignment, self._assignment.questions[name], env)
            variant.fragile += fragile
            self.notes += notes
        public_key = Key({slot: self.key.right[slot] for slot in self._public_slots})
        return variant, replace(variant, key=public_key)

    def _new_env(self) -> Env:
        return Env(Remote(self._session, CELLS), self._variant)

    def _record_for_figures(self, cell: Cell) -> None:
        """Records what a cell's figures draw, so that a stuck group can see them anyway."""
        env = self._new_env()
        for figure in self._assignment.figures_in(cell):
            for name in (name for name in figure.variables if name not in self._variant.data):
                value = encode(env.get(name, ...))
                if name in self.key.typed or value == encode(...) or not is_whole(value):
                    raise UserError(
                        f"{self._assignment.where(cell.line)}: `show.{figure.name}` takes "
                        f"`{name}`, which ships in the notebook. It must be plain data by here, "
                        "and no typed answer."
                    )
                self._variant.recorded[name] = steady(value)

    def _record_question(self, name: str) -> Env:
        """Runs the public cases and then the hidden ones, and notes what they looked at."""
        variant, key, env = self._variant, self.key, self._new_env()
        variant.results[name], key.compared = [], []

        known_before = set(key.right)
        self._must_pass(self._assignment.public_questions[name], env)
        new_slots = [slot for slot in key.right if slot not in known_before]
        self._public_slots += new_slots
        whole = self._assignment.questions[name]
        hidden_cases = [case for case in whole.cases if case.hidden]
        self._must_pass(replace(whole, cases=hidden_cases, shares=[]), env)

        for function in (value for value in env.asked.values() if isinstance(value, Function)):
            variant.shared[function.name] = sorted(variant.given_names() & set(function.reads))
        variant.results[name] = [
            result
            for result in env.results
            if key.id_of(Slot(SlotKind.RESULT, result)) in new_slots
        ]
        self.typed[name] = {asked: key.typed[asked] for asked in env.asked if asked in key.typed}
        self.usual_errors[name] = [
            KnownMistake(own_id[0] if own_id else called, called, hint)
            for comparison in key.compared
            for _, called, hint, *own_id in comparison.slot.errors
        ]
        variant.answers[name] = self._answers_checked(name, env)
        return env

    def _must_pass(self, question: Question, env: Env) -> None:
        assignment, verdict = self._assignment, examine(question, env)
        if error := verdict.error:
            place = where_raised(assignment, question.name, error)
            raise UserError(f"{place}: the check fails with {type(error).__name__}: {error}")
        where = assignment.where(assignment.answer_cell(question.name).line)
        if not verdict.correct:
            test = shown(assignment.test_path(question.name))
            raise UserError(f"{where}: the solution fails {test}. {' '.join(verdict.lines())}")
        if changed := env.observer.changed(list(env.variant.data)):
            raise UserError(
                f"{where}: by here the notebook has changed {changed[0]}, which variant.py gives. "
                "Use another name, or a copy."
            )
        for line in env.stale.values():
            raise UserError(f"{where}: end this cell with the line `{line}`.")

    def _answers_checked(self, question: str, env: Env) -> list[str]:
        """Narrows a question's marked names to those that its check reads, if it reads any."""
        cell, marked = self._assignment.answer_cell(question), self._variant.answers[question]
        written = names_written(parse(cell.solution).body)
        for name in (name for name in written if name not in marked):
            if isinstance(env.asked.get(name), Function) or self.key.values(SlotKind.TYPED, name):
                raise UserError(
                    f"{self._assignment.where(cell.line)}: `{name}` is checked, but its solution "
                    "is outside the markers, where students would see it. Mark it."
                )
        return [name for name in env.asked if name in marked] or marked

    def _doubt(self, question: str) -> None:
        """Looks for what the key leaves open, and for simple wrong answers that would pass."""
        assignment, compared, env = self._assignment, self.key.compared, self._solved[question]
        ask_about_order(assignment, question, compared)
        self.notes += speck_notes(assignment, question, compared)
        self.notes += tie_notes(assignment, question, compared, env, self._session)
        self.notes += try_simplest_answers(assignment, question, env, self.key)


def _learn_mistakes(
    assignment: Assignment, public: Variant, session: Session
) -> tuple[dict[str, list[dict[str, Any]]], dict[str, list[PlannedMistake]]]:
    """Runs each taught mistake. Gives its value, by slot, and what the check says, by question."""
    wrong: dict[str, list[dict[str, Any]]] = {}
    examples: dict[str, list[PlannedMistake]] = {}
    for attempt in (one for one in assignment.attempts if one.kind is AttemptKind.MISTAKE):
        question = assignment.public_questions[attempt.question]
        verdict = try_attempt(attempt, question, public, session, explains=False)
        if not verdict.evidence:  # it passes or raises, which `forestlab check` reports
            continue
        slot, value = verdict.evidence
        mistake = vars(attempt.mistake)
        wrong.setdefault(slot, []).append({**mistake, "value": steady(value)})
        seen = re.sub(r"\d+\.\d{5,}", lambda number: f"{float(number[0]):.5g}", verdict.seen)
        examples.setdefault(attempt.question, []).append(PlannedMistake(**mistake, example=seen))
    return wrong, examples
