"""Recognises the same person in several lists of students, such as a term's gradebooks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from .roster import Roster, Student


@dataclass(eq=False)
class Person:
    """One person, with all that the lists so far say of them."""

    student: Student


class SamePeople:
    """The people of all the lists that it has been shown. No list has a person twice."""

    def __init__(self) -> None:
        self._forms = Roster()  # each form in which someone has appeared
        self._by_form: dict[int, Person] = {}  # by the form's id, as two namesakes' are equal

    def identify(self, students: Sequence[Student]) -> list[Person]:
        """Gives the person for each student of one more list, in the list's order."""
        this_list = Roster(students)
        people: dict[Person, None] = {}  # a set that keeps its order
        for student in students:
            has_own_name = this_list.find(Student(student.name)) is not None
            person = self._find(student if has_own_name else replace(student, name=""))
            if person is None or person in people:
                person = Person(student)
                self._remember(person)
            elif (fuller := person.student.filled_from(student)) != person.student:
                person.student = fuller
                self._remember(person)
            people[person] = None
        return list(people)

    def _find(self, student: Student) -> Person | None:
        form = self._forms.find(student)
        return self._by_form[id(form)] if form else None

    def _remember(self, person: Person) -> None:
        self._forms.add(person.student)
        self._by_form[id(person.student)] = person
