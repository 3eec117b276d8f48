"""wrapup.html, for the wall: counts, our own words, and only such answers as staff pick."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from statistics import median

from ...errors import UserError
from ...grading.autograder import Autograder
from ...grading.results import Answer, Status
from ...model.plan import Plan, PlannedMistake, PlannedPart
from ..records import Graded
from .efforts import Effort, effort_in, is_believable
from .mistakes import explain
from .render import page

SHOWN_GUESSES, SHOWN_MISTAKES = 5, 4


@dataclass(frozen=True)
class Group:
    plan: Plan
    section: str
    effort: Effort


@dataclass(frozen=True)
class Poll:
    prompt: str
    bars: list[tuple[str, int, bool]]  # a guess, how many made it, and whether it came true
    result: str
    middle: float | None  # the median of guesses that are numbers


def wrapup(autograder: Autograder, uploads: list[Graded], show: list[str]) -> bytes:
    plans = autograder.plans
    groups, seen, silent = [], set[str](), 0
    for one in uploads:
        if not (one.counts and one.status is Status.GRADED):
            continue
        plan = plans[one.result.section]
        trails = [trail for trail in one.result.trails if is_believable(trail, plan.parts)]
        runs = {trail.run for trail in trails}
        if not trails:
            silent += 1
        elif seen.isdisjoint(runs):  # partners who each hand in their one notebook are one group
            groups.append(Group(plan, one.result.section, effort_in(trails, plan.parts)))
            seen |= runs
    titles = {question.name: question.title for question in autograder.questions}
    parts = [
        {
            "plan": part,
            "minutes": [
                g.effort.seconds[part.title] / 60 for g in groups if part.title in g.effort.seconds
            ],
            "polls": [poll for n in range(len(part.predictions)) if (poll := _poll(groups, at, n))],
            "tries": {name: _tries(groups, name) for name in part.questions},
            "mistakes": _mistakes(groups, part),
        }
        for at, part in enumerate(plans[autograder.sections[0]].parts)
    ]
    return page(
        "wrapup.html",
        title=autograder.title,
        groups=len(groups),
        silent=silent,
        parts=[part for part in parts if part["tries"] or part["polls"]],
        titles=titles,
        median=median,
        answers=[_chosen(uploads, choice) for choice in dict.fromkeys(show)],
    )


def _poll(groups: list[Group], part: int, place: int) -> Poll | None:
    guesses: Counter[str | float] = Counter()
    results = defaultdict(set)
    for group in groups:
        asked = group.plan.parts[part].predictions[place]
        guess = group.effort.guesses.get(asked.name)
        # Any other text was not put there by `grader.predict`, and could be a name.
        if guess in asked.options if asked.options else isinstance(guess, int | float):
            guesses[guess or 0] += 1
            results[asked.result].add(group.section)
    if not guesses:
        return None
    result = "; ".join(f"{what} in {', '.join(sorted(where))}" for what, where in results.items())
    result = next(iter(results)) if len(results) == 1 else result
    if asked.options:
        bars = [(option, guesses[option], option in results) for option in asked.options]
        return Poll(asked.prompt, bars, result, None)
    common = sorted(guesses.most_common(SHOWN_GUESSES))
    true = {float(what) for what in results if re.fullmatch(r"-?\d+(\.\d+)?", what)}
    bars = [(f"{guess:.4g}", number, guess in true) for guess, number in common]
    if rest := guesses.total() - sum(number for _, number in common):
        bars.append(("other", rest, False))
    return Poll(asked.prompt, bars, result, median(map(float, guesses.elements())))


def _tries(groups: list[Group], question: str) -> list[int]:
    return [group.effort.tries[question] for group in groups if question in group.effort.tries]


def _mistakes(groups: list[Group], part: PlannedPart) -> list[tuple[str, PlannedMistake, int]]:
    """The commonest, each with its question and the number of groups that met it."""
    met: Counter[tuple[str, str]] = Counter()
    words: dict[tuple[str, str], dict[str, PlannedMistake]] = defaultdict(
        dict
    )  # and then by section
    for group in sorted(groups, key=lambda group: group.section):
        for question in part.questions:
            names = group.effort.mistakes.get(question, ())
            found = (explain(name, group.plan.mistakes.get(question, [])) for name in names)
            own = {(question, one.id): one for one in found if one}
            met.update(own.keys())
            for key, one in own.items():
                words[key][group.section] = one
    ranked = sorted(met.items(), key=lambda item: (-item[1], item[0]))[:SHOWN_MISTAKES]
    return [(key[0], _example(key[0], words[key], groups), number) for key, number in ranked]


def _example(
    question: str, by_section: dict[str, PlannedMistake], groups: list[Group]
) -> PlannedMistake:
    """One section's wrong value may be another's right one, so it says whose it is."""
    section, one = next(iter(by_section.items()))
    others = (explain(one.id, group.plan.mistakes.get(question, [])) for group in groups)
    differs = any(other and other.example != one.example for other in others)
    return replace(one, example=f"In {section}, {one.example}") if differs else one


def _chosen(uploads: list[Graded], choice: str) -> list[Answer]:
    """`choice` is as the report labels it: 7 for an upload's answers, or 7.2 for its second."""
    for one in uploads:
        answers = one.writing.answers
        labels = {f"{one.number}.{n}": [answer] for n, answer in enumerate(answers, 1)}
        if found := (labels | {str(one.number): answers}).get(choice.strip()):
            return found
    raise UserError(
        f"--show {choice}: there is no such written answer. The report gives each a number, "
        "such as 7.2. Run once without --show to get it."
    )
