"""The output folder: the results so far, and which of the files there are ours to replace."""

import contextlib
import hashlib
import json
import os
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from ..errors import UserError
from ..grading.bundle import Bundle
from ..grading.results import Result

STATE_FOLDER = ".forestlab"

_RESULT = TypeAdapter(Result)

Scores = dict[str, dict[str, float]]  # by student, then by question


class Store:
    def __init__(self, out: Path, bundle: Bundle, outputs: Iterable[str]) -> None:
        """Refuses, before any grading, a folder in which `outputs` would replace other work."""
        self.out = out
        self.results = out / STATE_FOLDER / "results"
        self.state_file = out / STATE_FOLDER / "state.json"
        state = _read(self.state_file) or {}
        self.written: dict[str, str] = state.get("written", {})  # each file's digest
        self.scores: Scores = state.get("scores", {})
        self.grades = [f"{bundle.activity}-{section}" for section in bundle.sections]

        if self.written and set(self.grades).isdisjoint(state.get("grades", self.grades)):
            raise UserError(
                f"{out} holds the results for {', '.join(state['grades'])}. "
                "Give each assignment its own --out."
            )
        for name in () if self.state_file.exists() else outputs:
            if os.path.lexists(out / name):
                raise UserError(
                    f"{out / name} exists, and grade-class did not write it. "
                    "Move it, or give another --out."
                )
        is_new = not out.exists()
        self.results.mkdir(parents=True, exist_ok=True)
        # Marks and names stay out of git, but a folder that was there before is not ours to hide.
        ((out if is_new else out / STATE_FOLDER) / ".gitignore").write_text("*\n")
        self._save_state()

    def load(self, key: str) -> Result | None:
        with contextlib.suppress(ValueError):
            return _RESULT.validate_python(_read(self.results / f"{key}.json"))
        return None

    def save(self, key: str, result: Result) -> None:
        self._replace(self.results / f"{key}.json", json.dumps(asdict(result)).encode())

    def publish(self, files: dict[str, bytes], scores: Scores, keys: set[str]) -> list[Path]:
        """Makes `files` the outputs. Returns where it moved those that someone else changed."""
        moved = []
        try:
            for name in sorted(self.written.keys() | files.keys()):
                target = self.out / name
                if target.exists():
                    ours = (self.written.get(name), name in files and _digest(files[name]))
                    if _digest(target.read_bytes()) not in ours:
                        moved.append(_move_aside(target))
                if name in files:
                    target.parent.mkdir(exist_ok=True)
                    self._replace(target, files[name])
                    self.written[name] = _digest(files[name])
                else:
                    target.unlink(missing_ok=True)
                    del self.written[name]
            self.scores = scores
        finally:
            self._save_state()
        for file in self.results.iterdir():
            if file.stem not in keys:
                file.unlink()
        return moved

    def _save_state(self) -> None:
        state = {"grades": self.grades, "written": self.written, "scores": self.scores}
        self._replace(self.state_file, json.dumps(state).encode())

    def _replace(self, target: Path, content: bytes) -> None:
        """An interruption leaves the old file or the new, never half of one."""
        partial = self.results / f"{os.getpid()}.partial"
        partial.write_bytes(content)
        partial.replace(target)


def _read(path: Path) -> dict[str, Any] | None:
    with contextlib.suppress(OSError, ValueError):
        if isinstance(content := json.loads(path.read_bytes()), dict):
            return content
    return None


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _move_aside(path: Path) -> Path:
    number = 1
    while (aside := path.with_stem(f"{path.stem}-edited-{number}")).exists():
        number += 1
    return path.rename(aside)
