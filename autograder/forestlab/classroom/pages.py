"""Fills the templates of the two pages."""

import re
from typing import Any

import jinja2
from markupsafe import Markup, escape


def with_code(text: str) -> Markup:
    """Our own text, whose backticks mark code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def page(name: str, **context: Any) -> bytes:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("forestlab.classroom"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["with_code"] = with_code
    return templates.get_template(name).render(context).encode(errors="replace")
