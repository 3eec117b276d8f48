"""What a check saves in its output, as one word that no editor escapes, wraps or tidies."""

import base64
import json
import re
import zlib
from typing import Any

PACKED = re.compile(rb"forestlab-(?:receipt|trail|runs)\.[\w-]+")
MAX_BYTES = 500_000  # of one receipt or trail, as JSON
BRACKET_BYTES = 60  # what an empty list or dict takes once it is parsed, less its two characters


def pack(kind: str, fields: dict[str, Any]) -> str:
    """Raises ValueError for what `unpack` would refuse."""
    text = json.dumps(fields, separators=(",", ":")).encode()
    if len(text) > MAX_BYTES:
        raise ValueError("too large")
    return f"forestlab-{kind}.{base64.urlsafe_b64encode(zlib.compress(text)).decode().rstrip('=')}"


def unpack(kind: str, packed: str) -> tuple[dict[str, Any], int]:
    """Gives the fields, and about the memory that they take.

    Anything of another kind, or damaged, has no fields.
    """
    head, _, body = packed.partition(".")
    if head != f"forestlab-{kind}" or len(body) > 2 * MAX_BYTES:
        return {}, 0
    text = b""
    try:
        text = zlib.decompressobj().decompress(base64.urlsafe_b64decode(body + "=="), MAX_BYTES)
        fields = json.loads(text)
    except (ValueError, zlib.error, RecursionError):
        fields = None
    size = len(text) + BRACKET_BYTES * (text.count(b"[") + text.count(b"{"))
    return fields if isinstance(fields, dict) else {}, size
