"""What an autograder zip holds: the checks, and each section's data and key."""

import hashlib
import json
import zipfile
from dataclasses import dataclass
from pathlib import Path

from ..errors import UserError
from ..student.env import VARIANTS_FOLDER
from ..student.questions import Question, read_question
from ..student.variant import Variant
from .limits import TimeLimits
from .roster import Student

FORMAT = 1
MANIFEST = "forestlab.json"
VARIANTS = f"files/{VARIANTS_FOLDER}"  # stock otter copies files/ beside the notebook


@dataclass(frozen=True)
class Handout:
    """The lines of the blank notebook, by which a student's own lines are told from ours."""

    lines: list[str]
    open_part: list[str]


@dataclass(frozen=True)
class Bundle:
    activity: str
    title: str
    questions: list[Question]
    variants: dict[str, Variant]  # by section
    handouts: dict[str, Handout]  # by section
    limits: TimeLimits
    preload: list[str]  # the modules that the solution imports
    roster: list[Student]
    digest: str

    @property
    def sections(self) -> list[str]:
        return list(self.variants)

    @classmethod
    def read(cls, path: Path) -> "Bundle":
        """From the zip, or from the folder into which Gradescope has unpacked it."""
        try:
            files = _contents(path)
            manifest = json.loads(files[MANIFEST])
        except FileNotFoundError:
            raise UserError(f"{path} does not exist. `forestlab build` writes it.") from None
        except (OSError, zipfile.BadZipFile, KeyError, ValueError):
            raise UserError(
                f"{path} is not a forestlab autograder. "
                "Give the private/<activity>-<section>/autograder.zip that the build wrote."
            ) from None
        if manifest["format"] != FORMAT:
            raise UserError(f"{path} is from another release. Run `forestlab build` again.")
        activity, sections = manifest["activity"], manifest["handouts"]
        tests = [f"tests/{name}.py" for name in manifest["questions"]]
        digest = hashlib.sha256()
        for name in sorted(files):
            digest.update(name.encode() + hashlib.sha256(files[name]).digest())
        return cls(
            activity=activity,
            title=manifest["title"],
            questions=[read_question(files[test].decode(), test) for test in tests],
            variants={
                section: Variant.from_json(files[f"{VARIANTS}/{activity}-{section}.json"])
                for section in sections
            },
            handouts={section: Handout(**fields) for section, fields in sections.items()},
            limits=TimeLimits(**manifest["limits"]),
            preload=manifest["preload"],
            roster=[Student(**fields) for fields in manifest["roster"]],
            digest=digest.hexdigest(),
        )


def _contents(path: Path) -> dict[str, bytes]:
    if path.is_dir():
        wanted = [path / MANIFEST, *path.glob("tests/*.py"), *path.glob(f"{VARIANTS}/*.json")]
        return {
            file.relative_to(path).as_posix(): file.read_bytes() for file in wanted if file.exists()
        }
    with zipfile.ZipFile(path) as archive:
        archive.getinfo(MANIFEST)  # before unpacking what may be a whole class's uploads
        return {name: archive.read(name) for name in archive.namelist()}
