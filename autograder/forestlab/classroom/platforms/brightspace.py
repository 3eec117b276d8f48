"""Reads Brightspace's download, with names such as `51-77 - Zoë Marsh - Oct 5, 2026 252 PM`."""

import re

from ...people.matching import name_after_group
from ...people.roster import Roster
from ..times import local_time
from ..uploads import Upload
from .interface import NamedFiles, NameReader, Platform
from .registry import Format

TIME_FORMATS = ["%b %d, %Y %I%M %p", "%B %d, %Y %I%M %p", "%d %B, %Y %I%M %p"]


class BrightspaceNames(NameReader):
    """Reads the name of a student's folder, or of a file that starts with such a name."""

    patterns = (
        r"(?P<user>\d+)-\d+ - (?P<name>.+?) - (?P<time>[\w ,.]+? \d{4} \d{3,4}( [AP]M)?)"
        r"( - (?P<file>.+))?",
    )

    def make_upload(self, named: NamedFiles, roster: Roster) -> Upload:
        name = named.clearest
        # Without its zero, 112 PM would be read as two minutes past eleven.
        time = re.sub(r" (\d{3} [AP]M)$", r" 0\1", name.time)
        return Upload(
            named.label,
            Format.BRIGHTSPACE,
            named.students_files(),
            submitters=[name_after_group(name.name, " - ", roster)],
            submitted=local_time(time, TIME_FORMATS),
            account=named.label.rpartition("_")[0],  # the label without its time
        )


PLATFORM = Platform("Brightspace download", name_reader=BrightspaceNames())
