"""Packs what a check saves in its output into one word, which no editor escapes or wraps.

The word is `forestlab-<kind>.` and then JSON, compressed and in base64.
"""

import base64
import json
import re
import zlib
from typing import Any

PACKED = re.compile(rb"forestlab-(?:receipt|trail|runs)\.[\w-]+")
MAX_BYTES = 500_000  # of one receipt or trail, as JSON
BRACKET_BYTES = 60  # what an empty list or dict takes once it is parsed, less its two characters


def pack(kind: str, fields: dict[str, Any]) -> str:
    """Packs a receipt, a trail or a lineage. Raises ValueError if `unpack` would refuse it."""
    text = json.dumps(fields, separators=(",", ":")).encode()
    if len(text) > MAX_BYTES:
        raise ValueError("too large")
    body = base64.urlsafe_b64encode(zlib.compress(text)).decode().rstrip("=")
    return f"forestlab-{kind}.{body}"


def unpack(kind: str, packed: str) -> tuple[dict[str, Any], int]:
    """Gives the fields in a packed word, and roughly how many bytes of memory they take.

    A word that is of another kind, damaged or too large has no fields.
    """
    head, _, body = packed.partition(".")
    if head != f"forestlab-{kind}" or len(body) > 2 * MAX_BYTES:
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
