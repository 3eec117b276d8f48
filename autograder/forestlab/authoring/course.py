"""course.toml, and where a course's sources are."""

import difflib
import re
import tomllib
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, field_validator

from ..errors import UserError
from ..sandbox.limits import GRADESCOPE_SECONDS, TimeLimits

CONFIG = "course.toml"
SOURCES = ("activity.py", "activity.ipynb")
ALL = "all"  # the autograder for every section is named as if it were one
NAME = re.compile(r"[A-Za-z0-9]([A-Za-z0-9_.-]{0,38}[A-Za-z0-9])?")
GITHUB = re.compile(
    r"(?:https?://)?(?:www\.)?github\.com/([\w.-]+/[\w.-]+?)(?:\.git)?"
    r"(?:/(?:tree|blob)/([\w./%-]+?))?/?",
    re.IGNORECASE,
)
EXAMPLES = {
    "name": 'name = "Machine learning"',
    "sections": 'sections = ["A1", "B1"]',
    "activities": 'activities = ["trees"]',
    "publish_url": 'publish_url = "https://github.com/OWNER/REPOSITORY/tree/main/notebooks"',
    "roster": 'roster = "roster.csv"',
    "makeup": 'makeup = ["MK1"]',
    "assignments": '[assignments.trees-short] on a line of its own, then activity = "trees"',
    "activity": 'activity = "trees", under [assignments.trees-short]',
    "parts": "parts = [1, 2, 3], under [assignments.trees-short]",
    "points": "points = { q1a = 2 }, under [assignments.trees-short]",
    "scaffold": 'scaffold = "none", under [assignments.trees-short]',
    "limits": "[limits] on a line of its own, then cell_seconds = 30",
    "cell_seconds": "cell_seconds = 30, under [limits]",
    "total_seconds": "total_seconds = 540, under [limits]",
}
Seconds = Annotated[float, Field(ge=1, le=7200, strict=True)]


def bundled() -> Path:
    """The folder that holds the shipped solutions/ and data/: in the wheel, or in a checkout."""
    package = Path(__file__).parents[1]
    return package / "bundled" if (package / "bundled").is_dir() else package.parents[1]


class Limits(BaseModel):
    model_config = ConfigDict(extra="forbid")
    cell_seconds: Seconds = TimeLimits.cell_seconds
    total_seconds: Seconds = TimeLimits.total_seconds

    @field_validator("total_seconds")
    @classmethod
    def _within_gradescopes(cls, seconds: float) -> float:
        if seconds > GRADESCOPE_SECONDS:
            raise ValueError(
                f"give at most {GRADESCOPE_SECONDS}, as Gradescope stops a grader after 40 minutes "
                "and then gives 0"
            )
        return seconds


class Cut(BaseModel):
    """A table under [assignments]."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True)
    activity: str = ""
    parts: list[int] | None = Field(None, min_length=1)
    sections: list[str] | None = Field(None, min_length=1)
    points: dict[str, Annotated[float, Field(gt=0, lt=1e6, strict=True)]] = {}
    scaffold: Annotated[Literal["full", "none"], BeforeValidator(lambda v: str(v).lower())] = "full"


class Config(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True)
    name: str = Field("Machine learning", min_length=1, max_length=200)
    sections: list[str] = Field(min_length=1)
    makeup: list[str] = []
    activities: list[str] | None = None
    assignments: dict[str, Cut] = {}
    publish_url: str = ""
    roster: str = ""
    limits: Limits = Limits()

    @field_validator("sections", "makeup", "activities", "assignments")
    @classmethod
    def _fit_for_file_names(cls, names: Any) -> Any:
        seen = set()
        for name in names:
            if not NAME.fullmatch(name):
                raise ValueError(
                    f"{name!r} goes into file names, so it must be at most 40 letters, digits, "
                    "hyphens, dots or underscores, with no spaces"
                )
            if name.casefold() == ALL:
                raise ValueError(f"{name!r} is kept for the autograder of all sections")
            if name.casefold() in seen:
                raise ValueError(f"{name!r} is there twice")
            seen.add(name.casefold())
        return names

    @field_validator("publish_url")
    @classmethod
    def _on_github(cls, url: str) -> str:
        if url and not GITHUB.fullmatch(url):
            raise ValueError("Colab can open only a public GitHub folder; give its address")
        return url


@dataclass(frozen=True)
class Assignment:
    """What is handed out under one name: an activity, whole or cut."""

    name: str
    activity: str
    sections: tuple[str, ...]
    parts: tuple[int, ...] = ()  # none for all
    points: dict[str, float] = field(default_factory=dict)
    scaffold: str = "full"


@dataclass(frozen=True)
class Course:
    root: Path  # holds course.lock
    config: Config
    assignments: list[Assignment]

    def editions(
        self, names: list[str] | None = None, sections: list[str] | None = None
    ) -> list[tuple[Assignment, str]]:
        """For these assignments, or activities, and sections. Make-up variants come with any."""
        known = [name for one in self.assignments for name in (one.name, one.activity)]
        names = pick(names, list(dict.fromkeys(known)), "--activity")
        sections = pick(sections, [*self.sections, *self.config.makeup], "--section")
        pairs = [
            (one, section)
            for one in self.assignments
            if {one.name, one.activity} & {*names}
            and {*one.sections, *self.config.makeup} & {*sections}
            for section in (*(own for own in one.sections if own in sections), *self.config.makeup)
        ]
        if not pairs:
            raise UserError(f"No such assignment is handed out to {', '.join(sections)}.")
        return pairs

    @property
    def sections(self) -> list[str]:
        return self.config.sections

    @property
    def time_limits(self) -> TimeLimits:
        return TimeLimits(**self.config.limits.model_dump())

    @property
    def github_path(self) -> str:
        """OWNER/REPOSITORY/blob/BRANCH/FOLDER of the published notebooks, or nothing."""
        found = GITHUB.fullmatch(self.config.publish_url)
        return f"{found[1]}/blob/{found[2] or 'main'}" if found else ""

    def folder_of(self, activity: str) -> Path:
        return available(self.root)[activity]

    @property
    def data_folders(self) -> list[Path]:
        return [self.root / "data", bundled() / "data"]


def load_course(folder: Path, out: Path | None = None, sections: list[str] | None = None) -> Course:
    """With no course.toml: the bundled activities for A1, B1 and `sections`, locked in `out`."""
    path = folder / CONFIG
    if path.exists():
        root, config = folder, _validate(_read(path), CONFIG)
    else:
        for near in folder.glob("[Cc]ourse.[Tt][Oo][Mm][Ll]*"):
            raise UserError(f"There is a {near.name} here, but no {CONFIG}. Rename it to that.")
        root = out or folder
        named = {name.casefold(): name for name in (*(sections or ()), "A1", "B1")}
        config = _validate({"sections": sorted(named.values())}, "--section")
    return Course(root, config, _assignments(root, config))


def _assignments(root: Path, config: Config) -> list[Assignment]:
    known, cuts = list(available(root)), {name.casefold() for name in config.assignments}
    whole = config.activities
    if whole is None:
        whole = [
            name for name in _folders(root / "solutions") or known if name.casefold() not in cuts
        ]
    names = pick(whole, known, f"{CONFIG}, activities") if whole else []
    made = [Assignment(name, name, tuple(config.sections)) for name in names]
    for name, cut in config.assignments.items():
        where = f"{CONFIG}, assignments.{name}"
        [activity] = pick([cut.activity or name], known, f"{where}.activity")
        sections = tuple(pick(cut.sections, config.sections, f"{where}.sections"))
        parts = tuple(sorted(set(cut.parts or ())))
        made.append(Assignment(name, activity, sections, parts, cut.points, cut.scaffold))
    if not made:
        raise UserError(f"{CONFIG}: nothing is handed out. Add {EXAMPLES['activities']}.")
    files = [f"{one.name}-{end}" for one in made for end in (*one.sections, *config.makeup, ALL)]
    for name, count in Counter(map(str.casefold, files)).items():
        if count > 1:
            raise UserError(
                f"{CONFIG}: two things would be built as {name}. Give each assignment a name that "
                "is not in `activities`, and each make-up variant one that is not in `sections`."
            )
    return made


def pick(wanted: list[str] | None, known: list[str], where: str) -> list[str]:
    """The names asked for, as `known` spells them; all of them if none was asked for."""
    spelling = {name.casefold(): name for name in known}
    for name in wanted or ():
        if name.casefold() not in spelling:
            raise UserError(
                f"{where}: there is no {name!r}. Choose from {', '.join(known)}, or add it to the "
                "course."
            )
    return list(dict.fromkeys(spelling[name.casefold()] for name in wanted or known))


def _folders(solutions: Path) -> dict[str, Path]:
    files = (file for name in SOURCES for file in solutions.glob(f"*/{name}"))
    return {file.parent.name: file.parent for file in sorted(files)}


def available(root: Path) -> dict[str, Path]:
    return _folders(bundled() / "solutions") | _folders(root / "solutions")


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from None


def _read(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        return _plain_keys(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        found = re.search(r"line (\d+)", str(error))
        line = text.split("\n")[int(found[1]) - 1].strip() if found else ""
        example = EXAMPLES.get(line.split("=")[0].strip().casefold(), EXAMPLES["sections"])
        raise UserError(
            f"{CONFIG} is not valid TOML: {error}.\n    {line}\n"
            f"Text goes in straight quotes, as in {example}; a comment starts with #; "
            "a path takes forward slashes."
        ) from None


def _plain_keys(table: dict[str, Any], are_names: bool = False) -> dict[str, Any]:
    """The names of assignments and of questions stay as they are written."""
    plain: dict[str, Any] = {}
    for key, value in table.items():
        name = key if are_names else key.casefold().replace("-", "_")
        if name in plain:
            raise UserError(f"{CONFIG}, {key}: this key is there twice. Keep one.")
        holds_names = not are_names and name in ("assignments", "points")
        plain[name] = _plain_keys(value, holds_names) if isinstance(value, dict) else value
    return plain


def _validate(table: dict[str, Any], where: str) -> Config:
    try:
        return Config.model_validate(table)
    except ValidationError as error:
        raise UserError("\n".join(_explain(item, where) for item in error.errors())) from None


def _explain(problem: Any, where: str) -> str:
    keys = [part for part in problem["loc"] if isinstance(part, str)]
    key, message = keys[-1], problem["msg"]
    message = (message[0].lower() + message[1:]).removeprefix("value error, ")
    if problem["type"] == "extra_forbidden":
        near = difflib.get_close_matches(key, EXAMPLES, 1)
        if not near:
            message = f"there is no such key. Remove it, or use one of {', '.join(EXAMPLES)}"
        elif near[0] != key:
            key, message = near[0], f"there is no such key. Did you mean {near[0]}"
        else:
            message = "this key is in the wrong place. The course's own keys go above every [table]"
    elif problem["type"] == "missing":
        message = "this key is missing"
    stop = "?" if "Did you mean" in message else "."
    example = f" For example: {EXAMPLES[key]}" if key in EXAMPLES else ""
    return f"{where}, {'.'.join(keys)}: {message}{stop}{example}"
