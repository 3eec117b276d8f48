"""Lists the course platforms. Each is loaded only when it is used, to keep start-up quick."""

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
    PLAIN = auto()  # a folder of uploads that came from no platform

    @property
    def platform(self) -> "Platform":
        """The platform that this value stands for."""
        return import_module(f".{self}", __package__).PLATFORM


@cache
def name_readers(asked: Format | None = None) -> list["NameReader"]:
    """Gives the readers that tell from a file's name which student handed it in.

    They are every platform's, in the order of `Format`, or only that of the one asked for.
    """
    formats = [asked] if asked else list(Format)
    return [one.platform.name_reader for one in formats if one.platform.name_reader]


def export_readers() -> list["ExportReader"]:
    """Gives the reader of each platform whose download comes with metadata."""
    return [one.platform.export_reader for one in Format if one.platform.export_reader]


def import_writers() -> list["ImportWriter"]:
    """Gives the writer of each platform that imports marks from a file."""
    return [one.platform.import_writer for one in Format if one.platform.import_writer]
