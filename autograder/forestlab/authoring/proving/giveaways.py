"""Finds hints that hold a typed answer."""

import re

from .draft import Draft

NUMBER = re.compile(r"(?<![\w.])\d+(?:,\d{3})*(?P<decimals>\.\d+)?(?![\w-])")
CLOSE = 0.002
TELLING_DECIMALS = 3


def giveaways_in(draft: Draft, question: str, hints: list[str]) -> list[str]:
    """Words a problem for each of a question's hints that tells any question's typed answer."""
    return [
        f'{question}: a hint gives away `{name}`: "{hint.strip()}"'
        for asked_in, answers in draft.typed.items()
        for name, value in answers.items()
        for hint in hints
        if _tells(hint, value, is_own_question=asked_in == question)
    ]


def _tells(hint: str, value: float | str, is_own_question: bool) -> bool:
    """Whether a hint holds a value. In another question's, a word or a short number is chance."""
    if isinstance(value, str):
        is_named = re.search(rf"(?i)(?<![\w`]){re.escape(value)}(?![\w`])", hint)
        return is_own_question and bool(is_named) and "Choose one of" not in hint
    for number in NUMBER.finditer(hint):
        is_close = abs(float(number[0].replace(",", "")) - value) <= CLOSE
        is_telling = len((number["decimals"] or "").lstrip(".")) >= TELLING_DECIMALS
        if is_close and (is_own_question or is_telling):
            return True
    return False
