"""Holds what an activity's attempts.py imports. Each attempt stands in for an answer cell."""

import ast
from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Edit:
    """Small changes to a question's real answer, as `edit` makes them."""

    replaced: list[tuple[str, str]]
    assigned: dict[str, str]

    def apply(self, answer: str) -> str:
        """Gives the changed answer. Raises ValueError where it lacks what is to be changed."""
        for name, value in self.assigned.items():
            answer = _assign(answer, name, value)
        for old, new in self.replaced:
            if old not in answer:
                raise ValueError(f"has no {old!r}")
            answer = answer.replace(old, new)
        return answer


def edit(*old_and_new: str, **assigned: str) -> Edit:
    """Stands for the real answer with small changes.

    `edit("<=", "<")` replaces text, and `edit(score="gini(left)")` what is assigned to a name.
    `returns=` stands for the value of the last `return`.
    """
    if len(old_and_new) % 2:
        raise ValueError("`edit` takes its texts in pairs: the old, then the new")
    return Edit(list(zip(old_and_new[::2], old_and_new[1::2], strict=True)), assigned)


def _assign(answer: str, name: str, value: str) -> str:
    """Replaces the value of the last assignment to a name, or of the last `return`."""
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
class WrittenAttempt:
    """An attempt as an author writes it. Its code is text, or an edit of the real answer."""

    question: str
    name: str
    code: str | Edit


@dataclass(frozen=True)
class Right(WrittenAttempt):
    """A right answer, written another way."""


@dataclass(frozen=True)
class Wrong(WrittenAttempt):
    """A wrong answer that the checks recognise already. Its message must hold `hint`."""

    hint: str


@dataclass(frozen=True)
class Mistake(Wrong):
    """A wrong answer that teaches the checks.

    The build records what it gives, and any student whose answer gives the same is shown `hint`.
    Only the output ships in the notebook, never the code.

    The wrap-up counts it by `id`, which is its name unless one is given. So to reword a name after
    a handout, give the old name as the id.
    """

    id: str = field(default="", kw_only=True)


def vary(template: str, **solution: str) -> Callable[..., str]:
    """Makes a function that fills in a template, with some parts changed from the solution's."""
    return lambda **changes: template.format(**solution | changes)
