"""Whom a mistyped name or email may mean. It is for a person to read, and never earns a mark."""

from collections import defaultdict

from rapidfuzz import fuzz, process

from .roster import Roster, Student, words_of

ALIKE = 75  # of 100
SHOWN = 4


class Likely:
    def __init__(self, roster: Roster) -> None:
        self._students: dict[str, list[Student]] = defaultdict(list)
        self._near: dict[str, set[str]] = defaultdict(set)
        for student in roster:
            words = words_of(student.name)
            logins = ("".join(words_of(login)) for login in student.logins)
            for form in {" ".join(sorted(words)), *words, *logins, student.sid} - {""}:
                self._students[form].append(student)
                for key in _keys(form):
                    self._near[key].add(form)

    def matches(self, typed: str) -> list[str]:
        words = words_of(typed.partition("@")[0])
        found = self._closest(" ".join(sorted(words))) or self._closest("".join(words))
        found = found or [student for word in words for student in self._closest(word)]
        return list(dict.fromkeys(map(_shown, found[:SHOWN])))

    def _closest(self, text: str) -> list[Student]:
        near = sorted({form for key in _keys(text) for form in self._near.get(key, ())})
        ranked = process.extract(text, near, scorer=fuzz.ratio, score_cutoff=ALIKE, limit=SHOWN)
        best = (form for form, score, _ in ranked if score == ranked[0][1])
        return [student for form in best for student in self._students[form][:SHOWN]]


def _keys(text: str) -> set[str]:
    """The text, and it less each letter. Texts one slip apart share a key, so none is searched."""
    return {text, *(text[:at] + text[at + 1 :] for at in range(len(text)))}


def _shown(student: Student) -> str:
    return f"{student.name} <{student.email}>" if student.name and student.email else student.called
