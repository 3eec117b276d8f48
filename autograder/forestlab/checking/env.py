"""The student's globals as a test file sees them: plain copies, wherever the code really runs."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..model.plain import decode, encode
from ..model.variant import Variant
from .names import code_lines
from .workspace import MAX_SOURCE, Observer, Workspace

VARIANTS_FOLDER = "variants"


class Failed(AssertionError):
    """The answer is not right yet. Keeps what was seen apart from what to try."""

    def __init__(self, seen: str, advice: str = "", mistake: str = "", subject: str = "") -> None:
        super().__init__(f"{seen} {advice}".strip())
        self.seen = seen
        self.advice = advice
        self.mistake = mistake  # the name under which the wrap-up counts it
        self.subject = subject  # the student's name that is at fault
        self.raised = False
        self.undefined = ""  # the name in a NameError
        self.evidence: tuple[str, Any] | None = None  # slot and value, for the build to learn

    def after(self, outcome: "Outcome") -> "Failed":
        """Notes the error, if any, of the call that failed."""
        self.raised, self.undefined = bool(outcome.error), outcome.undefined
        return self


class Halted(Failed):
    """The student's code ran into a limit, or took its process down."""


def unreadable() -> Failed:
    return Failed("Your code interfered with the grader, so its answer could not be read.")


@dataclass(frozen=True)
class Outcome:
    value: Any
    error: str
    undefined: str  # the name in a NameError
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
    shadowed: tuple[str, ...]  # the builtins among those that a variable has replaced
    source: str

    def __repr__(self) -> str:
        return "a function"

    def observe(self, *args: Any, **kwargs: Any) -> Outcome:
        named = {key: encode(value) for key, value in kwargs.items()}
        reply = self.observer.call(self.name, [encode(arg) for arg in args], named)
        try:
            flags = (bool(reply[flag]) for flag in ("printed", "altered", "random"))
            error, undefined = (str(reply[text])[:800] for text in ("error", "undefined"))
            return Outcome(decode(reply["value"]), error, undefined, *flags)
        except (KeyError, TypeError, ValueError):
            raise unreadable() from None

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        outcome = self.observe(*args, **kwargs)
        if outcome.error:
            seen = f"`{self.name}` stopped with {outcome.error}."
            raise Failed(seen, subject=self.name).after(outcome)
        return outcome.value


@dataclass
class Env:
    observer: Observer
    variant: Variant
    hidden: bool = False  # whether the case now running is a hidden one
    explains: bool = True  # false where only the wrong value is wanted, and not its cause
    asked: dict[str, Any] = field(default_factory=dict)  # every name looked at, with what was there
    touched: set[str] = field(default_factory=set)  # those that the running case has looked at
    results: dict[str, Any] = field(default_factory=dict)  # right results, in the key's form
    stale: dict[str, str] = field(default_factory=dict)  # those not in place, with their lines
    inputs: list[str] = field(default_factory=list)  # the section's variables that they come from

    @classmethod
    def of(cls, env: "Env | dict[str, Any]") -> "Env":
        """Stock otter passes the bare globals, with the zip's files in the working folder."""
        if isinstance(env, Env):
            return env
        path = Path(VARIANTS_FOLDER, f"{env.get('VARIANT')}.json")
        variant = Variant.from_json(path.read_bytes())
        return cls(Workspace(env, {}), variant)

    def get(self, name: str, default: Any = None) -> Any:
        self.touched.add(name)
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
                "shadowed": list(shadowed),
                "source": str(source),
            }:
                empty = empty or code_lines(source) == self.variant.skeletons.get(name)
                names = tuple(map(str, reads)), tuple(map(str, shadowed))
                return Function(name, self.observer, empty, holes, *names, source[:MAX_SOURCE])
            case {"value": value}:
                try:
                    return decode(value)
                except ValueError:
                    pass
        raise unreadable()

    def is_blank(self, name: str) -> bool:
        value = self.get(name, ...)
        return value is ... or (isinstance(value, Function) and value.empty)

    def uses(self) -> tuple[str, ...]:
        """The notebook's names that the answer depends on."""
        functions = [value for value in self.asked.values() if isinstance(value, Function)]
        return (*self.asked, *(name for function in functions for name in function.reads))

    def changed(self) -> list[str]:
        """The given variables that this answer relies on, and that have been overwritten."""
        relied_on = [name for name in self.variant.data if name in (*self.inputs, *self.uses())]
        reply = self.observer.changed(relied_on) if relied_on else []
        return [name for name in relied_on if isinstance(reply, list) and name in reply]


MISSING = object()
