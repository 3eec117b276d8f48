"""Finds what a group wrote in the open part, from the text alone: tags and ids get lost."""

import difflib
import re
from dataclasses import dataclass

from .bundle import Handout
from .cells import Cell

PLACEHOLDER = "*Double-click here and type your answer.*"
MAX_LINES, MAX_LINE = 300, 2000
ENOUGH_WORDS = 3


@dataclass(frozen=True)
class OpenAnswer:
    text: str = ""
    code: str = ""
    members: str = ""
    answered: bool = False


def read_open_part(cells: list[Cell], handout: Handout) -> OpenAnswer:
    given = handout.open_part
    prompts = [given[at - 1] for at, line in enumerate(given) if at and line == PLACEHOLDER]
    text: list[str] = []
    code: list[str] = []
    members: list[str] = []
    prompt, words = "", 0
    for line, is_code in _lines(cells, handout):
        bare = line.strip()
        if started := next((known for known in prompts if bare.startswith(known)), ""):
            prompt, bare = started, bare.removeprefix(started)
        bare = bare.replace(PLACEHOLDER, "").replace(PLACEHOLDER.strip("*"), "").strip()
        # A near match is our own line, from before the instructor mended a word of it.
        if not bare or difflib.get_close_matches(bare, given, 1, 0.95):
            continue
        if is_code:
            code.append(line)
            words += len(bare.split()) // 3 if bare.startswith("#") else 0
        elif re.search(r"\b(members|names)\b", prompt, re.IGNORECASE):
            members.append(bare)
        else:
            heading = prompt.replace("*", "")
            text += [heading, bare] if heading and heading not in text else [bare]
            words += len(re.findall(r"\w+", bare))
    return OpenAnswer("\n".join(text), "\n".join(code), ", ".join(members), words >= ENOUGH_WORDS)


def _lines(cells: list[Cell], handout: Handout) -> list[tuple[str, bool]]:
    """From the first line that the handout has only in its open part."""
    earlier = set(handout.lines[: len(handout.lines) - len(handout.open_part)])
    landmarks = {line for line in handout.open_part if len(line) > 12} - earlier
    found: list[tuple[str, bool]] = []
    for cell in cells:
        for line in cell.source.split("\n"):
            if line.strip() and (found or line.strip() in landmarks):
                found.append((line[:MAX_LINE], cell.is_code))
                if len(found) == MAX_LINES:
                    return found
    return found
