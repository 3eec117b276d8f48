"""Encrypts and authenticates a few fields, as one word whose length says nothing of them."""

import base64
import json
import os
import zlib
from typing import Any

NONCE_BYTES = 12


class BrokenSeal(Exception):
    """The word was changed, or was sealed with another secret or for another subject."""


def seal(fields: dict[str, Any], secret: bytes, subject: bytes, room: int) -> str:
    """Seals the fields, padded to `room` bytes, so that they open only for the same `subject`.

    If they do not fit, no field is sealed. A longer word would give them away, and a part of them
    could be taken for the whole.
    """
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM  # most commands seal nothing

    packed = zlib.compress(json.dumps(fields, separators=(",", ":")).encode())
    if len(packed) > room:
        packed = zlib.compress(b"{}")
    nonce = os.urandom(NONCE_BYTES)
    encrypted = AESGCM(secret).encrypt(nonce, packed.ljust(room, b"\0"), subject)
    return base64.urlsafe_b64encode(nonce + encrypted).decode()


def unseal(word: str, secret: bytes, subject: bytes) -> dict[str, Any]:
    """Gives the fields that were sealed, or raises BrokenSeal."""
    from cryptography.exceptions import InvalidTag
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

    try:
        sealed = base64.urlsafe_b64decode(word)
        padded = AESGCM(secret).decrypt(sealed[:NONCE_BYTES], sealed[NONCE_BYTES:], subject)
    except (InvalidTag, ValueError):
        raise BrokenSeal from None
    return json.loads(zlib.decompressobj().decompress(padded))  # it stops at the padding
