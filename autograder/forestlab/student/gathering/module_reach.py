"""Finds the statements of the student's own modules that an answer can reach."""

import ast
import os
import sys
from collections import defaultdict
from collections.abc import Iterator
from types import FunctionType

from ...checking.names import names_in
from .imports import imports_in, modules_named
from .own_modules import Module, Shelf
from .parts import ABSENT, certain, follow, holds_state
from .routes import (
    WHOLE,
    WRITE,
    By,
    Route,
    Uses,
    attribute,
    finds_names_as_it_runs,
    named_in_queries,
    overlap,
    uses_in,
)
from .trimming import Trimmed, trim

ENVIRONMENT = {"environ", "environb", "getenv", "getenvb"}  # in `os`
# Calls that change nothing that they are given.
LOOKING_FUNCTIONS = {"print", "len", "str", "repr", "int", "float", "type", "isinstance"}
LOOKING_METHODS = {"get", "keys", "values", "items", "copy", "format", "dumps"}


class Reach:
    """Collects what some code reaches in the modules that it imports, and in those that they do.

    Call `add` or `add_imports` for the code, then `complete`. `wanted` then has each module that is
    needed, and `source_of` gives what is left of it.
    """

    def __init__(self, shelf: Shelf) -> None:
        self.shelf = shelf
        self.wanted: dict[Module, Uses] = {}
        self.libraries: set[str] = set()  # and any module of the student's that is unreadable
        self.reads_environment = False
        self._kept: dict[ast.stmt, Trimmed | None] = {}
        self._for_effect: set[ast.stmt] = set()  # kept, though they set no name that is wanted
        self._changeable: set[tuple[Module, str, Route]] = set()  # parts that it could change

    def add_imports(self, node: ast.AST, wanted: Uses, package: str = "") -> None:
        """Follows the imports in a statement. `wanted` is what other code needs of their names."""
        imports = list(imports_in(node, package))
        uses = uses_in(node) if imports else {}
        for name, loaded, source, start in imports:
            self._include(loaded)
            routes = uses.get(name, set()) | wanted.get(name, set())
            # Even a name that goes unused must be there to import.
            for route in routes or ({WHOLE} if start else set()):
                self.add(source, (*start, *route))

    def add(self, name: str, route: Route) -> None:
        """Follows a route into the module of this name."""
        first = route[0] if route else WRITE
        if first.by is By.KEY:  # `ours.get("x")` calls the module's own `get`
            first, route = attribute("get"), WHOLE
        if not (module := self._include(name)):
            self.reads_environment |= name == os.__name__ and first.key in ENVIRONMENT
        elif first.by is By.ATTRIBUTE and first.key != "__dict__":
            self._want(module, first.key, route[1:])
            if f"{name}.{first.key}" in sys.modules:
                self.add(f"{name}.{first.key}", route[1:])
        else:
            self._want_all(module)
            for other in [one for one in sys.modules if one.rpartition(".")[0] == name]:
                self.add(other, WHOLE)

    def _include(self, name: str) -> Module | None:
        """Notes that a module is imported, with its packages. Gives it if it is the student's."""
        if parent := name.rpartition(".")[0]:
            self._include(parent)
        if module := self.shelf.get(name):
            self.wanted.setdefault(module, defaultdict(set))
        else:
            self.libraries.add(name)
        return module

    def _want(self, module: Module, name: str, route: Route) -> None:
        """Notes that a route into one of a module's names is used."""
        if name not in module.namespace and "__getattr__" in module.namespace:
            self._want(module, "__getattr__", WHOLE)
        if name in module.set_again:
            route = (WRITE,) if WRITE in route else WHOLE
        value = module.namespace.get(name, ABSENT)
        self.wanted[module][name].add(certain(value, route))
        taken, part = follow(value, route)
        # As in `@describe.register`, a function's attribute may be a way to change it.
        is_opened = isinstance(part, FunctionType) and len(taken) < len(route)
        if WRITE in route or is_opened or (part is not ABSENT and holds_state(part)):
            self._changeable.add((module, name, taken))

    def _want_all(self, module: Module) -> None:
        """Keeps the whole of a module, since the source does not show which parts are used."""
        for name in set().union(*module.makers.values(), module.namespace):
            if name != "__builtins__":
                self._want(module, name, (WRITE,))
        self._for_effect.update(node for node in module.makers if not _is_text(node))

    def _want_for(self, module: Module, code: Trimmed) -> None:
        """Notes all that one kept statement of a module uses in its turn."""
        if finds_names_as_it_runs(code.node):
            self._want_all(module)
        unseen = _in_annotations(code.node) | named_in_queries(code.node)
        for name in code.names.reads | code.names.later | unseen:
            for route in code.uses.get(name, {WHOLE}):
                self._want(module, name, route)
        for node in ast.walk(code.node):
            for name in node.names if isinstance(node, ast.Global) else ():
                self._want(module, name, (WRITE,))
        self.add_imports(code.node, self.wanted[module], module.package)

    def _size(self) -> int:
        """Counts all that is wanted so far."""
        routes = sum(len(one) for uses in self.wanted.values() for one in uses.values())
        return len(self.wanted) + routes + len(self._for_effect)

    def _rounds(self) -> Iterator[None]:
        """Yields again and again, until a round has added nothing."""
        size_before = -1
        while size_before != self._size():
            size_before = self._size()
            yield

    def add_definitions(self) -> None:
        """Keeps the statements that make the wanted names, then what those need, and so on."""
        for _ in self._rounds():
            for module, wanted in list(self.wanted.items()):
                for node, names in reversed(module.makers.items()):
                    if node in self._for_effect or not names.isdisjoint(wanted):
                        code = self._kept[node] = trim(node, wanted, module.namespace)
                        if code:
                            self._want_for(module, code)

    def complete(self) -> None:
        """Also keeps each statement that could change what is wanted, as `fill(TABLE)` could."""
        effects: dict[ast.stmt, Reach] = {}
        for _ in self._rounds():
            self.add_definitions()
            for module in self._with_their_imports(list(self.wanted)):
                for node in module.makers:
                    if node not in effects:
                        effects[node] = self._reach_of_running(module, node)
                    if self._matters(module, node, effects[node]):
                        self._include(module.name)
                        self._for_effect.add(node)

    def _with_their_imports(self, modules: list[Module]) -> list[Module]:
        """Lists these modules, and all of the student's that ran when they did."""
        for module in modules:
            for node in module.makers:
                for name in modules_named(node, module.package):
                    if (other := self.shelf.get(name)) and other not in modules:
                        modules.append(other)
        return modules

    def _reach_of_running(self, module: Module, node: ast.stmt) -> "Reach":
        """Finds what merely running a statement touches, before anything calls what it defines."""
        reach = Reach(self.shelf)
        reach._include(module.name)
        for part in _parts_that_act(node):
            reach._want_for(module, Trimmed(part, names_in(part), uses_in(part), is_cut=False))
            for name in _handed_over(part):  # `register(Model)` may set an attribute of it
                if isinstance(module.namespace.get(name), type | FunctionType):
                    reach._want(module, name, (WRITE,))
        reach.add_definitions()
        return reach

    def _matters(self, module: Module, node: ast.stmt, running: "Reach") -> bool:
        """Whether a statement, which touches what `running` holds, bears on what is wanted."""
        packages = {name.partition(".")[0] for name in self.libraries}
        if isinstance(node, ast.Import | ast.ImportFrom):
            return self._import_matters(module, node, packages)
        for owner, name, changed in running._changeable:
            if any(overlap(changed, route) for route in self.wanted.get(owner, {}).get(name, ())):
                return True
        # Such as `np.random.seed(0)`. Those on `sys` can bear on any code.
        is_setting = not (names_in(node).binds or _is_print(node) or running.reads_environment)
        return is_setting and bool(running.libraries & {"sys", *packages})

    def _import_matters(self, module: Module, node: ast.stmt, packages: set[str]) -> bool:
        """Whether an import is needed for what it runs, though nothing uses its name."""
        if isinstance(node, ast.ImportFrom) and node.module == "__future__":
            return module in self.wanted
        for name in modules_named(node, module.package):
            if other := self.shelf.get(name):
                ran = (one for found in self._with_their_imports([other]) for one in found.makers)
                return any(one in self._for_effect for one in ran)
            # Such as `import scipy.stats`, or one that turns on a part of scikit-learn.
            return module in self.wanted and "." in name and name.partition(".")[0] in packages
        return False

    def source_of(self, module: Module) -> str:
        """Writes out a module's kept statements from their syntax, which leaves comments behind."""
        kept = (self._kept.get(node) for node in module.makers)
        return "\n".join(ast.unparse(code.node) for code in kept if code)


def _in_annotations(tree: ast.AST) -> set[str]:
    """Finds the names in annotations. A module evaluates those, though a receipt does not."""
    fields = ("annotation", "returns")
    notes = (getattr(node, field, None) for node in ast.walk(tree) for field in fields)
    return {name for note in notes if note for name in uses_in(note)}


def _is_text(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _is_print(node: ast.AST) -> bool:
    return ast.unparse(node).startswith("print(")


def _only_looks(call: ast.Call) -> bool:
    """Whether a call is known to change nothing that it is given."""
    if isinstance(call.func, ast.Attribute):
        return call.func.attr in LOOKING_METHODS
    return isinstance(call.func, ast.Name) and call.func.id in LOOKING_FUNCTIONS


def _handed_over(node: ast.stmt) -> list[str]:
    """Lists the names that a statement gives to a call that could change them."""
    calls = (one for one in ast.walk(node) if isinstance(one, ast.Call) and not _only_looks(one))
    return [given.id for call in calls for given in call.args if isinstance(given, ast.Name)]


def _parts_that_act(node: ast.stmt) -> list[ast.stmt]:
    """Gives the parts of a statement that could do more than set a name, when it runs."""
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        heads, inner = list(node.decorator_list), []
        if isinstance(node, ast.ClassDef):
            heads += [*node.bases, *(keyword.value for keyword in node.keywords)]
            inner = [part for line in node.body for part in _parts_that_act(line)]
        return [*(ast.copy_location(ast.Expr(head), head) for head in heads), *inner]
    if isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda):
        return []
    calls = any(isinstance(part, ast.Call) and not _only_looks(part) for part in ast.walk(node))
    writes = any(WRITE in route for routes in uses_in(node).values() for route in routes)
    return [node] if calls or writes else []
