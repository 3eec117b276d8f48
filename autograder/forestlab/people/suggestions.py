"""Suggests whom a mistyped name or email may mean. A suggestion never earns anyone a mark."""

from collections import defaultdict

from rapidfuzz import fuzz, process

from .roster import Roster, Student, words_of

LEAST_LIKENESS = 75  # of 100
MOST_SHOWN = 4


class Suggestions:
    """An index of a roster that finds the students whose name, login or SID is near a text."""

    def __init__(self, roster: Roster) -> None:
        self._students_by_form: dict[str, list[Student]] = defaultdict(list)
        self._forms_by_key: dict[str, set[str]] = defaultdict(set)
        for student in roster:
            for form in _forms_of(student):
                self._students_by_form[form].append(student)
                for key in _keys_of(form):
                    self._forms_by_key[key].add(form)

    def matches(self, typed: str) -> list[str]:
        """Gives the likeliest students, as a message shows them.

        The text is tried as a full name, then as a login, and then a word at a time.
        """
        words = words_of(typed.partition("@")[0])
        found = self._closest(" ".join(sorted(words))) or self._closest("".join(words))
        if not found:
            found = [student for word in words for student in self._closest(word)]
        return list(dict.fromkeys(_shown(student) for student in found[:MOST_SHOWN]))

    def _closest(self, text: str) -> list[Student]:
        """Finds the students who have the form that is most like the text, or one as good."""
        near = {form for key in _keys_of(text) for form in self._forms_by_key.get(key, ())}
        ranked = process.extract(
            text, sorted(near), scorer=fuzz.ratio, score_cutoff=LEAST_LIKENESS, limit=MOST_SHOWN
        )
        best_score = max((score for _, score, _ in ranked), default=0)
        best = [form for form, score, _ in ranked if score == best_score]
        return [student for form in best for student in self._students_by_form[form][:MOST_SHOWN]]


def _forms_of(student: Student) -> set[str]:
    """Gives what someone may type for a student: the name, a word of it, a login or the SID."""
    words = words_of(student.name)
    logins = ("".join(words_of(login)) for login in student.logins)
    return {" ".join(sorted(words)), *words, *logins, student.sid} - {""}


def _keys_of(text: str) -> set[str]:
    """Gives the text, and the text without each letter in turn.

    Two texts that are one typo apart share a key, so the roster need not be searched.
    """
    return {text, *(text[:at] + text[at + 1 :] for at in range(len(text)))}


def _shown(student: Student) -> str:
    return f"{student.name} <{student.email}>" if student.name and student.email else student.called
