"""Turns a check's message into HTML, for the notebook's boxes and for staff's pages."""

import html
import re


def as_html(text: str) -> str:
    """Gives a text as HTML, in which what stood between backticks is code and all else is text."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(text))
