"""Matching to the roster what files, platforms, staff and earlier gradebooks call a student."""

import pytest

from forestlab.people.across_lists import SamePeople
from forestlab.people.class_list import ClassList
from forestlab.people.matching import by_file_name, typed_by_staff
from forestlab.people.roster import Roster, Student

ZOE = Student("Zoë Marsh", "zmarsh@example.edu", sid="7", canvas_id="4411")
TUNDE = Student("Tunde Okafor", sid="4411", canvas_id="4412")
ROSTER = Roster([ZOE, TUNDE])


@pytest.mark.parametrize(
    ("name", "expected"),
    [("zmarsh", ZOE), ("trees-A10 Zoe Marsh", ZOE), ("Okafor_Tunde_trees", TUNDE), ("trees", None)],
)
def test_a_file_may_have_the_handouts_name_beside_the_students(name, expected):
    assert by_file_name(name, "trees", ["A1", "A10"], ROSTER) == expected


@pytest.mark.parametrize(("typed", "expected"), [("7", ZOE), ("4412", TUNDE), ("4411", None)])
def test_staff_may_give_a_canvas_id_unless_it_is_anothers_sid(typed, expected):
    assert typed_by_staff(typed, ROSTER) == expected


def test_an_account_tells_namesakes_apart_and_joins_one_persons_uploads():
    class_list = ClassList(ROSTER)
    first, again, other = (class_list.add_submitter(Student("Ada Quill"), one) for one in "aab")
    assert first is again and first is not other
    assert class_list.add_submitter(Student("Zoe Marsh"), "c").key == "canvas_id 4411"


def test_a_person_is_followed_from_list_to_list_but_namesakes_are_not_guessed():
    same = SamePeople()
    ada, bo = same.identify([Student("Ada Quill"), Student("Bo Tern")])
    second = same.identify([Student("Ada Quill", sid="5"), Student("Bo Tern"), Student("Bo Tern")])
    assert second[0] is ada and bo not in second and len(second) == 3
    assert same.identify([Student(sid="5")]) == [ada]
