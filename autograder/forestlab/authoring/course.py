"""course.toml, and where a course's sources are."""

import difflib
import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from ..errors import UserError
from ..sandbox.limits import GRADESCOPE_SECONDS, TimeLimits

CONFIG = "course.toml"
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


class Config(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True)
    name: str = Field("Machine learning", min_length=1, max_length=200)
    sections: list[str] = Field(min_length=1)
    activities: list[str] | None = Field(None, min_length=1)
    publish_url: str = ""
    roster: str = ""
    limits: Limits = Limits()

    @field_validator("sections", "activities")
    @classmethod
    def _fit_for_file_names(cls, names: list[str]) -> list[str]:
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
class Course:
    root: Path  # holds course.lock
    config: Config
    activities: list[str]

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
        return _available(self.root)[activity]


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
    available = list(_available(root))
    wanted = config.activities or _folders(root / "solutions") or available
    return Course(root, config, pick(list(wanted), available, f"{CONFIG}, activities"))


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
    return {file.parent.name: file.parent for file in sorted(solutions.glob("*/activity.py"))}


def _available(root: Path) -> dict[str, Path]:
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


def _plain_keys(table: dict[str, Any]) -> dict[str, Any]:
    plain: dict[str, Any] = {}
    for key, value in table.items():
        name = key.casefold().replace("-", "_")
        if name in plain:
            raise UserError(f"{CONFIG}, {key}: this key is there twice. Keep one.")
        plain[name] = _plain_keys(value) if isinstance(value, dict) else value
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
            message = "this key is in the wrong place. Only the time limits go below [limits]"
    elif problem["type"] == "missing":
        message = "this key is missing"
    stop = "?" if "Did you mean" in message else "."
    example = f" For example: {EXAMPLES[key]}" if key in EXAMPLES else ""
    return f"{where}, {'.'.join(keys)}: {message}{stop}{example}"
