"""The student's globals as a test file sees them: plain copies, wherever the code really runs."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .plain import decode, encode
from .variant import Variant, code_lines
from .workspace import MAX_SOURCE, Observer, Workspace

VARIANTS_FOLDER = "variants"


class Failed(AssertionError):
    """The answer is not right yet. Keeps what was seen apart from what to try."""

    def __init__(self, seen: str, advice: str = "", mistake: str = "", subject: str = "") -> None:
        super().__init__(f"{seen} {advice}".strip())
        self.seen = seen
        self.advice = advice
        self.mistake = mistake  # the name under which the class report counts it
        self.subject = subject  # the student's name that is at fault
        self.evidence: tuple[str, Any] | None = None  # label and value, for the build to learn


class Halted(Failed):
    """The student's code ran into a limit, or took its process down."""


def unreadable() -> Failed:
    return Failed("Your code interfered with the grader, so its answer could not be read.")


@dataclass(frozen=True)
class Outcome:
    value: Any
    error: str
    printed: bool
    altered: bool  # it changed a table or an array that it was passed
    random: bool  # it drew from the global random generator


@dataclass(frozen=True, eq=False)
class Function:
    """Stands for a function of the student's."""

    name: str
    observer: Observer
    empty: bool  # it does nothing, or is as the notebook gave it
    holes: bool  # a `...` is left in it
    reads: tuple[str, ...]
    source: str

    def observe(self, *args: Any, **kwargs: Any) -> Outcome:
        named = {key: encode(value) for key, value in kwargs.items()}
        reply = self.observer.call(self.name, [encode(arg) for arg in args], named)
        try:
            flags = (bool(reply[flag]) for flag in ("printed", "altered", "random"))
            return Outcome(decode(reply["value"]), str(reply["error"])[:800], *flags)
        except (KeyError, TypeError, ValueError):
            raise unreadable() from None

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        outcome = self.observe(*args, **kwargs)
        if outcome.error:
            raise Failed(f"`{self.name}` stopped with {outcome.error}.", subject=self.name)
        return outcome.value


@dataclass
class Env:
    observer: Observer
    variant: Variant
    hidden: bool = False  # whether the case now running is a hidden one
    asked: dict[str, Any] = field(default_factory=dict)  # every name looked at, with what was there
    results: dict[str, Any] = field(default_factory=dict)  # right results, in the key's form
    stale: list[str] = field(default_factory=list)  # lines that must be run again before plotting

    @classmethod
    def of(cls, env: "Env | dict[str, Any]") -> "Env":
        """Stock otter passes the bare globals, with the zip's files in the working folder."""
        if isinstance(env, Env):
            return env
        path = Path(VARIANTS_FOLDER, f"{env.get('VARIANT')}.json")
        variant = Variant.from_json(path.read_bytes())
        return cls(Workspace(env, {}), variant)

    def get(self, name: str, default: Any = None) -> Any:
        if name not in self.asked:
            self.asked[name] = self._look(name)
        return default if self.asked[name] is MISSING else self.asked[name]

    def _look(self, name: str) -> Any:
        match self.observer.look(name):
            case {"missing": True}:
                return MISSING
            case {
                "empty": bool(empty),
                "holes": bool(holes),
                "reads": list(reads),
                "source": str(source),
            }:
                empty = empty or code_lines(source) == self.variant.skeletons.get(name)
                names = tuple(map(str, reads))
                return Function(name, self.observer, empty, holes, names, source[:MAX_SOURCE])
            case {"value": value}:
                try:
                    return decode(value)
                except ValueError:
                    pass
        raise unreadable()

    def is_blank(self, name: str) -> bool:
        value = self.get(name, ...)
        return value is ... or (isinstance(value, Function) and value.empty)

    def changed(self) -> list[str]:
        reply = self.observer.changed()
        return [name for name in self.variant.data if isinstance(reply, list) and name in reply]


MISSING = object()
