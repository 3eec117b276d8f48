"""`forestlab grade-class`: grades every upload in an export, and writes what staff need."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from rich.console import Console

from ..errors import UserError
from ..grading.autograder import Autograder
from ..sandbox.launch import cores
from . import adjustments, feedback
from .canvas import canvas_import, final_total, left_out
from .copies import flag_copies
from .exports import Export, open_export
from .formats import Format
from .grade_all import Marking
from .gradebook import Line, as_table, changes, gradebook
from .pages.report import report
from .pages.wrapup import wrapup
from .records import Graded, Record, credit, make_records, owner_by_file_name
from .state import CANVAS_IMPORT, GRADEBOOK
from .store import Store, open_store
from .terminal import count, say

REPORT, WRAPUP = "report.html", "wrapup.html"
OUTPUTS = [GRADEBOOK, CANVAS_IMPORT, REPORT, WRAPUP, feedback.FOLDER]


@dataclass(frozen=True)
class Options:
    jobs: int | None
    confined: bool
    due: datetime | None
    format: Format | None
    regrade: bool
    show: list[str]  # the written answers that go on the wall


def grade_class(zip_path: Path, path: Path, out: Path, options: Options, console: Console) -> None:
    if out.resolve() == path.resolve():
        raise UserError(f"--out is where the uploads are. Give another, such as {out / 'graded'}.")
    autograder = Autograder.read(zip_path)
    opened = open_export(
        path, [*autograder.variants], [out, zip_path], autograder.roster, options.format
    )
    try:
        with opened as export, open_store(out, autograder, OUTPUTS) as store:
            adjustments.read_adjustments(out)  # a slip in it should not wait for the grading
            _prepare(export, autograder, options.due)
            sources = dict.fromkeys(upload.source.described for upload in export.uploads)
            found = f"Found {count(len(export.uploads), 'upload')} in a {' and a '.join(sources)}."
            say(console, found, *export.notes)
            marking = Marking(autograder, store, options.confined, console)
            uploads = marking.mark_all(export.uploads, options.jobs or cores(), options.regrade)
            _publish(autograder, store, uploads, marking.keys, export.notes, options.show, console)
    except OSError as error:
        raise UserError(
            f"Cannot write {error.filename2 or error.filename or out}: {error.strerror}. "
            "Close it if another program has it open, or give another --out."
        ) from None


def _prepare(export: Export, autograder: Autograder, due: datetime | None) -> None:
    for upload in export.uploads:
        if upload.source is Format.PLAIN:
            upload.submitters = owner_by_file_name(upload, autograder)
        if due and upload.submitted:
            upload.late = upload.submitted > due
    if due and not any(upload.submitted for upload in export.uploads):
        export.notes.append("--due has no effect, as this download has no times.")


def _publish(
    autograder: Autograder,
    store: Store,
    uploads: list[Graded],
    keys: set[str],
    notes: list[str],
    show: list[str],
    console: Console,
) -> None:
    numbers = store.number(one.upload.label for one in uploads)
    for one in uploads:
        one.number = numbers[one.upload.label]
    records = make_records(uploads, autograder.roster)
    flag_copies(uploads, autograder)
    state = replace(store.state, adjustments=adjustments.fingerprint(store.out))
    adjustments.apply(adjustments.read_adjustments(store.out), records)
    # A section that has another assignment in this one's place owes no upload.
    records = [
        record
        for record in credit(records)
        if record.graded or record.reasons or record.section in autograder.sections
    ]
    names = feedback.file_names(one.upload.label for one in uploads)
    state.lines, state.title = gradebook(autograder, records, names), autograder.title
    state.possible, lines = autograder.points, list(state.lines.values())
    notices = _notices(autograder, uploads, records, lines)

    files = {names[one.upload.label]: feedback.feedback(autograder, one.result) for one in uploads}
    files[GRADEBOOK] = as_table(lines)
    files[REPORT] = report(autograder, uploads, records, [*notes, *notices])
    files[WRAPUP] = wrapup(autograder, uploads, show)
    marks = ((line, [final_total(line)]) for line in lines)
    if for_canvas := canvas_import({autograder.title: state.possible}, marks):
        files[CANVAS_IMPORT] = for_canvas
    before = store.state.lines
    moved = store.publish(files, state, keys)

    say(console, *_summary(uploads, records), *notices)
    if changed := changes(before, state.lines) if before else []:
        say(console, f"{count(len(changed), 'row')} changed since the last run:")
        say(console, *(f"  {line}" for line in changed))
    elif before:
        say(console, "No score changed since the last run.")
    for path in moved:
        say(console, f"Kept a file that was changed by hand as {path}")
    if any(path.suffix == ".csv" for path in moved):
        say(console, f"A total that is to last goes in {store.out / adjustments.NAME}.")
    written = (name for name in OUTPUTS if name in files or name == feedback.FOLDER)
    say(console, *(f"Wrote {store.out / name}" for name in written))


def _summary(uploads: list[Graded], records: list[Record]) -> list[str]:
    statuses = Counter(one.status for one in uploads)
    lines = [", ".join(f"{number} {status}" for status, number in statuses.most_common()) + "."]
    if missing := sum(not record.graded for record in records):
        lines.append(f"No upload from {count(missing, 'student')} on the roster.")
    if adjusted := sum(bool(record.reasons) for record in records):
        lines.append(f"Applied staff's adjustments to {count(adjusted, 'student')}.")
    if flagged := sum(one.needs_a_person for one in uploads):
        lines.append(f"A person should look at {count(flagged, 'upload')}: see the report.")
    if not all(status.is_final for status in statuses):
        lines.append("Where the grader failed the score is not final. The next run tries again.")
    return lines


def _notices(
    autograder: Autograder, uploads: list[Graded], records: list[Record], lines: list[Line]
) -> list[str]:
    """What a person should know of the class as a whole."""
    notices, possible = [], autograder.points
    listing = [u for u in uploads if u.writing.members and u.upload.source is not Format.GRADESCOPE]
    if listing and not autograder.roster:
        notices.append(
            f"There is no roster, so partners who handed nothing in have no row. The members of "
            f"{count(len(listing), 'upload')} are listed in the gradebook. A roster credits them."
        )
    for record in records:
        if record.due and record.graded and not record.graded.upload.submitted:
            notices.append(f"The due time for {record.name} has no effect: the upload has no time.")
        if (record.set_total or 0) > possible:
            notices.append(
                f"{record.name} is adjusted to {record.total:g}, of {possible:g} points."
            )
    if any(line["canvas_id"] for line in lines) or Format.CANVAS in {
        u.upload.source for u in uploads
    }:
        by_reason = defaultdict(list)
        for line in lines:
            by_reason[left_out(line)].append(line["name"])
        by_reason.pop("", None)
        for reason, names in by_reason.items():
            notices.append(f"Left out of {CANVAS_IMPORT} ({reason}): {'; '.join(names)}")
    return notices
