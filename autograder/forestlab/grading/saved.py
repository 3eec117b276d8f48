"""Reads the receipts and trails in a notebook's outputs. They are as untrusted as its code."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ..checking.lineage import Lineage
from ..checking.packing import PackedKind, unpack
from ..checking.receipts import Receipt, cell_digest
from ..checking.trail import MAX_RUNS, Trail
from ..sandbox.limits import MB
from .document import Document

MAX_UNPACKED = 10 * MB  # of a notebook's receipts, and again of its trails
MAX_RECEIPTS = 6  # that are tried for one question


@dataclass
class Saved:
    """What the checks left in a notebook's outputs while the student worked."""

    receipts: dict[str, list[Receipt]] = field(default_factory=dict)  # by question, best first
    trails: list[Trail] = field(default_factory=list)
    lineage: Lineage = field(default_factory=Lineage)  # empty without the set-up cell's output
    cells: set[str] = field(default_factory=set)  # a digest of each code cell, as it is now

    def differs(self, receipt: Receipt) -> bool:
        """Whether a cell that a receipt came from has been edited or deleted since."""
        return not self.cells.issuperset(receipt.cells)


def read_saved(document: Document, questions: list[str]) -> Saved:
    """Unpacks what a document's outputs hold for these questions, within the limits."""
    saved = Saved(cells={cell_digest(source) for source in document.code})

    for fields in _unpacked(document, "receipt"):
        receipt = Receipt.read(fields)
        if receipt and receipt.question in questions:
            saved.receipts.setdefault(receipt.question, []).append(receipt)
    for receipts in saved.receipts.values():
        receipts.sort(key=lambda receipt: (receipt.partial, saved.differs(receipt)))
        del receipts[MAX_RECEIPTS:]

    trails: dict[str, Trail] = {}
    for fields in _unpacked(document, "trail"):
        Trail.merge(trails, fields, questions)
    saved.trails = sorted(trails.values(), key=lambda trail: trail.number)[:MAX_RUNS]

    for fields in _unpacked(document, "runs"):
        saved.lineage.add(Lineage.read(fields))
    return saved


def _unpacked(document: Document, kind: PackedKind) -> Iterator[dict[str, Any]]:
    """Yields the fields of each packed record of one kind, until MAX_UNPACKED is used up."""
    room = MAX_UNPACKED
    for packed in reversed(document.saved):  # the summary at the end is likely the latest
        if room <= 0:
            return
        fields, size = unpack(kind, packed)
        room -= size
        if fields:
            yield fields
