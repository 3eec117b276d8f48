"""report.html, for staff. All that is about individuals opens folded."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import median

from ...checking.verdict import State
from ...grading.autograder import Autograder
from ...grading.render import overview
from ...grading.results import Status
from ..records import Graded, Record
from .render import page


@dataclass(frozen=True)
class Rate:
    correct: int
    not_yet: int
    not_attempted: int

    @property
    def count(self) -> int:
        return self.correct + self.not_yet + self.not_attempted

    @property
    def percent(self) -> int:
        """0 and 100 are kept for none and all."""
        rounded = round(100 * self.correct / (self.count or 1))
        return min(max(rounded, self.correct > 0), 100 - (self.correct < self.count))


def report(
    autograder: Autograder, uploads: list[Graded], records: list[Record], notices: list[str]
) -> bytes:
    uploads = sorted(uploads, key=lambda one: one.number)
    counted = [one for one in uploads if one.counts and one.status is Status.GRADED]
    by_section = {
        section: group
        for section in autograder.variants
        if (group := [one for one in counted if one.result.section == section])
    }
    people: dict[int, list[str]] = defaultdict(list)
    for record in records:
        for one in record.own + record.named_in:
            people[one.number] += [record.name] * (record.name != one.upload.label)
    return page(
        "report.html",
        autograder=autograder,
        uploads=uploads,
        flagged=[one for one in uploads if one.needs_a_person],
        notices=notices,
        counted=counted,
        by_section=by_section,
        people=people,
        missing=[record for record in records if not record.graded],
        adjusted=[record for record in records if record.reasons],
        median=median([one.total for one in counted] or [0]),
        possible=autograder.points,
        overview=overview,
        rate=_rate,
    )


def _rate(uploads: list[Graded], question: str) -> Rate:
    states = Counter(one.result.marks[question].state for one in uploads)
    return Rate(states[State.CORRECT], states[State.NOT_YET], states[State.NOT_ATTEMPTED])
