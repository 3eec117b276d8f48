"""Reads from source which parts of a variable the code can reach.

A route is the way from a variable to one part of it: `config["tree"].depth` takes the route
`["tree"].depth` into `config`. The code can reach all that lies at a route's end, so the empty
route stands for the whole variable.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable
from enum import Enum, auto
from typing import Any, NamedTuple


class By(Enum):
    """The ways in which code can name a part of a value."""

    INDEX = auto()  # x[key]
    KEY = auto()  # x.get(key) or `key in x`, which name an item only if x is a mapping
    ATTRIBUTE = auto()
    WRITING = auto()


class Turn(NamedTuple):
    """One step of a route."""

    by: By
    key: Any


Route = tuple[Turn, ...]
Uses = dict[str, set[Route]]  # by variable
Carried = dict[ast.AST, set[Route]]  # expressions of whose value only these routes are wanted

WHOLE: Route = ()
WRITE = Turn(By.WRITING, None)  # ends a route to a part that the code replaces or deletes
NOT_LITERAL = object()


def attribute(name: str) -> Turn:
    return Turn(By.ATTRIBUTE, name)


def literal_key(node: ast.AST) -> Any:
    """Gives the key that an expression spells out, or NOT_LITERAL if it is computed."""
    try:
        key = ast.literal_eval(node)
        hash(key)
    except (ValueError, TypeError):
        return NOT_LITERAL
    return key


def without_write(route: Route) -> Route:
    return route[:-1] if WRITE in route else route


def overlap(one: Route, other: Route) -> bool:
    """Whether two routes end at the same part, or one ends inside the other's."""
    pairs = zip(without_write(one), without_write(other), strict=False)
    return all(first.key == second.key for first, second in pairs)


def by_first_key(routes: Iterable[Route], *ways: By) -> dict[Any, set[Route]] | None:
    """Groups the rest of each route under its first key.

    Gives None if any starts in another way.
    """
    rests = defaultdict(set)
    for route in routes:
        if not route or route[0].by not in ways:
            return None
        rests[route[0].key].add(route[1:])
    return dict(rests)


def uses_in(tree: ast.AST, carried: Carried | None = None) -> Uses:
    """Finds the routes that code takes into each name, local names included."""
    uses: Uses = defaultdict(set)
    waiting: list[tuple[ast.AST, set[Route]]] = [(tree, {WHOLE})]
    while waiting:
        node, routes = waiting.pop()
        if carried and node in carried:
            routes = carried[node]
        elif isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
            routes = {(WRITE,)}
        if named := named_part(node):
            holder, turn, others = named
            waiting.append((holder, {(turn, *route) for route in routes}))
            waiting += [(other, {WHOLE}) for other in others]
            continue
        match node:
            case ast.Name(name, ast.Load() | ast.Del()):
                uses[name] |= routes
            case ast.AugAssign(target=ast.Name(name)):
                uses[name].add((WRITE,))
            case ast.Subscript(value=holder, slice=index, ctx=ast.Store() | ast.Del()):
                waiting += [(holder, {(WRITE,)}), (index, {WHOLE})]
                continue
        waiting += [(child, {WHOLE}) for child in ast.iter_child_nodes(node)]
    for name in named_in_queries(tree):
        uses[name].add(WHOLE)
    return dict(uses)


def named_in_queries(tree: ast.AST) -> set[str]:
    """Finds the variables that pandas reads from text, as in `table.query("age > @limit")`."""
    texts = (str(node.value) for node in ast.walk(tree) if isinstance(node, ast.Constant))
    return {name for text in texts for name in re.findall(r"(?<!\w)@(\w+)", text)}


def named_part(node: ast.AST) -> tuple[ast.expr, Turn, list[ast.expr]] | None:
    """Splits an expression such as `x.get(key, default)` into `x`, the turn, and any default."""
    defaults: list[ast.expr] = []
    match node:
        case ast.Attribute(holder, name):
            return holder, attribute(name), []
        case ast.Subscript(holder, key):
            by = By.INDEX
        case ast.Call(ast.Attribute(holder, "get"), [key, *defaults], []):
            by = By.KEY
        case ast.Compare(key, [ast.In() | ast.NotIn()], [holder]):
            by = By.KEY
        case ast.Call(ast.Name("getattr" | "hasattr"), [holder, key, *defaults]):
            by = By.ATTRIBUTE
        case _:
            return None
    literal = literal_key(key)
    return None if literal is NOT_LITERAL else (holder, Turn(by, literal), defaults)


def route_of(node: ast.AST) -> tuple[str, Route] | None:
    """Gives the variable and the route of an expression such as `config["tree"].depth`."""
    route = WHOLE
    while named := named_part(node):
        node, route = named[0], (named[1], *route)
    return (node.id, route) if isinstance(node, ast.Name) else None


def finds_names_as_it_runs(tree: ast.AST) -> bool:
    """Whether code can reach variables that its source does not show, as through `eval`."""
    for node in ast.walk(tree):
        match node:
            case (
                ast.Name("eval" | "exec" | "globals")
                | ast.Call(ast.Name("vars"), [])
                | ast.Attribute(attr="__globals__" | "__subclasses__" | "f_globals")
                | ast.Attribute(ast.Name("sys"), "modules")
            ):
                return True
    return False
