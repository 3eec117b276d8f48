"""An assignment's cut of an activity: some of its parts, other points, or no scaffold."""

import ast
import builtins
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from ..checking.statements import names_in
from ..errors import UserError
from ..grading.writing import GIVEN, MEMBERS, mark
from .cells import SourceCell, parse
from .course import CONFIG, Assignment
from .figure_needs import needs_of
from .source import Activity

PART = re.compile(r"## Part (\d+)\b")
MENTION = re.compile(r"\b([Pp]arts?) (\d+(?:(?:, |,? and |,? or | to )\d+\b)*)")
QUESTION = re.compile(r"""grader\.(?:ready|hint)\(([^)]*)\)""")


@dataclass
class _Stretch:
    """From one `##` heading to the next."""

    heading: str
    part: int | None  # its own number
    goes_with: int | None = None  # the part that decides whether it is kept
    cells: list[SourceCell] = field(default_factory=list)


def cut(activity: Activity, assignment: Assignment) -> Activity:
    where = f"{CONFIG}, assignments.{assignment.name}"
    cells = _keep_parts(activity, assignment.parts, where) if assignment.parts else activity.cells
    if assignment.scaffold == "none":
        cells = [replace(cell, student=_bare(cell)) if cell.answers else cell for cell in cells]
    questions = [cell.checks for cell in cells if cell.checks]
    if not questions:
        raise UserError(f"{where}.parts: these parts have no question. Add one that has.")
    for name in assignment.points.keys() - questions:
        raise UserError(f"{where}.points: it has no {name}. Choose from {', '.join(questions)}.")
    made = replace(activity, name=assignment.name, cells=cells, tests={}, public_tests={})
    made.attempts = [attempt for attempt in activity.attempts if attempt.question in questions]
    made.is_cut = len(cells) != len(activity.cells) or questions != list(activity.questions)
    for name in questions:
        made.read_test(name, assignment.points.get(name))
    return made


def _keep_parts(activity: Activity, parts: tuple[int, ...], where: str) -> list[SourceCell]:
    stretches = _stretches(activity)
    numbers = [stretch.part for stretch in stretches if stretch.part is not None]
    for part in sorted(set(parts) - set(numbers)):
        has = ", ".join(map(str, numbers)) or "none: start each with a heading `## Part 1. Title`"
        raise UserError(f"{where}.parts: {activity.name} has no part {part}. It has {has}.")
    if set(parts) == set(numbers):
        return activity.cells
    kept = [stretch for stretch in stretches if stretch.goes_with in (None, *parts)]
    _make_stand_alone(activity, stretches, kept, where)
    renumbered = {old: new for new, old in enumerate((n for n in numbers if n in parts), 1)}
    cells = [cell for stretch in kept for cell in stretch.cells]
    dropped = [stretch.heading for stretch in stretches if stretch not in kept]
    cells = [cell if cell.is_code else _reworded(cell, renumbered, dropped) for cell in cells]
    cells[0].student = cells[0].solution = (
        f"{cells[0].student}\n\n*This notebook holds {len(parts)} of the {len(numbers)} parts of "
        "that activity.*"
    )
    return cells + _members(activity.cells, cells)


def _stretches(activity: Activity) -> list[_Stretch]:
    stretches = [_Stretch("", None)]
    for cell in activity.cells:
        for piece in _at_headings(cell):
            text = piece.student.removeprefix(mark(GIVEN)).lstrip()
            if not piece.is_code and text.startswith("## "):
                number = PART.match(text)
                stretches.append(_Stretch(text[3:].split("\n")[0], number and int(number[1])))
            stretches[-1].cells.append(piece)
    # A warm-up goes with the part after it, and an ending with the part before it.
    for at, stretch in enumerate(stretches[1:], 1):
        near = (other.part for other in (*stretches[at:], *stretches[at::-1]))
        stretch.goes_with = next((part for part in near if part is not None), None)
    return stretches


def _at_headings(cell: SourceCell) -> Iterator[SourceCell]:
    if cell.is_code or cell.blocks:
        yield cell
        return
    given = f"{mark(GIVEN)}\n\n" if cell.student.startswith(mark(GIVEN)) else ""
    text, starts, fenced, at = cell.student.removeprefix(given), [0], False, 0
    for line in text.splitlines(keepends=True):
        fenced ^= line.startswith("```")
        starts += [at] * (at > 0 and not fenced and line.startswith("## "))
        at += len(line)
    for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
        piece, line_number = given + text[start:end].strip(), cell.line + text[:start].count("\n")
        yield replace(cell, line=line_number, student=piece, solution=piece)


def _make_stand_alone(
    activity: Activity, stretches: list[_Stretch], kept: list[_Stretch], where: str
) -> None:
    """Imports and constants move to the part that needs them. Any other need stops the build.

    Data does not move, as the text that explains it would be missing.
    """
    has, drawn = set(vars(builtins)), set(activity.source.loaded)
    gone: dict[str, tuple[_Stretch, SourceCell]] = {}
    for stretch in stretches:
        for cell in [cell for cell in stretch.cells if cell.is_code]:
            names = [names_in(node) for node in parse(cell.solution).body]
            sets = {name for one in names for name in one.binds} | {cell.checks}
            if stretch not in kept:
                gone |= dict.fromkeys(sets, (stretch, cell))
                continue
            has |= sets
            uses = {name for one in names for name in one.reads | one.later}
            uses.update(re.findall(r"\w+", " ".join(QUESTION.findall(cell.solution))))
            for needs in needs_of(activity, cell):  # a figure is handed drawn data directly
                uses |= {*needs.names, *needs.questions} - drawn
            for name in sorted(uses & gone.keys() - has):
                giver, setter = gone[name]
                if line := _constant(setter, name):
                    has.add(name)
                    moved = SourceCell(setter.line, True, line, line, [], [])
                    stretch.cells.insert(stretch.cells.index(cell), moved)
                    continue
                raise UserError(
                    f"{where}.parts: part {stretch.goes_with} needs `{name}` "
                    f"({activity.where(cell.line)}), which comes from part {giver.goes_with} "
                    f"({activity.where(setter.line).partition(', ')[2]}). Keep part "
                    f"{giver.goes_with} too, or change the activity so that part "
                    f"{stretch.goes_with} stands alone."
                )


def _constant(cell: SourceCell, name: str) -> str:
    """The given line that sets a name, if it relies on nothing."""
    given = {ast.dump(node) for node in parse(cell.student).body}
    lines = [node for node in parse(cell.solution).body if name in names_in(node).binds]
    match lines:
        case [ast.Assign() | ast.Import() | ast.ImportFrom() as node] if ast.dump(node) in given:
            return "" if names_in(node).reads else ast.unparse(node)
    return ""


def _reworded(cell: SourceCell, renumbered: dict[int, int], dropped: list[str]) -> SourceCell:
    def mention(found: re.Match[str]) -> str:
        if all(int(number) in renumbered for number in re.findall(r"\d+", found[2])):
            return re.sub(r"\d+", lambda number: str(renumbered[int(number[0])]), found[0])
        return f"{'A' if found[1][0] == 'P' else 'a'}nother part of the activity"

    def reword(text: str) -> str:
        text = re.sub(r"(?m)(^\|.*\n?)+", lambda t: _timetable(t[0], renumbered, dropped), text)
        return MENTION.sub(mention, text)

    return replace(cell, student=reword(cell.student), solution=reword(cell.solution))


def _timetable(table: str, renumbered: dict[int, int], dropped: list[str]) -> str:
    """A table with a column for each part, headed as in "2. Depth", and minutes below."""
    rows = [line.strip()[1:].removesuffix("|").split("|") for line in table.strip().split("\n")]
    numbers = [re.match(r"\s*(\d+)\. ", head) for head in rows[0]]
    if not any(numbers) or "min" not in table or len({len(row) for row in rows}) > 1:
        return table
    columns = []
    for number, (head, *below) in zip(numbers, zip(*rows, strict=True), strict=True):
        if number and int(number[1]) in renumbered:
            columns.append([head.replace(number[1], str(renumbered[int(number[1])]), 1), *below])
        elif not number and not (head.strip() and any(h.startswith(head.strip()) for h in dropped)):
            columns.append([head, *below])
    lines = (f"|{'|'.join(row)}|" for row in zip(*columns, strict=True))
    return "\n".join(lines) + "\n" * table.endswith("\n")


def _members(whole: list[SourceCell], kept: list[SourceCell]) -> list[SourceCell]:
    """A cut with no open part must still say who is in the group."""
    if any(cell.written == MEMBERS for cell in kept):
        return []
    places = [at for at, cell in enumerate(whole) if cell.written == MEMBERS]
    return [replace(cell, tags=["open"]) for at in places[:1] for cell in whole[at - 1 : at + 1]]


def _bare(cell: SourceCell) -> str:
    """The cell, with only the signature and the docstring of each function to be written."""
    lines = cell.student.split("\n")
    solved = {ast.dump(node) for node in parse(cell.solution).body}
    for node in reversed(parse(cell.student).body):
        if isinstance(node, ast.FunctionDef) and ast.dump(node) not in solved:
            first, has_text = node.body[0], ast.get_docstring(node) is not None
            start = (first.end_lineno or 0) if has_text else first.lineno - 1
            while not has_text and lines[start - 1].strip()[:1] in ("", "#"):
                start -= 1
            end = node.end_lineno or 0
            while end < len(lines) and re.match(r"\s+#", lines[end]):
                end += 1
            if first.lineno > node.lineno:
                lines[start:end] = [" " * first.col_offset + "..."]
    return "\n".join(lines)


def loose_ends(whole: Activity, made: Activity) -> list[str]:
    """The questions that it lacks, and that its text or its hints still name."""
    texts = [cell.student for cell in made.cells] + [t.text for t in made.public_tests.values()]
    words = set(re.findall(r"\w+", " ".join(texts)))
    return [name for name in whole.questions if name in words and name not in made.questions]


def words_used(made: Activity) -> frozenset[str]:
    """All that could name a variable in its code and tests. What it quotes is in braces too."""
    code = [cell.solution for cell in made.cells if cell.is_code]
    code += [test.text for test in made.tests.values()]
    nodes = [node for text in code for node in ast.walk(parse(text))]
    words = {node.value for node in nodes if isinstance(node, ast.Constant)}
    words.update(x for cell in made.cells for one in needs_of(made, cell) for x in one.names)
    prose = " ".join(cell.solution for cell in made.cells if not cell.is_code)
    quoted = re.findall(r"\{\{ (\w+) \}\}", prose)
    texts = (word for word in words if isinstance(word, str) and word.isidentifier())
    return frozenset({*texts, *quoted, *(f"{{{name}}}" for name in quoted)})
