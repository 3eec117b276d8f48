"""The receipts and trails in a notebook's outputs. They are as untrusted as its code."""

from dataclasses import dataclass, field

from ..checking.lineage import Lineage
from ..checking.packing import unpack
from ..checking.receipts import Receipt, cell_digest
from ..checking.trail import MAX_RUNS, Trail
from ..sandbox.limits import MB
from .document import Document

MAX_UNPACKED = 10 * MB  # of a notebook's receipts, and again of its trails
MAX_RECEIPTS = 6  # that are tried for one question


@dataclass
class Saved:
    receipts: dict[str, list[Receipt]] = field(default_factory=dict)  # by question, best first
    trails: list[Trail] = field(default_factory=list)
    lineage: Lineage = field(default_factory=Lineage)  # empty without the set-up cell's output
    cells: set[str] = field(default_factory=set)  # digests

    def differs(self, receipt: Receipt) -> bool:
        """Whether a cell that it came from has been edited or deleted since."""
        return not self.cells.issuperset(receipt.cells)


def read_saved(document: Document, questions: list[str]) -> Saved:
    saved = Saved(cells={cell_digest(cell.source) for cell in document.cells if cell.is_code})
    trails: dict[str, Trail] = {}
    room = dict.fromkeys(("receipt", "trail", "runs"), MAX_UNPACKED)
    for packed in reversed(document.saved):  # the summary at the end is likely the latest
        for kind in room:
            fields, size = unpack(kind, packed) if room[kind] > 0 else ({}, 0)
            room[kind] -= size
            if not fields:
                continue
            if kind == "trail":
                Trail.merge(trails, fields, questions)
            elif kind == "runs":
                saved.lineage.add(Lineage.read(fields))
            elif (receipt := Receipt.read(fields)) and receipt.question in questions:
                saved.receipts.setdefault(receipt.question, []).append(receipt)
    for receipts in saved.receipts.values():
        receipts.sort(key=lambda receipt: (receipt.partial, saved.differs(receipt)))
        del receipts[MAX_RECEIPTS:]
    saved.trails = sorted(trails.values(), key=lambda trail: trail.number)[:MAX_RUNS]
    return saved
