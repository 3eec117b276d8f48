"""The `grader` that a notebook's set-up cell gives the student."""

import time
from dataclasses import dataclass, replace
from typing import Any

from IPython.utils.capture import capture_output

from ..checking import settings
from ..checking.comparing.describe import preview
from ..checking.env import Env, Failed
from ..checking.trail import Guess, Try
from ..checking.typed import read_choice, read_number
from ..checking.verdict import State, Verdict, examine, fault, point_to_cause
from ..checking.workspace import Workspace
from ..model.plain import encode
from ..model.question import Question
from ..model.variant import MEMBERS_NAME, Variant
from . import advice
from .display import BLUE, STYLES, show_box, show_verdict
from .gathering.gather import Gatherer
from .gathering.origins import Origins
from .keeping.ledger import Ledger
from .proof import Proof, refusal
from .summary import Standing, is_complete, score_lines
from .watchdog import Watched


@dataclass(frozen=True)
class Checked:
    """An answer that is slow to check again: it earned points and was proved, or it was stopped."""

    verdict: Verdict
    env: Env
    state: str  # all that it used of the kernel, by which a later change is noticed
    receipt: str = ""  # packed


class Grader:
    def __init__(
        self, variant: Variant, questions: dict[str, Question], namespace: dict[str, Any]
    ) -> None:
        self.variant, self.questions = variant, questions
        self.workspace = Workspace(namespace, variant.data)
        self._origins = Origins(namespace)
        self._proof = Proof(self.variant)
        self.ledger, self._started = Ledger(), time.time()
        self._checked: dict[str, Checked] = {}
        self._plain_forms: dict[str, tuple[Any, Any]] = {}
        self._hints_shown: dict[str, int] = {}

    def watch(self, shell: Any) -> None:
        self._origins.watch(shell)
        shell.events.register("post_run_cell", self._explain_error)

    def unwatch(self, shell: Any) -> None:
        """Gives way to another grader in the same kernel."""
        shell.events.unregister("post_run_cell", self._explain_error)
        self.ledger.on_change = lambda: None

    def _explain_error(self, result: Any) -> None:
        if result and (text := advice.for_error(result, self.variant, self._origins)):
            show_box("About this error:", [text], BLUE)

    def load(self, *names: str) -> Any:
        """Fresh copies of your section's data."""
        return self.variant.load(*names)

    def check(self, question: str) -> None:
        """Says whether a question is right, and if not, what to try."""
        if name := self._known(question):
            standing = self._standing(name, afresh=True)
            verdict, seconds = standing.verdict, max(round(time.time() - self._started), 0)
            self.ledger.trail.add(name, Try(verdict.state, verdict.mistake, seconds))
            self.ledger.on_change()
            if standing.rests_on_earlier_pass:
                verdict = replace(verdict, notes=[*verdict.notes, standing.note()])
            show_verdict(verdict, self.ledger.saved(name))

    def predict(self, name: str, guess: Any, options: list[str] | None = None) -> None:
        """Notes your group's guess: one of the options, or else a number. It earns no marks."""
        try:
            if guess is ...:
                raise Failed("put your group's guess in place of `...`, and run this cell again.")
            read = read_choice("guess", guess, options) if options else read_number("guess", guess)
            self.ledger.trail.predict(str(name), read)
            self.ledger.on_change()
            first = self.first_guess(str(name))
            said = f"{first:g}" if isinstance(first, float) else preview(first)
            line = "noted." if first == read else f"your first guess, {said}, stands."
            lines = [f"{line} It earns no marks, and cannot be wrong."]
        except Failed as failure:
            lines = [str(failure)]
        show_box("Prediction", lines, BLUE, saved=self.ledger.saved())

    def first_guess(self, name: str) -> Guess | None:
        return self.ledger.trail.predictions.get(name)

    def hint(self, question: str) -> None:
        """Shows one more step towards the answer each time that you run it."""
        if not (name := self._known(question)):
            return
        steps = self.questions[name].hints
        count = self._hints_shown[name] = min(self._hints_shown.get(name, 0) + 1, len(steps))
        lines = [f"Hint {n} of {len(steps)}: {step}" for n, step in enumerate(steps[:count], 1)]
        last = "Run this again for the next hint." if count < len(steps) else "Still stuck? Ask us."
        if count == len(steps) and (figure := self.variant.offers.get(name)):
            last += (
                f" Or run `show.{figure}(anyway=True)` to see this part's figure from our results, "
                "and go on. That earns no mark."
            )
        show_box(name, [*lines, last], BLUE)

    def ready(self, *questions: str, offer: str = "") -> bool:
        """Whether these answers are right, so that a given cell can build on them."""
        for name in map(self._known, questions):
            if not name:
                return False
            if not self.verdict(name).correct:
                line = f"for {name}. When its check is green, run this cell again."
                show_box("Waiting", [line, offer] if offer else [line])
                return False
            for line in self._checked[name].env.stale.values():
                mend = f"See that its cell ends with `{line}`, and run it again."
                show_box("Waiting", [f"for {name}'s result on your data. {mend}"])
                return False
        return True

    def summary(self) -> None:
        """Checks every question, and says how to hand the notebook in."""
        standings = [self._standing(name) for name in self.questions]
        lines = score_lines(standings)
        if self.variant.has_open_part:
            lines.append("The open part is not checked here. See that you wrote it.")
        listed = self.workspace.namespace.get(MEMBERS_NAME, ...)
        no_members = self.variant.lists_members and str(listed).strip() in ("", "[]", str(...))
        if no_members:
            lines.append(
                f"`{MEMBERS_NAME}` is empty, so your partners may get no marks. Type everyone's "
                "email in its cell, and run that."
            )
        lines += self.how_to_hand_in()
        colour = STYLES[State.CORRECT][1] if is_complete(standings) and not no_members else BLUE
        show_box(self.variant.name, lines, colour, saved=self.ledger.saved(*self.questions))

    def how_to_hand_in(self) -> list[str]:
        return [
            "To hand in: save, then in Colab choose File > Download > Download .ipynb. "
            "On your own computer, use the notebook file itself.",
            f"Upload that one file for {self.variant.name}, and add everyone in your group.",
        ]

    def kept_points(self, name: str) -> float:
        """Gives the points that a question earns even if its answer is lost."""
        return self.ledger.points(name)

    def _standing(self, name: str, afresh: bool = False) -> Standing:
        verdict = self.verdict(name, afresh)
        return Standing(self.questions[name], verdict, self.kept_points(name))

    def verdict(self, name: str, afresh: bool = False) -> Verdict:
        """Judges the answer as it is now. A slow one runs again only if asked, or if it changed."""
        try:
            last = self._checked.pop(name, None)
            if last and not afresh and last.state == repr(self._gather(name, last.env).receipt):
                verdict, env = last.verdict, last.env
            else:
                verdict, env = self._examine(name)
            verdict = advice.for_verdict(verdict, self.variant, self._origins)
            if verdict.halted:  # a proof of its part credit would only run into the limit again
                verdict.credit = 0
                self._checked[name] = Checked(verdict, env, repr(self._gather(name, env).receipt))
            if verdict.correct or verdict.credit:
                return self._prove(verdict, env, last)
            return verdict
        except Exception as error:
            return fault(name, error)

    def _examine(self, name: str) -> tuple[Verdict, Env]:
        namespace, seconds = self.workspace.namespace, self._proof.seconds_for_a_call
        env = Env(Watched(namespace, self.variant.data, seconds), self.variant)
        with capture_output():  # what an answer draws for our inputs would only confuse
            verdict = examine(self.questions[name], env)
        point_to_cause(verdict, self.variant, self.verdict)
        return verdict, env

    def _prove(self, verdict: Verdict, env: Env, last: Checked | None) -> Verdict:
        question = self.questions[verdict.question]
        gathered = self._gather(question.name, env)
        results = {result: encode(plain) for result, plain in env.results.items()}
        receipt = replace(
            gathered.receipt,
            values=gathered.receipt.values | results,
            changed=verdict.changed,
            partial=not verdict.correct,
            points=float(verdict.score(question)),
            run=self.ledger.trail.run,
            variant=self.variant.name,
            basis=self.ledger.basis,
        )
        try:
            packed = receipt.pack()
        except ValueError:
            mend = "Make large tables and lists inside the function, from its parameters."
            return refusal(question.name, "uses more data than a check can save", mend)
        if last is None or last.receipt != packed:
            if objection := self._proof.objection(question, verdict, receipt, gathered.left_out):
                return objection
            self.ledger.keep(receipt, packed)
        self._keep(Checked(verdict, env, repr(gathered.receipt), packed))
        return verdict

    def _keep(self, green: Checked) -> None:
        self._checked[green.verdict.question], env = green, green.env
        for result in env.results.keys() - env.stale.keys():
            self._plain_forms[result] = self.workspace.namespace[result], env.results[result]

    def _gather(self, name: str, env: Env) -> Gatherer:
        gathered = Gatherer(name, self.workspace, self._origins.now())
        receipt = gathered.gather(env.asked)
        if receipt.statements:
            receipt.settings = settings.to_carry()
        return gathered

    def plain_form(self, value: Any) -> Any:
        """A checked result in the solution's containers, so that any right answer can be drawn."""
        return next((plain for own, plain in self._plain_forms.values() if own is value), value)

    def _known(self, question: str) -> str:
        for name in self.questions:
            if name.casefold() == str(question).strip().casefold():
                return name
        show_box(str(question), [f"is not a question here. They are: {', '.join(self.questions)}."])
        return ""
