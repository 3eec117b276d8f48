"""The `grader` and `show` that a notebook's set-up cell gives the student."""

import importlib.util
import secrets
import site
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from IPython import get_ipython
from IPython.utils.capture import capture_output

from ..checking.describe import preview
from ..checking.env import Env, Failed
from ..checking.plain import encode
from ..checking.questions import Question, read_question
from ..checking.trail import Guess, Trail, Try
from ..checking.typed import read_choice, read_number
from ..checking.variant import MEMBERS_NAME, Variant
from ..checking.verdict import State, Verdict, examine, fault, point_to_cause
from ..checking.workspace import Workspace
from . import advice
from .display import BLUE, STYLES, show_box, show_verdict
from .figures import Figures
from .gather import Gatherer
from .origins import Origins
from .proof import Proof, refusal

OTTER = "otter-grader==7.0.0"
# With its dependencies, otter would replace some of Colab's libraries and fetch a browser driver.
LIGHT_INSTALL = ["--no-deps", OTTER, "fica==0.4.1", "ipylab==1.1.0", "python-frontmatter==1.3.0"]


def start(
    folder: str, namespace: dict[str, Any], kind: "type[Grader] | None" = None
) -> tuple["Grader", Figures]:
    _install_otter()
    variant = Variant.from_json(Path(folder, "variant.json").read_bytes())
    questions = {
        name: read_question(Path(folder, "tests", f"{name}.py").read_text("utf-8"), name)
        for name in variant.answers
    }
    grader = (kind or Grader)(variant, questions, namespace)
    shell = get_ipython()
    earlier = getattr(shell, "forestlab_grader", None)
    if isinstance(earlier, Grader) and earlier.variant == grader.variant:
        grader = earlier  # the set-up cell was run again, and this is still the same run
    elif shell:
        shell.forestlab_grader = grader
        grader.watch(shell)
    grader.workspace.supply()
    which = f"This is {grader.variant.name}, for section {grader.variant.section}."
    show_box("Ready.", [which, "After a restart, run this cell and all those above your place."])
    return grader, Figures(Path(folder, "figures.py"), grader)


def _install_otter() -> None:
    if importlib.util.find_spec("otter"):
        return
    print("Installing otter-grader, which runs the checks. This happens once.")
    packages = LIGHT_INSTALL if "google.colab" in sys.modules else [OTTER]
    command = [sys.executable, "-m", "pip", "install", "--quiet", *packages]
    done = subprocess.run(command, capture_output=True, text=True)
    if site.ENABLE_USER_SITE:  # pip may have made this folder only now
        site.addsitedir(site.getusersitepackages())
    importlib.invalidate_caches()
    if done.returncode:
        print(done.stderr[-500:])
        raise SystemExit(f"Could not install {OTTER}. Check your connection and run this again.")


@dataclass(frozen=True)
class Green:
    """An answer that earned points, and was proved."""

    verdict: Verdict
    env: Env
    receipt: str  # packed
    state: str  # all that it used of the kernel, by which a later change is noticed


class Grader:
    def __init__(
        self, variant: Variant, questions: dict[str, Question], namespace: dict[str, Any]
    ) -> None:
        self.variant, self.questions = variant, questions
        self.workspace = Workspace(namespace, variant.data)
        self._origins = Origins(namespace)
        self._proof = Proof(self.variant)
        self._trail, self._started = Trail(secrets.token_hex(8)), time.time()
        self._green: dict[str, Green] = {}
        self._plain_forms: dict[str, tuple[Any, Any]] = {}
        self._hints_shown: dict[str, int] = {}

    def watch(self, shell: Any) -> None:
        def after_cell(result: Any) -> None:
            if result and (text := advice.for_error(result, self.variant, self._origins)):
                show_box("About this error:", [text], BLUE)

        self._origins.watch(shell)
        shell.events.register("post_run_cell", after_cell)

    def load(self, *names: str) -> Any:
        """Fresh copies of your section's data."""
        return self.variant.load(*names)

    def check(self, question: str) -> None:
        """Says whether a question is right, and if not, what to try."""
        if name := self._known(question):
            verdict = self.verdict(name, afresh=True)
            seconds = max(round(time.time() - self._started), 0)
            self._trail.add(name, Try(verdict.state, verdict.mistake, seconds))
            show_verdict(verdict, self._saved(name))

    def predict(self, name: str, guess: Any, options: list[str] | None = None) -> None:
        """Notes your group's guess: one of the options, or else a number. It earns no marks."""
        try:
            if guess is ...:
                raise Failed("put your group's guess in place of `...`, and run this cell again.")
            read = read_choice("guess", guess, options) if options else read_number("guess", guess)
            self._trail.predict(str(name), read)
            first = self.first_guess(str(name))
            line = "noted." if first == read else f"your first guess, {preview(first)}, stands."
            lines = [f"{line} It earns no marks, and cannot be wrong."]
        except Failed as failure:
            lines = [str(failure)]
        show_box("Prediction", lines, BLUE, saved=self._saved())

    def first_guess(self, name: str) -> Guess | None:
        return self._trail.predictions.get(name)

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
            for line in self._green[name].env.stale.values():
                mend = f"See that its cell ends with `{line}`, and run it again."
                show_box("Waiting", [f"for {name}'s result on your data. {mend}"])
                return False
        return True

    def summary(self) -> None:
        """Checks every question, and says how to hand the notebook in."""
        verdicts = {name: self.verdict(name) for name in self.questions}
        earned = sum(verdicts[name].score(question) for name, question in self.questions.items())
        total = sum(question.points for question in self.questions.values())
        unrun = [name for name, verdict in verdicts.items() if advice.is_unrun(verdict)]
        lines = [f"{earned:g} of {total:g} points."]
        if unrun:
            so_far = f"{earned:g} of {total:g} points so far" if earned else "No total yet"
            lines = [f"{so_far}: some cells have not run in this kernel.", advice.RUN_ABOVE]
        for name, question in self.questions.items():
            state = verdicts[name].state
            said = "not run" if name in unrun else str(state)
            if credit := verdicts[name].credit:
                said += f", {credit:g} of {question.points:g} points so far"
            lines.append(f"{STYLES[state][0]} {name} {question.title}: {said}")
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
        colour = STYLES[State.CORRECT][1] if earned == total and not no_members else BLUE
        show_box(self.variant.name, lines, colour, saved=self._saved(*self.questions))

    def how_to_hand_in(self) -> list[str]:
        return [
            "To hand in: save, then in Colab choose File > Download > Download .ipynb. "
            "On your own computer, use the notebook file itself.",
            f"Upload that one file for {self.variant.name}, and add everyone in your group.",
        ]

    def verdict(self, name: str, afresh: bool = False) -> Verdict:
        """An answer that was green is tried again only if asked, or if it has changed since."""
        try:
            green = self._green.pop(name, None)
            if green and not afresh and green.state == repr(self._gather(name, green.env).receipt):
                verdict, env = green.verdict, green.env
            else:
                env = Env(self.workspace, self.variant)
                with capture_output():  # what an answer draws for our inputs would only confuse
                    verdict = examine(self.questions[name], env)
                point_to_cause(verdict, self.variant, self.verdict)
            verdict = advice.for_verdict(verdict, self.variant, self._origins)
            return (
                self._prove(verdict, env, green) if verdict.correct or verdict.credit else verdict
            )
        except Exception as error:
            return fault(name, error)

    def _prove(self, verdict: Verdict, env: Env, earlier: Green | None) -> Verdict:
        name = verdict.question
        gathered = self._gather(name, env)
        state, receipt = repr(gathered.receipt), gathered.receipt
        receipt.values |= {result: encode(plain) for result, plain in env.results.items()}
        receipt.changed, receipt.partial = verdict.changed, not verdict.correct
        try:
            packed = receipt.pack()
        except ValueError:
            mend = "Make large tables and lists inside the function, from its parameters."
            return refusal(name, "uses more data than a check can save", mend)
        proved = earlier is not None and earlier.receipt == packed
        if not proved and (
            no := self._proof.objection(self.questions[name], verdict, receipt, gathered.left_out)
        ):
            return no
        self._keep(Green(verdict, env, packed, state))
        return verdict

    def _keep(self, green: Green) -> None:
        self._green[green.verdict.question], env = green, green.env
        for result in env.results.keys() - env.stale.keys():
            self._plain_forms[result] = self.workspace.namespace[result], env.results[result]

    def _gather(self, name: str, env: Env) -> Gatherer:
        gathered = Gatherer(name, self.workspace, self._origins.now())
        gathered.gather(env.asked)
        return gathered

    def _saved(self, *names: str) -> list[str]:
        receipts = [self._green[name].receipt for name in names if name in self._green]
        return [*receipts, self._trail.pack(*names)]

    def plain_form(self, value: Any) -> Any:
        """A checked result in the solution's containers, so that any right answer can be drawn."""
        return next((plain for own, plain in self._plain_forms.values() if own is value), value)

    def _known(self, question: str) -> str:
        for name in self.questions:
            if name.casefold() == str(question).strip().casefold():
                return name
        show_box(str(question), [f"is not a question here. They are: {', '.join(self.questions)}."])
        return ""
