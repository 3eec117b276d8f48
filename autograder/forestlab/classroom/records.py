"""Describes a graded class: each upload with its result, and each student with their uploads."""

from dataclasses import dataclass, field
from datetime import datetime

from ..grading.render import flag_lines
from ..grading.results import Result, Status, Writing
from ..people.roster import Student
from .uploads import Upload


@dataclass(eq=False)
class GradedUpload:
    """An upload with its result, and with what is learnt of it from the rest of the class."""

    upload: Upload
    result: Result
    flags: list[str] = field(init=False)  # why a person should look
    number: int = 0  # the same from one run to the next
    group: set[str] = field(default_factory=set)  # the keys of those who handed it in or are named
    uploaders: set[str] = field(default_factory=set)  # the keys of those who handed it in
    counts: bool = False  # whether someone's marks in the gradebook are this upload's

    def __post_init__(self) -> None:
        self.flags = [*self.upload.flags, *flag_lines(self.result)]

    @property
    def status(self) -> Status:
        return self.result.status

    @property
    def total(self) -> float:
        return self.result.score

    @property
    def writing(self) -> Writing:
        """The members and the written answers, which are empty if no notebook was read."""
        return self.result.writing or Writing()

    @property
    def needs_a_person(self) -> bool:
        """Whether staff should look at it."""
        return bool(self.flags) or self.status is not Status.GRADED

    @property
    def is_in_statistics(self) -> bool:
        """Whether the pages count it: it was graded, and gives someone their marks."""
        return self.counts and self.status is Status.GRADED

    def flag(self, reason: str) -> None:
        """Adds a reason for staff to look, unless it is there already."""
        if reason not in self.flags:
            self.flags.append(reason)


@dataclass(eq=False)
class StudentRecord:
    """A student's standing in one assignment, which becomes a row of the gradebook."""

    key: str  # the same from one run to the next
    student: Student
    own: list[GradedUpload] = field(default_factory=list)  # what they handed in
    named_in: list[GradedUpload] = field(default_factory=list)  # what lists them as a member
    graded: GradedUpload | None = None  # the one of those that counts
    notes: list[str] = field(default_factory=list)
    # These three come from staff's adjustments.
    set_total: float | None = None
    due: datetime | None = None
    reasons: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.student.called

    @property
    def section(self) -> str:
        """The roster's section for the student, or else that of the notebook that counts."""
        return self.student.section or (self.graded.result.section if self.graded else "")

    @property
    def total(self) -> float | None:
        """The total that staff set, or else the score of the upload that counts, if any."""
        if self.set_total is not None:
            return self.set_total
        return self.graded.total if self.graded else None

    def is_late(self, upload: Upload) -> bool | None:
        """Whether an upload is late for this student, who may have a due time of their own."""
        if self.due and upload.submitted:
            return upload.submitted > self.due
        return upload.late
