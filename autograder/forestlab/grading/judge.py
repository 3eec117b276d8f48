"""Runs a notebook and decides each question. Right at any moment counts, and stays counted."""

import contextlib
from collections.abc import Callable, Collection
from dataclasses import dataclass

from ..student.checks import NAME_REUSED
from ..student.diagnose import RAISED
from ..student.env import Env
from ..student.questions import Question
from ..student.variant import Variant, defined_name
from ..student.verdict import NOT_ATTEMPTED, NOT_YET, Verdict, examine, point_to_cause
from .cells import Cell
from .runner import Step, run_cell
from .session import OutOfTime, Session, Stopped

MAX_INCIDENTS = 200


@dataclass(frozen=True)
class Incident:
    cell: Cell
    step: Step


class Judge:
    def __init__(
        self,
        session: Session,
        variant: Variant,
        questions: list[Question],
        given_lines: Collection[str] = (),
        on_verdict: Callable[[], None] = lambda: None,
    ) -> None:
        self.session = session
        self.variant = variant
        self.questions = {question.name: question for question in questions}
        self.given_lines = {*given_lines, ""}
        self.on_verdict = on_verdict
        self.verdicts: dict[str, Verdict] = {}
        self.incidents: list[Incident] = []
        self.out_of_time = ""
        self._ready: list[str] = []
        self._stale: list[str] = []  # given lines whose results were missing or out of date
        self._since: dict[str, set[str]] = {}  # names bound since each question was last judged
        self._fresh: set[str] = set()  # questions judged since the last statement that could matter
        self._defined_in: dict[str, Cell] = {}
        self._before_check: dict[str, Cell] = {}

    def unsettled(self) -> list[str]:
        return [q for q in self.questions if not (q in self.verdicts and self.verdicts[q].correct)]

    def run(self, cells: list[Cell]) -> None:
        code = [cell for cell in cells if cell.is_code and cell.source.strip()]
        try:
            for previous, cell in zip([None, *code], code, strict=False):
                if self.unsettled():
                    self._run(cell, previous, ready=not self._is_demonstration(cell))
            if self._lacks_a_name():
                for cell in filter(self._is_demonstration, code):
                    self._run(cell, None)
            # In class, cells are run in any order: a helper may stand below its use.
            for incident in list(self.incidents):
                if self.unsettled() and incident.step.undefined in self._defined_in:
                    self.incidents.remove(incident)
                    self._run(incident.cell, None)
        except OutOfTime as cause:
            self.out_of_time = f"The notebook {cause}, so the rest of it was not run."
        for name in self.unsettled():
            self._judge(name)
        for name in self.unsettled():
            self._explain(self.verdicts[name])

    def _is_demonstration(self, cell: Cell) -> bool:
        """An untouched cell that waits for an answer. It is put off, as few answers need one."""
        lines = {line.strip() for line in cell.source.split("\n")}
        return "grader.ready(" in cell.source and lines <= self.given_lines

    def _lacks_a_name(self) -> bool:
        open_verdicts = [self.verdicts[q] for q in self.unsettled() if q in self.verdicts]
        in_a_cell = any(incident.step.undefined for incident in self.incidents)
        in_a_call = any("NameError" in verdict.seen for verdict in open_verdicts)
        return bool(self.unsettled()) and (in_a_cell or in_a_call)

    def _run(self, cell: Cell, previous: Cell | None, ready: bool = True) -> None:
        bound: set[str] = set()
        for step in run_cell(self.session, cell, lambda: self._ready if ready else []):
            if step.problem and len(self.incidents) < MAX_INCIDENTS:
                self.incidents.append(Incident(cell, step))
            if step.bound or not step.checked:
                self._fresh.clear()
            bound.update(step.bound)
            self._defined_in.update(dict.fromkeys(step.bound, cell))
            for names in self._since.values():
                names.update(step.bound)
            for name in self.unsettled():
                if name.casefold() in step.checked:
                    if previous:
                        self._before_check.setdefault(name, previous)
                    self._judge(name)
        # Not waiting for a check cell, which may be gone by the time that a name is reused.
        for name in self.unsettled():
            if bound & set(self.variant.results[name] or self.variant.answers[name]):
                self._judge(name)
        # A given line may have been deleted after use, while a later answer reads its result.
        while self._stale:
            if defined_name(line := self._stale.pop(0)) not in self._defined_in:
                self._run(Cell("a given line", line, True), None)

    def _judge(self, name: str) -> None:
        last = self.verdicts.get(name)
        if name in self._fresh or (last and self.out_of_time):
            return
        if last and last.halted and not self._since[name] & {*last.uses, last.subject}:
            return  # the same code would run into the same limit
        env = Env(self.session, self.variant)
        verdict = examine(self.questions[name], env)
        if verdict.correct:
            self._ready = [*self._ready, name]
            self._stale += env.stale
        mended: list[str] = []
        if verdict.state == NOT_YET:
            verdict, mended = self._with_names_mended(verdict)
        if verdict.correct:
            with contextlib.suppress(Stopped):
                sound = [used for used in verdict.uses if used not in (*self.variant.data, *mended)]
                self.session.ask("keep", sound, remember=True)
        if not (last and last.state == NOT_YET and verdict.mistake == NAME_REUSED):
            self.verdicts[name] = verdict
        self._since[name] = set()
        self._fresh.add(name)
        self.on_verdict()

    def _with_names_mended(self, verdict: Verdict) -> tuple[Verdict, list[str]]:
        """A second chance, if a scratch cell has taken a name that this answer relies on."""
        name = verdict.question
        own = {*self.variant.answers[name], *self.variant.results[name]}
        used = sorted(set(verdict.uses) - own)
        mended: list[str] = []
        with contextlib.suppress(Stopped):
            reply = self.session.ask("mend", used)
            mended = [taken for taken in used if isinstance(reply, list) and taken in reply]
            if mended:
                second = examine(self.questions[name], Env(self.session, self.variant))
                if second.correct:
                    second.notes.append(
                        f"Note: another cell reuses `{'`, `'.join(mended)}`, which an answer "
                        "needs. That cost you nothing here, but rename it."
                    )
                    verdict = second
                self.session.ask("unmend")
        return verdict, mended

    def _explain(self, verdict: Verdict) -> None:
        """Adds what only a whole run shows: the cell's own error, or an earlier question."""
        name = verdict.question
        own = {*self.variant.answers[name], *self.variant.results[name]}
        problems = [
            incident.step.problem
            for incident in self.incidents
            if incident.cell is self._before_check.get(name)
            or own & set(map(defined_name, incident.cell.source.split("\n")))
        ]
        if problems and verdict.state == NOT_ATTEMPTED:
            verdict.state, verdict.mistake = NOT_YET, RAISED
            verdict.seen = f"the answer's cell did not finish. {problems[-1]}."
            verdict.advice = "Mend that line, and run the cell again."
        elif problems and "stopped with" not in verdict.seen:
            verdict.notes.append(f"The answer's cell did not finish. {problems[-1]}.")
        elif verdict.halted and verdict.subject in self._defined_in:
            verdict.notes.append(f"It is defined in {self._defined_in[verdict.subject].label}.")
        undefined = [i.step.undefined for i in self.incidents if i.step.problem in problems]
        verdict.uses = (*verdict.uses, *undefined)
        point_to_cause(verdict, self.variant, self.verdicts.__getitem__)
