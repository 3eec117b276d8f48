"""What an activity's attempts.py is written with. Each attempt stands in for an answer cell."""

import ast
import contextlib
from collections.abc import Callable
from dataclasses import dataclass
from textwrap import dedent


@dataclass(frozen=True)
class Edit:
    replaced: list[tuple[str, str]]
    assigned: dict[str, str]

    def apply(self, answer: str) -> str:
        """Raises ValueError where the answer lacks what is to be changed."""
        for name, value in self.assigned.items():
            answer = _assign(answer, name, value)
        for old, new in self.replaced:
            if old not in answer:
                raise ValueError(f"has no {old!r}")
            answer = answer.replace(old, new)
        return answer


def edit(*old_and_new: str, **assigned: str) -> Edit:
    """The real answer with small changes.

    `edit("<=", "<")` replaces text, and `edit(score="gini(left)")` what is assigned to a name.
    `returns=` stands for the value of the last `return`.
    """
    if len(old_and_new) % 2:
        raise ValueError("`edit` takes its texts in pairs: the old, then the new")
    return Edit(list(zip(old_and_new[::2], old_and_new[1::2], strict=True)), assigned)


def _assign(answer: str, name: str, value: str) -> str:
    try:
        nodes = list(ast.walk(ast.parse(answer)))
    except SyntaxError:
        raise ValueError(f"is not plain Python by the time that `{name}` is changed") from None
    found = [
        node.value
        for node in nodes
        if (isinstance(node, ast.Return) and name == "returns")
        or (isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == name)
    ]
    if not (old := max(filter(None, found), key=lambda node: node.lineno, default=None)):
        raise ValueError(f"assigns nothing to `{name}`")
    lines = answer.encode().split(b"\n")  # offsets count bytes
    last = old.end_lineno or old.lineno
    head, tail = lines[old.lineno - 1][: old.col_offset], lines[last - 1][old.end_col_offset :]
    lines[old.lineno - 1 : last] = [head + value.encode() + tail]
    return b"\n".join(lines).decode()


@dataclass(frozen=True)
class Attempt:
    question: str
    name: str
    code: str | Edit

    def cells(self, results: list[str]) -> tuple[str, str]:
        """Code that puts this attempt into a solved notebook, and code that takes it out again.

        The lines that compute the section's results are left to the check, which runs them only
        once the small examples pass.
        """
        assert isinstance(self.code, str)  # an edit is applied when the activity is read
        lines = dedent(self.code).split("\n")
        with contextlib.suppress(SyntaxError):
            for node in reversed(ast.parse("\n".join(lines)).body):
                match node:
                    case ast.Assign([ast.Name(name)], ast.Call(ast.Name())) if name in results:
                        del lines[node.lineno - 1 : node.end_lineno]
        forget = [f"del {result}" for result in results]
        return "\n".join(
            ["_solved = dict(globals())", *forget, *lines]
        ), "globals().update(_solved)"


@dataclass(frozen=True)
class Right(Attempt):
    """A right answer, written another way."""


@dataclass(frozen=True)
class Wrong(Attempt):
    """A wrong answer that the checks recognise already. Its message must hold `hint`."""

    hint: str


@dataclass(frozen=True)
class Mistake(Wrong):
    """A wrong answer that teaches the checks.

    The build records what it gives, and any student whose answer gives the same is shown `hint`.
    Only the output ships in the notebook, never the code.
    """


def vary(template: str, **solution: str) -> Callable[..., str]:
    """Code for one question, with some of the template's parts changed from the solution's."""
    return lambda **changes: template.format(**solution | changes)
