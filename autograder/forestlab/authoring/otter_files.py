"""Makes a whole otter test file of an author's, which needs only its title, hints and cases."""

import ast
import difflib
from dataclasses import dataclass
from pathlib import Path

from ..checking.questions import Question, read_question
from ..checking.statements import names_in
from ..errors import UserError
from .blame import blame, shown
from .course import read_text

EXPECT = ["expect_call", "expect_choice", "expect_number", "expect_result"]
SUPPLIED = {
    "otter.test_files": ["test_case"],
    "forestlab.student.checks": [*EXPECT, "answer_to", "expect_that", "section_data"],
    "forestlab.student.practice": ["practice_split", "practice_table"],
}
# Each name that an author may reach for, with the setting that is meant.
SETTINGS = {name: name for name in ("hints", "points", "all_or_nothing")}
SETTINGS |= {"tips": "hints", "pts": "points", "marks": "points", "all_or_none": "all_or_nothing"}


@dataclass(frozen=True)
class OtterFile:
    text: str  # as it ships
    question: Question  # whose errors have the line numbers of the author's file


def read_test(path: Path, points: float | None = None) -> tuple[OtterFile, OtterFile]:
    """With its hidden cases, and without. `points` replaces the file's own total."""
    source, where = read_text(path), f"{shown(path)}, line 1"
    with blame(path):
        _check_settings(ast.parse(source, path), path)
        own = _completed(source, path, {"name": path.stem}, defaults=True).question
    declared = own.cases[0].test_func.__globals__
    for key, value in (("name", path.stem), ("OK_FORMAT", False)):
        if declared.get(key, value) != value:
            raise UserError(f"{where}: remove `{key}`, or set it to {value!r}.")
    is_unordered = isinstance(declared.get("hints"), dict | set)
    if is_unordered or not all(isinstance(hint, str) for hint in own.hints):
        raise UserError(
            f'{where}: set `hints` to texts, as in hints = ["First this.", "Then that."].'
        )
    if not 0 < own.points < 1e6 or min(own.shares, default=0) < 0:
        raise UserError(f"{where}: set `points` to one number above 0.")
    if own.shares and abs(sum(own.shares) - own.points) > 1e-6:
        raise UserError(f"{where}: the cases' points do not add up to `points`. Mend one of them.")
    if own.cases[0].hidden:
        raise UserError(f"{where}: every case is hidden. Make at least one public.")

    def shipped(text: str, with_hidden: bool) -> OtterFile:
        total = points or own.points
        shares = {
            f"{case.test_func.__name__}.points": share * total / own.points
            for case, share in zip(own.cases, own.shares, strict=False)
            if with_hidden or not case.hidden
        }
        if shares:  # otter refuses a sum that is over the total by a rounding error
            total += 1e-9 * (sum(shares.values()) != total)
        elif points:
            cases = (case for case in own.cases if with_hidden or not case.hidden)
            shares = {f"{c.test_func.__name__}.points": 0 for c in cases if c.points is not None}
        settings = {"OK_FORMAT": False, "name": path.stem, "all_or_nothing": not own.shares}
        with blame(path):
            return _completed(text, path, {**settings, "points": total, **shares})

    return shipped(source, True), shipped(_without_hidden_cases(source, own), False)


def _check_settings(file: ast.Module, path: Path) -> None:
    """Stops at a setting that would do nothing: misspelt, inside a function, or in quotes."""
    names = (node for node in ast.walk(file) if isinstance(node, ast.Name))
    read = {node.id for node in names if isinstance(node.ctx, ast.Load)}
    functions = (node for node in file.body if isinstance(node, ast.FunctionDef))
    indented = {node for function in functions for node in ast.walk(function)}
    for node in ast.walk(file):
        match node:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), value=value):
                if name not in read and (mend := _mend_setting(name, value, node in indented)):
                    raise UserError(f"{shown(path)}, line {node.lineno}: {mend}")


def _mend_setting(name: str, value: ast.expr | None, is_indented: bool) -> str:
    """What to write in place of an assignment that nothing reads, if it is meant as a setting."""
    if name.casefold() == "hidden":
        return f"`{name}` hides nothing here. Put @test_case(hidden=True) above the case."
    near = difflib.get_close_matches(name.casefold(), SETTINGS, 1, cutoff=0.8)
    if not near:
        return ""
    setting = SETTINGS[near[0]]
    if name != setting:
        return f"nothing reads `{name}`. Did you mean `{setting}`? Rename it, or remove it."
    if is_indented:
        return f"`{name}` does nothing inside a function. Move it above the cases."
    if setting != "hints" and isinstance(value, ast.Constant) and isinstance(value.value, str):
        return f"write the value of `{name}` without quotes."
    return ""


def _completed(
    source: str, path: Path, settings: dict[str, object], defaults: bool = False
) -> OtterFile:
    """With `defaults`, a setting that the file has already is left as it is."""
    body = ast.parse(source, path).body
    bound = {name for statement in body for name in names_in(statement).binds}
    used = {node.id for top in body for node in ast.walk(top) if isinstance(node, ast.Name)} - bound
    imports = [
        f"from {module} import {', '.join(wanted)}"
        for module, names in SUPPLIED.items()
        if (wanted := [name for name in names if name in used])
    ]
    if imports and ast.get_docstring(ast.Module(body, [])) is None:
        raise UserError(f'{shown(path)}, line 1: start with the title, as in """The mean""".')
    lines = [*source.rstrip().split("\n"), ""]
    lines += [f"{k} = {v!r}" for k, v in settings.items() if not (defaults and k in bound)]
    end = (body[0].end_lineno or 1) if imports else 0
    text = "\n".join([*lines[:end], *[""] * bool(imports), *imports, *lines[end:], ""])
    if imports:  # on the title's own line, so that no line moves
        title = lines[end - 1].encode()[: body[0].end_col_offset].decode()
        lines[end - 1] = "; ".join([title, *imports])
    return OtterFile(text, read_question("\n".join(lines), str(path)))


def _without_hidden_cases(source: str, question: Question) -> str:
    """Blanks their lines and the comments above them, so that line numbers still hold."""
    hidden = {case.test_func.__name__ for case in question.cases if case.hidden}
    lines, previous_end = source.split("\n"), 0
    for node in ast.parse(source).body:
        end = node.end_lineno or node.lineno
        if isinstance(node, ast.FunctionDef) and node.name in hidden:
            lines[previous_end:end] = [""] * (end - previous_end)
        previous_end = end
    return "\n".join(lines)
