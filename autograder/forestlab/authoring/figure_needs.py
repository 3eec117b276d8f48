"""What each `show.name()` in a cell takes from the notebook, by figures.py's own declarations."""

import ast
from dataclasses import dataclass

from .blame import blame
from .cells import SourceCell, parse
from .source import Activity


@dataclass(frozen=True)
class Needs:
    figure: str
    questions: list[str]  # that it waits for
    names: list[str]  # the variables that are passed to it by name


def needs_of(activity: Activity, cell: SourceCell) -> list[Needs]:
    if not cell.is_code or "show." not in cell.solution:
        return []
    path = activity.folder / "figures.py"
    with blame(path):
        body = ast.parse(activity.optional_file(path.name), path).body
    functions = {node.name: node for node in body if isinstance(node, ast.FunctionDef)}
    found = []
    for node in ast.walk(parse(cell.solution)):
        match node:
            case ast.Call(ast.Attribute(ast.Name("show"), name), args) if name in functions:
                function = functions[name]
                for mark in function.decorator_list:
                    if isinstance(mark, ast.Call) and ast.unparse(mark.func) == "figure":
                        after = [str(q.value) for q in mark.args if isinstance(q, ast.Constant)]
                        rest = [one.arg for one in function.args.args[len(args) :]]
                        found.append(Needs(name, after, rest))
    return found


def offers(activity: Activity) -> dict[str, str]:
    """For a group that is stuck on a question: the figure that waits for it, or the one to read."""
    waiting: dict[str, str] = {}
    above: dict[str, str] = {}
    latest = ""
    for cell in activity.cells:
        if "## Part " in cell.student and not cell.is_code:
            latest = ""
        for needs in needs_of(activity, cell):
            if needs.questions and needs.names:
                latest, waiting = (
                    needs.figure,
                    dict.fromkeys(needs.questions, needs.figure) | waiting,
                )
        if cell.checks and latest:
            above[cell.checks] = latest
    return above | waiting
