"""Packs what a check saves in its output into one word, which no editor escapes or wraps.

The word is `forestlab-<kind>.` and then JSON, compressed and in base64.
"""

import base64
import json
import re
import zlib
from typing import Any, Literal

# "runs" is a `Lineage`: the list of the runs that one copy of a notebook has had. "result" is
# read only from what a zip of format 2 wrote.
PackedKind = Literal["receipt", "trail", "runs", "result"]

PACKED = re.compile(rb"forestlab-(?:receipt|trail|runs)\.[\w-]+")  # finds them in a file's bytes
MAX_BYTES = 500_000  # of one word's fields, as JSON
MAX_WORD = 2 * MAX_BYTES  # characters, which allows for base64
BRACKET_BYTES = 60  # the further memory that each list or dict takes once it is parsed


def pack(kind: PackedKind, fields: dict[str, Any]) -> str:
    """Packs these fields into a word. Raises ValueError if `unpack` would refuse it."""
    text = json.dumps(fields, separators=(",", ":")).encode()
    if len(text) > MAX_BYTES:
        raise ValueError("too large")
    body = base64.urlsafe_b64encode(zlib.compress(text)).decode().rstrip("=")
    return f"forestlab-{kind}.{body}"


def unpack(kind: PackedKind, packed: str) -> tuple[dict[str, Any], int]:
    """Gives the fields in a packed word, and roughly how many bytes of memory they take.

    A word that is of another kind, damaged or too large has no fields. One that was unpacked in
    vain still has its size, so that a caller's budget limits the work too.
    """
    head, _, body = packed.partition(".")
    if head != f"forestlab-{kind}" or len(body) > MAX_WORD:
        return {}, 0
    text = b""
    try:
        compressed = base64.urlsafe_b64decode(body + "==")
        text = zlib.decompressobj().decompress(compressed, MAX_BYTES)
        fields = json.loads(text)
    except (ValueError, zlib.error, RecursionError):
        fields = None
    size = len(text) + BRACKET_BYTES * (text.count(b"[") + text.count(b"{"))
    if not isinstance(fields, dict):
        return {}, size
    return fields, size
