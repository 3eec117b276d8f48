"""What passed a check, in a form that runs alone. To the grader it is student code, and no more.

The notebook's proof and the grader's worker both rebuild a receipt with the code here, so that
what passes the one passes the other.
"""

import ast
import builtins
import hashlib
import importlib.util
import linecache
import re
import sys
from collections.abc import Collection
from dataclasses import dataclass, field
from types import CodeType, ModuleType
from typing import Any

from ..model.plain import decode
from ..model.variant import load
from .names import LAZY_ANNOTATIONS
from .packing import pack
from .stand_ins import CLASS_ONLY, Inert, QuietGrader
from .workspace import describe_error

GRADERS_PYTHON = (3, 13)
WORKER_MEMORY = 420_000_000  # bytes that the grader allows, on top of Python and its libraries
# What the grading image can import, beside Python's own modules and an activity's requirements.
LIBRARIES = {"numpy", "pandas", "scipy", "sklearn", "matplotlib", "mpl_toolkits", "pylab", "PIL"}
LIBRARIES |= {"joblib", "threadpoolctl", "tqdm", "IPython", "ipywidgets", "jinja2", "tabulate"}
LIBRARIES |= {"openpyxl", "dateutil", "pytz"}
SINCE_FORMAT_3 = ("settings", "points", "run", "variant", "basis")


@dataclass
class Receipt:
    question: str
    statements: list[str] = field(default_factory=list)  # imports and definitions, in order
    values: dict[str, Any] = field(default_factory=dict)  # encoded
    modules: dict[str, str] = field(default_factory=dict)  # the source of the student's own
    given: list[str] = field(default_factory=list)  # the section's variables that it reads
    changed: list[str] = field(default_factory=list)  # those that the student had overwritten
    cells: list[str] = field(default_factory=list)  # a digest of each cell that it came from
    partial: bool = False  # it earned part credit, and was not green
    settings: dict[str, Any] = field(default_factory=dict)  # of libraries: see settings.py
    points: float = 0.0  # that it earned in the notebook. The grader finds out for itself.
    run: str = ""  # the id of the run that made it
    variant: str = ""  # the name of the notebook that made it
    basis: str = ""  # a digest of the data and the checks that it passed

    def pack(self) -> str:
        return pack("receipt", vars(self))

    @classmethod
    def read(cls, fields: dict[str, Any]) -> "Receipt | None":
        """None for anything of another shape. The values are decoded only where the code runs."""
        model = vars(cls(""))
        fields = {name: model[name] for name in SINCE_FORMAT_3} | fields
        if any(type(fields.get(name)) is not type(empty) for name, empty in model.items()):
            return None
        receipt = cls(**{name: fields[name] for name in model})
        texts = [*receipt.statements, *receipt.modules.values(), *receipt.cells]
        texts += [*receipt.given, *receipt.changed]
        return receipt if all(isinstance(text, str) for text in texts) else None


def cell_digest(source: str) -> str:
    """Blind to spacing, which editors change, and to a cell magic, whose body runs as a cell."""
    words = re.sub(r"\A\s*%%.*", "", source).split()
    return hashlib.sha256(" ".join(words).encode(errors="replace")).hexdigest()[:10]


def is_receipts_code(code: CodeType) -> bool:
    """Whether `Rebuilt` compiled it, so that it is the student's and not a library's."""
    return code.co_filename.startswith("<receipt ")


class Rebuilt:
    """A receipt's names, in a namespace that holds nothing else. Runs the student's code."""

    def __init__(self, receipt: Receipt, data: dict[str, Any], libraries: Collection[str]) -> None:
        self.problems: list[str] = []  # statements that failed; the checks say whether it matters
        self.refused: list[str] = []  # libraries that it asked for, and the grader lacks
        self._sources = receipt.modules
        self._modules: dict[str, ModuleType] = {}
        self._libraries = {*LIBRARIES, *libraries, *sys.stdlib_module_names}
        self._builtins = {**vars(builtins), "__import__": self._import, "input": lambda *_: ""}
        self._builtins |= dict.fromkeys(("display", "get_ipython", "breakpoint"), Inert())
        self.namespace: dict[str, Any] = {"__name__": "__main__", "__builtins__": self._builtins}
        self.namespace.update(grader=QuietGrader(data, ready=True), show=Inert())
        self.namespace.update({name: load(data, name) for name in receipt.given if name in data})
        self._set(receipt.values)
        for number, statement in enumerate(receipt.statements):
            try:
                self._run(statement, f"<receipt {number}>", self.namespace, LAZY_ANNOTATIONS)
            except (Exception, SystemExit) as error:
                self.problems.append(describe_error(error, self.namespace))
        self._set(receipt.values)  # a statement that makes one name may change others on the way

    def _set(self, values: dict[str, Any]) -> None:
        for name, value in values.items():
            try:
                self.namespace[name] = decode(value)
            except ValueError:
                self.problems.append(f"`{name}` holds no plain value")

    def _run(self, source: str, filename: str, namespace: dict[str, Any], flags: int = 0) -> None:
        linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
        python = min(GRADERS_PYTHON, sys.version_info[:2])
        tree = ast.parse(source, filename, feature_version=python)
        exec(compile(tree, filename, "exec", flags), namespace)

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        if level:
            name = importlib.util.resolve_name("." * level + name, globals["__package__"])
        top = name.partition(".")[0]
        if isinstance(fromlist, list):  # a library's C code, importing from inside this frame
            return builtins.__import__(name, fromlist=fromlist)
        if top in self._sources:
            module = self._own_module(name)
            for child in fromlist or ():
                if f"{name}.{child}" in self._sources:
                    self._own_module(f"{name}.{child}")
            return module if fromlist else self._modules[top]
        if top in self._libraries:
            return builtins.__import__(name, fromlist=fromlist)
        if top in CLASS_ONLY:
            return Inert()
        self.refused.append(top)
        raise ModuleNotFoundError(f"No module named {top!r}", name=top)

    def _own_module(self, name: str) -> ModuleType:
        """Kept out of sys.modules, where a kernel holds the student's live copy."""
        if name not in self._modules:
            if name not in self._sources:
                raise ModuleNotFoundError(f"No module named {name!r}", name=name)
            parent, _, child = name.rpartition(".")
            # Under our name, as a dataclass must find its module in sys.modules.
            module = self._modules[name] = ModuleType(__name__)
            is_package = any(other.startswith(f"{name}.") for other in self._sources)
            module.__package__ = name if is_package else parent
            vars(module)["__builtins__"] = self._builtins
            if parent:
                setattr(self._own_module(parent), child, module)
            self._run(self._sources[name], f"<receipt {name}>", vars(module))
        return self._modules[name]
