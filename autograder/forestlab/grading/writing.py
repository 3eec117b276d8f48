"""Reads what a group wrote in the open part, by the marks that the build left.

An answer's own cell is marked in its metadata. An exported script has neither cells nor metadata,
so the text has marks too: one ends each prompt, and one starts each cell of ours. The list of
members is a code cell, so that the notebook's summary can see it.
"""

import json
import re
import zlib
from collections.abc import Collection
from dataclasses import dataclass, field

from ..model.variant import MEMBERS_NAME
from .document import Cell
from .results import Answer, Writing, printable

PLACEHOLDER = "*Double-click here and type your answer.*"
GIVEN, ANSWER, MEMBERS = "given", "answer", "members"
MAX_TEXT, MAX_ANSWERS = 20_000, 50
ENOUGH_WORDS = 3

LABEL = re.compile(rf"<!-- forestlab: ({GIVEN}|{ANSWER}|{MEMBERS}) ?([0-9a-f]{{8}})? -->")
_SETS_MEMBERS = re.compile(rf"^\s*{MEMBERS_NAME}\s*=", re.MULTILINE)
# Chinese and Japanese put no spaces between words.
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")


def label(kind: str, prompt: str = "") -> str:
    """With a checksum of the prompt's line, since groups also type between it and its mark."""
    checksum = f" {zlib.crc32(prompt.encode()):08x}" if prompt else ""
    return f"<!-- forestlab: {kind}{checksum} -->"


@dataclass
class _Part:
    kind: str
    prompt: str = ""
    texts: list[str] = field(default_factory=list)


def read_writing(cells: list[Cell], given_code: Collection[str]) -> Writing | None:
    """None if every mark is gone."""
    parts: list[_Part] = []
    code: list[str] = []
    for cell in cells:
        if cell.label_kind == MEMBERS or (
            cell.is_code and _SETS_MEMBERS.search(cell.source[:MAX_TEXT])
        ):
            parts.append(_Part(MEMBERS, texts=[_listed(cell.source[:MAX_TEXT])]))
            continue
        if cell.is_code:
            lines = cell.source.split("\n") if parts else []
            code += [line for line in lines if line.strip() and line.strip() not in given_code]
            continue
        above, *marked = LABEL.split(cell.source)
        if cell.label_kind == ANSWER and not (parts and parts[-1].kind == ANSWER):
            parts.append(_Part(ANSWER))  # its prompt has been deleted
        # An answer may go on in cells of the group's own. A list of members is its one cell.
        if parts and parts[-1].kind != MEMBERS:
            parts[-1].texts.append("" if marked[:1] in ([ANSWER], [MEMBERS]) else above)
        for kind, checksum, below in zip(marked[::3], marked[1::3], marked[2::3], strict=True):
            prompt, theirs = _prompt_in(above[-MAX_TEXT:], checksum)
            parts.append(_Part(kind, prompt, [theirs + below]))
            above = below
    if all(part.kind == GIVEN for part in parts):
        return None
    written = [(part, text) for part in parts if (text := _own_words(part.texts))]
    answers = [Answer(_plain(part.prompt), text) for part, text in written if part.kind == ANSWER]
    del answers[MAX_ANSWERS:]
    members = ", ".join(text.replace("\n", ", ") for part, text in written if part.kind == MEMBERS)
    words = sum(len(_WORD.findall(answer.text)) for answer in answers)
    own_code = printable("\n".join(code)[:MAX_TEXT])
    is_asked = any(part.kind == ANSWER for part in parts)
    return Writing(answers, members[:MAX_TEXT], own_code, words >= ENOUGH_WORDS, is_asked)


def members_cell(listed: str = "") -> str:
    how = "Type everyone's email between the quotes, with commas, and run this cell."
    return f"# {how}\n{MEMBERS_NAME} = {json.dumps(listed, ensure_ascii=False)}"


def _listed(source: str) -> str:
    """It is read as text, so that a forgotten quote loses nobody their marks."""
    value = re.sub(r"#.*", "", _SETS_MEMBERS.split(source, 1)[-1])
    value = re.sub(r"""["“”\[\]]|(?<!\w)'|'(?!\w)""", "", value)
    return "\n".join(line.strip(" ,.") for line in value.split("\n"))


def _prompt_in(text: str, checksum: str | None) -> tuple[str, str]:
    """The prompt, and whatever has been typed after it."""
    running, start = 0, 0
    for at, letter in enumerate(text if checksum else ""):
        running = zlib.crc32(letter.encode(), running)
        if letter == "\n":
            running, start = 0, at + 1
        elif f"{running:08x}" == checksum:
            return text[start : at + 1], text[at + 1 :]
    return text.rstrip().rpartition("\n")[2], ""


def _own_words(texts: list[str]) -> str:
    text = "\n".join(texts).replace(PLACEHOLDER, "").replace(PLACEHOLDER.strip("*"), "")
    lines = (line.strip() for line in text.strip()[:MAX_TEXT].split("\n"))
    return printable("\n".join(line for line in lines if line.strip("*")))


def _plain(prompt: str) -> str:
    return printable(prompt[:500].replace("*", "").strip("# "))


def names_members(prompt: str) -> bool:
    """Whether a prompt that its author did not tag plainly asks who is in the group."""
    asks = (
        r"^\W*(members|names)\b|\b(group|team)('s)? (members|names)\b"
        r"|\b(members|names) (of|in) (\w+ ){0,3}(group|team)\b|\b(your|everyone's) (\w+ )?names\b"
    )
    return bool(re.search(asks, prompt.casefold()))
