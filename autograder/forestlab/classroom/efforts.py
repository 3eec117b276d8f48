"""What a group's trails say of its way to the answers."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice

from ..checking.trail import Guess, Trail, Try
from ..checking.verdict import State
from .plan import Part

# A first try that is green this soon after the try before it comes from running the cells again.
REPLAY_SECONDS = 15


@dataclass
class Effort:
    tries: dict[str, int] = field(default_factory=dict)  # to the first green, or in all if none
    mistakes: dict[str, set[str]] = field(default_factory=dict)  # by question
    seconds: dict[str, int] = field(default_factory=dict)  # by part, for those that it finished
    guesses: dict[str, Guess] = field(default_factory=dict)


def effort_in(trails: list[Trail], parts: list[Part]) -> Effort:
    """A restart begins a new run. The longest is the one that they worked in."""
    effort = Effort()
    for trail in sorted(trails, key=_length):
        effort.guesses |= trail.predictions
        attempts = _attempts(trail)
        real = _real_tries(attempts)
        for question, tries in real.items():
            effort.tries[question] = effort.tries.get(question, 0) + len(tries)
            wrong = {one.mistake for one in tries if one.state is State.NOT_YET}
            effort.mistakes.setdefault(question, set()).update(wrong)
        for part in parts:
            own = [real.get(question, []) for question in part.questions]
            if own and all(tries and tries[-1].state is State.CORRECT for tries in own):
                others = (tries for name, tries in attempts.items() if name not in part.questions)
                start = _last_before(min(tries[0].seconds for tries in own), others)
                effort.seconds[part.title] = max(tries[-1].seconds for tries in own) - start
    return effort


def _length(trail: Trail) -> int:
    return max((one.seconds for tries in trail.tries.values() for one in tries), default=0)


def _attempts(trail: Trail) -> dict[str, list[Try]]:
    """Each question's tries up to its first green one. Checking a blank answer is no try."""
    found = {}
    for question, checks in trail.tries.items():
        tries = [one for one in checks if one.state in (State.CORRECT, State.NOT_YET)]
        greens = (at for at, one in enumerate(tries, 1) if one.state is State.CORRECT)
        if tries:
            found[question] = tries[: next(greens, None)]
    return found


def _real_tries(attempts: dict[str, list[Try]]) -> dict[str, list[Try]]:
    real = {}
    for at, (question, tries) in enumerate(attempts.items()):
        above = islice(attempts.values(), at)
        is_quick = tries[0].seconds - _last_before(tries[0].seconds, above) < REPLAY_SECONDS
        if not (is_quick and tries[0].state is State.CORRECT):
            real[question] = tries
    return real


def _last_before(seconds: int, attempts: Iterable[list[Try]]) -> int:
    times = (one.seconds for tries in attempts for one in tries)
    return max((time for time in times if time <= seconds), default=0)
