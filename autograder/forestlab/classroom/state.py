"""What an output folder remembers of the last run."""

import csv
import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from ..errors import UserError

STATE_FOLDER = ".forestlab"
STATE_FILE = f"{STATE_FOLDER}/state.json"
GRADEBOOK, CANVAS_IMPORT = "gradebook.csv", "canvas.csv"


@dataclass
class Remembered:
    grades: list[str] = field(default_factory=list)  # such as "trees-A1"
    written: dict[str, str] = field(default_factory=dict)  # each of our files' digest
    lines: dict[str, dict[str, str]] = field(default_factory=dict)  # the gradebook, by student
    numbers: dict[str, int] = field(default_factory=dict)  # of every upload there has been
    title: str = ""
    possible: float | None = None
    adjustments: str = ""  # the digest of the file that went into `lines`


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def read_state(out: Path) -> Remembered:
    if not (out / STATE_FILE).exists():
        return Remembered()
    try:
        fields = json.loads((out / STATE_FILE).read_bytes())
        if "scores" in fields:
            fields |= _from_format_1(out, fields)
        return TypeAdapter(Remembered).validate_python(fields)
    except (ValueError, TypeError, LookupError):
        raise UserError(f"{out / STATE_FILE} is damaged. Give another --out.") from None


def _from_format_1(out: Path, fields: dict[str, Any]) -> dict[str, Any]:
    """It kept only scores. The rest is in its files, where nobody has edited those."""

    def ours(name: str) -> list[dict[str, str]]:
        content = (out / name).read_bytes() if (out / name).exists() else b""
        is_ours = digest(content) == fields["written"].get(name)
        return list(csv.DictReader(content.decode("utf-8-sig").splitlines())) if is_ours else []

    def bare(key: str, scores: dict[str, float]) -> dict[str, str]:
        kind, _, value = key.partition(" ")
        marks = {name: f"{score:g}" for name, score in scores.items()}
        total = f"{sum(scores.values()):g}" if scores else ""
        return {"name": value, kind: value, **marks, "total": total}

    scores = fields["scores"]
    lines = ours(GRADEBOOK) or [bare(*item) for item in scores.items()]
    title, possible = list(rows[0].items())[-1] if (rows := ours(CANVAS_IMPORT)) else ("", None)
    title = title or ", ".join(fields["grades"])
    return {"lines": dict(zip(scores, lines, strict=True)), "title": title, "possible": possible}
