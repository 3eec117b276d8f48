"""Brings zips and notebooks of format 1, which had no stamp and no marks, into today's form."""

import base64
import hashlib
import io
import json
import re
import zipfile
from dataclasses import replace
from typing import Any

from ..checking.comparing.describe import preview
from ..model.key import Key, Kind, Slot
from ..model.plan import Plan, PlannedPart, read_mistake
from ..model.stamp import Stamp
from ..model.variant import Variant
from .document import MAX_BYTES, MAX_CELLS, Cell, Document
from .writing import ANSWER, GIVEN, MEMBERS, PLACEHOLDER, label, names_members

_PAYLOAD = re.compile(r'^_packed = "([\w+/=]+)"', re.MULTILINE)


class _KeyByWording(Key):
    """A call stood under its wording, from which its arguments cannot be had back."""

    def id_of(self, slot: Slot) -> str:
        wording = slot.shown
        if wording.startswith(f"`{slot.name}("):  # it lists the arguments, then to four places
            listed = ", ".join(preview(arg, significant=0) for arg in slot.args)
            wording = f"`{slot.name}({listed})`"
        return f"{slot.kind}/{slot.name}/{wording}"


def read_variant(text: bytes) -> Variant:
    def relabel(label: str) -> str:
        kind, _, name = label.partition(": ")
        if kind in (Kind.RESULT, Kind.TYPED):
            return f"{kind}/{name}/"
        return f"{Kind.CALL}/{re.split('[`(]', label)[1]}/{label}"

    variant = Variant.from_json(text)
    right = {relabel(label): value for label, value in variant.key.right.items()}
    wrong = {relabel(label): known for label, known in variant.key.wrong.items()}
    variant.key = _KeyByWording(right, wrong, format=1)
    return variant


def plan_of(title: str, variant: Variant) -> Plan:
    """Makes a plan of one part, as the zip has none. Its key names the known mistakes."""
    mistakes = [read_mistake(one) for listed in variant.key.wrong.values() for one in listed]
    part = PlannedPart(title, questions=tuple(variant.answers))
    return Plan([part], dict.fromkeys(variant.answers, mistakes))


def read_handout(fields: dict[str, Any]) -> dict[str, Any]:
    lines = fields["open_part"]
    return {"code": fields["lines"], "prompts": prompts_in(lines)}


def prompts_in(lines: list[str]) -> dict[str, str]:
    """Each prompt among a blank open part's lines, with the line that follows its answer."""
    padded = ["", *lines, ""]
    places = (at for at, line in enumerate(padded) if line == PLACEHOLDER)
    return {padded[at - 1]: padded[at + 1] for at in places if padded[at - 1]}


def stamp_of(document: Document) -> Stamp | None:
    """From the data that its set-up cell carries."""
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


def with_marks(cells: list[Cell], activity: str, prompts: dict[str, str]) -> list[Cell]:
    """Marks each known prompt, and takes all but what follows one for our own text."""
    ours = {hashlib.sha256(f"{activity}/{n}".encode()).hexdigest()[:8] for n in range(MAX_CELLS)}
    marked, started = [], False
    for cell in cells:
        lines = []
        for line in () if cell.is_code else cell.source.split("\n"):
            bare = line.strip()
            if prompt := next((known for known in prompts if bare.startswith(known)), ""):
                kind, started = MEMBERS if names_members(prompt) else ANSWER, True
                line = f"{label(GIVEN)}{prompt}{label(kind)}{bare.removeprefix(prompt)}"
            elif started and bare and (bare in prompts.values() or re.match("#+ ", bare)):
                line = label(GIVEN)
            lines.append(line)
        if started and not cell.is_code:
            is_theirs = cell.id and cell.id not in ours
            cell = replace(cell, source=label(GIVEN) * (not is_theirs) + "\n".join(lines))
        marked.append(cell)
    return marked
