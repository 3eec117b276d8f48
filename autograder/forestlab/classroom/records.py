"""From graded uploads to students: whose each upload is, and which one counts for whom."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ..grading.bundle import Bundle
from ..grading.render import flag_lines
from ..grading.results import Result, Status, Writing
from ..grading.roster import Student, find
from .exports import GRADESCOPE, PLAIN, Upload

NO_UPLOAD = "no upload"


@dataclass
class Graded:
    upload: Upload
    result: Result
    flags: list[str] = field(init=False)  # why a person should look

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

    def flag(self, reason: str) -> None:
        if reason not in self.flags:
            self.flags.append(reason)


@dataclass
class Record:
    """A student, and the upload that counts for them."""

    key: str  # the same from one run to the next
    student: Student
    graded: Graded | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        student = self.student
        return student.name or student.email or student.sid or student.canvas_id

    @property
    def section(self) -> str:
        return self.student.section or (self.graded.result.section if self.graded else "")

    @property
    def scores(self) -> dict[str, float]:
        marks = self.graded.result.marks if self.graded else {}
        return {name: mark.score for name, mark in marks.items()}


def owner_by_file_name(upload: Upload, bundle: Bundle) -> list[Student]:
    """The student on the roster whose name, email, login or SID a plain upload is called by."""
    name = upload.label.rpartition("/")[2]
    sections = "|".join(map(re.escape, sorted(bundle.variants, key=len, reverse=True)))
    handout = rf"(?<![^\W_]){re.escape(bundle.activity)}([-_ ]({sections}))?(?![^\W_])"
    bare = re.sub(handout, "", name, flags=re.IGNORECASE).strip("-_ ")
    found = _look_up(bundle.roster, name) or _look_up(bundle.roster, bare)
    return [found] if found else []


def typed_names(members: str) -> list[str]:
    """The names in what a group typed under "members"."""
    pieces = re.split(r"[,;&/+|\n()<>]|\band\b", members)
    return [name for piece in pieces if (name := re.sub(r"^\W*(\d[.)])?\W*|\W+$", "", piece))]


def _look_up(roster: Sequence[Student], text: str) -> Student | None:
    if not text:
        return None
    for person in (Student(email=text), Student(sid=text), Student(name=text)):
        if found := find(roster, person):
            return found
    logins = [row for row in roster if row.email.casefold().startswith(f"{text.casefold()}@")]
    return logins[0] if len(logins) == 1 else None


def make_records(uploads: list[Graded], roster: Sequence[Student]) -> list[Record]:
    """One for each student on the roster or in an upload. Flags the uploads that leave a doubt."""
    records = {_key(student): Record(_key(student), student) for student in roster}
    own: dict[str, list[Graded]] = defaultdict(list)
    named: dict[str, list[Graded]] = defaultdict(list)
    for graded in uploads:
        typed = typed_names(graded.writing.members) if roster else []
        partners = {_key(row) for name in typed if (row := _look_up(roster, name))}
        for key in partners:
            named[key].append(graded)
        for person in graded.upload.submitters:
            row = find(roster, person)
            key = _key(row or person)
            record = records.setdefault(key, Record(key, person))
            known = {field: value for field, value in vars(record.student).items() if value}
            record.student = replace(person, **known)
            if not any(other is graded for other in own[key]):
                own[key].append(graded)
        if not graded.upload.submitters:
            own[f"upload {graded.upload.label}"].append(graded)

    for key, naming in named.items():
        if key not in own:
            _credit_partner(records[key], naming)
    credited = {record.graded.upload.label for record in records.values() if record.graded}
    for key, theirs in own.items():
        if key not in records:
            upload = theirs[0].upload
            if upload.source == PLAIN and upload.label in credited:
                continue  # its members have their rows
            records[key] = Record(key, Student(name=upload.label.rpartition("/")[2]))
            if roster and upload.source == PLAIN:
                theirs[0].flag("Neither its name nor its members say who on the roster this is.")
        _credit(records[key], theirs)
    return sorted(records.values(), key=lambda row: (row.section, row.name.casefold(), row.key))


def _key(student: Student) -> str:
    surest = next(iter(student.identifiers().items()), ("name", student.name))
    return " ".join(surest)


def _credit(record: Record, uploads: list[Graded]) -> None:
    """The highest score counts; of equals, one that was graded, and then one that was on time."""
    record.graded = best = max(
        uploads, key=lambda one: (one.total, one.status is Status.GRADED, not one.upload.late)
    )
    if others := [other for other in uploads if other is not best]:
        listed = ", ".join(f"{other.upload.label} ({other.total:g})" for other in others)
        record.notes.append(f"Also in {listed}.")
        for graded in uploads:
            graded.flag("A student is in more than one upload. The highest score counts.")


def _credit_partner(record: Record, naming: list[Graded]) -> None:
    """For a student who handed nothing in, but whom a group lists as a member."""
    # Gradescope knows its groups, so there a typed name is only a reason to ask.
    if trusted := [graded for graded in naming if graded.upload.source != GRADESCOPE]:
        _credit(record, trusted)
        record.notes.append("Credited as a member named in the notebook.")
        return
    record.notes.append(f"Named as a member in {naming[0].upload.label}, but not in its group.")
    for graded in naming:
        graded.flag("It names a member who is in no group on Gradescope, and so has no score.")
