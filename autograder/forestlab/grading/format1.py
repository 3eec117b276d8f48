"""Brings zips and notebooks of format 1, which had no stamp and no labels, into today's form."""

import base64
import hashlib
import io
import json
import re
import zipfile
from dataclasses import replace
from typing import Any

from ..checking.comparing.describe import preview
from ..model.key import Key, Slot, SlotKind
from ..model.plan import Plan, PlannedPart, read_mistake
from ..model.stamp import Stamp
from ..model.variant import Variant
from .document import MAX_BYTES, MAX_CELLS, Document, SavedCell
from .writing import ANSWER, GIVEN, MEMBERS, PLACEHOLDER, label, names_members

_PAYLOAD = re.compile(r'^_packed = "([\w+/=]+)"', re.MULTILINE)


class _KeyByWording(Key):
    """A key that finds a call by its wording, since format 1 did not store its arguments."""

    def id_of(self, slot: Slot) -> str:
        wording = slot.shown
        if wording.startswith(f"`{slot.name}("):  # it lists the arguments, then to four places
            listed = ", ".join(preview(arg, significant=0) for arg in slot.args)
            wording = f"`{slot.name}({listed})`"
        return f"{slot.kind}/{slot.name}/{wording}"


def read_variant(text: bytes) -> Variant:
    """Reads a variant's JSON of format 1."""
    variant = Variant.from_json(text)
    right = {_slot_id(wording): value for wording, value in variant.key.right.items()}
    wrong = {_slot_id(wording): known for wording, known in variant.key.wrong.items()}
    variant.key = _KeyByWording(right, wrong, format=1)
    return variant


def _slot_id(wording: str) -> str:
    """Gives the id of the slot that a key of format 1 stored under this wording."""
    kind, _, name = wording.partition(": ")
    if kind in (SlotKind.RESULT, SlotKind.TYPED):
        return f"{kind}/{name}/"
    function = re.split("[`(]", wording)[1]
    return f"{SlotKind.CALL}/{function}/{wording}"


def plan_of(title: str, variant: Variant) -> Plan:
    """Makes a plan of one part, as the zip has none. Its key names the known mistakes."""
    mistakes = [read_mistake(one) for listed in variant.key.wrong.values() for one in listed]
    part = PlannedPart(title, questions=tuple(variant.answers))
    return Plan([part], dict.fromkeys(variant.answers, mistakes))


def read_handout(fields: dict[str, Any]) -> dict[str, Any]:
    """Gives the fields of a `Handout` from those in a manifest of format 1."""
    return {"code": fields["lines"], "prompts": prompts_in(fields["open_part"])}


def prompts_in(lines: list[str]) -> dict[str, str]:
    """Gives each prompt among a blank open part's lines, with the line that follows its answer."""
    padded = ["", *lines, ""]
    places = (at for at, line in enumerate(padded) if line == PLACEHOLDER)
    return {padded[at - 1]: padded[at + 1] for at in places if padded[at - 1]}


def stamp_of(document: Document) -> Stamp | None:
    """Works out a notebook's stamp from the data in its set-up cell, or gives None if it cannot."""
    try:
        with (
            zipfile.ZipFile(io.BytesIO(base64.b64decode(document.find(_PAYLOAD)))) as archive,
            archive.open("variant.json") as member,
        ):
            if archive.getinfo("variant.json").compress_type != zipfile.ZIP_DEFLATED:
                return None  # only deflate can be read a bounded piece at a time
            fields = json.loads(member.read(MAX_BYTES))
        return Stamp.of(fields["data"], fields["answers"])
    except Exception:  # the bytes are a student's, and each kind of damage has its own error
        return None


def with_labels(cells: list[SavedCell], activity: str, prompts: dict[str, str]) -> list[SavedCell]:
    """Gives a notebook's cells with the labels that today's build puts in the open part.

    Each known prompt is labelled, and all but what follows one is taken for the handout's text.
    `prompts` is what `prompts_in` gave for the handout.
    """
    handout_ids = {
        hashlib.sha256(f"{activity}/{number}".encode()).hexdigest()[:8]
        for number in range(MAX_CELLS)
    }
    labelled, in_open_part = [], False
    for cell in cells:
        if cell.is_code:
            labelled.append(cell)
            continue
        lines = []
        for line in cell.source.split("\n"):
            bare = line.strip()
            if prompt := _prompt_that_starts(bare, prompts):
                in_open_part = True
                kind = MEMBERS if names_members(prompt) else ANSWER
                line = f"{label(GIVEN)}{prompt}{label(kind)}{bare.removeprefix(prompt)}"
            elif in_open_part and bare and (bare in prompts.values() or re.match("#+ ", bare)):
                line = label(GIVEN)  # the handout's next line, or a heading, ends an answer
            lines.append(line)
        if in_open_part:
            is_theirs = cell.id and cell.id not in handout_ids
            start = "" if is_theirs else label(GIVEN)
            cell = replace(cell, source=start + "\n".join(lines))
        labelled.append(cell)
    return labelled


def _prompt_that_starts(line: str, prompts: dict[str, str]) -> str:
    for prompt in prompts:
        if line.startswith(prompt):
            return prompt
    return ""
