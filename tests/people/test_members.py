"""From what a group typed to who is in it."""

import pytest

from forestlab.people.members import read_members
from forestlab.people.roster import Roster, Student
from forestlab.people.suggestions import Suggestions
from helpers import flags

ZOE = Student("Marsh, Zoë", "zmarsh@example.edu", "0041207")
TUNDE = Student("Tunde Okafor", "t.okafor@example.edu")
OTHERS = [Student("Lee Kim"), Student("Omar Reyes", "omar@x.edu"), Student("Omar Dell")]
ROSTER = Roster([ZOE, TUNDE, *OTHERS])


@pytest.mark.parametrize(
    "typed",
    [
        "zmarsh@example.edu, t.okafor@example.edu",
        "ZMarsh@Example.edu t.okafor@example.edu.",
        "zmarsh@example.edu-t.okafor@example.edu",
        "Zoe Marsh <zmarsh@example.edu>; Tunde Okafor <t.okafor@example.edu>",
        "Zoë Marsh - Tunde Okafor",
        "Zoë Marsh-Tunde Okafor",
        "zoe marsh tunde okafor",
        "1. Zoe Marsh, 2. Okafor Tunde",
        "41207 and t.okafor",
    ],
)
def test_certain(typed):
    members = read_members(typed, ROSTER)
    assert (members.found, members.unknown) == ([ZOE, TUNDE], [])


@pytest.mark.parametrize(
    ("typed", "likely"),
    [
        ("Zoe", ["zmarsh"]),
        ("Tunde Okafr", ["okafor"]),
        ("zmrash@example.edu", ["zmarsh"]),
        ("zmarsh@gmail.example", ["zmarsh"]),
        ("thanks to Tunde Okafor", ["okafor"]),
        ("Omar", ["Omar Reyes", "Omar Dell"]),
        ("Ann Lee Kim Park", ["Lee Kim"]),
        ("nobody@example.edu", []),
    ],
)
def test_never_credited_on_a_guess(typed, likely):
    members = read_members(typed, ROSTER)
    assert (members.found, members.unknown) == ([], [typed])
    found = Suggestions(ROSTER).matches(typed)
    assert len(found) == len(likely) and all(a in b for a, b in zip(likely, found, strict=True))


@pytest.mark.parametrize(
    "cell",
    [
        'group_members = "a@x.edu, b@x.edu"  # thanks, c@x.edu',
        "group_members = a@x.edu, b@x.edu",
        "group_members = [\n    'a@x.edu',\n    'b@x.edu',\n]",
        "group_members = “a@x.edu, b@x.edu”",
    ],
)
def test_the_cell_as_students_type_it(graded, ran, cell):
    ran.cells[ran.position("group_members =")]["source"] = cell
    thanks = {"cell_type": "markdown", "metadata": {}, "source": "Thanks to c@x.edu"}
    ran.cells.insert(ran.position("group_members =") + 1, thanks)
    assert graded(ran)["extra_data"]["members"] == "a@x.edu, b@x.edu"


def test_it_does_not_hide_that_the_answers_cells_are_gone(graded, ran):
    results = graded(ran.without("What we found").without("One large value"))
    assert "answer cells were not found" in flags(results)


def test_the_summary_says_when_it_is_empty(at_kernel, blank):
    with at_kernel(blank) as student:
        assert "`group_members` is empty" in student.run_all().summary()
        student.run('group_members = "ada@example.edu"')
        assert "group_members" not in student.summary()
