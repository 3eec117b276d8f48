"""A variant in the making: what the stages of a build hand to one another."""

from dataclasses import dataclass

from nbformat import NotebookNode

from ...model.assignment import Assignment
from ...model.cell import Cell
from ...model.plan import PlannedMistake
from ...model.question import KnownMistake
from ...model.variant import Variant
from ..drawing.screen import Drawn


@dataclass(frozen=True)
class Draft:
    """An assignment on one section's data, with its key recorded."""

    assignment: Assignment
    drawn: dict[str, Drawn]  # by the name of each class in variant.py
    variant: Variant  # for the grader
    public_variant: Variant  # for the notebook, without the hidden cases' key
    typed: dict[str, dict[str, float | str]]  # each question's typed answers, for staff
    tolerances: dict[str, float]  # of those answers
    examples: dict[str, list[PlannedMistake]]  # what each question says of each taught mistake
    usual_errors: dict[str, list[KnownMistake]]  # what each question passed as `errors=`
    notes: list[str]  # for the author

    @property
    def name(self) -> str:
        return self.variant.name

    @property
    def section(self) -> str:
        return self.variant.section

    @property
    def facts(self) -> dict[str, str]:
        """What the text may quote of this section's data."""
        return {name: fact for one in self.drawn.values() for name, fact in one.facts.items()}


@dataclass(frozen=True)
class Notebooks:
    """A draft's two notebooks. They have the same cells, in the same order."""

    student: NotebookNode
    solution: NotebookNode
    payload: dict[str, bytes]  # the files that the set-up cell unpacks
    authored: list[Cell | None]  # the assignment's cell at each position, or None for ours

    def line_at(self, position: int) -> int:
        """Gives the line in the author's file from which the cell at this position comes."""
        source = self.authored[position]
        return source.line if source else 1

    def paired(self, notebook: NotebookNode) -> list[tuple[Cell, NotebookNode]]:
        """Pairs each of the assignment's cells with its cell in one of these notebooks."""
        pairs = zip(self.authored, notebook.cells, strict=True)
        return [(source, cell) for source, cell in pairs if source]
