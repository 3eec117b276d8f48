"""Runs an upload's receipts, then its cells. Right at any moment counts, and stays counted."""

import base64
import contextlib
from collections.abc import Callable
from itertools import chain, islice
from typing import Any

from ..checking.env import Env
from ..checking.receipts import Receipt
from ..checking.verdict import State, Verdict, examine
from ..model.plain import encode
from ..model.question import Question
from ..model.variant import Variant
from ..sandbox.operations import CELLS, RECEIPT
from ..sandbox.session import OutOfTime, Remote, Session, Stopped
from ..sandbox.steps import run_cell
from . import policy
from .document import Cell
from .upload import Contents


class Runner:
    def __init__(
        self,
        session: Session,
        variant: Variant,
        questions: list[Question],
        on_verdict: Callable[[Verdict, Receipt | None], None],
    ) -> None:
        self.session = session
        self.variant = variant
        self.questions = {question.name: question for question in questions}
        self.on_verdict = on_verdict
        self.verdicts: dict[str, Verdict] = {}
        self.judged_on: dict[str, Receipt | None] = {}
        self.failed_receipts: dict[str, Verdict] = {}
        self.mended: dict[str, list[str]] = {}  # names that a right answer had to be given back
        self.history = policy.History()
        self.out_of_time: OutOfTime | None = None
        self._not_waiting: set[int] = set()  # cells in which `grader.ready` says yes
        self._journal_before: dict[int, list[list[Any]]] = {}  # each cell that was put off
        self._gone_back_to: set[int] = set()

    def unsettled(self) -> list[str]:
        return [q for q in self.questions if not (q in self.verdicts and self.verdicts[q].correct)]

    def run_receipts(self, receipts: dict[str, list[Receipt]]) -> None:
        for name in self.questions:
            for receipt in receipts.get(name, []):
                if name in self.unsettled():
                    self._try(receipt)

    def _try(self, receipt: Receipt) -> None:
        name, request = receipt.question, ["rebuild", vars(receipt), self.variant.libraries]
        try:
            self.session.ask(*request)
        except Stopped as cause:
            self.failed_receipts[name] = Verdict(name, State.NOT_YET, f"it {cause}.", halted=True)
            return
        verdict = examine(self.questions[name], Env(Remote(self.session, RECEIPT), self.variant))
        if not (verdict.correct or (receipt.partial and verdict.credit)):
            self.failed_receipts[name] = verdict
        if not verdict.correct:
            if verdict.credit:
                self._enter(verdict, receipt)
            return
        verdict.changed = [given for given in self.variant.data if given in receipt.changed]
        if self.session.worker:  # what passed serves later answers too, should its cell be gone
            self.session.journal.append(request)
            self._keep(RECEIPT, verdict.uses)
        self._enter(verdict, receipt)

    def _enter(self, verdict: Verdict, receipt: Receipt | None) -> None:
        name = verdict.question
        if policy.replaces(verdict, self.verdicts.get(name)):
            self.verdicts[name], self.judged_on[name] = verdict, receipt
            self.on_verdict(verdict, receipt)

    def run_cells(self, cells: list[Cell], beside: Contents) -> None:
        """Only for as long as a question is unsettled."""
        if not self.unsettled():
            return
        code = [at for at, cell in enumerate(cells) if cell.is_code and cell.source.strip()]
        above = dict(zip(code[1:], code, strict=False))
        try:
            self._start_cells({name: base64.b64encode(b).decode() for name, b in beside.items()})
            self._run_all(code, cells, above)
            while late := self._put_off_too_long():
                self._go_back_to(late)
                self._run_all([at for at in code if at >= late[0]], cells, above)
        except OutOfTime as cause:
            self.out_of_time = cause
        self._judge_all()

    def _run_all(self, code: list[int], cells: list[Cell], above: dict[int, int]) -> None:
        """Runs these cells in order, and then those that are worth running again."""
        while code:
            for at in code:
                if self.unsettled():
                    self._run(at, cells[at], above.get(at))
            self._judge_all()
            wanted = self._wanted()
            missed = {self.verdicts[q].undefined for q in self.unsettled()}
            code = policy.to_run_again(self.history, wanted, missed) if wanted else []
            self._not_waiting.update(code)

    def _wanted(self) -> set[str]:
        return {name for q in self.unsettled() for name in self.variant.own_names(q)}

    def _put_off_too_long(self) -> list[int]:
        late = policy.to_run_in_place(self.history, self._wanted())
        return [at for at in late if at not in self._gone_back_to]

    def _go_back_to(self, late: list[int]) -> None:
        """The next worker is brought up to the moment at which the first of these was put off."""
        self.session.discard()
        self.session.journal[:] = self._journal_before[late[0]]
        self._gone_back_to.update(late)
        self._not_waiting.update(late)

    def _start_cells(self, files: dict[str, str]) -> None:
        """If a worker that has run no receipt cannot start a shell, the fault is ours."""
        try:
            self.session.ask("start_cells", files, remember=True)
        except OutOfTime:
            raise
        except Stopped:
            self.session.journal.clear()
            self.session.ask("start_cells", files, remember=True)

    def _run(self, at: int, cell: Cell, above: int | None) -> None:
        journal, earlier = list(self.session.journal), self.history.runs.get(at)
        run = self.history.begin(at)
        # Given cells that only demonstrate something wait the first time: few answers need one.
        steps = run_cell(self.session, cell.label, cell.source, ready=at in self._not_waiting)
        if earlier and earlier.problems and earlier.problems[-1].halted:
            # It would only run into the same limit, so it stops short of that statement.
            steps = chain(islice(steps, earlier.steps - 1), earlier.problems[-1:])
        for step in steps:
            self.history.note(at, step)
            for name in self.unsettled():
                if name.casefold() in step.checked:
                    if above is not None:
                        self.history.above_check.setdefault(name, above)
                    self._judge(name)
        if run.waited:
            self._journal_before[at] = journal
        # Not waiting for a check cell, which may be gone by the time that a name is reused.
        for name in self.unsettled():
            if run.bound & set(self.variant.results[name] or self.variant.answers[name]):
                self._judge(name)

    def _judge_all(self) -> None:
        for name in self.unsettled():
            self._judge(name)

    def _judge(self, name: str) -> None:
        last = self.verdicts.get(name)
        if (last and self.out_of_time) or not policy.is_due(name, last, self.history):
            return
        verdict = self._examine(name)
        if verdict.state is State.NOT_YET and not verdict.halted:
            verdict = self._with_names_mended(verdict)
        if verdict.correct:
            self._keep(
                CELLS, [used for used in verdict.uses if used not in self.mended.get(name, ())]
            )
        self.history.judged_at[name] = self.history.time
        self._enter(verdict, None)

    def _examine(self, name: str) -> Verdict:
        env = Env(Remote(self.session, CELLS), self.variant)
        verdict = examine(self.questions[name], env)
        if verdict.correct and env.stale:
            self._tell("supply", {result: encode(env.results[result]) for result in env.stale})
        return verdict

    def _with_names_mended(self, verdict: Verdict) -> Verdict:
        """A second chance, if a scratch cell has taken a name that this answer relies on."""
        name = verdict.question
        used = sorted(set(verdict.uses) - self.variant.own_names(name))
        with contextlib.suppress(Stopped):
            reply = self.session.ask("mend", used)
            if mended := [taken for taken in used if isinstance(reply, list) and taken in reply]:
                if (second := self._examine(name)).correct:
                    verdict, self.mended[name] = second, mended
                self.session.ask("unmend")
        return verdict

    def _keep(self, place: str, names: tuple[str, ...] | list[str]) -> None:
        self._tell("keep", place, [name for name in names if name not in self.variant.data])

    def _tell(self, *request: object) -> None:
        with contextlib.suppress(Stopped):
            self.session.ask(*request, remember=True)
