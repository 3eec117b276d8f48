"""Recognises the cells that an author keeps to themselves, which a build leaves out."""

import re

from nbformat import NotebookNode

TAG = "author-only"
COMMENT = "# AUTHOR ONLY"
# As a comment of Python or of Markdown, with any note after it.
LINE = re.compile(r"\s*(#+|<!--)\s*authors?[ _-]?only\b", re.IGNORECASE)
ADVICE = f"To keep a cell to yourself, make `{COMMENT}` its first line, or tag it `{TAG}`."


def is_author_only(cell: NotebookNode) -> bool:
    """Whether a cell is raw, has the tag, or starts with the comment."""
    is_tagged = any(re.fullmatch(r"(?i)authors?[ _-]?only", tag) for tag in tags_of(cell))
    return cell.cell_type == "raw" or is_tagged or bool(LINE.match(cell.source))


def tags_of(cell: NotebookNode) -> list[str]:
    """Gives a cell's tags. A text in place of the list is one tag."""
    tags = cell.metadata.get("tags") or []
    return [str(tag) for tag in tags] if isinstance(tags, list) else [str(tags)]
