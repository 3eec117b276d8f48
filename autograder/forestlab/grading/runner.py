"""Takes a worker through one cell, believing nothing about the form of its replies."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from .cells import Cell
from .session import OutOfTime, Session, Stopped


@dataclass(frozen=True)
class Step:
    """What one statement did."""

    bound: list[str] = field(default_factory=list)
    checked: list[str] = field(default_factory=list)
    problem: str = ""
    undefined: str = ""  # the name in a NameError
    halted: bool = False


def run_cell(session: Session, cell: Cell, passed: Callable[[], list[str]]) -> Iterator[Step]:
    """Stops at an error as a kernel would, unless the grader's surroundings are to blame."""
    place, spent = cell.label, 0.0
    try:
        opened = _fields(session.ask("open", cell.label, cell.source, remember=True))
        if opened.get("error"):
            yield Step(problem=_text(opened["error"]))
            return
        source = cell.source.split("\n")
        for index, line in enumerate(_items(opened.get("lines"), int)):
            code = source[line - 1].strip()[:120] if 0 < line <= len(source) else ""
            place = f"{cell.label}, line {line}: `{code}`"
            session.revive()  # a replay is not this cell's time
            started = time.monotonic()
            reply = _fields(session.ask("step", index, passed(), spent=spent, remember=True))
            spent += time.monotonic() - started
            yield Step(
                _items(reply.get("bound"), str),
                _items(reply.get("checked"), str),
                _text(reply.get("error")),
                _text(reply.get("undefined")),
            )
            if reply.get("error") and not reply.get("go on"):
                return
    except OutOfTime:
        raise
    except Stopped as cause:
        yield Step(problem=f"The code {cause} ({place})", halted=True)


def _fields(reply: Any) -> dict[str, Any]:
    return reply if isinstance(reply, dict) else {}


def _items(value: Any, kind: type) -> list[Any]:
    return [item for item in value if isinstance(item, kind)] if isinstance(value, list) else []


def _text(value: Any) -> str:
    return value[:800] if isinstance(value, str) else ""
