"""Recognises a course's sections in the words that a roster uses for them."""

import re
from collections.abc import Sequence

from .roster import fold

WORD = r"[^\W_]+"
NUMBER_OR_LETTERS = r"\d+|[^\W\d_]+"


def sections_in(text: str, sections: Sequence[str]) -> list[str]:
    """Finds the sections that a text names, alone ("a 01") or among other words ("CS 101 A1")."""
    if text in sections:
        return [text]
    pieces = _split(text, NUMBER_OR_LETTERS)
    spelt_otherwise = [name for name in sections if _split(name, NUMBER_OR_LETTERS) == pieces]
    return spelt_otherwise or _among_other_words(text, sections)


def as_choices(sections: Sequence[str]) -> str:
    """Lists the sections for a message, as in "A1, B1 or C1"."""
    if len(sections) < 2:
        return "".join(sections)
    return f"{', '.join(sections[:-1])} or {sections[-1]}"


def _among_other_words(text: str, sections: Sequence[str]) -> list[str]:
    """Finds the sections whose words stand together in a text.

    "Mon-2" names the section Mon-2, and not also a section Mon.
    """
    words = _split(text, WORD)
    found: list[tuple[str, set[int]]] = []  # each section, with the positions of its words
    for name in sections:
        wanted = _split(name, WORD)
        for start in range(len(words)):
            end = start + len(wanted)
            if wanted and words[start:end] == wanted:
                found.append((name, set(range(start, end))))
    longest = {name for name, span in found if not any(span < other for _, other in found)}
    return [name for name in sections if name in longest]


def _split(text: str, pattern: str) -> list[str]:
    """Gives a text's pieces that fit a pattern, in lower case and without leading zeros."""
    return [re.sub(r"(?<!\d)0+(?=\d)", "", piece) for piece in re.findall(pattern, fold(text))]
