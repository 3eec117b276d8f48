"""Fills the templates of the two pages."""

from typing import Any

import jinja2
from markupsafe import Markup

from ...checking.code_spans import as_html


def with_code(text: str) -> Markup:
    return Markup(as_html(text))


def page(name: str, **context: Any) -> bytes:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["with_code"] = with_code
    return templates.get_template(name).render(context).encode(errors="replace")
