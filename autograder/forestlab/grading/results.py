"""All that grading finds out about one upload. `render.py` puts it into words."""

from dataclasses import dataclass, field
from enum import StrEnum, auto

from ..checking.trail import Trail
from ..checking.verdict import State


class Status(StrEnum):
    """The values stand in gradebooks."""

    GRADED = "graded"
    UNFINISHED = "unfinished"
    UNREADABLE = "unreadable"
    REFUSED = "refused"
    WRONG_NOTEBOOK = "wrong notebook"
    OTHER_TERM = "other term"
    WRONG_SECTION = "wrong section"
    FAULT = "grader fault"

    @property
    def is_final(self) -> bool:
        """If not, the score is not the student's, and is neither kept nor exported."""
        return self not in (Status.UNFINISHED, Status.FAULT)


class Flag(StrEnum):
    """Why a person should look."""

    NOT_GRADED = auto()
    GRADER_FAILED = auto()
    CHECK_FAILED = auto()
    UNREADABLE_NOTEBOOK = auto()
    RIVAL_NOTEBOOK = auto()
    NOT_ON_ROSTER = auto()
    OTHER_SECTION = auto()
    MAKEUP = auto()
    ARCHIVED = auto()
    NO_STAMP = auto()
    LACKS_QUESTIONS = "earlier_edition"  # as class folders store it
    TYPED_IN = auto()
    HIDDEN_CASE = auto()
    GREEN_BUT_FAILED = auto()
    PASTED_RECEIPTS = auto()
    MIXED_SECTIONS = auto()
    TIMED_OUT = auto()
    TIMED_OUT_BY_CLOCK = auto()
    HALTED = auto()
    WRITING_NOT_FOUND = auto()
    CLEARED_SINCE = auto()
    NOT_RUN = auto()


class Source(StrEnum):
    """What a question was judged on."""

    RECEIPT = auto()
    CELLS = auto()


@dataclass
class Mark:
    question: str
    title: str
    points: float
    state: State = State.NOT_ATTEMPTED
    source: Source | None = None  # None until it has been judged
    mistake: str = ""
    lines: list[str] = field(default_factory=list)  # for the student
    score: float = 0
    code: str = ""  # what was judged, for staff

    @property
    def heading(self) -> str:
        return f"{self.question} {self.title}".strip()


@dataclass(frozen=True)
class Incident:
    """Code that did not finish, whether or not it cost a mark."""

    cell: int  # its position in the upload
    problem: str
    halted: bool


@dataclass(frozen=True)
class Answer:
    prompt: str
    text: str


@dataclass
class Writing:
    """What the group wrote in the open part."""

    answers: list[Answer] = field(default_factory=list)
    members: str = ""
    code: str = ""
    participation: bool = False
    asked: bool = True  # false where the notebook has a list of members, and no open part


@dataclass
class Result:
    """It is whole at every moment, so that it can be written out while grading goes on."""

    marks: dict[str, Mark]
    status: Status = Status.UNFINISHED
    file: str = ""
    section: str = ""
    messages: list[str] = field(default_factory=list)  # for the student
    incidents: list[Incident] = field(default_factory=list)
    flags: dict[Flag, str] = field(default_factory=dict)  # for staff, each with its particulars
    tracebacks: list[str] = field(default_factory=list)  # for staff
    writing: Writing | None = None  # None where there is no open part, or nothing was read
    trails: list[Trail] = field(default_factory=list)
    seconds: float = 0
    withheld: dict[str, Mark] = field(default_factory=dict)  # what a wrong section would earn

    @property
    def score(self) -> float:
        return round(sum(mark.score for mark in self.marks.values()), 6)

    @property
    def possible(self) -> float:
        return sum(mark.points for mark in self.marks.values())

    @property
    def lost(self) -> list[str]:
        return [name for name, mark in self.marks.items() if mark.state is not State.CORRECT]


# A student's text reaches terminals and databases, so control characters are taken out of it.
_CONTROLS = {code: "\ufffd" for code in (*range(32), *range(127, 160)) if chr(code) not in "\n\t"}


def printable(text: str) -> str:
    return text.encode(errors="replace").decode().translate(_CONTROLS)
