"""Cuts the outputs out of a notebook's JSON unparsed, as parsed they could fill the memory."""

import json
import re

from ..checking.packing import PACKED

MAX_SAVED = 2000  # receipts and trails

_IS_OBJECT = re.compile(rb"(?:\xef\xbb\xbf)?\s*\{")
_UNUSED_KEY = re.compile(rb'"(?:outputs|attachments|widgets)"\s*:\s*(?=[\[{])')
# Everything up to the next bracket that is not inside a string.
_TO_BRACKET = re.compile(rb'(?:[^"\[\]{}]++|"(?:[^"\\]++|\\.)*+")*+([\[\]{}])', re.DOTALL)


def without_outputs(content: bytes) -> tuple[bytes, list[str]]:
    """Gives a file as UTF-8 with a 0 for each output, and the receipts and trails that those held.

    A file that is no JSON object is kept whole. One that ends inside an output gives invalid JSON.
    """
    encoding = json.detect_encoding(content)
    if not encoding.startswith("utf-8"):
        content = content.decode(encoding, errors="replace").encode()
    if not _IS_OBJECT.match(content, 0, 200):
        return content, []
    kept, at = bytearray(), 0
    saved: dict[bytes, None] = {}  # in order, and each only once
    while key := _UNUSED_KEY.search(content, at):
        end = _end_of_brackets(content, key.end())
        if end is None:
            return b"{", []
        kept += content[at : key.end()] + b"0"
        for found in PACKED.finditer(content, key.end(), end):
            if len(saved) < MAX_SAVED:
                saved[found[0]] = None
        at = end
    return bytes(kept) + content[at:], [packed.decode() for packed in saved]


def _end_of_brackets(content: bytes, start: int) -> int | None:
    """Finds the end of the list or object that opens at `start`, or None if it never closes."""
    at, depth = start, 0
    while bracket := _TO_BRACKET.match(content, at):
        at = bracket.end()
        depth += 1 if bracket[1] in b"[{" else -1
        if depth == 0:
            return at
    return None
