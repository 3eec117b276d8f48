"""From file names to students, for 150 and for 1,500 uploads. Nothing is graded."""

import random
import string
import time

from forestlab.classroom.exports import Upload
from forestlab.classroom.formats import Format, owner, read_names
from forestlab.classroom.records import Graded, credit, make_records
from forestlab.grading.results import Result, Status, Writing
from forestlab.people.roster import Roster, Student
from measure import report

SMALL, LARGE = 150, 1500
ROUNDS = 5


def seconds(size: int) -> float:
    """Each upload names a partner by email and one by name. One in five has a letter missing."""
    chance = random.Random(size)

    def word() -> str:
        return "".join(chance.choices(string.ascii_lowercase, k=7))

    students = [
        Student(f"{word()} {word()}", f"{word()}@example.edu", str(n), str(1000 + n), "A1")
        for n in range(size)
    ]
    names = [f"{one.name.replace(' ', '')}_{one.canvas_id}_9{one.sid}_t.ipynb" for one in students]
    started = time.process_time()
    roster, uploads = Roster(students), []
    for at, named in enumerate(read_names(names, roster, None, []).values()):
        typed = f"{students[at - 1].email[at % 5 == 0 :]}, {students[at - 2].name}"
        upload = Upload(named.label, Format.CANVAS, {}, owner(named, "", roster))
        uploads.append(Graded(upload, Result({}, Status.GRADED, writing=Writing(members=typed))))
    assert len(credit(make_records(uploads, roster))) == size
    assert sum("It may mean" in " ".join(one.flags) for one in uploads) == size // 5
    return time.process_time() - started


if __name__ == "__main__":
    small, large = (min(seconds(size) for _ in range(ROUNDS)) for size in (SMALL, LARGE))
    report(f"CPU seconds to match {LARGE} uploads", large)
    report(f"That / {SMALL} uploads", large / small, "(10 is linear)")
