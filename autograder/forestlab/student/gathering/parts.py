"""Follows routes into the kernel's live values, without running any of the student's code.

routes.py says what a route is.
"""

import ast
import builtins
import dataclasses
import inspect
import os
import re
from collections import Counter, OrderedDict, defaultdict
from pathlib import PurePath
from types import FunctionType, MappingProxyType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from ...checking.names import globals_used, sets_globals
from .routes import WRITE, By, Route, Turn, by_first_key, route_of, uses_in, without_write

MAPPINGS = (dict, OrderedDict, defaultdict, Counter, MappingProxyType)
UNCHANGING = (type(None), int, float, complex, str, bytes, range, np.generic, PurePath, re.Pattern)
MAX_TURNS = 8  # of a route, past which all the rest is reached
ABSENT = object()


def follow(value: Any, route: Route) -> tuple[Route, Any]:
    """Gives as much of a route as certainly leads to one part and to no other, and that part.

    `model.predict` can use all of `model`, so that route ends before it starts.
    """
    taken: list[Turn] = []
    for turn in without_write(route)[:MAX_TURNS]:
        found = _take(value, turn)
        if not found or _refers_to(found[1], value):
            break
        turn, value = found
        taken.append(turn)
    return tuple(taken), value


def certain(value: Any, route: Route) -> Route:
    """Shortens a route to what `follow` takes. A module's source shows where its routes lead."""
    if isinstance(value, ModuleType):
        return route[:MAX_TURNS]
    taken, _ = follow(value, route)
    return (*taken, WRITE) if WRITE in route else taken


def _take(value: Any, turn: Turn) -> tuple[Turn, Any] | None:
    """Takes one turn into a value. Gives the turn in its plain form, and the part, if certain."""
    kind, key = type(value), turn.key
    if value is ABSENT:
        return None
    if turn.by is By.ATTRIBUTE:
        return _take_attribute(value, turn)
    if kind in MAPPINGS and (key in value or not hasattr(kind, "__missing__")):
        return Turn(By.KEY, key), value.get(key, ABSENT)
    is_position = kind in (list, tuple) and turn.by is By.INDEX and type(key) is int
    if is_position and -len(value) <= key < len(value):
        return Turn(By.INDEX, key % len(value)), value[key]
    return None


def _take_attribute(value: Any, turn: Turn) -> tuple[Turn, Any] | None:
    """Takes an attribute only if it is stored, as a method or a property may read any other."""
    kind, name = type(value), str(turn.key)
    hooks = [kind.__getattribute__, None if dataclasses.is_dataclass(kind) else kind.__setattr__]
    if name.startswith("__") or any(isinstance(hook, FunctionType) for hook in hooks):
        return None
    if issubclass(kind, tuple) and name in getattr(kind, "_fields", ()):
        return turn, getattr(value, name)
    found = inspect.getattr_static(value, name, ABSENT)
    if found is ABSENT:
        return (turn, ABSENT) if kind is SimpleNamespace else None
    of_the_class = isinstance(value, type) or found is inspect.getattr_static(kind, name, ABSENT)
    is_computed = of_the_class and hasattr(type(found), "__get__")
    return None if is_computed or kind is FunctionType else (turn, found)


def _refers_to(part: Any, holder: Any) -> bool:
    """Whether a part leads back to what holds it, as a bound method or a closure may."""
    if isinstance(part, ModuleType) and isinstance(holder, ModuleType):
        return False  # `os.path` imports `os`, and what a module reaches is read from its source
    if isinstance(part, FunctionType):
        held = _captured(part)
    elif inspect.isroutine(part):
        held = [getattr(part, "__self__", None)]
    else:
        held = list(vars(part).values()) if type(part).__dictoffset__ else []
    return any(one is holder for one in held)


def _captured(function: FunctionType) -> list[Any]:
    """Lists what a function carries: its defaults, and the variables that it closes over."""
    captured = list(function.__defaults__ or ())
    for cell in function.__closure__ or ():
        try:
            captured.append(cell.cell_contents)
        except ValueError:  # not set yet
            continue
    return captured


def reached(value: Any, routes: set[Route]) -> Any:
    """Makes a stand-in that has what these `certain` routes reach of a value, and nothing else."""
    if (rests := by_first_key(routes, By.KEY)) is not None:
        return {key: reached(item, rests[key]) for key, item in value.items() if key in rests}
    if (rests := by_first_key(routes, By.INDEX)) is not None:
        items = (reached(item, rests[at]) if at in rests else None for at, item in enumerate(value))
        return type(value)(items)
    rests = by_first_key(routes, By.ATTRIBUTE)
    if rests is None or isinstance(value, ModuleType):
        return value
    names = sorted(name for name in rests if hasattr(value, name))
    return SimpleNamespace(**{name: reached(getattr(value, name), rests[name]) for name in names})


def look_up(name: str, namespace: dict[str, Any]) -> Any:
    return namespace.get(name, vars(builtins).get(name, ABSENT))


def value_of(node: ast.AST, namespace: dict[str, Any]) -> Any:
    """Gives what an expression such as `types.SimpleNamespace` means now, or ABSENT."""
    if not (named := route_of(node)):
        return ABSENT
    taken, value = follow(look_up(named[0], namespace), named[1])
    return value if len(taken) == len(named[1]) else ABSENT


def holds_state(value: Any, depth: int = 0) -> bool:
    """Whether code that is handed this value could change it, or something in it."""
    if isinstance(value, (*UNCHANGING, ModuleType, property)) or value is os.environ:
        return False
    if isinstance(value, tuple | frozenset):
        inside = list(value)
    elif isinstance(value, FunctionType):
        inside = _captured(value)
    elif isinstance(value, type):
        inside = [item for name, item in vars(value).items() if not name.startswith("__")]
    elif inspect.isroutine(value) or isinstance(value, np.ufunc):
        inside = [getattr(value, "__self__", None)]  # `random.random` belongs to a generator
    else:
        return True
    return depth < MAX_TURNS and any(holds_state(item, depth + 1) for item in inside)


def has_effects(node: ast.AST, namespace: dict[str, Any]) -> bool:
    """Whether leaving an expression out could change another value, as `rng.random()` would."""
    kinds = {type(part) for part in ast.walk(node)}
    if isinstance(node, ast.Lambda) or not kinds & {ast.Call, ast.NamedExpr}:
        return False
    if ast.NamedExpr in kinds:
        return True
    values = [
        follow(namespace[name], route)[1]
        for name, routes in uses_in(node).items()
        if name in namespace
        for route in routes
    ]
    names_seen: set[str] = set()
    for value in values:  # which grows by the variables of the functions in it
        if value is not ABSENT and holds_state(value):
            return True
        if not (isinstance(value, FunctionType) and value.__globals__ is namespace):
            continue
        if sets_globals(value.__code__):
            return True
        new_names = globals_used(value.__code__) - names_seen
        values += [namespace.get(name) for name in new_names]
        names_seen |= new_names
    return False
