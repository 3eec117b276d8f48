"""Reads Moodle's download, with names such as `Zoë Marsh_880012_assignsubmission_file`."""

from ...people.matching import name_after_group
from ...people.roster import Roster
from ..uploads import Upload
from .interface import NamedFiles, NameReader, Platform
from .registry import Format


class MoodleNames(NameReader):
    """Reads the name of a student's folder, or of a file that starts with such a name."""

    patterns = (r"(?P<name>.+?)_(?P<user>\d+)_assignsubmission_(file|onlinetext)_?(?P<file>.*)",)

    def make_upload(self, named: NamedFiles, roster: Roster) -> Upload:
        submitter = name_after_group(named.clearest.name, "-", roster)
        return Upload(named.label, Format.MOODLE, named.students_files(), [submitter])


PLATFORM = Platform("Moodle download", name_reader=MoodleNames())
