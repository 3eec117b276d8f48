"""A file's bytes as cells: from a notebook, or from a script that was exported from one."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from ..checking.packing import PACKED
from ..model.stamp import VARIANT_HEADING, VARIANT_LINE
from ..sandbox.limits import MB
from .results import Status, printable
from .script import split_script
from .upload import Rejected

MAX_CELLS, MAX_STATEMENTS = 1000, 5000
# Of a file without its outputs. Each bracket costs about 20 times its size once parsed.
MAX_BYTES, MAX_BRACKETS = 25 * MB, 2_000_000
MAX_SAVED = 2000  # receipts and trails


@dataclass(frozen=True)
class Cell:
    label: str  # where a student would look for it, such as "cell 12"
    source: str
    is_code: bool
    id: str = ""
    label_kind: str = ""  # what the build made it for: see writing.py


@dataclass(frozen=True)
class Document:
    name: str
    cells: list[Cell]
    is_notebook: bool = True
    saved: list[str] = field(default_factory=list)  # by checks in their outputs, still packed

    @property
    def variant(self) -> str:
        """Which handout this began as: by its set-up cell, or failing that by its heading."""
        return next(iter(self.variants), "")

    @property
    def variants(self) -> list[str]:
        """Every handout that it names. There are several if a set-up cell was pasted in."""
        names = [*self.find_all(VARIANT_LINE), *self.find_all(VARIANT_HEADING, "name")]
        return list(dict.fromkeys(names))

    def find(self, pattern: re.Pattern[str], group: str | int = 1) -> str:
        return next(iter(self.find_all(pattern, group)), "")

    def find_all(self, pattern: re.Pattern[str], group: str | int = 1) -> list[str]:
        """In code first, since the set-up cell is what the checks really ran on."""
        cells = sorted(self.cells, key=lambda cell: not cell.is_code)
        return [found[group] for cell in cells if (found := pattern.search(cell.source))]


def read_document(name: str, content: bytes) -> Document:
    """Goes by content, since browsers and students change extensions."""
    if content.startswith(b"PK"):
        raise _unreadable(name, "is a zip that is damaged or needs a password")
    if content.startswith(b"%PDF"):
        raise _unreadable(name, "is a PDF, and code in a PDF cannot be run")
    if not content or content.isspace():
        raise _unreadable(name, "is empty")
    slim, saved = _without_outputs(content)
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


_IS_OBJECT = re.compile(rb"(?:\xef\xbb\xbf)?\s*\{")
_UNUSED = re.compile(rb'"(?:outputs|attachments|widgets)"\s*:\s*(?=[\[{])')
_TO_BRACKET = re.compile(rb'(?:[^"\[\]{}]++|"(?:[^"\\]++|\\.)*+")*+([\[\]{}])', re.DOTALL)


def _without_outputs(content: bytes) -> tuple[bytes, list[str]]:
    """Steps over a notebook's outputs unparsed, as parsed they could fill the grader's memory."""
    if not (encoding := json.detect_encoding(content)).startswith("utf-8"):
        content = content.decode(encoding, errors="replace").encode()
    kept, at = bytearray(), 0
    saved: dict[bytes, None] = {}
    while _IS_OBJECT.match(content, 0, 200) and (unused := _UNUSED.search(content, at)):
        kept += content[at : unused.end()] + b"0"
        at, depth = unused.end(), 0
        while bracket := _TO_BRACKET.match(content, at):
            at, depth = bracket.end(), depth + (1 if bracket[1] in b"[{" else -1)
            if not depth:
                break
        else:
            return b"{", []  # cut off
        for found in PACKED.finditer(content, unused.end(), at):
            if len(saved) < MAX_SAVED:
                saved[found[0]] = None
    return bytes(kept) + content[at:], [packed.decode() for packed in saved]


def _cells_of(name: str, notebook: Any) -> list[Cell]:
    # Read by hand because validation rejects notebooks that Colab itself has saved.
    if not isinstance(notebook, dict) or not isinstance(notebook.get("cells"), list):
        raise _unreadable(name, "is not a notebook: it has no cells")
    if len(notebook["cells"]) > MAX_CELLS:
        raise _refused(name, f"{MAX_CELLS} cells")
    return [_cell(f"cell {n}", cell) for n, cell in enumerate(notebook["cells"], 1)]


def _cell(label: str, cell: Any) -> Cell:
    match cell:
        case {"source": list(lines)}:
            source = "".join(line for line in lines if isinstance(line, str))
        case {"source": str(source)}:
            pass
        case _:
            return Cell(label, "", False)
    metadata = cell.get("metadata") if isinstance(cell.get("metadata"), dict) else {}
    # Colab's older format keeps a cell's id in its metadata.
    names = cell.get("id") or metadata.get("id"), metadata.get("forestlab")
    own_id, label_kind = (printable(name) if isinstance(name, str) else "" for name in names)
    return Cell(label, _tidy(source), cell.get("cell_type") == "code", own_id, label_kind)


def _tidy(text: str) -> str:
    return text.encode(errors="replace").decode().replace("\r\n", "\n").replace("\r", "\n")


def _from_text(name: str, text: str) -> Document:
    start = text.lstrip()[:200].casefold()
    if start.startswith("<"):
        raise _unreadable(name, "is a web page, and not the notebook itself")
    if start.startswith("{") or name.casefold().endswith(".ipynb") and "grader." not in text:
        raise _unreadable(name, "is cut off or damaged: it is not valid JSON")
    if "\0" in text or not (".py" in name.casefold() or VARIANT_LINE.search(text)):
        raise _unreadable(name, "is not a notebook")
    cells = []
    for line, source, is_code in split_script(_tidy(text)):
        cells.append(Cell(f"the code that starts on line {line}", source, is_code))
        if len(cells) > MAX_STATEMENTS:
            raise _refused(name, f"{MAX_STATEMENTS} statements")
    return Document(name, cells, is_notebook=False)
