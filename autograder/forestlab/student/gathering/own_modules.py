"""Finds the statements of the student's own modules that an answer can reach."""

import ast
import importlib.util
import os
import sys
import sysconfig
import tokenize
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from ...checking.names import altered, names_in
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


@dataclass(eq=False)
class Module:
    """A module of the student's, or a script that ran with variables of its own."""

    name: str
    package: str
    body: list[ast.stmt]
    namespace: dict[str, Any]

    @cached_property
    def makers(self) -> dict[ast.stmt, set[str]]:
        """Each statement, with the names that it sets or builds on."""
        return {
            node: names_in(node).binds | self._objects_altered(node)
            for written in self.body
            for node in (*_loading(written, self.package), *one_name_each(written, self.package))
        }

    @cached_property
    def set_again(self) -> set[str]:
        """The names whose earlier values are gone, so that no route can be followed in them."""
        counts = Counter(name for node in self.body for name in names_in(node).binds)
        repeated = (name for name, count in counts.items() if count > 1)
        return {name for name in repeated if not isinstance(self.namespace.get(name), ModuleType)}

    def _objects_altered(self, node: ast.stmt) -> set[str]:
        names = (name for name, _ in altered(node) if name in self.namespace)
        return {name for name in names if not isinstance(self.namespace[name], ModuleType)}


def top_level(body: list[ast.stmt], is_main: bool) -> list[ast.stmt]:
    """A file's statements, with `if __name__ == "__main__"` replaced by the branch that ran."""
    statements = []
    for node in body:
        if isinstance(node, ast.If) and ast.unparse(node.test) == "__name__ == '__main__'":
            statements += node.body if is_main else node.orelse
        else:
            statements.append(node)
    return statements


class Shelf:
    """Reads each of the student's modules once."""

    def __init__(self) -> None:
        self.modules: dict[str, Module | None] = {}
        self.unreadable: set[str] = set()  # deleted or spoilt since they were imported

    def get(self, name: str) -> Module | None:
        """None for a library's module."""
        if name not in self.modules:
            self.modules[name] = self._read(name)
        return self.modules[name]

    def _read(self, name: str) -> Module | None:
        module = sys.modules.get(name)
        if module is None or not _is_own(module):
            return None
        body = []
        try:
            if module.__file__:  # a folder with no __init__.py has none
                with tokenize.open(module.__file__) as file:
                    source = file.read()
                with warnings.catch_warnings(action="ignore"):
                    body = ast.parse(source).body
        except (OSError, SyntaxError, ValueError):
            self.unreadable.add(name)
            return None
        return Module(name, module.__package__ or "", top_level(body, False), vars(module))


class Reach:
    """What some code reaches in the modules that it imports, and in those that they import."""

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
        imports = list(_imports(node, package))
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
        if parent := name.rpartition(".")[0]:
            self._include(parent)
        if module := self.shelf.get(name):
            self.wanted.setdefault(module, defaultdict(set))
        else:
            self.libraries.add(name)
        return module

    def _want(self, module: Module, name: str, route: Route) -> None:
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
        for name in set().union(*module.makers.values(), module.namespace):
            if name != "__builtins__":
                self._want(module, name, (WRITE,))
        self._for_effect.update(node for node in module.makers if not _is_text(node))

    def _want_for(self, module: Module, code: Trimmed) -> None:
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
        routes = sum(len(one) for uses in self.wanted.values() for one in uses.values())
        return len(self.wanted) + routes + len(self._for_effect)

    def add_definitions(self) -> None:
        """Keeps the statements that make the wanted names, then what those need, and so on."""
        size = -1
        while size != (size := self._size()):
            for module, wanted in list(self.wanted.items()):
                for node, names in reversed(module.makers.items()):
                    if node in self._for_effect or not names.isdisjoint(wanted):
                        code = self._kept[node] = trim(node, wanted, module.namespace)
                        if code:
                            self._want_for(module, code)

    def complete(self) -> None:
        """Also keeps each statement that could change what is wanted, as `fill(TABLE)` could."""
        effects: dict[ast.stmt, Reach] = {}
        size = -1
        while size != (size := self._size()):
            self.add_definitions()
            for module in self._with_their_imports(list(self.wanted)):
                for node in module.makers:
                    if node not in effects:
                        effects[node] = self._reach_of_running(module, node)
                    if self._matters(module, node, effects[node]):
                        self._include(module.name)
                        self._for_effect.add(node)

    def _with_their_imports(self, modules: list[Module]) -> list[Module]:
        """These modules, and all of the student's that ran when they did."""
        for module in modules:
            for node in module.makers:
                for name in _modules_named(node, module.package):
                    if (other := self.shelf.get(name)) and other not in modules:
                        modules.append(other)
        return modules

    def _reach_of_running(self, module: Module, node: ast.stmt) -> "Reach":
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
        for name in _modules_named(node, module.package):
            if other := self.shelf.get(name):
                ran = (one for found in self._with_their_imports([other]) for one in found.makers)
                return any(one in self._for_effect for one in ran)
            # Such as `import scipy.stats`, or one that turns on a part of scikit-learn.
            return module in self.wanted and "." in name and name.partition(".")[0] in packages
        return False

    def source_of(self, module: Module) -> str:
        """Written out again from its syntax, which leaves the comments behind."""
        kept = (self._kept.get(node) for node in module.makers)
        return "\n".join(ast.unparse(code.node) for code in kept if code)


def _is_own(module: ModuleType) -> bool:
    folders = list(vars(module).get("__path__") or [""])
    file = vars(module).get("__file__")
    path = Path(file or folders[0])
    installed = {"site-packages", "dist-packages"} & set(path.parts)
    standard = path.is_relative_to(sysconfig.get_path("stdlib"))
    ours = module.__name__.partition(".")[0] in ("forestlab", "__main__")
    is_source = path.suffix == ".py" if file else bool(folders[0])
    return is_source and not (installed or standard or ours)


def _absolute(node: ast.ImportFrom, package: str) -> str:
    try:
        return importlib.util.resolve_name("." * node.level + (node.module or ""), package)
    except ImportError:  # it failed in the kernel too
        return ""


def _imports(tree: ast.AST, package: str) -> Iterator[tuple[str, str, str, Route]]:
    """Each name that is imported, the module loaded for it, and the module and route to it."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                source = alias.name if alias.asname else alias.name.partition(".")[0]
                yield alias.asname or source, alias.name, source, WHOLE
        elif isinstance(node, ast.ImportFrom) and (source := _absolute(node, package)):
            for alias in _spelt_out(node, package):
                child = f"{source}.{alias.name}"
                if child in sys.modules and _holds_module(source, alias.name):
                    yield alias.asname or alias.name, child, child, WHOLE
                else:
                    yield alias.asname or alias.name, source, source, (attribute(alias.name),)


def _holds_module(package: str, name: str) -> bool:
    """False where a package's function has taken the name of the file that it came from."""
    held = getattr(sys.modules.get(package), "__dict__", {})
    return held.get(name) is sys.modules[f"{package}.{name}"]


def _modules_named(node: ast.stmt, package: str) -> list[str]:
    """The modules that an import statement gives a name to."""
    if not isinstance(node, ast.Import | ast.ImportFrom):
        return []
    return [loaded for _, loaded, _, start in _imports(node, package) if not start]


def _loading(node: ast.stmt, package: str) -> list[ast.stmt]:
    """What `from ours import x` does besides setting `x`: it runs `ours`."""
    source = _absolute(node, package) if isinstance(node, ast.ImportFrom) else ""
    return ast.parse(f"import {source} as _loaded").body if source not in ("", "__future__") else []


def _spelt_out(node: ast.ImportFrom, package: str) -> list[ast.alias]:
    """The names of an import, with `*` replaced by those that it brought."""
    if node.names[0].name != "*":
        return node.names
    held = getattr(sys.modules.get(_absolute(node, package)), "__dict__", {})
    public = [name for name in held if not name.startswith("_")]
    return [ast.alias(name) for name in held.get("__all__", public)]


def one_name_each(node: ast.stmt, package: str) -> list[ast.stmt]:
    """An import as one statement for each of its names, so that any can be left out."""
    parts: list[ast.stmt] = [node]
    if isinstance(node, ast.Import):
        parts = [ast.Import([alias]) for alias in node.names]
    elif isinstance(node, ast.ImportFrom):
        aliases = _spelt_out(node, package)
        parts = [ast.ImportFrom(node.module, [alias], node.level) for alias in aliases]
    return [ast.fix_missing_locations(part) for part in parts]


def _in_annotations(tree: ast.AST) -> set[str]:
    """A receipt's statements never evaluate these names, but a module does."""
    fields = ("annotation", "returns")
    notes = (getattr(node, field, None) for node in ast.walk(tree) for field in fields)
    return {name for note in notes if note for name in uses_in(note)}


def _is_text(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _is_print(node: ast.AST) -> bool:
    return ast.unparse(node).startswith("print(")


def _only_looks(call: ast.Call) -> bool:
    if isinstance(call.func, ast.Attribute):
        return call.func.attr in LOOKING_METHODS
    return isinstance(call.func, ast.Name) and call.func.id in LOOKING_FUNCTIONS


def _handed_over(node: ast.stmt) -> list[str]:
    """The names that a statement gives to a call that could change them."""
    calls = (one for one in ast.walk(node) if isinstance(one, ast.Call) and not _only_looks(one))
    return [given.id for call in calls for given in call.args if isinstance(given, ast.Name)]


def _parts_that_act(node: ast.stmt) -> list[ast.stmt]:
    """The parts of a statement that could do more than set a name, when it runs."""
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
