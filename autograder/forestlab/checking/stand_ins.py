"""Inert stand-ins for what a notebook has in class and the grader has no use for."""

import importlib.abc
import importlib.machinery
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

from ..model.variant import load

# On Colab, and only for files, drawing or widgets.
CLASS_ONLY = {"google", "seaborn", "plotly", "graphviz", "pydot", "pydotplus"}


class Inert:
    """Takes any use and does nothing."""

    def __init__(self, on_use: Callable[[], Any] = lambda: None) -> None:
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
    """Last among the finders, so that an installed library is imported as usual."""

    def __init__(self, inert: Inert) -> None:
        self.inert = inert

    def find_spec(self, name: str, path: Any, target: Any = None) -> Any:
        if name.split(".")[0] in CLASS_ONLY:
            return importlib.machinery.ModuleSpec(name, self, is_package=True)
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = self.inert.__getattr__


class QuietGrader:
    """The worker's `grader`. It has the data and no key: a check is only a note to the judge."""

    def __init__(self, data: dict[str, Any], ready: bool = False) -> None:
        self._data = data
        self.asked: list[str] = []
        self.is_ready = ready
        self.waited = False  # whether a cell was told to wait

    def load(self, *names: str) -> Any:
        return load(self._data, *names)

    def check(self, question: str) -> None:
        self.asked.append(str(question).strip().casefold())

    def ready(self, *questions: str) -> bool:
        self.waited |= not self.is_ready
        return self.is_ready

    def predict(self, name: str, guess: Any, options: Any = None) -> None:
        pass

    def hint(self, question: str) -> None:
        pass

    def summary(self) -> None:
        pass
