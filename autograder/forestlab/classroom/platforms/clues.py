"""Holds what is known of a class before its download is read."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...people.roster import Roster
from .registry import Format, name_readers


@dataclass(frozen=True)
class Clues:
    """The facts by which the name of a file or folder says whose it is."""

    sections: Sequence[str]
    roster: Roster
    asked: Format | None  # what staff gave as --format

    def is_a_students(self, name: str) -> bool:
        """Whether the roster, or the way that any platform names uploads, makes it a student's."""
        if self.roster.look_up(name):
            return True
        readings = (reader.read_name(name, self.roster) for reader in name_readers())
        return any(reading and not reading.is_loose for reading in readings)

    def is_section(self, name: str) -> bool:
        """Whether it is a section's name, in any case."""
        return any(name.casefold() == section.casefold() for section in self.sections)
