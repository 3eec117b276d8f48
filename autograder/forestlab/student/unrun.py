"""Notices answers that a kernel still holds from an earlier run of a cell that now fails.

A check would pass the old value, and the grader, which starts afresh, would not.
"""

from typing import Any

from .variant import defined_name

_ABSENT = object()


class Unrun:
    def __init__(self, namespace: dict[str, Any], answers: list[str]) -> None:
        self.namespace = namespace
        self.answers = answers
        self.names: set[str] = set()
        self._before: dict[str, Any] = {}

    def before_cell(self, info: Any) -> None:
        defined = map(defined_name, info.raw_cell.split("\n"))
        held = set(defined) & set(self.answers) & set(self.namespace)
        self._before = {name: self.namespace[name] for name in held}

    def after_cell(self, result: Any) -> None:
        for name, old in self._before.items():
            self.names.discard(name)
            if result and not result.success and self.namespace.get(name, _ABSENT) is old:
                self.names.add(name)
        self._before = {}

    def __contains__(self, name: str) -> bool:
        # A cell that sets an answer and also checks it has not reached `after_cell` yet.
        return name in self.names and name not in self._before
