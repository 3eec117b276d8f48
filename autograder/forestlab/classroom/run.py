"""`forestlab grade-class`: grades every upload in an export, and writes what staff need."""

import contextlib
import hashlib
import threading
from collections import Counter
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from datetime import datetime
from importlib.metadata import version
from pathlib import Path

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from ..errors import UserError
from ..grading.bundle import Bundle
from ..grading.grade import grade, rejected
from ..grading.results import Flag, Result, Status
from ..grading.upload import Rejected, read_upload
from ..sandbox.launch import Launcher, cores, launcher
from . import feedback
from .canvas import canvas_import
from .exports import PLAIN, Upload, open_export
from .gradebook import gradebook
from .records import Graded, Record, make_records, owner_by_file_name
from .report import report
from .store import Scores, Store

GRADEBOOK, CANVAS_IMPORT, REPORT = "gradebook.csv", "canvas.csv", "report.html"


def grade_class(
    autograder: Path,
    path: Path,
    out: Path,
    *,
    jobs: int | None,
    confined: bool,
    console: Console,
    due: datetime | None = None,
) -> None:
    """`due` marks late uploads in a Gradescope export. With no time zone it is local time."""
    if out.resolve() == path.resolve():
        raise UserError(f"--out is where the uploads are. Give another, such as {out / 'graded'}.")
    bundle = Bundle.read(autograder)
    try:
        with open_export(path, list(bundle.variants), leave_out=[out, autograder]) as export:
            store = Store(out, bundle, [GRADEBOOK, CANVAS_IMPORT, REPORT, feedback.FOLDER])
            _prepare(export.uploads, bundle, due)
            if due and not any(upload.submitted for upload in export.uploads):
                export.notes.append("--due has no effect: only Gradescope's export has times.")
            _say(console, *export.notes)
            run = _Run(bundle, store, confined, console)
            uploads = run.grade_all(export.uploads, jobs or cores())
        _publish(bundle, store, uploads, run.keys, console)
    except OSError as error:
        raise UserError(
            f"Cannot write {error.filename2 or error.filename or out}: {error.strerror}. "
            "Close it if another program has it open, or give another --out."
        ) from None


def read_due(text: str) -> datetime:
    # A date alone would mean the midnight that starts it, and make the whole day late.
    with contextlib.suppress(ValueError, OverflowError):
        if ":" in text:
            return datetime.fromisoformat(text.strip()).astimezone()
    raise UserError(
        f"--due is '{text}'. Give a date and a time, as in '2026-10-05 15:00' for local time, "
        "or '2026-10-05 15:00-04:00'."
    )


def _prepare(uploads: list[Upload], bundle: Bundle, due: datetime | None) -> None:
    for upload in uploads:
        if upload.source == PLAIN:
            upload.submitters = owner_by_file_name(upload, bundle)
        if due and upload.submitted:
            upload.late = upload.submitted > due.astimezone()


class _Run:
    """Gets a result for each upload: the stored one if nothing has changed, or else a new one."""

    def __init__(self, bundle: Bundle, store: Store, confined: bool, console: Console) -> None:
        self.bundle = bundle
        self.store = store
        self.confined = confined
        self.console = console
        self.grader = (version("forestlab"), bundle.digest, confined)
        self.keys: set[str] = set()  # of the results to keep
        self.results: dict[str, Result] = {}  # by label
        self.recalled = 0
        self.stopping = threading.Event()

    def grade_all(self, uploads: list[Upload], jobs: int) -> list[Graded]:
        sources = " and a ".join(dict.fromkeys(upload.source for upload in uploads))
        _say(self.console, f"Found {_count(len(uploads), 'upload')} in a {sources}.")
        try:
            self._grade_in_parallel(uploads, jobs)
        except KeyboardInterrupt:
            done = f"Stopped after {len(self.results)} of {len(uploads)}."
            _say(self.console, f"{done} Run the same command to go on from there.")
            raise
        if self.recalled:
            _say(self.console, f"{self.recalled} already graded, and unchanged.")
        return [Graded(upload, self.results[upload.label]) for upload in uploads]

    def _grade_in_parallel(self, uploads: list[Upload], jobs: int) -> None:
        bar = Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=self.console)
        # The launcher closes before the pool waits, so that no thread waits on a student's code.
        with ThreadPoolExecutor(jobs) as pool, launcher(self.confined, many=True) as workers, bar:
            task = bar.add_task("Grading", total=len(uploads))
            try:
                labels = {pool.submit(self._grade, one, workers): one.label for one in uploads}
                # Only this thread stores results, so none that an interruption spoils is kept.
                for future in as_completed(labels):
                    result, key, is_stored = future.result()
                    self.results[labels[future]] = result
                    self.keys.add(key)
                    self.recalled += is_stored
                    by_clock = Flag.TIMED_OUT_BY_CLOCK in result.flags
                    if key and not is_stored and result.status.is_final and not by_clock:
                        self.store.save(key, result)
                    bar.advance(task)
            finally:
                self.stopping.set()
                pool.shutdown(wait=False, cancel_futures=True)

    def _grade(self, upload: Upload, workers: Launcher) -> tuple[Result, str, bool]:
        """With the key to store it under, and whether it is stored already."""
        try:
            contents = read_upload(upload.files)
        except Rejected as rejection:
            return rejected(self.bundle, rejection), "", False
        files = {name: hashlib.sha256(content).digest() for name, content in contents.items()}
        key = hashlib.sha256(ascii((self.grader, files, upload.submitters)).encode()).hexdigest()
        if stored := self.store.load(key):
            return stored, key, True
        return (
            grade(self.bundle, contents, workers, upload.submitters, self._check_stop),
            key,
            False,
        )

    def _check_stop(self, _: Result) -> None:
        if self.stopping.is_set():
            raise CancelledError


def _publish(
    bundle: Bundle, store: Store, uploads: list[Graded], keys: set[str], console: Console
) -> None:
    records = make_records(uploads, bundle.roster)
    # A section that has another assignment in this one's place owes no upload.
    records = [row for row in records if row.graded or row.section in bundle.sections]
    names = feedback.file_names(one.upload.label for one in uploads)
    files = {names[one.upload.label]: feedback.feedback(bundle, one.result) for one in uploads}
    files[GRADEBOOK] = gradebook(bundle, records, names)
    files[REPORT] = report(bundle, uploads, records)
    if for_canvas := canvas_import(bundle, records):
        files[CANVAS_IMPORT] = for_canvas
    changes = _changes(store.scores, records)
    moved = store.publish(files, {record.key: record.scores for record in records}, keys)

    _say(console, *_summary(uploads, records), *changes)
    _say(console, *(f"Kept a file that was changed by hand as {path}" for path in moved))
    written = [name for name in (GRADEBOOK, CANVAS_IMPORT, REPORT) if name in files]
    _say(console, *(f"Wrote {store.out / name}" for name in (*written, feedback.FOLDER)))


def _summary(uploads: list[Graded], records: list[Record]) -> list[str]:
    statuses = Counter(one.status for one in uploads)
    lines = [", ".join(f"{count} {status}" for status, count in statuses.most_common()) + "."]
    if missing := sum(not record.graded for record in records):
        lines.append(f"No upload from {_count(missing, 'student')} on the roster.")
    if flagged := sum(bool(one.flags) or one.status is not Status.GRADED for one in uploads):
        lines.append(f"A person should look at {_count(flagged, 'upload')}: see the report.")
    if not all(status.is_final for status in statuses):
        lines.append("Where the grader failed the score is not final. The next run tries again.")
    if slow := sum(Flag.TIMED_OUT_BY_CLOCK in one.result.flags for one in uploads):
        lines.append(
            f"The clock stopped code in {_count(slow, 'upload')}. The next run tries again."
        )
    return lines


def _changes(before: Scores, records: list[Record]) -> list[str]:
    def total(scores: dict[str, float]) -> str:
        return f"{sum(scores.values()):g}" if scores else "no upload"

    lines = []
    for record in records:
        old, new = before.get(record.key, record.scores), record.scores
        if old != new:
            moved = [name for name in new | old if old.get(name) != new.get(name)]
            where = f" ({', '.join(moved)})" if old and new else ""
            lines.append(f"  {record.name}: {total(old)} -> {total(new)}{where}")
    if lines:
        return [f"{_count(len(lines), 'score')} changed since the last run:", *lines]
    return ["No score changed since the last run."] if before else []


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _say(console: Console, *lines: str) -> None:
    """Students choose their files' names, so nothing in a line may act as markup or an escape."""
    for line in lines:
        text = "".join(letter if letter.isprintable() else "?" for letter in line)
        with contextlib.suppress(OSError):  # the terminal may have hung up
            console.print(text, markup=False, emoji=False, highlight=False, soft_wrap=True)
