"""Lists the platforms. The command line imports this, so each is loaded only when it is used."""

from enum import StrEnum, auto
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .interface import ExportReader, ImportWriter, NameReader, Platform


class Format(StrEnum):
    """A value of `--format`, which is also the name of a platform's module in this package."""

    GRADESCOPE = auto()
    CANVAS = auto()
    MOODLE = auto()
    BLACKBOARD = auto()
    BRIGHTSPACE = auto()
    PLAIN = auto()

    @property
    def platform(self) -> "Platform":
        """The platform that this value stands for."""
        return import_module(f".{self}", __package__).PLATFORM


@cache
def name_readers(asked: Format | None = None) -> list["NameReader"]:
    """Gives the readers of file names: every platform's, or only that of the one asked for."""
    formats = [asked] if asked else list(Format)
    return [one.platform.names for one in formats if one.platform.names]


def export_readers() -> list["ExportReader"]:
    """Gives the reader of each platform whose download comes with metadata."""
    return [one.platform.exports for one in Format if one.platform.exports]


def import_writers() -> list["ImportWriter"]:
    """Gives the writer of each platform that imports marks from a file."""
    return [one.platform.imports for one in Format if one.platform.imports]
