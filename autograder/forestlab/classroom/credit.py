"""Says whose each graded upload is, and which upload counts for each student."""

from collections import defaultdict

from ..grading.results import Status
from ..people.class_list import ClassList, Participant
from ..people.members import strangers
from ..people.roster import Roster, Student
from ..people.suggestions import Suggestions
from .records import GradedUpload, StudentRecord

MOST_OTHERS_LISTED = 5

UploadsByPerson = defaultdict[Participant, list[GradedUpload]]


def make_records(uploads: list[GradedUpload], roster: Roster) -> list[StudentRecord]:
    """Makes a record for each student on the roster or in an upload, and flags each doubt."""
    class_list = ClassList(roster)
    # Submitters come first, as a group may name someone whom only their own upload makes known.
    own = _by_submitter(uploads, class_list)
    named_in = _by_member(uploads, class_list, has_roster=bool(roster))
    records = [
        StudentRecord(key, person.student, own[person], named_in[person])
        for key, person in class_list.by_key.items()
    ]
    for graded in uploads:
        if not graded.group:
            key = f"upload {graded.upload.label}"
            records.append(StudentRecord(key, Student(graded.upload.own_name), own=[graded]))
            graded.group.add(key)
            if roster:
                graded.flag("Neither its name nor its members say who on the roster this is.")
    return records


def credit(records: list[StudentRecord]) -> list[StudentRecord]:
    """Gives each student their best upload, and returns the records in the gradebook's order."""
    for record in records:
        if record.own or record.named_in:
            _credit_best(record)
    return sorted(records, key=lambda record: (record.section, record.name.casefold(), record.key))


def _by_submitter(uploads: list[GradedUpload], class_list: ClassList) -> UploadsByPerson:
    """Gives the uploads that each person handed in, and puts them in those uploads' groups."""
    own: UploadsByPerson = defaultdict(list)
    for graded in uploads:
        upload = graded.upload
        for submitter in upload.submitters:
            person = class_list.add_submitter(submitter, upload.account or upload.label)
            if person.key not in graded.group:
                own[person].append(graded)
            graded.group.add(person.key)
            graded.uploaders.add(person.key)
    return own


def _by_member(
    uploads: list[GradedUpload], class_list: ClassList, has_roster: bool
) -> UploadsByPerson:
    """Gives the uploads that only name each person, and puts them in those uploads' groups."""
    named_in: UploadsByPerson = defaultdict(list)
    suggestions = Suggestions(class_list.everyone)
    for graded in uploads:
        members, unknown = class_list.members_in(graded.writing.members)
        for person in members:
            if person.key not in graded.group:
                named_in[person].append(graded)
                graded.group.add(person.key)
        # With no roster, most platforms do not say who else is in the class.
        if unknown and (has_roster or graded.upload.source.platform.runs_autograder):
            group = [class_list.by_key[key].student for key in graded.group]
            for typed in strangers(unknown, group):
                _flag_stranger(graded, typed, suggestions.matches(typed))
    return named_in


def _flag_stranger(graded: GradedUpload, typed: str, likely: list[str]) -> None:
    suggestion = f" It may mean {' or '.join(likely)}." if likely else ""
    graded.flag(f"The member '{typed}' matches nobody, and got no marks.{suggestion}")


def _credit_best(record: StudentRecord) -> None:
    """Makes a student's highest score count, and tells staff what they should know of it."""

    def merit(graded: GradedUpload) -> tuple[float, bool, bool, bool]:
        is_graded = graded.status is Status.GRADED
        is_on_time = not record.is_late(graded.upload)
        return graded.total, is_graded, is_on_time, graded.writing.participation

    theirs = record.own + record.named_in  # so that their own wins a tie
    best = max(theirs, key=merit)
    record.graded = best
    best.counts = True
    if best in record.named_in:
        record.notes.append("Credited as a member named in the notebook.")
        if best.upload.source.platform.runs_autograder:
            platform = best.upload.source.capitalize()
            best.flag(
                f"It names {record.name}, who has its marks here. Add them on {platform} too."
            )

    others = [other for other in theirs if other is not best]
    if others:
        listed = (f"{one.upload.label} ({one.total:g})" for one in others[:MOST_OTHERS_LISTED])
        record.notes.append(f"Also in {', '.join(listed)}.")
    # Partners who each hand in their one notebook leave no doubt.
    if any(other.total != best.total or other.group != best.group for other in others):
        for graded in theirs:
            graded.flag(f"{record.name} is in more than one upload. The highest score counts.")
