"""Reads Blackboard's download, with names such as `Title_login_attempt_time_trees.ipynb`.

Beside a student's files stands a cover note, `Title_login_attempt_time.txt`, which Blackboard
calls a receipt.
"""

import re

from ...people.matching import login_after_title
from ...people.roster import Roster, Student
from ..times import local_time
from ..uploads import Upload
from .interface import NamedFiles, NameReader, Platform
from .registry import Format

TIME_FORMATS = ["%Y-%m-%d-%H-%M-%S"]
FIRST_LINE = re.compile(r"Name: (?P<name>.+) \((?P<login>\S+)\)")  # of the cover note


class BlackboardNames(NameReader):
    """Takes the student from the cover note if there is one, and else from the files' names."""

    patterns = (r"(?P<name>.+?)_attempt_(?P<time>\d{4}(-\d\d){5})(\.txt|_(?P<file>.+))",)

    def make_upload(self, named: NamedFiles, roster: Roster) -> Upload:
        if said := FIRST_LINE.match(_start_of_cover_note(named)):
            submitter = Student(said["name"], login=said["login"])
        else:
            submitter = login_after_title(named.clearest.name, roster)
        submitted = local_time(named.clearest.time, TIME_FORMATS)
        files = named.students_files()
        return Upload(named.label, Format.BLACKBOARD, files, [submitter], submitted)


def _start_of_cover_note(named: NamedFiles) -> str:
    """Gives the first lines of an upload's cover note, or nothing if none can be read."""
    for text, name in named.names.items():
        if not name.file and text not in named.folder.folders:
            try:
                with named.folder.files[text].open() as stream:
                    return stream.read(300).decode("utf-8-sig", "replace")
            except Exception:  # zipfile has a different error for each kind of damage
                return ""
    return ""


PLATFORM = Platform("Blackboard download", name_reader=BlackboardNames())
