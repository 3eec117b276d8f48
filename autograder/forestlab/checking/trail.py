"""Trails: the record of a group's tries and predictions, for the wrap-up. None changes a mark."""

import re
from dataclasses import astuple, dataclass, field
from typing import Any

from .packing import pack
from .verdict import State

MAX_RUNS = 20  # of one notebook, whose trails are kept
MAX_TRIES = 100  # of one question
MAX_PREDICTIONS = 100
MAX_TEXT = 80  # characters of a mistake's id, a prediction's name or a guess
MAX_NUMBER = 10_000  # of a run
MAX_SECONDS = 10**8
MAX_GUESS = 1e100

GuessedValue = float | str


@dataclass(frozen=True)
class Try:
    """One check of one question, and how it came out."""

    state: State
    mistake: str  # its id, where the check knew it
    seconds: int  # since the set-up cell first ran


@dataclass
class Trail:
    """The tries and predictions of one run of a notebook, which lasts until the kernel restarts."""

    run: str  # the run's random id
    tries: dict[str, list[Try]] = field(default_factory=dict)  # by question
    predictions: dict[str, GuessedValue] = field(default_factory=dict)  # the first guess at each
    number: int = 0  # how many runs of this notebook are known to have come before it

    def add(self, question: str, latest: Try) -> None:
        """Records a try. Past the limit, it replaces the last one."""
        tries = self.tries.setdefault(question, [])
        tries[MAX_TRIES - 1 :] = [latest]

    def predict(self, name: str, guess: Any) -> bool:
        """Records a guess unless one was made before, and says whether a trail can hold it.

        A trail can hold a number or a few words.
        """
        is_number = isinstance(guess, int | float) and abs(guess) < MAX_GUESS
        fits = is_number or (isinstance(guess, str) and 0 < len(guess) <= MAX_TEXT)
        if fits and len(self.predictions) < MAX_PREDICTIONS:
            self.predictions.setdefault(name[:MAX_TEXT], guess)
        return fits

    def pack(self, *questions: str) -> str:
        """Gives the word in which an output saves the predictions and these questions' tries.

        An output is replaced when its cell runs again, so each holds all that went before.
        """
        tries = {name: list(map(astuple, self.tries.get(name, []))) for name in questions}
        fields = {"run": self.run, "number": self.number, "predictions": self.predictions}
        return pack("trail", {**fields, "tries": tries})

    @staticmethod
    def merge(trails: dict[str, "Trail"], fields: dict[str, Any], questions: list[str]) -> None:
        """Adds what one output saved to the trail of its run, unless any of it is malformed."""
        saved = _read(fields, questions)
        if saved is None:
            return
        trail = trails.setdefault(saved.run, Trail(saved.run))
        trail.number = max(trail.number, saved.number)
        for name, tries in saved.tries.items():
            if len(tries) > len(trail.tries.get(name, [])):
                trail.tries[name] = tries
        for name, guess in saved.predictions.items():
            trail.predict(name, guess)


def _read(fields: dict[str, Any], questions: list[str]) -> Trail | None:
    """Gives what `Trail.pack` saved, or None if any of it is malformed or past a limit."""
    match {"number": 0, **fields}:  # older notebooks do not number their runs
        case {
            "run": str(run),
            "number": int(number),
            "tries": dict(tries),
            "predictions": dict(predictions),
        } if re.fullmatch("[0-9a-f]{16}", run) and 0 <= number < MAX_NUMBER:
            trail = Trail(run, number=number)
        case _:
            return None
    for name in questions:
        saved = _read_tries(tries.get(name, []))
        if saved is None:
            return None
        trail.tries[name] = saved
    if len(predictions) > MAX_PREDICTIONS:
        return None
    for name, guess in predictions.items():
        if not trail.predict(name, guess):
            return None
    return trail


def _read_tries(rows: Any) -> list[Try] | None:
    """Gives one question's saved tries, or None if any of them is malformed."""
    if not isinstance(rows, list) or len(rows) > MAX_TRIES:
        return None
    tries = []
    for row in rows:
        match row:
            case [str(state), str(mistake), int(seconds)]:
                if state not in list(State) or not 0 <= seconds < MAX_SECONDS:
                    return None
                tries.append(Try(State(state), mistake[:MAX_TEXT], int(seconds)))
            case _:
                return None
    return tries
