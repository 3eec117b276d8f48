"""How each platform names the files in its download. docs/class.md says where each is from."""

import contextlib
import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum, auto

from ..people.roster import Roster, Student


class Format(StrEnum):
    GRADESCOPE = auto()
    CANVAS = auto()
    MOODLE = auto()
    BLACKBOARD = auto()
    BRIGHTSPACE = auto()
    PLAIN = auto()

    @property
    def described(self) -> str:
        odd = {Format.GRADESCOPE: "Gradescope export", Format.PLAIN: "folder of uploads"}
        return odd.get(self, f"{self.capitalize()} download")


STAFF_FILE = re.compile(
    r"\..*|readme(\..*)?|index\.html|.*\.(csv|tsv|xlsx?|md|toml|lock|yml)", re.IGNORECASE
)

# A student chooses the end of a name, so each pattern takes the platform's first mark in it.
# A match with no `file` is a folder of the student's files, or Blackboard's receipt.
PATTERNS = [
    (
        Format.MOODLE,
        r"(?P<name>.+?)_(?P<user>\d+)_assignsubmission_(file|onlinetext)_?(?P<file>.*)",
    ),
    (
        Format.BLACKBOARD,
        r"(?P<name>.+?)_attempt_(?P<time>\d{4}(-\d\d){5})(\.txt|_(?P<file>.+))",
    ),
    (
        Format.BRIGHTSPACE,
        r"(?P<user>\d+)-\d+ - (?P<name>.+?) - (?P<time>[\w ,.]+? \d{4} \d{3,4}( [AP]M)?)"
        r"( - (?P<file>.+))?",
    ),
    (Format.CANVAS, r"(?P<name>[-\w]*?\D)(?P<user>\d+)_question_\d+_(?P<order>\d+)_(?P<file>.+)"),
    # Under anonymous grading a code stands in place of the name and the id.
    (Format.CANVAS, r"(?P<late>LATE_)?(?P<code>anon_[A-Za-z0-9]{5})_(?P<order>\d+)_(?P<file>.+)"),
    (
        Format.CANVAS,
        r"(?P<name>\w*?)(?P<late>_LATE|_late)?_(?P<user>\d+)_(?P<file>(text|link)\.html)",
    ),
]
# Only this one has no fixed word in it, so that a file which a student named may fit it too.
CANVAS_ID = re.compile(r"(?=(?P<late>_LATE|_late)?_(?P<user>[1-9]\d*)_(?P<order>\d+)_(?P<file>.+))")
TIMES = ["%Y-%m-%d-%H-%M-%S", "%b %d, %Y %I%M %p", "%B %d, %Y %I%M %p", "%d %B, %Y %I%M %p"]
ID_DIGITS = 3  # a shorter number is as likely to be a group's, as in team_1


@dataclass(frozen=True)
class Named:
    """What a file's name says."""

    format: Format
    name: str = ""
    user: str = ""
    code: str = ""
    file: str = ""
    late: str = ""
    time: str = ""
    order: str = ""  # Canvas's id for the file
    is_loose: bool = False  # it fits by its numbers alone
    rivals: tuple[str, ...] = ()  # other numbers in it that may be the student's id

    @property
    def label(self) -> str:
        """The same for all the files of one upload."""
        return self.code or "_".join(filter(None, (self.name, self.user, self.time)))

    @property
    def submitted(self) -> datetime | None:
        text = re.sub(r" (\d{3} [AP]M)$", r" 0\1", self.time)
        for form in TIMES:
            with contextlib.suppress(ValueError, OverflowError):
                return datetime.strptime(text, form).astimezone()
        return None


def read_names(
    names: Collection[str], roster: Roster, asked: Format | None, notes: list[str]
) -> dict[str, Named]:
    """Those that a platform gave. With no format asked for, a name in doubt is left as plain."""
    found = {name: one for name in names if (one := read_name(name, roster, asked))}
    found |= _canvas_in_disguise(found, roster, asked)
    loose = {name: one for name, one in found.items() if one.is_loose}
    if asked or not loose:
        return found
    if _contradict(loose.values()):
        return {name: one for name, one in found.items() if name not in loose}
    known = {name for name, one in loose.items() if roster.having("canvas_id", one.user)}
    if len(found) < len(names):
        doubt = "others beside them do not"
    elif any(student.canvas_id for student in roster):
        doubt = "" if known else "the roster has none of their ids"
    else:
        is_short = any(len(one.user) < ID_DIGITS for one in loose.values())
        doubt = "their ids are very short" if is_short else ""
    if unsure := sorted(loose.keys() - known) if doubt else []:
        notes.append(
            f"Names such as {unsure[0]} look like Canvas's, but {doubt}, so they were read as "
            "plain files. If they are from Canvas, add --format canvas."
        )
    return {name: found[name] for name in found.keys() - unsure}


def _canvas_in_disguise(
    found: dict[str, Named], roster: Roster, asked: Format | None
) -> dict[str, Named]:
    """Reads again the names in a Canvas download that fit a pattern by the student's own part."""
    plainly_canvas = sum(one.is_loose for one in found.values())
    is_mostly_canvas = 2 * plainly_canvas >= len(found)
    again = {}
    for name, one in found.items() if asked in (None, Format.CANVAS) else ():
        loose = _read_canvas_ids(name, roster)
        if loose and not one.is_loose and len(loose.file) > len(one.file):
            is_known = roster.having("canvas_id", loose.user)
            if is_mostly_canvas or is_known:
                again[name] = loose
    return again


def read_name(name: str, roster: Roster, asked: Format | None) -> Named | None:
    fitting = [
        Named(kind, **match.groupdict(""))  # type: ignore[arg-type]
        for kind, pattern in PATTERNS
        if asked in (None, kind) and (match := re.fullmatch(pattern, name))
    ]
    if fitting:
        return max(fitting, key=lambda one: len(one.file))  # the platform's part ends soonest
    return _read_canvas_ids(name, roster) if asked in (None, Format.CANVAS) else None


def _read_canvas_ids(name: str, roster: Roster) -> Named | None:
    readings = {
        match["order"] + match["file"]: (name[: match.start()], match.groupdict(""))
        for match in reversed(list(CANVAS_ID.finditer(name)))  # so that `_LATE` is not a name
        if re.fullmatch(r"[^ .]*", name[: match.start()])
    }
    # A group's name may end in a number, and a file's name may start with one.
    every = list(readings.values())[::-1]
    best = [one for one in every if roster.having("canvas_id", one[1]["user"])]
    best = best or [one for one in every if len(one[1]["user"]) >= ID_DIGITS] or every
    if not best:
        return None
    rivals = tuple(fields["user"] for _, fields in best[1:])
    return Named(Format.CANVAS, best[0][0], **best[0][1], is_loose=True, rivals=rivals)


def _contradict(files: Collection[Named]) -> bool:
    """In Canvas an id has one name, and a file's id one owner. Dates and years are shared."""
    people, owners = {(one.user, one.name) for one in files}, {(f.order, f.user) for f in files}
    return len(dict(people)) < len(people) or len(dict(owners)) < len(owners)


def owner(named: Named, receipt: str, roster: Roster) -> list[Student]:
    """Whom a download's file names. `receipt` is the start of Blackboard's own text file."""
    if named.format is Format.CANVAS:
        user = "" if named.rivals else named.user
        return [Student(named.name, canvas_id=user)] if named.user else []
    if named.format is Format.BLACKBOARD:
        if said := re.match(r"Name: (.+) \((\S+)\)", receipt):
            return [Student(said[1], login=said[2])]
        # Both the assignment's title and the login may hold underscores.
        people = [Student(login=ending) for ending in _endings(named.name, "_")]
        return [next(filter(roster.find, people), people[-1])]
    # A group's name may come first.
    apart = " - " if named.format is Format.BRIGHTSPACE else "-"
    people = [Student(ending) for ending in _endings(named.name, apart)]
    return [next(filter(roster.find, people), people[0])]


def _endings(text: str, apart: str) -> list[str]:
    pieces = text.split(apart)
    return [apart.join(pieces[start:]) for start in range(len(pieces))]
