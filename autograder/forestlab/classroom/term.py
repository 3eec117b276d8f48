"""`forestlab gradebook`: one row a student over several assignments, and one Canvas import."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path

from rich.console import Console

from ..errors import UserError
from ..people.roster import Roster, Student
from . import adjustments
from .canvas import NO_ID, canvas_import, final_total
from .gradebook import WHO, Cell, Line, to_csv
from .state import GRADEBOOK, STATE_FILE, Remembered, digest, read_state
from .store import move_aside
from .terminal import count, say


@dataclass(eq=False)
class _Person:
    student: Student
    lines: dict[str, Line] = field(default_factory=dict)  # by the assignment's title
    folders: set[Path] = field(default_factory=set)

    def mark(self, title: str) -> str:
        return final_total(self.lines[title]) if title in self.lines else ""


def join(folders: list[Path], out: Path, with_blanks: bool, console: Console) -> None:
    states = {folder.resolve(): _graded(folder, console) for folder in folders}
    if out.suffix.lower() != ".csv" or (out.parent / STATE_FILE).exists():
        raise UserError("--out must be a .csv file outside the graded folders, such as term.csv.")
    people = _people(states)
    points = {state.title: state.possible for state in states.values()}
    table: list[list[Cell]] = [[*WHO, *points, "total"]]
    extras = [
        (title, column)
        for title in points
        for column in ("participation", "late")
        if any(one.lines.get(title, {}).get(column) for one in people)
    ]
    table[0] += [f"{title}: {column}" for title, column in extras]
    rows, gaps = [], defaultdict(list)
    for one in people:
        who = {column: getattr(one.student, column) for column in WHO}
        marks = [one.mark(title) for title in points]
        more = (one.lines.get(title, {}).get(column) for title, column in extras)
        table.append([*who.values(), *marks, sum(float(mark or 0) for mark in marks), *more])
        if reason := _left_out(one, list(states.values()), with_blanks):
            gaps[reason].append(one.student.called)
        else:
            rows.append((who, marks))

    files = {out: to_csv(table), out.with_stem(f"{out.stem}-canvas"): canvas_import(points, rows)}
    say(console, f"Joined {count(len(points), 'assignment')} for {count(len(people), 'student')}.")
    if any(one.student.canvas_id for one in people):
        for reason, names in gaps.items():
            say(console, f"Left out of the Canvas import ({reason}): {'; '.join(names)}")
    out.parent.mkdir(parents=True, exist_ok=True)
    for path, content in files.items():
        if path.exists() and path.read_bytes() != content:  # it may have been edited since
            say(console, f"Kept the earlier {path.name} as {move_aside(path, 'earlier')}")
        if content:
            path.write_bytes(content)
            say(console, f"Wrote {path}")


def _graded(folder: Path, console: Console) -> Remembered:
    state = read_state(folder)
    if not state.lines:
        raise UserError(f"{folder} is not the --out of a finished `forestlab grade-class`.")
    if state.adjustments != adjustments.fingerprint(folder):
        raise UserError(
            f"{folder / adjustments.NAME} has changed since that folder was graded. "
            "Run its `forestlab grade-class` again first."
        )
    book = folder / GRADEBOOK
    if book.exists() and digest(book.read_bytes()) != state.written.get(GRADEBOOK):
        say(
            console,
            f"{book} was edited. Only {adjustments.NAME} changes a mark, so that is left out.",
        )
    return state


def _people(states: dict[Path, Remembered]) -> list[_Person]:
    """Folders with one title, such as an assignment's sections, make one column."""
    people: dict[int, _Person] = {}  # by the identity of each form in which they have appeared
    known = Roster()
    for folder, state in states.items():
        lines = list(state.lines.values())
        here = Roster(Student(**{column: line.get(column, "") for column in WHO}) for line in lines)
        for student, line in zip(here, lines, strict=True):
            is_only_one = here.find(Student(student.name))  # or else the name decides nothing
            one = people.get(id(known.find(student if is_only_one else replace(student, name=""))))
            if not one or folder in one.folders:
                one = _Person(student)
            fuller = one.student.filled_from(student)
            if one.student is student or fuller != one.student:
                one.student = fuller
                known.add(one.student)
                people[id(one.student)] = one
            one.folders.add(folder)
            if one.mark(state.title) and final_total(line) not in ("", one.mark(state.title)):
                raise UserError(
                    f"{student.called} has two marks for '{state.title}', one of them in {folder}. "
                    f"Make them the same in {adjustments.NAME}, or leave out a folder."
                )
            if not one.mark(state.title):
                one.lines[state.title] = line
    order = dict.fromkeys(people.values())
    return sorted(order, key=lambda one: (one.student.section, one.student.called.casefold()))


def _left_out(one: _Person, states: list[Remembered], with_blanks: bool) -> str:
    if not one.student.canvas_id:
        return NO_ID
    if not any(one.mark(state.title) for state in states):
        return "no mark"
    ending = f"-{one.student.section}"
    owed = (s for s in states if s.title in one.lines or any(g.endswith(ending) for g in s.grades))
    if not with_blanks and not all(one.mark(state.title) for state in owed):
        return (
            "a mark is missing, and an empty cell would erase one entered in Canvas; "
            "import each folder's canvas.csv, or add --with-blanks"
        )
    return ""
