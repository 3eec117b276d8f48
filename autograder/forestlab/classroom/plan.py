"""A section's lesson plan, as the build records it for the answer sheet and the wrap-up."""

from dataclasses import dataclass, field

from pydantic import TypeAdapter

from ..grading.bundle import Bundle


@dataclass
class Slipup:
    """A mistake that the checks know by name."""

    name: str
    hint: str
    example: str = ""  # what a check says of the author's own wrong answer


@dataclass
class Prediction:
    name: str
    prompt: str
    options: list[str]  # none for a number
    result: str = ""


@dataclass
class Part:
    title: str
    minutes: int | None = None
    questions: list[str] = field(default_factory=list)
    predictions: list[Prediction] = field(default_factory=list)
    takeaways: list[str] = field(default_factory=list)
    asks: list[str] = field(default_factory=list)  # to put to the room


@dataclass
class Plan:
    parts: list[Part]
    mistakes: dict[str, list[Slipup]]  # by question


PLAN = TypeAdapter(Plan)


def plan_of(bundle: Bundle, section: str) -> Plan:
    if section in bundle.plans:
        return PLAN.validate_json(bundle.plans[section])
    # A zip of format 1 has only its key.
    names = [question.name for question in bundle.questions]
    known = (one for listed in bundle.variants[section].key.wrong.values() for one in listed)
    mistakes = [Slipup(one["name"], one["hint"]) for one in known]
    return Plan([Part(bundle.title, questions=names)], dict.fromkeys(names, mistakes))
