"""Says where in an author's files something stands, for messages about it."""

import bisect
from dataclasses import dataclass
from pathlib import Path


def shown(path: Path) -> str:
    """Gives a source's path as an author knows it: from the course's folder."""
    places = [at for at, part in enumerate(path.parts) if part == "solutions"]
    return Path(*path.parts[max(places, default=0) :]).as_posix()


@dataclass(frozen=True)
class SourceFile:
    """An activity's activity.py or activity.ipynb."""

    path: Path
    # The lines of an .ipynb are numbered right through. These are the numbers that start its cells.
    cell_starts: tuple[int, ...] = ()

    @property
    def folder(self) -> Path:
        return self.path.parent

    def where(self, line: int) -> str:
        """Names the file and the line, and in an .ipynb also the cell."""
        if not self.cell_starts:
            return f"{shown(self.path)}, line {line}"
        cell = bisect.bisect(self.cell_starts, line)
        return f"{shown(self.path)}, cell {cell}, line {line - self.cell_starts[cell - 1] + 1}"
