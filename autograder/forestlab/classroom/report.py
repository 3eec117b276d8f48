"""report.html: one self-contained page for the wrap-up, fit to project."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from statistics import median

import jinja2

from ..checking.verdict import State
from ..grading.bundle import Bundle
from ..grading.render import overview
from ..grading.results import Status
from .names import Names
from .records import Graded, Record

SHOWN_MISTAKES = 12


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


def report(bundle: Bundle, uploads: list[Graded], records: list[Record]) -> bytes:
    # In the order of their names, the numbers would give the groups away.
    uploads = sorted(uploads, key=lambda one: hashlib.sha256(one.upload.label.encode()).digest())
    graded = [one for one in uploads if one.status is Status.GRADED]
    by_section = {
        section: group
        for section in bundle.variants
        if (group := [one for one in graded if one.result.section == section])
    }
    people: dict[str, list[str]] = {one.upload.label: [] for one in uploads}
    for record in records:
        if record.graded and record.name != record.graded.upload.label:
            people[record.graded.upload.label].append(record.name)

    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("forestlab.classroom"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = templates.get_template("report.html").render(
        bundle=bundle,
        uploads=list(enumerate(uploads, start=1)),
        graded=graded,
        by_section=by_section,
        people=people,
        missing=[record for record in records if not record.graded],
        median=median([one.total for one in graded] or [0]),
        possible=sum(question.points for question in bundle.questions),
        mistakes=_mistakes(graded).most_common(SHOWN_MISTAKES),
        overview=overview,
        rate=_rate,
        split=Names(bundle, records, uploads).split,
    )
    return page.encode(errors="replace")


def _rate(uploads: list[Graded], question: str) -> Rate:
    states = Counter(one.result.marks[question].state for one in uploads)
    return Rate(states[State.CORRECT], states[State.NOT_YET], states[State.NOT_ATTEMPTED])


def _mistakes(uploads: list[Graded]) -> Counter[tuple[str, str]]:
    """By question and name. A wrong answer that no check recognised has the empty name."""
    marks = (mark for one in uploads for mark in one.result.marks.values())
    found = [(mark.question, mark.mistake) for mark in marks if mark.state is State.NOT_YET]
    return Counter(sorted(found))
