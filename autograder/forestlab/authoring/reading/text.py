"""Reads an author's text files."""

from pathlib import Path

from ...errors import UserError


def read_text(path: Path) -> str:
    """Gives a file's text, or stops with a message that says why it cannot be read."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from None
