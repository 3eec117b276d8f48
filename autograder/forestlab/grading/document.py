"""Reads a file's bytes as cells: from a notebook, or from a script exported from one."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from ..checking.names import defined_name
from ..model.stamp import VARIANT_HEADING, VARIANT_LINE
from ..sandbox.limits import MB
from .outputs import without_outputs
from .results import Status, printable
from .script import split_script
from .upload import Rejected

MAX_CELLS, MAX_STATEMENTS = 1000, 5000
# Of a file without its outputs. Each bracket costs about 20 times its size once parsed.
MAX_BYTES, MAX_BRACKETS = 25 * MB, 2_000_000


@dataclass(frozen=True)
class SavedCell:
    """One cell of an uploaded document."""

    where: str  # where a student would look for it, such as "cell 12"
    source: str
    is_code: bool
    id: str = ""
    label_kind: str = ""  # what the build made it for: see writing.py

    def defines(self, names: set[str]) -> bool:
        """Whether a line of it starts to define one of these names. It need not be valid Python."""
        return any(defined_name(line) in names for line in self.source.split("\n"))


@dataclass(frozen=True)
class Document:
    """An uploaded notebook or script, as its cells."""

    name: str
    cells: list[SavedCell]
    is_notebook: bool = True
    saved: list[str] = field(default_factory=list)  # the outputs' receipts and trails, still packed

    @property
    def code(self) -> list[str]:
        """The source of each code cell."""
        return [cell.source for cell in self.cells if cell.is_code]

    @property
    def variant(self) -> str:
        """The name of the variant that it began as, by its set-up cell or else its heading."""
        variants = self.variants
        return variants[0] if variants else ""

    @property
    def variants(self) -> list[str]:
        """Every variant that it names. There are several if a set-up cell was pasted in."""
        names = [*self.find_all(VARIANT_LINE), *self.find_all(VARIANT_HEADING, "name")]
        return list(dict.fromkeys(names))

    def find(self, pattern: re.Pattern[str], group: str | int = 1) -> str:
        """Gives the first of `find_all`, or an empty string."""
        found = self.find_all(pattern, group)
        return found[0] if found else ""

    def find_all(self, pattern: re.Pattern[str], group: str | int = 1) -> list[str]:
        """Gives a group of the pattern's first match in each cell.

        Code comes first, since the set-up cell is what the checks really ran on.
        """
        cells = sorted(self.cells, key=lambda cell: not cell.is_code)
        searches = (pattern.search(cell.source) for cell in cells)
        return [found[group] for found in searches if found]


def read_document(name: str, content: bytes) -> Document:
    """Reads a file as a notebook or a script, or raises Rejected.

    It goes by the content, since browsers and students change extensions.
    """
    if content.startswith(b"PK"):
        raise _unreadable(name, "is a zip that is damaged or needs a password")
    if content.startswith(b"%PDF"):
        raise _unreadable(name, "is a PDF, and code in a PDF cannot be run")
    if not content or content.isspace():
        raise _unreadable(name, "is empty")
    slim, saved = without_outputs(content)
    if len(slim) > MAX_BYTES:
        raise _refused(name, f"{MAX_BYTES // MB} MB, not counting outputs")
    if slim.count(b"[") + slim.count(b"{") > MAX_BRACKETS:
        raise _refused(name, f"{MAX_BRACKETS:,} brackets, not counting outputs")
    try:
        notebook = json.loads(slim)
    except (ValueError, RecursionError):
        return _from_text(name, slim.decode("utf-8-sig", errors="replace"))
    return Document(name, _cells_of(name, notebook), saved=saved)


def _unreadable(name: str, cause: str) -> Rejected:
    return Rejected(Status.UNREADABLE, f"{name} {cause}.")


def _refused(name: str, limit: str) -> Rejected:
    return Rejected(Status.REFUSED, f"{name} has more than the limit of {limit}.")


def _cells_of(name: str, notebook: Any) -> list[SavedCell]:
    """Gives the cells of a notebook's parsed JSON, or raises Rejected."""
    # Read by hand because validation rejects notebooks that Colab itself has saved.
    if not isinstance(notebook, dict) or not isinstance(notebook.get("cells"), list):
        raise _unreadable(name, "is not a notebook: it has no cells")
    if len(notebook["cells"]) > MAX_CELLS:
        raise _refused(name, f"{MAX_CELLS} cells")
    return [_cell(f"cell {n}", cell) for n, cell in enumerate(notebook["cells"], 1)]


def _cell(where: str, cell: Any) -> SavedCell:
    """Reads one cell's JSON. A cell with no source becomes an empty text cell."""
    match cell:
        case {"source": list(lines)}:
            source = "".join(line for line in lines if isinstance(line, str))
        case {"source": str(source)}:
            pass
        case _:
            return SavedCell(where, "", False)
    metadata = cell.get("metadata") if isinstance(cell.get("metadata"), dict) else {}
    # Colab's older format keeps a cell's id in its metadata.
    own_id = _text_or_nothing(cell.get("id") or metadata.get("id"))
    label_kind = _text_or_nothing(metadata.get("forestlab"))
    return SavedCell(where, _tidy(source), cell.get("cell_type") == "code", own_id, label_kind)


def _text_or_nothing(value: Any) -> str:
    return printable(value) if isinstance(value, str) else ""


def _tidy(text: str) -> str:
    """Gives text that can be encoded, with only one kind of line end."""
    return text.encode(errors="replace").decode().replace("\r\n", "\n").replace("\r", "\n")


def _from_text(name: str, text: str) -> Document:
    """Reads a file that is not JSON as a script, or raises Rejected with what it is instead."""
    start = text.lstrip()[:200].casefold()
    if start.startswith("<"):
        raise _unreadable(name, "is a web page, and not the notebook itself")
    may_be_script = not name.casefold().endswith(".ipynb") or "grader." in text
    if start.startswith("{") or not may_be_script:
        raise _unreadable(name, "is cut off or damaged: it is not valid JSON")
    if "\0" in text or not (".py" in name.casefold() or VARIANT_LINE.search(text)):
        raise _unreadable(name, "is not a notebook")
    cells = []
    for line, source, is_code in split_script(_tidy(text)):
        cells.append(SavedCell(f"the code that starts on line {line}", source, is_code))
        if len(cells) > MAX_STATEMENTS:
            raise _refused(name, f"{MAX_STATEMENTS} statements")
    return Document(name, cells, is_notebook=False)
