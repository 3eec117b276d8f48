"""One cell of an assignment, with all that the build has read from it."""

from dataclasses import dataclass, field
from enum import Enum, auto


class CellKind(Enum):
    TEXT = auto()  # Markdown that students read
    GIVEN = auto()  # code that students only run
    ANSWER = auto()  # code in which students answer a question
    CHECK = auto()  # the `grader.check` of that question
    UNGRADED = auto()  # code that students fill in for no marks, such as a prediction
    WRITTEN = auto()  # Markdown in which students write an answer of the open part
    MEMBERS = auto()  # code in which a group lists itself


@dataclass(frozen=True)
class MarkedLines:
    """The lines between one pair of solution markers."""

    line: int  # of the first marker, in the source file
    lines: tuple[str, ...]


@dataclass(frozen=True)
class Heading:
    """A `##` heading, such as `## Part 2. Depth (10 minutes)`."""

    title: str  # without the minutes
    number: int | None  # only a heading that starts `Part 2` has one
    minutes: int | None
    offset: int  # at which its line starts, in the cell's text


@dataclass(frozen=True)
class Prose:
    """What the conventions of the manual say in a Markdown cell."""

    headings: tuple[Heading, ...] = ()
    prompt: str | None = None  # what follows `**Predict:**`
    placeholders: dict[str, int] = field(default_factory=dict)  # each `{{ name }}`, with its line


@dataclass(frozen=True)
class PredictCall:
    """A call of `grader.predict`."""

    name: str  # empty if the cell computes it
    options: tuple[str, ...]  # none where it asks for a number


@dataclass(frozen=True)
class ShowCall:
    """A call of `show.figure(...)`."""

    figure: str
    arguments: int  # how many it is passed by position


@dataclass(frozen=True)
class Code:
    """What a code cell does when it is solved."""

    sets: frozenset[str] = frozenset()  # variables
    uses: frozenset[str] = frozenset()
    imports: tuple[str, ...] = ()  # modules
    loads: tuple[str, ...] = ()  # the names that it asks `grader.load` for
    checks: tuple[str, ...] = ()  # the questions that it passes to `grader.check`
    mentions: tuple[str, ...] = ()  # those that it passes to `grader.ready` or `grader.hint`
    predictions: tuple[PredictCall, ...] = ()
    shows: tuple[ShowCall, ...] = ()


@dataclass(frozen=True)
class Cell:
    """A cell in both its forms: as students get it, and as it is solved."""

    kind: CellKind
    line: int  # at which it starts, in the source file
    student: str
    solution: str
    solutions: tuple[MarkedLines, ...] = ()  # the marked parts, in which the two forms differ
    question: str = ""  # of an answer or a check
    is_folded: bool = False
    is_open: bool = False  # it stands in the open part, which no check reads
    prose: Prose = field(default_factory=Prose)
    code: Code = field(default_factory=Code)

    @property
    def is_code(self) -> bool:
        return self.kind not in (CellKind.TEXT, CellKind.WRITTEN)
