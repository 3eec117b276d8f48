"""Templates, repeatable zips, and replacing a set of files all at once."""

import contextlib
import io
import os
import re
import zipfile
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from ..errors import UserError

PACKAGE = Path(__file__).parents[1]


def _markdown_text(text: str) -> str:
    """A user's words as entities, which neither Markdown nor MathJax will act on."""
    words = re.sub(r"[^\w ,.;?'-]|_", lambda sign: f"&#{ord(sign[0])};", " ".join(text.split()))
    return words.replace("&#36;", "<span>&#36;</span>")


_templates = Environment(
    loader=PackageLoader(__package__),
    autoescape=select_autoescape(["html.j2"]),
    undefined=StrictUndefined,
    keep_trailing_newline=True,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters["text"] = _markdown_text


def render(template: str, **context: Any) -> str:
    return _templates.get_template(template).render(context)


def package_files(*parts: str) -> dict[str, bytes]:
    """The source of these subpackages, as it ships in a notebook or a zip."""
    paths = [PACKAGE / "__init__.py", PACKAGE / "errors.py"]
    paths += [path for part in parts for path in sorted((PACKAGE / part).glob("*.py"))]
    # Read as text, so that a checkout with Windows line ends builds the same bytes.
    return {
        path.relative_to(PACKAGE.parent).as_posix(): path.read_text("utf-8").encode()
        for path in paths
    }


def zip_bytes(files: dict[str, bytes], executable: tuple[str, ...] = ()) -> bytes:
    """The same files give the same bytes: no dates, and one order."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, so that the mode counts wherever the zip is made
            member.external_attr = (0o100755 if name in executable else 0o100644) << 16
            archive.writestr(member, files[name], zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def replace_files(files: dict[Path, bytes | None]) -> None:
    """Writes them all, or leaves them all as they were. None removes a file."""
    earlier: dict[Path, bytes | None] = {}
    try:
        for path, content in files.items():
            before = path.read_bytes() if path.exists() else None
            if before != content:
                earlier[path] = before
                _put(path, content)
    except BaseException as error:
        for touched, before in earlier.items():
            with contextlib.suppress(OSError):
                _put(touched, before)
        if isinstance(error, OSError):
            raise UserError(
                f"Cannot write {path}: {error.strerror}. Nothing was changed."
            ) from None
        raise


def _put(path: Path, content: bytes | None) -> None:
    if content is None:
        path.unlink(missing_ok=True)
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    try:
        draft.write_bytes(content)
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)
