"""A message as HTML, for the notebook's boxes and for staff's pages."""

import html
import re


def as_html(text: str) -> str:
    """Backticks mark code. All else stays text."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(text))
