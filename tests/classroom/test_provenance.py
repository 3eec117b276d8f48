"""Only the metadata that Gradescope wrote is believed."""

import pytest

from classes import as_export, book, pack, run
from forestlab.classroom.downloads import open_download
from forestlab.classroom.platforms.registry import Format
from forestlab.errors import UserError
from forestlab.people.roster import Roster, Student
from helpers import zipped

SECTIONS = ["A1", "B1"]
ROSTER = Roster([Student("Eve Low", "eve@example.edu"), Student("Ada Quill", "ada@example.edu")])
OTHER = {"bo.ipynb": ""}


def export_in(folder):
    return as_export(("ada", "{}", {"output": "", "tests": []}), folder=folder)


@pytest.fixture(params=["a folder", "a zip"])
def found(request, tmp_path):
    def find(files, **options):
        path = tmp_path / "download"
        if request.param == "a zip":
            pack(path, files)
        for name, content in files.items() if request.param == "a folder" else ():
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            (path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        with open_download(path, SECTIONS, **options) as export:
            return export

    return find


@pytest.mark.parametrize(
    ("files", "roster", "labels"),
    [
        (export_in("eve/") | OTHER, None, ["bo", "eve"]),
        (export_in("assignment_7_export/") | OTHER, None, ["assignment_7_export", "bo"]),
        (export_in("eve/") | export_in("mal/") | OTHER, None, ["bo", "eve", "mal"]),
        ({"eve.zip": zipped(export_in(""))} | OTHER, None, ["bo", "eve"]),
        (export_in("eve/"), ROSTER, ["eve"]),
        (export_in("eve/assignment_7_export/"), ROSTER, ["eve"]),
        ({"eve.zip": zipped(export_in("assignment_7_export/"))}, ROSTER, ["eve"]),
        (export_in("eve/") | export_in("ada/"), ROSTER, ["ada", "eve"]),
        ({"eve/submission_metadata.yml": "", "eve/w.ipynb": ""}, None, ["eve"]),
        ({"submission_metadata.yml": "", "eve.ipynb": ""} | OTHER, None, ["bo", "eve"]),
        (export_in("A1/") | OTHER, None, ["A1/submission_1", "bo"]),
        (export_in("A1/eve/") | {"B1/bo.ipynb": ""}, None, ["A1/eve", "B1/bo"]),
        (export_in("Eve Low_7_assignsubmission_file/"), None, ["Eve Low_7"]),
        (
            export_in("51-77 - Eve Low - Oct 5, 2026 252 PM/x/"),
            None,
            ["Eve Low_51_Oct 5, 2026 252 PM"],
        ),
    ],
)
def test_a_students_metadata_says_nothing_and_staff_are_told(found, files, roster, labels):
    export = found(files, roster=roster)
    assert [one.label for one in export.uploads] == labels
    for one in export.uploads:
        assert one.source is not Format.GRADESCOPE and not one.exported
        assert not any(person.email for person in one.submitters)
    told = [*export.notes, *(flag for one in export.uploads for flag in one.flags)]
    assert any("submission_metadata.yml" in line for line in told)


@pytest.mark.parametrize(
    ("folders", "labels"),
    [
        ([""], ["submission_1"]),
        (["assignment_7_export/"], ["submission_1"]),
        (["submissions (1)/assignment_7_export/"], ["submission_1"]),
        (["A1/", "B1/assignment_8_export/"], ["A1/submission_1", "B1/submission_1"]),
        (["monday/", "tuesday/"], ["monday/submission_1", "tuesday/submission_1"]),
    ],
)
def test_real_exports_are_believed(found, folders, labels):
    files = {name: text for folder in folders for name, text in export_in(folder).items()}
    export = found(files | {"roster.csv": ""}, roster=ROSTER)
    assert [one.label for one in export.uploads] == labels
    assert all(one.exported and one.submitters and not one.flags for one in export.uploads)


def test_an_export_inside_a_submission_is_that_students_upload(found):
    [upload] = found(export_in("") | export_in("submission_1/export/")).uploads
    assert upload.label == "submission_1" and "was ignored" in upload.flags[0]


@pytest.mark.parametrize(
    "files",
    [
        export_in("eve/"),
        export_in("eve/assignment_7_export/"),
        export_in("eve/one/") | export_in("eve/two/"),
        export_in("A1/eve/") | export_in("B1/"),
        export_in("") | OTHER,
    ],
)
def test_where_only_staff_can_tell_they_are_asked(found, files):
    with pytest.raises(UserError, match="add --format gradescope.*add --format plain"):
        found(files)
    assert all(one.exported for one in found(files, asked=Format.GRADESCOPE).uploads)
    assert not any(one.exported for one in found(files, asked=Format.PLAIN).uploads)


def test_a_lone_zip_is_opened_if_it_is_named_as_the_download(tmp_path):
    path = pack(tmp_path / "submissions.zip", export_in("assignment_7_export/"))
    with open_download(tmp_path) as export:
        assert export.uploads[0].exported
    path.rename(tmp_path / "eve.zip")
    with pytest.raises(UserError, match="eve.zip may hold"), open_download(tmp_path):
        pass


def test_a_friends_result_beside_a_blank_notebook_earns_nothing(a1, graded, ran, blank, tmp_path):
    files = as_export(("ada", blank, graded(ran)), folder="eve/") | {"bo.ipynb": ran}
    said = run(a1, pack(tmp_path / "uploads.zip", files), out := tmp_path / "out")
    assert book(out, "total") == {"eve": ("0",), "bo": ("4",)}
    assert "submission_metadata.yml of its own" in book(out, "notes")["eve"][0]
    assert "eve was read as one student's upload" in said
