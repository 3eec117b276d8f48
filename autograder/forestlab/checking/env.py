"""The student's variables as a test file sees them: plain copies, wherever the code really runs."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast

from ..model.plain import decode, encode
from ..model.variant import Variant
from .names import code_lines
from .replies import FunctionReply, Observer, ValueReply, read_call, read_changed, read_look
from .workspace import Workspace

VARIANTS_FOLDER = "variants"  # in an autograder
MISSING = object()  # stands for the value of a name that nothing has set


class Failed(AssertionError):
    """Says that an answer is not right yet. It keeps what was seen apart from what to try."""

    def __init__(self, seen: str, advice: str = "", mistake: str = "", subject: str = "") -> None:
        super().__init__(f"{seen} {advice}".strip())
        self.seen = seen
        self.advice = advice
        self.mistake = mistake  # the id under which the wrap-up counts it
        self.subject = subject  # the student's name that is at fault
        self.raised = False  # `seen` quotes an error of the student's
        self.undefined = ""  # the name in a NameError
        # The slot's id and the wrong value, from which the build learns a mistake.
        self.evidence: tuple[str, Any] | None = None

    def after(self, outcome: "Outcome") -> "Failed":
        """Notes the error, if any, of the call that failed, and gives this failure back."""
        self.raised = bool(outcome.error)
        self.undefined = outcome.undefined
        return self


class Halted(Failed):
    """Says that the student's code ran into a limit, or took its process down."""


def _unreadable() -> Failed:
    return Failed("Your code interfered with the grader, so its answer could not be read.")


@dataclass(frozen=True)
class Outcome:
    """What came of one call of a student's function."""

    value: Any  # None if it raised
    error: str  # "" unless it raised
    undefined: str  # the name in a NameError
    printed: bool
    altered: bool  # it changed a table or an array that it was passed
    random: bool  # it drew from a global random generator


@dataclass(frozen=True, eq=False)
class Function:
    """A stand-in for a student's function, which a test file can call like the real one."""

    name: str
    observer: Observer
    empty: bool  # it does nothing, or is as the handout gave it
    holes: bool  # a `...` is left in it
    reads: tuple[str, ...]  # the global names that it uses
    shadowed: tuple[str, ...]  # the builtins among those that a variable has replaced
    source: str

    def __repr__(self) -> str:
        return "a function"

    def observe(self, *args: Any, **kwargs: Any) -> Outcome:
        """Calls the function on copies of these arguments. An error is part of the outcome."""
        named = {keyword: encode(value) for keyword, value in kwargs.items()}
        untrusted = self.observer.call(self.name, [encode(arg) for arg in args], named)
        try:
            reply = read_call(untrusted)
            value = decode(reply["value"])
        except ValueError:
            raise _unreadable() from None
        return Outcome(
            value=value,
            error=reply["error"],
            undefined=reply["undefined"],
            printed=reply["printed"],
            altered=reply["altered"],
            random=reply["random"],
        )

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """Gives the function's result. An error in the function fails the case."""
        outcome = self.observe(*args, **kwargs)
        if outcome.error:
            seen = f"`{self.name}` stopped with {outcome.error}."
            raise Failed(seen, subject=self.name).after(outcome)
        return outcome.value


@dataclass
class Env:
    """What each case of one question is passed: the student's variables, and the section's variant.

    It also remembers what the cases looked at and found, for the verdict and the receipt.
    """

    observer: Observer
    variant: Variant
    hidden: bool = False  # whether the case now running is a hidden one
    explains: bool = True  # false where only the wrong value is wanted, and not its cause
    asked: dict[str, Any] = field(default_factory=dict)  # every name looked at, with what was there
    touched: set[str] = field(default_factory=set)  # those that the running case has looked at
    # `expect_result` fills in the rest. First come the right results, in the key's form.
    results: dict[str, Any] = field(default_factory=dict)
    # These results had to be computed again. Each has the line of code that would set it.
    stale: dict[str, str] = field(default_factory=dict)
    inputs: list[str] = field(default_factory=list)  # the given variables that results come from

    @classmethod
    def of(cls, env: "Env | dict[str, Any]") -> "Env":
        """Gives the `Env` for whatever a case was passed.

        Stock otter passes the bare globals, and has the autograder's files in the working folder.
        """
        if isinstance(env, Env):
            return env
        path = Path(VARIANTS_FOLDER, f"{env.get('VARIANT')}.json")
        variant = Variant.from_json(path.read_bytes())
        return cls(Workspace(env, {}), variant)

    def get(self, name: str, default: Any = None) -> Any:
        """Gives a plain copy of a variable, a `Function`, or `default` for a name that is unset."""
        self.touched.add(name)
        if name not in self.asked:
            self.asked[name] = self._look(name)
        value = self.asked[name]
        return default if value is MISSING else value

    def _look(self, name: str) -> Any:
        untrusted = self.observer.look(name)
        try:
            reply = read_look(untrusted)
            if "value" in reply:
                return decode(cast(ValueReply, reply)["value"])
        except ValueError:
            raise _unreadable() from None
        if "missing" in reply:
            return MISSING
        return self._function(name, cast(FunctionReply, reply))

    def _function(self, name: str, reply: FunctionReply) -> Function:
        is_as_handed_out = code_lines(reply["source"]) == self.variant.skeletons.get(name)
        return Function(
            name=name,
            observer=self.observer,
            empty=reply["empty"] or is_as_handed_out,
            holes=reply["holes"],
            reads=tuple(reply["reads"]),
            shadowed=tuple(reply["shadowed"]),
            source=reply["source"],
        )

    def is_blank(self, name: str) -> bool:
        """Whether a name is unset, is still `...`, or is a function that is not filled in."""
        value = self.get(name, ...)
        return value is ... or (isinstance(value, Function) and value.empty)

    def uses(self) -> tuple[str, ...]:
        """Lists the names that the cases looked at, and those that their functions read."""
        names = list(self.asked)
        for value in self.asked.values():
            if isinstance(value, Function):
                names += value.reads
        return tuple(names)

    def changed(self) -> list[str]:
        """Lists the given variables that this answer relies on, and that have been overwritten."""
        used = {*self.inputs, *self.uses()}
        relied_on = [name for name in self.variant.data if name in used]
        if not relied_on:
            return []
        return read_changed(self.observer.changed(relied_on), relied_on)
