"""The output folder: the results so far, and which of the files there are ours to replace."""

import contextlib
import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import TypeAdapter

from ..errors import UserError
from ..grading.autograder import Autograder
from ..grading.results import Result
from .state import STATE_FILE, STATE_FOLDER, Remembered, digest, read_state

_RESULT = TypeAdapter(Result)


@contextlib.contextmanager
def open_store(out: Path, autograder: Autograder, outputs: Iterable[str]) -> Iterator["Store"]:
    """Refuses, before any grading, a folder in which `outputs` would replace other work."""
    for name in () if (out / STATE_FILE).exists() else outputs:
        if os.path.lexists(out / name):
            raise UserError(
                f"{out / name} exists, and grade-class did not write it. "
                "Move it, or give another --out."
            )
    is_new = not out.exists()
    (out / STATE_FOLDER / "results").mkdir(parents=True, exist_ok=True)
    # Marks and names stay out of git, but a folder that was there before is not ours to hide.
    ((out if is_new else out / STATE_FOLDER) / ".gitignore").write_text("*\n")
    try:
        held = FileLock(out / STATE_FOLDER / "lock").acquire(timeout=0)
    except Timeout:
        raise UserError(f"Another grade-class is writing to {out}. Wait for it to end.") from None
    with held:
        yield Store(out, [f"{autograder.activity}-{section}" for section in autograder.sections])


class Store:
    def __init__(self, out: Path, grades: list[str]) -> None:
        self.out, self.results, self.state = out, out / STATE_FOLDER / "results", read_state(out)
        if self.state.written and set(grades).isdisjoint(self.state.grades):
            raise UserError(
                f"{out} holds the results for {', '.join(self.state.grades)}. "
                "Give each assignment its own --out."
            )
        self.state.grades = grades
        self._save_state()

    def load(self, key: str) -> Result | None:
        with contextlib.suppress(OSError, ValueError):
            return _RESULT.validate_python(json.loads((self.results / f"{key}.json").read_bytes()))
        return None

    def save(self, key: str, result: Result) -> None:
        self._replace(self.results / f"{key}.json", json.dumps(asdict(result)).encode())

    def number(self, labels: Iterable[str]) -> dict[str, int]:
        """An upload keeps its number, and one that is removed leaves a gap."""
        numbers = self.state.numbers
        # In the order of their names, the numbers would give the groups away.
        for label in sorted(labels, key=lambda label: digest(label.encode())):
            numbers.setdefault(label, len(numbers) + 1)
        return numbers

    def publish(self, files: dict[str, bytes], state: Remembered, keys: set[str]) -> list[Path]:
        """Makes `files` the outputs. Returns where it moved those that someone else changed."""
        moved, written = [], self.state.written
        try:
            for name in sorted(written.keys() | files.keys()):
                target = self.out / name
                if target.exists():
                    ours = (written.get(name), name in files and digest(files[name]))
                    if digest(target.read_bytes()) not in ours:
                        moved.append(move_aside(target, "edited"))
                if name in files:
                    target.parent.mkdir(exist_ok=True)
                    self._replace(target, files[name])
                    written[name] = digest(files[name])
                else:
                    target.unlink(missing_ok=True)
                    del written[name]
            self.state, state.written = state, written
        finally:
            self._save_state()
        for file in self.results.iterdir():
            if file.stem not in keys:
                file.unlink()
        return moved

    def _save_state(self) -> None:
        self._replace(self.out / STATE_FILE, json.dumps(asdict(self.state)).encode())

    def _replace(self, target: Path, content: bytes) -> None:
        """An interruption leaves the old file or the new, never half of one."""
        partial = self.results / "partial"
        partial.write_bytes(content)
        partial.replace(target)


def move_aside(path: Path, word: str) -> Path:
    number = 1
    while (aside := path.with_stem(f"{path.stem}-{word}-{number}")).exists():
        number += 1
    return path.rename(aside)
