"""A result for each upload: Gradescope's if this zip gave it, the stored one, or else a new one."""

import hashlib
import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from importlib.metadata import version

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from ..grading.autograder import Autograder
from ..grading.grade import grade
from ..grading.intake import blank, rejected
from ..grading.recall import recall
from ..grading.results import Flag, Result
from ..grading.sealing import BrokenSeal
from ..grading.upload import Rejected, read_upload
from ..sandbox import confine
from ..sandbox.launch import Launcher, launcher
from .exports import Upload
from .formats import Format
from .records import Graded
from .state import digest
from .store import Store
from .terminal import count, say


class Marking:
    def __init__(
        self, autograder: Autograder, store: Store, confined: bool, console: Console
    ) -> None:
        self.autograder = autograder
        self.store = store
        self.confined = confined
        self.console = console
        self.grader = (version("forestlab"), autograder.digest, confined)
        self.keys: set[str] = set()  # of the results to keep
        self.results: dict[str, Result] = {}  # by label
        self.stored = 0
        self.stopping = threading.Event()

    def mark_all(self, uploads: list[Upload], jobs: int, regrade: bool) -> list[Graded]:
        left = uploads if regrade else self._from_gradescope(uploads)
        try:
            if left:
                self._grade_in_parallel(left, jobs, regrade)
        except KeyboardInterrupt:
            done = f"Stopped after {len(self.results)} of {len(uploads)}."
            say(self.console, f"{done} Run the same command to go on from there.")
            raise
        if self.stored:
            say(self.console, f"{self.stored} already graded, and unchanged.")
        if slow := sum(Flag.TIMED_OUT_BY_CLOCK in self.results[one.label].flags for one in left):
            stopped = f"The clock stopped code in {count(slow, 'upload')}."
            say(self.console, f"{stopped} The next run tries again.")
        return [Graded(upload, self.results[upload.label]) for upload in uploads]

    def _from_gradescope(self, uploads: list[Upload]) -> list[Upload]:
        """Gives the uploads that are left to grade."""
        exported = [one for one in uploads if one.source is Format.GRADESCOPE]
        other_zip = broken = 0
        for one in exported:
            try:
                if one.exported and one.exported.grader != self.autograder.digest:
                    other_zip += 1
                elif one.exported:
                    contents = read_upload(one.files)
                    if result := recall(self.autograder, contents, one.submitters, one.exported):
                        self.results[one.label] = result
            except Rejected as rejection:
                self.results[one.label] = rejected(self.autograder, rejection)
            except BrokenSeal:
                broken += 1
                one.flags.append("Its result in the export was changed, or is for other files.")
        left, used = [one for one in uploads if one.label not in self.results], len(self.results)
        if used:
            say(self.console, f"Used the results that this zip gave on Gradescope for {used}.")
        if other_zip:
            graded = f"Gradescope graded {other_zip} with another zip, or another build of this one"
            say(self.console, f"{graded}, so those are graded again.")
        if broken:
            changed = f"The export's result for {broken} was changed, or is for other files"
            say(self.console, f"{changed}, so it is not used.")
        if lacking := len(exported) - used - other_zip - broken:
            say(self.console, f"The export has no final result for {lacking}.")
        # A few that Gradescope failed on must not keep a Mac from the rest of the class.
        if used and not other_zip and self.confined and not confine.landlock_version():
            for one in left:
                self.results[one.label] = blank(self.autograder)
                self.results[one.label].flags[Flag.NOT_RUN] = ""
            return []
        return left

    def _grade_in_parallel(self, uploads: list[Upload], jobs: int, afresh: bool) -> None:
        bar = Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=self.console)
        # The launcher closes before the pool waits, so that no thread waits on a student's code.
        with ThreadPoolExecutor(jobs) as pool, launcher(self.confined, many=True) as workers, bar:
            task = bar.add_task("Grading", total=len(uploads))
            try:
                labels = {pool.submit(self._grade, u, workers, afresh): u.label for u in uploads}
                # Only this thread stores results, so none that an interruption spoils is kept.
                for future in as_completed(labels):
                    result, key, is_stored = future.result()
                    self.results[labels[future]] = result
                    self.keys.add(key)
                    self.stored += is_stored
                    by_clock = Flag.TIMED_OUT_BY_CLOCK in result.flags
                    if key and not is_stored and result.status.is_final and not by_clock:
                        self.store.save(key, result)
                    bar.advance(task)
            finally:
                self.stopping.set()
                pool.shutdown(wait=False, cancel_futures=True)

    def _grade(self, upload: Upload, workers: Launcher, afresh: bool) -> tuple[Result, str, bool]:
        """With the key to store it under, and whether it is stored already."""
        try:
            contents = read_upload(upload.files)
        except Rejected as rejection:
            return rejected(self.autograder, rejection), "", False
        files = {name: hashlib.sha256(content).digest() for name, content in contents.items()}
        key = digest(ascii((self.grader, files, upload.submitters)).encode())
        if not afresh and (stored := self.store.load(key)):
            return stored, key, True
        result = grade(self.autograder, contents, workers, upload.submitters, self._check_stop)
        return result, key, False

    def _check_stop(self, _: Result) -> None:
        if self.stopping.is_set():
            raise CancelledError
