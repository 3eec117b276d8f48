"""A file's bytes as cells: from a notebook, or from Colab's .py download of one."""

import json
import re
from dataclasses import dataclass
from typing import Any

from . import limits
from .upload import Rejected

VARIANT_LINE = re.compile(r"""^VARIANT ?= ?["']([\w.-]{1,100})["']""", re.MULTILINE)
VARIANT_HEADING = re.compile(r"\*\*Section [\w.-]{1,50}\*\* · `([\w.-]{1,100})`")


@dataclass(frozen=True)
class Cell:
    label: str  # where a student would look for it, such as "cell 12"
    source: str
    is_code: bool


@dataclass(frozen=True)
class Document:
    name: str
    cells: list[Cell]
    is_notebook: bool = True

    @property
    def variant(self) -> str:
        """Which handout this began as: by its set-up cell, or failing that by its heading."""
        for pattern in (VARIANT_LINE, VARIANT_HEADING):
            for cell in self.cells:
                if found := pattern.search(cell.source):
                    return found[1]
        return ""


def read_document(name: str, content: bytes) -> Document:
    """Goes by content, since browsers and students change extensions."""
    if content.startswith(b"PK"):
        raise Rejected("unreadable", f"{name} is a zip that is damaged or needs a password.")
    if content.startswith(b"%PDF"):
        raise Rejected("unreadable", f"{name} is a PDF, and code in a PDF cannot be run.")
    if not content.strip():
        raise Rejected("unreadable", f"{name} is empty.")
    if content.count(b"[") + content.count(b"{") > limits.JSON_CONTAINERS:
        limit = f"{limits.JSON_CONTAINERS:,} brackets"
        raise Rejected("refused", f"{name} is past the limit of {limit}. Clear its outputs.")
    try:
        document = _from_notebook(name, json.loads(content))
    except (ValueError, RecursionError):
        document = _from_text(name, content.decode("utf-8-sig", errors="replace"))
    most = limits.CELLS * (1 if document.is_notebook else 5)
    if len(document.cells) > most:
        unit = "cells" if document.is_notebook else "statements"
        raise Rejected("refused", f"{name} has more than the limit of {most} {unit}.")
    return document


def _from_notebook(name: str, notebook: Any) -> Document:
    # Read by hand because validation rejects notebooks that Colab itself has saved.
    if not isinstance(notebook, dict) or not isinstance(notebook.get("cells"), list):
        raise Rejected("unreadable", f"{name} is not a notebook: it has no cells.")
    cells = []
    for number, cell in enumerate(notebook["cells"][: limits.CELLS + 1], 1):
        source = cell.get("source") if isinstance(cell, dict) else None
        if isinstance(source, list):
            source = "".join(line for line in source if isinstance(line, str))
        is_text = isinstance(source, str)
        is_code = is_text and cell.get("cell_type") == "code"
        cells.append(Cell(f"cell {number}", _tidy(source) if is_text else "", is_code))
    return Document(name, cells)


def _tidy(text: Any) -> str:
    return str(text).encode(errors="replace").decode().replace("\r\n", "\n").replace("\r", "\n")


def _from_text(name: str, text: str) -> Document:
    start = text.lstrip()[:200].casefold()
    if start.startswith("<"):
        raise Rejected("unreadable", f"{name} is a web page, and not the notebook itself.")
    if start.startswith("{") or name.casefold().endswith(".ipynb") and "grader." not in text:
        raise Rejected("unreadable", f"{name} is cut off or damaged: it is not valid JSON.")
    if "\0" in text or not (".py" in name.casefold() or VARIANT_LINE.search(text)):
        raise Rejected("unreadable", f"{name} is not a notebook.")
    return Document(name, _split_script(_tidy(text)), is_notebook=False)


# Colab comments out the whole of a cell that starts with a cell magic.
_COMMENTED_CELL = re.compile(r"^# %%(?:time|capture)\b.*\n((?:#(?: .*)?\n)+)", re.MULTILINE)
_TOKEN = re.compile(r'''"""|\'\'\'|\\.|["'#()\[\]{}]''')
_CONTINUES = re.compile(r"\s|$|[#)\]}]|(?:else|elif|except|finally)\b")
_SURELY_NEW = re.compile(r'(?:def|class|import|from) |grader\.|if grader\.|"""|\w+ = ')


def _split_script(text: str) -> list[Cell]:
    """One cell for each top-level statement, so that an error in one does not stop the rest.

    Python's tokenizer gives up at the first unclosed bracket; this carries on after it.
    """
    text = _COMMENTED_CELL.sub(lambda found: "\n" + re.sub("(?m)^# ?", "", found[1]), text)
    pieces: list[tuple[int, list[str]]] = []
    quote, depth, previous = "", 0, ""
    for number, line in enumerate(text.split("\n"), 1):
        if depth and not quote and _SURELY_NEW.match(line):
            depth = 0
        joined = quote or depth or previous.startswith("@") or previous.endswith("\\")
        if not pieces or not (joined or _CONTINUES.match(line)):
            if len(pieces) > 5 * limits.CELLS:
                break
            pieces.append((number, []))
        pieces[-1][1].append(line)
        if quote or not line.lstrip().startswith(("!", "%")):
            quote, depth = _scan(line, quote, depth)
        previous = line
    cells = []
    for number, lines in pieces:
        source = "\n".join(lines)
        is_code = not source.startswith('"""')
        source = source if is_code else source[3:].split('"""')[0]
        cells.append(Cell(f"the code that starts on line {number}", source, is_code))
    return cells


def _scan(line: str, quote: str, depth: int) -> tuple[str, int]:
    """The string and the brackets that are still open after a line."""
    for match in _TOKEN.finditer(line):
        token = match[0]
        if quote:
            quote = "" if token.startswith(quote) else quote
        elif token == "#":
            break
        elif token[0] in "\"'":
            quote = token
        elif token in "([{":
            depth += 1
        elif token in ")]}":
            depth = max(depth - 1, 0)
    return quote if len(quote) == 3 else "", depth
