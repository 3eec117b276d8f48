"""Takes out of a statement the items that nothing reaches.

If an answer reads only `config["depth"]`, then `config = {"depth": 3, "key": "..."}` travels as
`config = {"depth": 3}`. routes.py says what a route is.
"""

import argparse
import ast
import copy
import dataclasses
from collections import OrderedDict, defaultdict
from dataclasses import dataclass
from types import ModuleType, SimpleNamespace
from typing import Any

from ...checking.names import Names, names_in
from .parts import MAPPINGS, certain, has_effects, value_of
from .routes import (
    NOT_LITERAL,
    WHOLE,
    By,
    Carried,
    Route,
    Turn,
    Uses,
    by_first_key,
    literal_key,
    overlap,
    route_of,
    uses_in,
)

Rests = dict[Any, set[Route]]  # what is wanted of each item, by its key


@dataclass(frozen=True)
class Trimmed:
    """What is left of a statement, with the names and the routes that this still uses."""

    node: ast.stmt
    names: Names
    uses: Uses
    is_cut: bool  # whether it differs from the statement as it was written


def trim(statement: ast.stmt, wanted: Uses, namespace: dict[str, Any]) -> Trimmed | None:
    """Keeps of a statement what the wanted routes need. Gives None if they need nothing of it."""
    trimmer = _Trimmer(wanted, namespace)
    if not (node := trimmer.statement(statement)):
        return None
    is_cut = node is not statement and ast.dump(node) != ast.dump(statement)
    ast.fix_missing_locations(node)
    return Trimmed(node, names_in(node), uses_in(node, trimmer.carried), is_cut)


def _with(node: Any, **fields: Any) -> Any:
    """Copies a node with other fields, as the original belongs to the kernel's record."""
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


class _Trimmer:
    """Trims one statement. `carried` gets the expressions of which only some routes are wanted."""

    def __init__(self, wanted: Uses, namespace: dict[str, Any]) -> None:
        self.wanted, self.namespace = wanted, namespace
        self.carried: Carried = {}

    def statement(self, node: ast.stmt) -> ast.stmt | None:
        """Trims the kinds of statement that build a container, and leaves any other whole."""
        match node:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(items)) if _pair_up(targets, items):
                names = enumerate(map(ast.unparse, targets))
                wanted = {at: self.wanted[name] for at, name in names if name in self.wanted}
                return _with(node, value=self._sequence(node.value, wanted))
            case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                routes = self._wanted_of(target)
                if not routes and not has_effects(value, self.namespace):
                    return None
                return _with(node, value=self._value(value, routes or {WHOLE}))
            case ast.Expr(ast.Call(ast.Attribute(target, "update")) as call) if (
                type(value_of(target, self.namespace)) in MAPPINGS
            ):
                if (rests := by_first_key(self._wanted_of(target), By.KEY)) is not None:
                    self.carried[call.func] = set()
                    return _with(node, value=self._mapping_call(call, rests))
            case ast.ImportFrom(names=aliases):
                used = [one for one in aliases if (one.asname or one.name) in self.wanted]
                return _with(node, names=used or aliases)
            case ast.ClassDef(bases=[], keywords=[], decorator_list=[]):
                return self._class_of_constants(node)
        return node

    def _wanted_of(self, target: ast.expr) -> set[Route]:
        """Gives the routes that are wanted of the value that a statement puts in this place."""
        named = route_of(target)
        if not named or named[0] not in self.wanted:
            return {WHOLE}
        name, route = named
        if not route:
            return self.wanted[name]
        holder = self.namespace.get(name)
        place = certain(holder, route)
        if isinstance(holder, ModuleType) or len(place) < len(route):
            return {WHOLE}
        inside = {one[len(place) :] for one in self.wanted[name] if overlap(one, place)}
        if inside:
            self.carried[target] = set()  # those routes bring what holds the place
        return inside

    def _value(self, node: ast.expr, routes: set[Route]) -> ast.expr:
        """Trims an expression to what these routes into its value need."""
        by_key = by_first_key(routes, By.KEY)
        match node:
            case ast.Dict() if by_key is not None:
                return self._dict(node, by_key)
            case ast.BinOp(left, ast.BitOr(), right) if by_key is not None:
                return _with(node, left=self._value(left, routes), right=self._value(right, routes))
            case ast.List(items) | ast.Tuple(items) if not _has_star(items):
                by_position = by_first_key(routes, By.INDEX)
                return node if by_position is None else self._sequence(node, by_position)
            case ast.Call(ast.Attribute(holder, "copy"), [], []) if by_key is not None:
                self.carried[holder] = routes
                return node
            case ast.Call() if not route_of(node):
                return self._call(node, routes)
        self.carried[node] = routes
        return node

    def _is_spare(self, node: ast.expr, key: Any, rests: Rests) -> bool:
        """Whether an item is unwanted, and leaving it out would change nothing else."""
        return key not in rests and not has_effects(node, self.namespace)

    def _item(self, node: ast.expr, key: Any, rests: Rests) -> ast.expr:
        """Trims an item that must keep its place. A spare one becomes None."""
        if self._is_spare(node, key, rests):
            return ast.Constant(None)
        return self._value(node, rests.get(key, {WHOLE}))

    def _spread(self, node: ast.expr, rests: Rests) -> ast.expr:
        """Trims a mapping whose items are copied, as by `**`."""
        routes = {(Turn(By.KEY, key), *rest) for key in rests for rest in rests[key]}
        return self._value(node, routes or {(Turn(By.KEY, NOT_LITERAL),)})

    def _sequence(self, node: Any, rests: Rests) -> ast.expr:
        return _with(node, elts=[self._item(item, at, rests) for at, item in enumerate(node.elts)])

    def _dict(self, node: ast.Dict, rests: Rests) -> ast.expr:
        pairs: list[tuple[ast.expr | None, ast.expr]] = []
        for written, item in zip(node.keys, node.values, strict=True):
            if written is None:
                pairs.append((None, self._spread(item, rests)))
            elif (key := literal_key(written)) is NOT_LITERAL:
                pairs.append((written, item))
            elif not self._is_spare(item, key, rests):
                pairs.append((written, self._item(item, key, rests)))
        return _with(node, keys=[key for key, _ in pairs], values=[item for _, item in pairs])

    def _call(self, node: ast.Call, routes: set[Route]) -> ast.expr:
        """Trims a call that makes a dict, a namespace or a record."""
        maker = value_of(node.func, self.namespace)
        if not isinstance(maker, type):
            return node
        by_key, by_name = by_first_key(routes, By.KEY), by_first_key(routes, By.ATTRIBUTE)
        if by_key is not None and maker in (dict, OrderedDict, defaultdict):
            return self._mapping_call(node, by_key)
        if by_name is not None and maker in (SimpleNamespace, argparse.Namespace):
            return self._mapping_call(node, by_name)
        if by_name is not None and (fields := _fields_of(maker)):
            return self._record_call(node, fields, by_name)
        return node

    def _mapping_call(self, node: ast.Call, rests: Rests) -> ast.expr:
        keywords = []
        for one in node.keywords:
            if one.arg is None:
                keywords.append(_with(one, value=self._spread(one.value, rests)))
            elif not self._is_spare(one.value, one.arg, rests):
                keywords.append(_with(one, value=self._item(one.value, one.arg, rests)))
        return _with(node, args=[self._spread(one, rests) for one in node.args], keywords=keywords)

    def _record_call(self, node: ast.Call, fields: list[str], rests: Rests) -> ast.expr:
        """Trims a call that makes a record.

        Its class needs every field, so spare ones become None.
        """
        if _has_star(node.args) or len(node.args) > len(fields):
            return node
        args = [self._item(one, fields[at], rests) for at, one in enumerate(node.args)]
        keywords = [
            _with(one, value=self._item(one.value, one.arg, rests)) if one.arg else one
            for one in node.keywords
        ]
        return _with(node, args=args, keywords=keywords)

    def _class_of_constants(self, node: ast.ClassDef) -> ast.stmt:
        """Trims a class that is used only as in `Settings.depth`."""
        rests = by_first_key(self.wanted.get(node.name, {WHOLE}), By.ATTRIBUTE)
        if rests is None:
            return node
        needed, body = set(rests), []
        for line in reversed(node.body):
            names = names_in(line)
            is_spare = isinstance(line, ast.FunctionDef) or not has_effects(line, self.namespace)
            is_definition = isinstance(line, ast.FunctionDef | ast.Assign | ast.AnnAssign)
            if names.binds & needed or not (is_definition and names.binds and is_spare):
                needed |= names.reads
                body.append(line)
        return _with(node, body=body[::-1] or [ast.Pass()])


def _has_star(items: list[ast.expr]) -> bool:
    return any(isinstance(item, ast.Starred) for item in items)


def _pair_up(targets: list[ast.expr], items: list[ast.expr]) -> bool:
    """Whether an assignment has the form `a, b = 1, 2`."""
    return all(isinstance(one, ast.Name) for one in targets) and not _has_star(items)


def _fields_of(kind: type) -> list[str]:
    """Lists the fields of a named tuple, or of a dataclass that only stores what it is given."""
    if kind.__bases__ == (tuple,):
        return list(getattr(kind, "_fields", ()))
    if not dataclasses.is_dataclass(kind) or hasattr(kind, "__post_init__"):
        return []
    code = getattr(kind.__init__, "__code__", None)
    is_generated = code and code.co_filename == "<string>"
    return list(code.co_varnames[1 : code.co_argcount]) if code and is_generated else []
