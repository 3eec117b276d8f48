"""Small edits of a function. One that makes a wrong answer right shows where the slip is."""

import ast
import copy
from collections.abc import Callable, Iterator
from dataclasses import dataclass

# Each kind's name, and the question that points at it without giving the mend.
QUESTIONS = {
    "brackets": "In what order does Python work it out? It may need round brackets.",
    "result not kept": "It works something out and then drops it. Should it be given a name?",
    "None assigned": "That method changes the list itself, and gives back `None`. Is `=` needed?",
    "a bitwise operator": "`|` and `&` are for arrays. Which word joins two plain conditions?",
    "function or method": "Is that a function, as in `f(x)`, or a method, as in `x.f()`?",
    "called or not": "Is every method there called with `()`, and nothing else?",
    "swapped": "Are two things there in each other's place?",
    "not reduced": "Is a whole array left where one number is needed?",
    "labels for positions": "Does it pick rows by their labels or by their positions?",
    "a comparison": "Is that the task's comparison, also when the two sides are equal?",
    "an operator": "Is each operator and sign there the one that you meant?",
    "a number": "Is each number there the one that you meant?",
    "another variable": "Is each variable there the one that you meant?",
}
MENDS_AN_ERROR = ("None assigned", "a bitwise operator", "function or method", "called or not")
COMPARISONS = [ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq]
OPERATORS = [ast.Add, ast.Sub, ast.Mult, ast.Div]  # a power of huge integers cannot be interrupted
NUMPY = "__import__('numpy')"


@dataclass(frozen=True)
class SmallEdit:
    kind: str
    line: int
    apply: Callable[[], ast.FunctionDef]


def small_edits(function: ast.FunctionDef, lines: set[int]) -> list[SmallEdit]:
    """Of these lines of it, the more telling kinds first."""
    nodes = list(ast.walk(function))
    names = [argument.arg for argument in function.args.args]
    names += [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]

    def replaced(at: int, new: ast.AST) -> Callable[[], ast.FunctionDef]:
        def apply() -> ast.FunctionDef:
            edited = copy.deepcopy(function)
            old = list(ast.walk(edited))[at]
            old.__class__ = type(new)
            vars(old).update(vars(copy.deepcopy(new)))
            return ast.fix_missing_locations(edited)

        return apply

    slips = [
        SmallEdit(kind, node.lineno, replaced(at, new))
        for at, node in enumerate(nodes)
        if isinstance(node, ast.expr | ast.stmt) and node.lineno in lines
        for kind, new in _instead_of(node, list(dict.fromkeys(names)))
    ]
    return sorted(slips, key=lambda slip: (list(QUESTIONS).index(slip.kind), slip.line))


def _instead_of(node: ast.AST, names: list[str]) -> Iterator[tuple[str, ast.AST]]:
    yield from _regrouped(node)
    yield from _recalled(node)
    yield from _retyped(node, names)


def _regrouped(node: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    if isinstance(node, ast.BinOp):
        left, op, right = node.left, node.op, node.right
        if isinstance(right, ast.BinOp):
            yield "brackets", ast.BinOp(ast.BinOp(left, op, right.left), right.op, right.right)
        if isinstance(left, ast.BinOp) and not isinstance(left.op, ast.Pow):
            yield "brackets", ast.BinOp(left.left, left.op, ast.BinOp(left.right, op, right))
        if isinstance(op, ast.Sub | ast.Div):
            yield "swapped", ast.BinOp(right, op, left)
    match node:
        case ast.Compare() | ast.BinOp(op=ast.BitOr() | ast.BitAnd()):
            text = ast.unparse(node)
            if " | " in text or " & " in text:
                yield (
                    "a bitwise operator",
                    _code(text.replace(" | ", " or ").replace(" & ", " and ")),
                )
        case ast.Expr(ast.Subscript(ast.Name(name)) | ast.Call(ast.Attribute(ast.Name(name)))):
            yield "result not kept", ast.Assign([ast.Name(name, ast.Store())], node.value)
        case ast.Expr(ast.BinOp(ast.Name(name)) | ast.Call(args=[ast.Name(name), *_])):
            yield "result not kept", ast.Assign([ast.Name(name, ast.Store())], node.value)
        case ast.Assign(value=ast.Call(ast.Attribute(attr="append" | "extend" | "sort" | "add"))):
            yield "None assigned", ast.Expr(node.value)


def _recalled(node: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    match node:
        case ast.Call(ast.Name(name), [first, *rest], keywords):
            yield (
                "function or method",
                ast.Call(ast.Attribute(first, name, ast.Load()), rest, keywords),
            )
        case ast.Call(ast.Attribute(owner, name) as method, args, keywords):
            yield (
                "function or method",
                ast.Call(ast.Name(name, ast.Load()), [owner, *args], keywords),
            )
            if not args:
                yield "called or not", method
        case ast.Attribute(owner, name, ast.Load()):
            yield "called or not", ast.Call(node, [], [])
            if name == "loc":
                yield "labels for positions", ast.Attribute(owner, "iloc", ast.Load())
        case ast.Subscript(ast.Name() as outer, inner, ast.Load()):
            yield (
                "labels for positions",
                ast.Subscript(_code(f"{outer.id}.iloc"), inner, ast.Load()),
            )
            if isinstance(inner, ast.Name):
                yield "swapped", ast.Subscript(inner, outer, ast.Load())
    if isinstance(node, ast.Call | ast.Tuple):
        field = "args" if isinstance(node, ast.Call) else "elts"
        for at in range(len(items := getattr(node, field)) - 1):
            swapped = copy.copy(node)
            setattr(swapped, field, [*items[:at], items[at + 1], items[at], *items[at + 2 :]])
            yield "swapped", swapped
    if isinstance(node, ast.Call | ast.BinOp | ast.Compare):
        for reduce in ("sum", "mean"):
            yield "not reduced", ast.Call(_code(f"{NUMPY}.{reduce}"), [node], [])


def _retyped(node: ast.AST, names: list[str]) -> Iterator[tuple[str, ast.AST]]:
    match node:
        case ast.Compare(left, [op], right) if type(op) in COMPARISONS:
            others = (other for other in COMPARISONS if other is not type(op))
            yield from (("a comparison", ast.Compare(left, [other()], right)) for other in others)
        case ast.BinOp(left, op, right):
            signs = (other for other in OPERATORS if other is not type(op))
            yield from (("an operator", ast.BinOp(left, other(), right)) for other in signs)
            if isinstance(right, ast.Constant) and right.value in (2, 0.5):
                yield "an operator", ast.BinOp(left, ast.Pow(), right)
        case ast.BoolOp(op, values):
            yield (
                "an operator",
                ast.BoolOp(ast.And() if isinstance(op, ast.Or) else ast.Or(), values),
            )
        case ast.UnaryOp(operand=operand):
            yield "an operator", operand
        case ast.Constant(int(value)) if not isinstance(value, bool):
            yield from (("a number", ast.Constant(value + step)) for step in (1, -1))
        case ast.Constant(float(value)):
            yield from (("a number", ast.Constant(value * factor)) for factor in (1.1, 0.9))
        case ast.Name(name, ast.Load()) if name in names:
            rest = (other for other in names if other != name)
            yield from (("another variable", ast.Name(other, ast.Load())) for other in rest)


def _code(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body
