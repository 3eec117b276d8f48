"""Finds hints that reveal a typed answer: a number or a word that students type in."""

import re

from ...checking.typed import LISTS_THE_OPTIONS
from .draft import Draft

# Such as 7, -0.25 and 1,200. It skips the digits in `q1`, in 0.2.0 and in "5-fold".
NUMBER = re.compile(r"(?P<minus>[-−])?(?<![\w.])(?P<digits>\d+(?:,\d{3})*(\.\d+)?)(?![\w-])")
SAME_WITHIN = 0.002  # so that an answer is found when it is rounded to three decimals
# In a hint for another question, a shorter number than this may equal the answer by coincidence.
DECIMALS_THAT_TELL = 3


def giveaways_in(draft: Draft, question: str, hints: list[str]) -> list[str]:
    """Gives a message for each of a question's hints that reveals any question's typed answer."""
    messages = []
    for asked_in, answers in draft.typed.items():
        for name, answer in answers.items():
            for hint in hints:
                if _reveals(hint, answer, is_own_question=asked_in == question):
                    messages.append(f'{question}: a hint gives away `{name}`: "{hint.strip()}"')
    return messages


def _reveals(hint: str, answer: float | str, is_own_question: bool) -> bool:
    if isinstance(answer, str):  # in a hint for another question, a word is coincidence
        return is_own_question and _names_word(hint, answer)
    return _holds_number(hint, answer, least_decimals=0 if is_own_question else DECIMALS_THAT_TELL)


def _names_word(hint: str, word: str) -> bool:
    """Whether a hint singles out a word. One in backticks is code, and no answer."""
    if LISTS_THE_OPTIONS in hint:
        return False
    return bool(re.search(rf"(?i)(?<![\w`]){re.escape(word)}(?![\w`])", hint))


def _holds_number(hint: str, answer: float, least_decimals: int) -> bool:
    for found in NUMBER.finditer(hint):
        number = float(found["digits"].replace(",", ""))
        readings = [number, -number] if found["minus"] else [number]  # it may only be a dash
        decimals = len(found["digits"].partition(".")[2])
        if decimals >= least_decimals and any(abs(one - answer) <= SAME_WITHIN for one in readings):
            return True
    return False
