"""The notebook's `show`: an activity's figures.py, drawn when a group is ready to see it."""

import inspect
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from ..checking.comparing.compare import conform, matches
from ..checking.comparing.describe import preview
from ..model.plain import decode, encode
from .display import BLUE, show_box, show_picture

if TYPE_CHECKING:
    from .grader import Grader


class Figures:
    """It is loaded at the first figure, as matplotlib is slow to."""

    def __init__(self, path: Path, grader: "Grader") -> None:
        self._path, self._grader = path, grader
        self._module, self._source = ModuleType("figures"), b""

    def __getattr__(self, name: str) -> Callable[..., None]:
        if name.startswith("_"):
            raise AttributeError(name)
        # An author may be editing it, and a student's temporary folder may have been swept.
        source = self._path.read_bytes() if self._path.exists() else self._source
        if source != self._source:
            self._module = ModuleType("figures")
            exec(compile(source, self._path, "exec"), vars(self._module))
            self._source = source
        figure = getattr(self._module, name)

        def draw(*args: Any, **kwargs: Any) -> None:
            try:
                if hasattr(figure, "after"):
                    self._reveal(figure, *args, **kwargs)
                else:
                    figure(*map(self._grader.plain_form, args), **kwargs)
            except Exception as error:
                lines = [
                    f"`show.{name}` could not draw what it was passed. {str(error)[:400]}",
                    "If you changed this cell, look there. If not, run the cells above again, in "
                    "order. A figure never costs marks.",
                ]
                show_box("No figure:", lines, facts={"no figure": name})

        return draw

    def _reveal(self, figure: Any, *args: Any, anyway: bool = False) -> None:
        """The group's guess comes first, then the figure, and only then our conclusion."""
        from .plots import drawn

        grader, name = self._grader, figure.__name__
        guess = grader.first_guess(figure.guess)
        if figure.guess and guess is None:
            line = "for your prediction. Type it above, run that cell, and then this one again."
            show_box("Waiting", [line], facts={"no figure": name})
            return
        offer = f"Stuck? `show.{name}(anyway=True)` draws it from our results, and earns no mark."
        if not anyway and not grader.ready(*figure.after, offer=offer):
            return
        rest = list(inspect.signature(figure).parameters)[len(args) :]
        values = [*args, *(self._value(parameter, anyway) for parameter in rest)]
        said = "" if guess is None else guess if isinstance(guess, str) else f"{guess:g}"
        seen, picture = drawn(lambda: figure(*values), said)
        result = seen.result if isinstance(seen.result, str | None) else preview(seen.result)
        facts = {"figure": name, "prediction": figure.guess, "result": result, "ask": seen.ask}
        if picture:
            show_picture(*picture, seen.alt)
        if seen.notice:
            show_box("Notice", [seen.notice], BLUE, facts={**facts, "notice": seen.notice})

    def _value(self, name: str, anyway: bool) -> Any:
        """The group's own result, in the solution's containers, so that any right one is drawn."""
        variant, namespace = self._grader.variant, self._grader.workspace.namespace
        if name in variant.data:
            return variant.load(name)
        ours = decode(variant.recorded.get(name))
        if anyway:
            return ours
        if name not in namespace:
            raise LookupError(f"`{name}` is not set: run the cell that makes it.")
        own = decode(encode(namespace[name]))
        return conform(own, ours) if ours is not None and matches(own, ours) else own
