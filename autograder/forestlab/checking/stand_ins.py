"""Stand-ins for what a notebook has in class and the grader has no use for, such as drawing."""

import importlib.abc
import importlib.machinery
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

from ..model.variant import load

# Libraries that Colab has and the grader lacks. They serve only for files, drawing or widgets.
CLASS_ONLY = {"google", "seaborn", "plotly", "graphviz", "pydot", "pydotplus"}


class Inert:
    """An object that can be called, indexed, looped over, subclassed or entered, to no effect."""

    def __init__(self, on_use: Callable[[], Any] = lambda: None) -> None:
        """`on_use` is told each time that it is called, indexed, looped over or entered."""
        self._on_use = on_use

    def __call__(self, *args: Any, **kwargs: Any) -> "Inert":
        self._on_use()
        return self

    def __getattr__(self, name: str) -> "Inert":
        if name.startswith("_"):
            raise AttributeError(name)
        return self

    def __iter__(self) -> Iterator[Any]:
        self._on_use()
        return iter(())

    def __mro_entries__(self, bases: Any) -> tuple[type, ...]:
        return (object,)

    def __exit__(self, *details: Any) -> None:
        return None

    __getitem__ = __setitem__ = __enter__ = __call__


class InertModules(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """An import hook that gives an inert module for each library in `CLASS_ONLY`.

    It belongs last in sys.meta_path, so that an installed library is imported as usual.
    """

    def __init__(self, inert: Inert) -> None:
        self.inert = inert

    def find_spec(self, name: str, path: Any, target: Any = None) -> Any:
        if name.split(".")[0] in CLASS_ONLY:
            return importlib.machinery.ModuleSpec(name, self, is_package=True)
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = self.inert.__getattr__


class QuietGrader:
    """The `grader` that a notebook's cells find in the worker. It has the data, and no key."""

    def __init__(self, data: dict[str, Any], ready: bool = False) -> None:
        self._data = data
        self.asked: list[str] = []  # the questions that cells asked to have checked
        self.is_ready = ready
        self.waited = False  # whether a cell was told to wait

    def load(self, *names: str) -> Any:
        """Gives fresh copies of the section's variables."""
        return load(self._data, *names)

    def check(self, question: str) -> None:
        """Notes that a cell asked for a check. The judge does the checking."""
        self.asked.append(str(question).strip().casefold())

    def ready(self, *questions: str) -> bool:
        """Whether a cell that waits for earlier answers should run, which the judge decides."""
        if not self.is_ready:
            self.waited = True
        return self.is_ready

    def predict(self, name: str, guess: Any, options: Any = None) -> None:
        pass

    def hint(self, question: str) -> None:
        pass

    def summary(self) -> None:
        pass
