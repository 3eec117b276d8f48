"""The `grader` and `show` that a notebook's set-up cell gives the student."""

import importlib.util
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from IPython import get_ipython

from .display import BLUE, STYLES, show_box, show_verdict
from .env import Env
from .questions import read_question
from .unrun import Unrun
from .variant import Variant
from .verdict import CORRECT, NOT_YET, Verdict, examine, point_to_cause
from .workspace import Workspace

OTTER = "otter-grader==7.0.0"
# With its dependencies, otter would replace some of Colab's libraries and fetch a browser driver.
LIGHT_INSTALL = ["--no-deps", OTTER, "fica==0.4.1", "ipylab==1.1.0", "python-frontmatter==1.3.0"]


def start(
    folder: str, namespace: dict[str, Any], kind: "type[Grader] | None" = None
) -> tuple["Grader", "Figures"]:
    _install_otter()
    grader = (kind or Grader)(Path(folder), namespace)
    grader.workspace.supply()
    if shell := get_ipython():
        shell.events.register("pre_run_cell", grader.unrun.before_cell)
        shell.events.register("post_run_cell", grader.unrun.after_cell)
    show_box("Ready.", [f"This is {grader.variant.name}, for section {grader.variant.section}."])
    return grader, Figures(Path(folder, "figures.py"), grader)


def _install_otter() -> None:
    if importlib.util.find_spec("otter"):
        return
    print("Installing otter-grader, which runs the checks. This happens once.")
    packages = LIGHT_INSTALL if "google.colab" in sys.modules else [OTTER]
    command = [sys.executable, "-m", "pip", "install", "--quiet", *packages]
    done = subprocess.run(command, capture_output=True, text=True)
    importlib.invalidate_caches()
    if done.returncode:
        print(done.stderr[-500:])
        raise SystemExit(f"Could not install {OTTER}. Check your connection and run this again.")


class Grader:
    def __init__(self, folder: Path, namespace: dict[str, Any]) -> None:
        self.variant = Variant.from_json((folder / "variant.json").read_bytes())
        self.workspace = Workspace(namespace, self.variant.data)
        self.questions = {
            name: read_question((folder / "tests" / f"{name}.py").read_text("utf-8"), name)
            for name in self.variant.answers
        }
        answers = [name for names in self.variant.answers.values() for name in names]
        self.unrun = Unrun(namespace, answers)
        self._passed: dict[str, Env] = {}
        self._plain_forms: dict[str, tuple[Any, Any]] = {}
        self._hints_shown: dict[str, int] = {}

    def load(self, *names: str) -> Any:
        """Fresh copies of your section's data."""
        return self.variant.load(*names)

    def check(self, question: str) -> None:
        """Says whether a question is right, and if not, what to try."""
        if name := self._known(question):
            show_verdict(self.verdict(name))

    def hint(self, question: str) -> None:
        """Shows one more step towards the answer each time that you run it."""
        if not (name := self._known(question)):
            return
        steps = self.questions[name].hints
        count = self._hints_shown[name] = min(self._hints_shown.get(name, 0) + 1, len(steps))
        lines = [f"Hint {n} of {len(steps)}: {step}" for n, step in enumerate(steps[:count], 1)]
        last = "Run this again for the next hint." if count < len(steps) else "Still stuck? Ask us."
        show_box(name, [*lines, last], BLUE)

    def ready(self, *questions: str) -> bool:
        """Whether these answers are right, so that a given cell can build on them."""
        for name in map(self._known, questions):
            if not name:
                return False
            settled = name in self._passed and not self._passed[name].stale
            if not settled and not self.verdict(name).correct:
                show_box("Waiting", [f"for {name}. When its check is green, run this cell again."])
                return False
            for line in self._passed[name].stale:
                advice = f"See that its cell ends with `{line}`, and run it again."
                show_box("Waiting", [f"for {name}'s result on your data. {advice}"])
                return False
        return True

    def summary(self) -> None:
        """Checks every question, and says how to hand the notebook in."""
        verdicts = {name: self.verdict(name) for name in self.questions}
        earned = sum(q.points for name, q in self.questions.items() if verdicts[name].correct)
        total = sum(question.points for question in self.questions.values())
        lines = [f"{earned:g} of {total:g} points."]
        for name, question in self.questions.items():
            state = verdicts[name].state
            lines.append(f"{STYLES[state][0]} {name} {question.title}: {state}")
        if self.variant.has_open_part:
            lines.append("The open part is not checked here. See that you wrote it, with names.")
        lines += self.how_to_hand_in()
        show_box(self.variant.name, lines, STYLES[CORRECT][1] if earned == total else BLUE)

    def how_to_hand_in(self) -> list[str]:
        return [
            "To hand in: save, then in Colab choose File > Download > Download .ipynb. "
            "On your own computer, use the notebook file itself.",
            f"Upload that one file for {self.variant.name}, and add everyone in your group.",
        ]

    def verdict(self, name: str) -> Verdict:
        env = Env(self.workspace, self.variant)
        verdict = examine(self.questions[name], env)
        point_to_cause(verdict, self.variant, self.verdict)
        for answer in self.variant.answers[name]:
            if answer in self.unrun and (verdict.correct or verdict.subject == answer):
                seen = f"the cell that sets `{answer}` stopped with an error when it last ran."
                advice = "Read the last line of that error, mend the cell, and run it again."
                verdict = Verdict(name, NOT_YET, seen, advice, subject=answer)
        self._passed.pop(name, None)
        if verdict.correct:
            self._passed[name] = env
            for result, plain in env.results.items():
                self._plain_forms[result] = self.workspace.namespace[result], plain
        return verdict

    def plain_form(self, value: Any) -> Any:
        """A checked result in the solution's containers, so that any right answer can be drawn."""
        return next((plain for own, plain in self._plain_forms.values() if own is value), value)

    def _known(self, question: str) -> str:
        for name in self.questions:
            if name.casefold() == str(question).strip().casefold():
                return name
        show_box(str(question), [f"is not a question here. They are: {', '.join(self.questions)}."])
        return ""


class Figures:
    """The activity's figures.py. It is loaded at the first figure, as matplotlib is slow to."""

    def __init__(self, path: Path, grader: Grader) -> None:
        self._path = path
        self._grader = grader
        self._module: ModuleType | None = None

    def __getattr__(self, name: str) -> Callable[..., None]:
        if name.startswith("_"):
            raise AttributeError(name)
        if self._module is None:
            module = ModuleType("figures")
            exec(compile(self._path.read_bytes(), self._path, "exec"), vars(module))
            self._module = module
        figure = getattr(self._module, name)

        def draw(*args: Any, **kwargs: Any) -> None:
            try:
                figure(*map(self._grader.plain_form, args), **kwargs)
            except Exception as error:
                lines = [
                    f"`show.{name}` could not draw what it was passed. {str(error)[:400]}",
                    "If you changed this cell, look there. If not, run the cells above again, in "
                    "order. A figure never costs marks.",
                ]
                show_box("No figure:", lines, facts={"no figure": name})

        return draw
