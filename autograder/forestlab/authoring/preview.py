"""`grader` and `show` for an author who runs an activity's source in Jupyter, with no build."""

import contextlib
import io
from pathlib import Path
from typing import Any

from IPython import get_ipython
from rich.console import Console

from ..checking.key import Key
from ..checking.trail import Guess
from ..checking.variant import Variant
from ..errors import UserError
from ..sandbox.launch import launcher
from ..student.display import BLUE, show_box
from ..student.figures import Figures
from ..student.grader import Grader
from ..student.proof import Proof
from . import author_only, key_changes
from .cells import read_source
from .course import SOURCES, Course, load_course, pick
from .editions import author_session, data_of
from .lock import read_lock
from .recording import Recording, record
from .screen import Found
from .seeds import Wanted, screen_all, unscreened
from .source import Activity, read_activity


def preview(section: str = "", folder: str | Path = ".") -> tuple[Grader, Figures]:
    """On a section's data: the first's, unless one is named. It writes no file."""
    try:
        place = Path(folder).resolve()
        if not any((place / name).exists() for name in SOURCES):
            raise UserError(
                f"There is no {' or '.join(SOURCES)} in {place}. Save this file under that name in "
                'solutions/<activity>/, or pass folder="solutions/<activity>".'
            )
        course = load_course(place.parents[1])
        known = [*course.sections, *course.config.makeup]
        section = pick([section] if section else None, known, "preview")[0]
        grader = _Preview(course, place, section, _draws(course, place, section))
    except UserError as error:
        raise _Stop(str(error)) from None
    grader.watch(get_ipython())
    show_box("Ready.", [f"This is {place.name}, on the data of section {section}."])
    return grader, Figures(place / "figures.py", grader)


class _Stop(Exception):
    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def _draws(course: Course, folder: Path, section: str) -> dict[str, Found]:
    wanted = Wanted(read_source(folder), section)
    try:
        return screen_all(course, [wanted], read_lock(course.root), _quiet())[0]
    except UserError as error:
        found = unscreened(course, wanted)  # to mend a lesson, an author must see some data
        show_box("Not screened:", [str(error), "Until then, this is data from any seed."], BLUE)
        return found


def _quiet() -> Console:
    return Console(file=io.StringIO(), force_jupyter=False)


def _code_of(activity: Activity) -> list[str]:
    """All of an activity on which its checks depend."""
    code = [cell.solution for cell in activity.cells if cell.is_code]
    return [*code, *(test.text for test in activity.tests.values()), repr(activity.attempts)]


class _Preview(Grader):
    """Checks what is in the kernel against the solution that is saved, as a student's would."""

    def __init__(self, course: Course, folder: Path, section: str, draws: dict[str, Found]) -> None:
        variant = Variant(folder.name, section, data_of(folder, draws), Key(), {}, {}, {}, False)
        super().__init__(variant, {}, get_ipython().user_ns)
        self._course, self._folder, self._draws = course, folder, draws
        self._saved_code: Any = None
        self._key: key_changes.Expectations = {}  # by the files as they are saved
        self._first_key: key_changes.Expectations = {}  # each entry as this preview first had it
        # It is recorded only if the files change before the first check, as recording is slow.
        self._at_start: Activity | None = None
        with contextlib.suppress(UserError):
            self._at_start = read_activity(folder)
        self._before_cell: dict[str, Any] = {}
        self._checked_in_cell: list[str] = []

    def watch(self, shell: Any) -> None:
        super().watch(shell)
        shell.events.register("pre_run_cell", self._note_names)
        shell.events.register("post_run_cell", self._put_answers_back)

    def check(self, question: str) -> None:
        """Checks as a student's notebook would, and says if the key is not what it was."""
        super().check(question)
        if question in self.questions:
            self._checked_in_cell.append(question)
            self._announce_changes([question])

    def _note_names(self, info: Any) -> None:
        self._before_cell, self._checked_in_cell = dict(get_ipython().user_ns), []

    def _put_answers_back(self, result: Any) -> None:
        """Undoes a wrong answer that one cell both set and checked, so that later cells work."""
        namespace, before = get_ipython().user_ns, self._before_cell
        checked = self.variant.answers.keys() & self._checked_in_cell
        names = {name for question in checked for name in self.variant.own_names(question)}
        tried = sorted(
            name for name in names & before.keys() if namespace.get(name) is not before[name]
        )
        namespace.update({name: before[name] for name in tried})
        if tried:
            listed = ", ".join(f"`{name}`" for name in tried)
            show_box("Put back:", [f"{listed}, as before this cell."])

    def _announce_changes(self, questions: list[str]) -> None:
        """Compares the key with the last build's or, where that has none, with the first seen."""
        earlier = dict(self._first_key)
        for assignment in self._course.assignments:
            if assignment.activity == self._folder.name:
                private = self._course.root / "private"
                earlier |= key_changes.last_built(private, assignment.name, self.variant)
        lines = [
            f"{question}: {change}"
            for question, change in key_changes.changes(earlier, self._key)
            if question in questions
        ]
        if lines:
            advice = (
                "Checks go by the saved solution. If you typed a wrong answer over it, undo that "
                f"and save. Try wrong answers in a cell that starts `{author_only.COMMENT}`."
            )
            show_box("The key has changed.", [*lines, advice], BLUE)

    def _known(self, question: str) -> str:
        try:
            self._record(str(question))
        except UserError as error:
            lines = [str(error), "Checks go by the saved files, so save before you run this again."]
            show_box(str(question), lines, BLUE)
            return ""
        if question not in self.questions:
            show_box(question, ["is not in the saved file. Save, and run this again."], BLUE)
            return ""
        return question

    def _record(self, question: str) -> None:
        try:
            whole = read_activity(self._folder)
            self._use(whole)
        except UserError:  # what lies below this question may not be written yet
            self._use(read_activity(self._folder, until=question))

    def _use(self, activity: Activity) -> None:
        code = _code_of(activity)
        if code != self._saved_code:
            if self._at_start and _code_of(self._at_start) != code:
                with contextlib.suppress(UserError):
                    self._run_solution(self._at_start)
            self._at_start = None
            made = self._run_solution(activity)
            self.variant, self.questions = made.public, activity.public_questions
            self._proof, self._saved_code = Proof(made.public), code
            self._checked.clear()

    def kept_points(self, name: str) -> float:
        return 0  # an author who tries a wrong answer wants to read what it alone is told

    def _run_solution(self, activity: Activity) -> Recording:
        """Records an activity's key, and notes it for later comparison."""
        with (
            launcher(confined=False) as workers,
            author_session(activity, self._draws, workers) as session,
        ):
            made = record(activity, self.variant.section, session, self._course.time_limits)
        typed = {name: value for values in made.typed.values() for name, value in values.items()}
        self._key = key_changes.expectations(made.variant, typed)
        self._first_key = self._key | self._first_key
        return made

    def first_guess(self, name: str) -> Guess | None:
        with contextlib.suppress(UserError):
            self._record("")  # each figure asks this first, and may need the recorded results
        return super().first_guess(name)

    def summary(self) -> None:
        with contextlib.suppress(UserError):
            self._record("")
        super().summary()
        self._announce_changes(list(self.questions))
