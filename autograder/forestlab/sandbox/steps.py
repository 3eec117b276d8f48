"""Takes a worker through one cell, believing nothing about the form of its replies."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from .session import OutOfTime, Session, Stopped


@dataclass(frozen=True)
class Step:
    """What one statement did. A cell's first step is the reading of it."""

    binds: list[str] = field(default_factory=list)  # names that the cell's text would set
    reads: list[str] = field(default_factory=list)
    uses: list[str] = field(default_factory=list)  # `reads`, and what its functions would read
    bound: list[str] = field(default_factory=list)  # names that the statement did set
    spoilt: list[str] = field(default_factory=list)  # that it deleted, or may have changed in place
    checked: list[str] = field(default_factory=list)
    waited: bool = False  # `grader.ready` told it to
    problem: str = ""
    undefined: str = ""  # the name in a NameError
    halted: bool = False


def run_cell(session: Session, label: str, source: str, ready: bool = False) -> Iterator[Step]:
    """Stops at an error as a kernel would, unless the grader's surroundings may be to blame."""
    place, spent = label, 0.0
    try:
        opened = _fields(session.ask("open", label, source, ready, remember=True))
        yield _step(opened)
        lines = source.split("\n")
        for index, line in enumerate(_items(opened.get("lines"), int)):
            code = lines[line - 1].strip()[:120] if 0 < line <= len(lines) else ""
            place = f"{label}, line {line}: `{code}`"
            session.revive()  # a replay is not this cell's time
            before = session.cpu
            reply = _fields(session.ask("step", index, spent=spent, remember=True))
            spent += session.cpu - before
            yield _step(reply)
            if reply.get("error") and not reply.get("go on"):
                return
    except OutOfTime:
        raise
    except Stopped as cause:
        yield Step(problem=f"The code {cause} ({place})", halted=True)


def _step(reply: dict[str, Any]) -> Step:
    return Step(
        binds=_items(reply.get("binds"), str),
        reads=_items(reply.get("reads"), str),
        uses=_items(reply.get("uses"), str),
        spoilt=_items(reply.get("spoilt"), str),
        bound=_items(reply.get("bound"), str),
        checked=_items(reply.get("checked"), str),
        waited=bool(reply.get("waited")),
        problem=_text(reply.get("error")),
        undefined=_text(reply.get("undefined")),
    )


def _fields(reply: Any) -> dict[str, Any]:
    return reply if isinstance(reply, dict) else {}


def _items(value: Any, kind: type) -> list[Any]:
    return [item for item in value if isinstance(item, kind)] if isinstance(value, list) else []


def _text(value: Any) -> str:
    return value[:800] if isinstance(value, str) else ""
