"""What a build made of each edition, kept so that the next build can skip what is current."""

import contextlib
import hashlib
import os
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

from .course import Assignment, Course
from .files import PACKAGE
from .lock import Entry, Lock

FOLDER = ".built"  # under private/


class Built(BaseModel):
    """An edition that has been proved. Every file that a build writes is made from these."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")
    fingerprint: str
    seeds: dict[str, Entry]
    student: bytes
    solution: bytes
    autograder: bytes  # for this section alone
    sheet: dict[str, Any]  # what the answer sheet shows
    notes: list[str]  # for the author


def fingerprint(course: Course, assignment: Assignment, section: str) -> str:
    """Of all that an edition is made from, but for its seeds."""
    config = course.config
    settings = config.name, config.publish_url, config.limits, section, section in config.makeup
    folders = course.folder_of(assignment.activity), *course.data_folders
    made_from = settings, replace(assignment, sections=()), *map(_digest, folders), _environment()
    return hashlib.sha256(ascii(made_from).encode()).hexdigest()


def load_current(path: Path, wanted: str, lock: Lock, activity: str, section: str) -> Built | None:
    with contextlib.suppress(OSError, ValueError):
        built = Built.model_validate_json(path.read_bytes())
        locked = lock.seeds.get(activity, {}).get(section, {})
        if built.fingerprint == wanted and all(locked.get(d) == e for d, e in built.seeds.items()):
            return built
    return None


@cache
def _environment() -> tuple[str, str, list[str]]:
    """Python, this package's own files, and each installed library's version."""
    folders = (folder for folder in sys.path if os.path.isdir(folder))
    names = (name for folder in folders for name in os.listdir(folder))
    libraries = sorted(name for name in names if name.endswith((".dist-info", ".egg-info")))
    return sys.version, _digest(PACKAGE, "bundled"), libraries


def _digest(folder: Path, *left_out: str) -> str:
    digest = hashlib.sha256()
    for root, folders, names in os.walk(folder, followlinks=True):
        skipped = ("__pycache__", *left_out)
        folders[:] = sorted(name for name in folders if name[0] != "." and name not in skipped)
        for path in (Path(root, name) for name in sorted(names) if name[0] != "."):
            content = path.read_bytes() if path.is_file() else b""
            digest.update(os.fsencode(path.relative_to(folder)) + hashlib.sha256(content).digest())
    return digest.hexdigest()
