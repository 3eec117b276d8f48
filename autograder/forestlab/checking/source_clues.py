"""Slips that show in a function's source. None of them makes a case fail."""

import ast
import contextlib
import re
import textwrap
from collections.abc import Callable
from typing import Any

from .comparing.compare import matches

CLASS_NAME = re.compile(r"([A-Z][a-z]+){2,}")
ROUGHLY = 1e-6  # a literal that is this close to an expected value was copied from it


def parse_function(source: str) -> ast.FunctionDef | None:
    try:
        node = ast.parse(textwrap.dedent(source)).body[0]
    except (SyntaxError, ValueError, IndexError, RecursionError, MemoryError):
        return None
    return node if isinstance(node, ast.FunctionDef) else None


def parameters(source: str) -> list[str]:
    function = parse_function(source)
    return [parameter.arg for parameter in function.args.args] if function else []


def is_typed_in(source: str, expected: list[Any]) -> bool:
    """Whether a function ignores its parameters, or hands back an expected value as a literal."""
    if not (function := parse_function(source)):
        return False
    nodes, names = list(ast.walk(function)), parameters(source)
    if names and not any(isinstance(node, ast.Name) and node.id in names for node in nodes):
        return True
    guards = [node for node in nodes if isinstance(node, ast.If) and _tests_for_nothing(node.test)]
    guarded = [step for guard in guards for step in guard.body]
    returns = (node for node in nodes if isinstance(node, ast.Return) and node not in guarded)
    handed_back = [node.value for node in returns if node.value]
    # Honest code returns a class as a literal too.
    telling = [want for want in expected if not isinstance(want, int | str)]
    for node in handed_back:
        match node:
            case ast.IfExp(body=first, orelse=second) if not _tests_for_nothing(node.test):
                handed_back += [first, second]
            case ast.Subscript(ast.Dict(values=values)) | ast.Call(
                ast.Attribute(ast.Dict(_, values))
            ):
                handed_back += values
            case ast.Call(ast.Attribute(attr="array" | "Series"), [argument]):
                handed_back.append(argument)
        with contextlib.suppress(ValueError, TypeError, RecursionError, MemoryError):
            value = ast.literal_eval(node)
            if not _is_simple(node) and any(matches(value, want, ROUGHLY) for want in telling):
                return True
    return False


def _is_simple(node: ast.AST) -> bool:
    """Says whether it holds only constants that an edge case gives, as `0, 0` does."""
    constants = (part.value for part in ast.walk(node) if isinstance(part, ast.Constant))
    return all(value in (0, 0.5, 1, None, "") for value in constants)


def _tests_for_nothing(test: ast.expr) -> bool:
    """Recognises a guard's condition, such as `not rows`, `x is None` or `len(x) < 2`."""
    match test:
        case ast.BoolOp(values=parts):
            return all(map(_tests_for_nothing, parts))
        case ast.Compare(_, [ast.Lt()], [ast.Constant(1 | 2)]):
            return True
        case ast.Compare(_, [ast.Eq() | ast.LtE() | ast.Is()], [ast.Constant(0 | None | "")]):
            return True
        case ast.Compare(_, [ast.Eq()], [ast.List([])]):
            return True
        case ast.UnaryOp(ast.Not()) | ast.Attribute(attr="empty"):
            return True
    return False


def name_part(source: str, where: str) -> str:
    """A place in a result, in words: `[1][0]` of `return cuts, scores` is item 1 of `scores`."""
    steps = re.findall(r"\[(?:(\d+)|'?([^\]']*)'?)\]", where)
    words = [f"item {int(number) + 1}" if number else f"`{label}`" for number, label in steps]
    function = parse_function(source)
    match function and function.body[-1]:
        case ast.Return(ast.Tuple(items)) if (
            steps and steps[0][0] and int(steps[0][0]) < len(items)
        ):
            if isinstance(item := items[int(steps[0][0])], ast.Name):
                words[0] = f"`{item.id}`"
    return f" for {' of '.join(reversed(words))}" if words else ""


def visible_slip(source: str, is_function: Callable[[str], bool]) -> tuple[str, str] | None:
    """The slip's name and its mend."""
    if not (function := parse_function(source)):
        return None
    for node in ast.walk(function):
        match node:
            case ast.BinOp(op=ast.BitXor(), right=ast.Constant()):
                return "^ for a power", "In Python `^` is not a power. Write `**`."
            case ast.For(body=body) if any(isinstance(step, ast.Return) for step in body):
                return "return inside the loop", (
                    "The `return` is inside the loop, which then runs only once. "
                    "Move it left, in line with the `for`."
                )
            case ast.BoolOp(values=values):
                if name := _first_name(values, is_function):
                    return _uncalled(name)
            case ast.If(test=ast.Name(id=name)) if is_function(name):
                return _uncalled(name)
            case ast.Call(func=ast.Name(id="isinstance")):
                pass
            case ast.Call(args=args) if name := _first_name(args, CLASS_NAME.fullmatch):
                return _uncalled(name)
    loops = [step for step in function.body if isinstance(step, ast.For)]
    filled = {_appended_to(node) for loop in loops for node in ast.walk(loop)}
    for step in function.body:
        if loops and (name := _appended_to(step)) and name not in filled:
            return "append outside the loop", (
                f"`{name}.append` is outside the loop, so it runs only once. Indent it."
            )
    return None


def _first_name(nodes: list[ast.expr], fits: Callable[[str], object]) -> str:
    return next((node.id for node in nodes if isinstance(node, ast.Name) and fits(node.id)), "")


def _uncalled(name: str) -> tuple[str, str]:
    return "no brackets", f"`{name}` is named but never called. Put round brackets after it."


def _appended_to(node: ast.AST) -> str:
    match node:
        case ast.Expr(ast.Call(func=ast.Attribute(value=ast.Name(id=name), attr="append"))):
            return name
    return ""
