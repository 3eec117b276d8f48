"""A text file for each upload, with what Gradescope would show the student and nothing more."""

import re
import textwrap
from collections.abc import Iterable

from ..grading.bundle import Bundle
from .records import Graded

FOLDER = "feedback"


def file_names(labels: Iterable[str]) -> dict[str, str]:
    """A path for each upload's label. No two are the same, even where case is ignored."""
    names: dict[str, str] = {}
    taken: set[str] = set()
    for label in sorted(labels):
        name = stem = re.sub(r"[^\w@.-]+", "_", label).strip("._-")[:60] or "upload"
        number = 1
        while name.casefold() in taken:
            number += 1
            name = f"{stem}-{number}"
        taken.add(name.casefold())
        names[label] = f"{FOLDER}/{name}.txt"
    return names


def feedback(bundle: Bundle, graded: Graded) -> bytes:
    possible = sum(question.points for question in bundle.questions)
    parts = [f"{bundle.title}\nScore: {graded.total:g} of {possible:g}", graded.result["output"]]
    # With no section nothing was run, and the message above is all that there is to say.
    for row in graded.result["tests"] if graded.details["section"] else ():
        marks = f": {row['score']:g} of {row['max_score']:g}" if "score" in row else ""
        parts.append(f"{row['name']}{marks}\n{textwrap.indent(row['output'], '    ')}")
    return ("\n\n".join(filter(None, parts)) + "\n").encode()
