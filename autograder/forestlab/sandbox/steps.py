"""Has a worker run one cell, a statement at a time, and tells the judge what each one did."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ..checking.replies import MAX_LINE
from .protocol import ParseCell, RunStatement
from .session import OutOfTime, Session, WorkerStopped


@dataclass(frozen=True)
class Step:
    """One event in a cell's run: its parsing, which comes first, or the run of one statement."""

    # Parsing gives these.
    binds: list[str] = field(default_factory=list)  # names that the cell's text would set
    reads: list[str] = field(default_factory=list)  # names that it would read
    uses: list[str] = field(default_factory=list)  # `reads`, and what its functions would read
    # A statement gives these.
    bound: list[str] = field(default_factory=list)  # names that it did set
    spoilt: list[str] = field(default_factory=list)  # that it deleted, or may have changed in place
    checked: list[str] = field(default_factory=list)  # the questions given to `grader.check`
    waited: bool = False  # `grader.ready` told it to wait
    undefined: str = ""  # the name in a NameError
    # Either can give these.
    problem: str = ""  # what went wrong, in words for the student
    halted: bool = False  # a limit or a crash ended the worker


def run_cell(session: Session, where: str, source: str, ready: bool = False) -> Iterator[Step]:
    """Runs a cell as its steps are taken from the iterator. Raises OutOfTime.

    It stops at an error as a kernel would, unless the grader's surroundings may be to blame.
    `where` is what messages call the cell, and `ready` is what `grader.ready` says in it.
    """
    position, spent = where, 0.0
    try:
        parsed = session.ask(ParseCell(where, source, ready), remember=True)
        yield Step(binds=parsed.binds, reads=parsed.reads, uses=parsed.uses, problem=parsed.error)
        lines = source.split("\n")
        for index, number in enumerate(parsed.lines):
            position = f"{where}, line {number}: `{_quoted(lines, number)}`"
            session.revive()  # a replay is not this cell's time
            cpu_before = session.cpu
            ran = session.ask(RunStatement(index), spent=spent, remember=True)
            spent += session.cpu - cpu_before
            yield Step(
                bound=ran.bound,
                spoilt=ran.spoilt,
                checked=ran.checked,
                waited=ran.waited,
                undefined=ran.undefined,
                problem=ran.error,
            )
            if ran.error and not ran.excused:
                return
    except OutOfTime:
        raise
    except WorkerStopped as stopped:
        yield Step(problem=f"The code {stopped} ({position})", halted=True)


def _quoted(lines: list[str], number: int) -> str:
    """Gives the start of a line, or "" if the worker has named a line that the cell lacks."""
    return lines[number - 1].strip()[:MAX_LINE] if 0 < number <= len(lines) else ""
