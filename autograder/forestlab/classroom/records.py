"""From graded uploads to students: whose each upload is, and which one counts for whom."""

import re
from dataclasses import dataclass, field, replace
from datetime import datetime

from ..grading.autograder import Autograder
from ..grading.render import flag_lines
from ..grading.results import Result, Status, Writing
from ..people.likely import Likely
from ..people.members import read_members
from ..people.roster import Roster, Student, words_of
from .exports import Upload
from .formats import Format

NO_UPLOAD = "no upload"


@dataclass(eq=False)
class Graded:
    upload: Upload
    result: Result
    flags: list[str] = field(init=False)  # why a person should look
    number: int = 0  # the same from one run to the next
    group: set[str] = field(default_factory=set)  # the keys of those who handed it in or are named
    uploaders: set[str] = field(default_factory=set)  # the keys of those who handed it in
    counts: bool = False  # for someone in the gradebook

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
        return self.result.writing or Writing()

    @property
    def needs_a_person(self) -> bool:
        return bool(self.flags) or self.status is not Status.GRADED

    def flag(self, reason: str) -> None:
        if reason not in self.flags:
            self.flags.append(reason)


@dataclass(eq=False)
class Record:
    """A student, and the upload that counts for them."""

    key: str  # the same from one run to the next
    student: Student
    own: list[Graded] = field(default_factory=list)  # what they handed in
    named_in: list[Graded] = field(default_factory=list)
    graded: Graded | None = None
    notes: list[str] = field(default_factory=list)
    set_total: float | None = None  # these three are staff's, from adjustments.csv
    due: datetime | None = None
    reasons: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.student.called

    @property
    def section(self) -> str:
        return self.student.section or (self.graded.result.section if self.graded else "")

    @property
    def total(self) -> float | None:
        earned = self.graded.total if self.graded else None
        return earned if self.set_total is None else self.set_total

    def is_late(self, upload: Upload) -> bool | None:
        return upload.submitted > self.due if self.due and upload.submitted else upload.late


def owner_by_file_name(upload: Upload, autograder: Autograder) -> list[Student]:
    """The student on the roster whose name, email, login or SID a plain upload is called by."""
    name = upload.label.rpartition("/")[2]
    sections = "|".join(map(re.escape, sorted(autograder.variants, key=len, reverse=True)))
    handout = rf"(?<![^\W_]){re.escape(autograder.activity)}([-_ ]({sections}))?(?![^\W_])"
    bare = re.sub(handout, "", name, flags=re.IGNORECASE).strip("-_ ")
    found = autograder.roster.look_up(name) or autograder.roster.look_up(bare)
    return [found] if found else []


def make_records(uploads: list[Graded], roster: Roster) -> list[Record]:
    """One for each student on the roster or in an upload. Flags the uploads that leave a doubt."""
    records = {student: Record(_key(student), student) for student in roster}
    by_key = {record.key: record for record in records.values()}
    known = Roster(roster)  # with everyone who handed something in, as groups may name those too
    for graded in uploads:
        for person in graded.upload.submitters:
            row = roster.find(person) or person
            # Two namesakes stay two people, though their platform gives only a name.
            is_told_apart = row in records or person.identifiers() or person.login
            key = _key(row) if is_told_apart else f"name {person.name} {_who(graded.upload)}"
            if key not in by_key:
                by_key[key] = Record(key, row)
                known.add(stand_in := replace(row, section=key))  # never equal to a namesake
                records[stand_in] = by_key[key]
            record = by_key[key]
            record.student = record.student.filled_from(person)
            if key not in graded.group:
                record.own.append(graded)
            graded.group.add(key)
            graded.uploaders.add(key)

    likely = Likely(known)
    for graded in uploads:
        members = read_members(graded.writing.members, known)
        for record in (records[student] for student in members.found):
            if record.key not in graded.group:
                record.named_in.append(graded)
                graded.group.add(record.key)
        # With no roster, only Gradescope knows who else is in the class.
        if roster or graded.upload.source is Format.GRADESCOPE:
            _flag_unknown(graded, members.unknown, [by_key[key] for key in graded.group], likely)
        if not graded.group:
            key, name = f"upload {graded.upload.label}", graded.upload.label.rpartition("/")[2]
            by_key[key] = Record(key, Student(name), own=[graded])
            graded.group.add(key)
            if roster:
                graded.flag("Neither its name nor its members say who on the roster this is.")
    return list(by_key.values())


def _key(student: Student) -> str:
    fallback = ("login", student.login) if student.login else ("name", student.name)
    return " ".join(next(iter(student.identifiers().items()), fallback))


def _who(upload: Upload) -> str:
    """What is the same for all of one person's uploads."""
    if upload.source is Format.BRIGHTSPACE:
        return upload.label.rpartition("_")[0]  # without its time
    return upload.label


def _flag_unknown(graded: Graded, unknown: list[str], group: list[Record], likely: Likely) -> None:
    words = {word for record in group for word in words_of(record.student.name)}
    for typed in unknown:
        # As in "Ada (ada@example.edu)", where the name adds nobody.
        if "@" in typed or not words.issuperset(words_of(typed)):
            guesses = " or ".join(likely.matches(typed))
            guess = f" It may mean {guesses}." if guesses else ""
            graded.flag(f"The member '{typed}' matches nobody, and got no marks.{guess}")


def credit(records: list[Record]) -> list[Record]:
    """Gives each student their best upload, whether they handed it in or were named in it."""
    for record in records:
        if theirs := record.own + record.named_in:
            _choose(record, theirs)
    return sorted(records, key=lambda row: (row.section, row.name.casefold(), row.key))


def _choose(record: Record, theirs: list[Graded]) -> None:
    """Of equal scores: one that was graded, on time, with the open part, and then their own."""
    record.graded = best = max(
        theirs,
        key=lambda one: (
            one.total,
            one.status is Status.GRADED,
            not record.is_late(one.upload),
            one.writing.participation,
        ),
    )
    best.counts = True
    if best in record.named_in:
        record.notes.append("Credited as a member named in the notebook.")
        if best.upload.source is Format.GRADESCOPE:
            best.flag(
                f"It names {record.name}, who has its marks here. Add them on Gradescope too."
            )
    if others := [other for other in theirs if other is not best]:
        listed = ", ".join(f"{other.upload.label} ({other.total:g})" for other in others[:5])
        record.notes.append(f"Also in {listed}.")
    # Partners who each hand in their one notebook leave no doubt.
    if any((other.total, other.group) != (best.total, best.group) for other in others):
        for one in theirs:
            one.flag(f"{record.name} is in more than one upload. The highest score counts.")
