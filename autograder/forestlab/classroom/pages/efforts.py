"""What a group's trails say of its way to the answers, over all its runs of the notebook."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise, takewhile

from ...checking.trail import Guess, Trail, Try
from ...checking.verdict import State
from ...model.plan import PlannedPart, PlannedPrediction

# A run's first try at a question comes from "Run all" if it follows the try before it this soon.
REPLAY_SECONDS = 15  # where it is green
REPEAT_SECONDS = 60  # where it has the mistake that the run before ended on

# Past these, a trail was edited or is a joke.
LONGEST_RUN = 7 * 24 * 3600  # seconds
CLOCK_SLIP = 3600  # seconds by which a laptop's clock may be set back
MOST_HASTY_TRIES = 20  # of one question, at more than one a second
WILDEST_GUESS = 1000  # times what happened
LARGEST_GUESS = 1e12  # where what happened is not a number


@dataclass
class Effort:
    tries: dict[str, int] = field(default_factory=dict)  # to the first green, or in all if none
    mistakes: dict[str, set[str]] = field(default_factory=dict)  # by question
    seconds: dict[str, int] = field(default_factory=dict)  # by part, for those that it finished
    guesses: dict[str, Guess] = field(default_factory=dict)


@dataclass
class _Run:
    """One trail's tries, by question, in the notebook's order."""

    number: int
    attempts: dict[str, list[Try]]
    counted: dict[str, list[Try]] = field(default_factory=dict)  # those that are new work


def is_believable(trail: Trail, parts: list[PlannedPart]) -> bool:
    """Whether a group at work could have left these times, counts and guesses."""
    asked = (one for part in parts for one in part.predictions)
    if any(_is_wild(trail.predictions.get(one.name), one) for one in asked):
        return False
    for tries in _attempts(trail).values():
        times = [one.seconds for one in tries]
        runs_backwards = any(later < earlier - CLOCK_SLIP for earlier, later in pairwise(times))
        is_too_fast = len(times) > max(MOST_HASTY_TRIES, times[-1] - times[0])
        if max(times) > LONGEST_RUN or runs_backwards or is_too_fast:
            return False
    return True


def _is_wild(guess: Guess | None, asked: PlannedPrediction) -> bool:
    if not isinstance(guess, int | float):
        return False
    try:
        limit = WILDEST_GUESS * max(abs(float(asked.result)), 1)
    except ValueError:
        limit = LARGEST_GUESS
    return abs(guess) > limit


def effort_in(trails: list[Trail], parts: list[PlannedPart]) -> Effort:
    """Adds up the runs. Older notebooks do not number theirs, and there the longest leads."""
    effort, runs = Effort(), []
    questions = [question for part in parts for question in part.questions]
    for trail in sorted(trails, key=lambda trail: (trail.number, -_length(trail))):
        effort.guesses = trail.predictions | effort.guesses
        attempts = _attempts(trail)
        in_order = {name: attempts[name] for name in questions if name in attempts}
        runs.append(_Run(trail.number, in_order))

    solved = set()
    for question in questions:
        if tries := _count_tries(question, runs):
            effort.tries[question] = len(tries)
            effort.mistakes[question] = {one.mistake for one in tries if not _is_green(one)}
            if _is_green(tries[-1]):
                solved.add(question)
    for part in parts:
        if part.questions and solved.issuperset(part.questions):
            effort.seconds[part.title] = sum(_seconds_on(part, run) for run in runs)
    return effort


def _is_green(one: Try) -> bool:
    return one.state is State.CORRECT


def _length(trail: Trail) -> int:
    return max((one.seconds for tries in trail.tries.values() for one in tries), default=0)


def _attempts(trail: Trail) -> dict[str, list[Try]]:
    """Each question's tries up to its first green one. Checking a blank answer is no try."""
    found = {}
    for question, checks in trail.tries.items():
        tries = [one for one in checks if one.state in (State.CORRECT, State.NOT_YET)]
        greens = (at for at, one in enumerate(tries, 1) if _is_green(one))
        if tries:
            found[question] = tries[: next(greens, None)]
    return found


def _count_tries(question: str, runs: list[_Run]) -> list[Try]:
    """Gives a question's tries to its first green over all the runs, and notes each run's share."""
    tried_in = [run for run in runs if question in run.attempts]
    # Of runs with one number, those that never got it right are taken to have come first.
    tried_in.sort(key=lambda run: (run.number, _is_green(run.attempts[question][-1])))
    counted: list[Try] = []
    for run in tried_in:
        tries = run.attempts[question]
        is_replayed = _starts_with_a_replay(question, run, counted)
        run.counted[question] = tries[1:] if is_replayed else tries
        counted += run.counted[question]
        if _is_green(tries[-1]):
            break
    return counted


def _starts_with_a_replay(question: str, run: _Run, earlier: list[Try]) -> bool:
    """Whether a run's first try only checks again an answer that was there before the run."""
    first = run.attempts[question][0]
    above = takewhile(lambda name: name != question, run.attempts)
    wait = first.seconds - _last_before(first.seconds, (run.attempts[name] for name in above))
    if not earlier:
        return _is_green(first) and wait < REPLAY_SECONDS
    # The earlier runs ended on a wrong answer. Any other verdict shows that it has been changed.
    is_same = not _is_green(first) and first.mistake == earlier[-1].mistake
    return is_same and wait < REPEAT_SECONDS


def _seconds_on(part: PlannedPart, run: _Run) -> int:
    """Measures from the last try of the other parts to this part's last try that counts."""
    times = [one.seconds for name in part.questions for one in run.counted.get(name, [])]
    if not times:
        return 0
    others = (tries for name, tries in run.attempts.items() if name not in part.questions)
    return max(times) - _last_before(min(times), others)


def _last_before(seconds: int, attempts: Iterable[list[Try]]) -> int:
    times = (one.seconds for tries in attempts for one in tries)
    return max((time for time in times if time <= seconds), default=0)
