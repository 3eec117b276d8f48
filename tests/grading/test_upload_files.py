"""However the file arrives, the work in it is found; and if it cannot be, the cause is named."""

import codecs
import io
import json

import numpy as np
import pandas as pd
import pytest

from forestlab.grading.upload import MAX_BYTES, MAX_FILES, read_upload
from helpers import Notebook, flags, lost, on_both_libraries, results_json, said, zipped

pytestmark = on_both_libraries


@pytest.mark.parametrize(
    "name",
    [
        "Copy of spread (1).ipynb",
        "a/b/x.ipynb",
        "x.ipynb.json",
        "x.ipynb.txt",
        "X.IPYNB",
        "Ünï 作业",
    ],
)
def test_any_name_or_folder(graded, solved, name):
    assert graded({name: solved})["score"] == 4


def test_zips(graded, solved):
    inner = zipped({"week/x.ipynb": solved.to_bytes(), "__MACOSX/week/._x.ipynb": b"\0\5"})
    assert graded({"work.zip": inner})["score"] == 4
    assert graded({"outer.zip": zipped({"inner.zip": inner})})["score"] == 4


@pytest.mark.parametrize("name", ["work.zip", "work.xlsx", "x.ipynb", "work"])
@pytest.mark.parametrize("member", ["x.ipynb", "x.txt", "x.py"])
def test_a_zip_that_holds_the_work_opens_under_any_name(graded, solved, name, member):
    work = solved.as_colab_script() if member == "x.py" else solved.to_bytes()
    assert graded({name: zipped({member: work}), "ours.py": b"k = 1"})["score"] == 4


@pytest.mark.parametrize("pack", [dict, lambda files: {"work.zip": zipped(files)}])
def test_data_files_that_are_zips_can_be_read_by_the_cells(graded, solved, pack):
    arrays, sheet = io.BytesIO(), io.BytesIO()
    np.savez(arrays, k=1)
    pd.DataFrame({"k": [1]}).to_excel(sheet)
    reads = (
        "import pandas as pd\nk = np.load('k.npz')['k'] + pd.read_excel('k.xlsx').k[0]\n"
        "k += pd.read_csv('data.zip').k[0]"
    )
    solved.before("q1", reads).replace("second / 3", "second / k")
    files = {"k.npz": arrays.getvalue(), "k.xlsx": sheet.getvalue(), "x.ipynb": solved.to_bytes()}
    results = graded(pack(files | {"data.zip": zipped({"k.csv": "k\n1"})}))
    assert (results["score"], flags(results)) == (4, "")


@pytest.mark.parametrize(
    "members",
    [
        lambda: {f"{n}.png": b"" for n in range(MAX_FILES + 1)},
        lambda: {"weights": bytes(MAX_BYTES + 1)},
        lambda: {"../odd.xml": b""},
        lambda: {"model/code/net.py": b"def mean(x): pass", "inner.npz": zipped({"a.npy": b""})},
        lambda: {".ipynb_checkpoints/k-checkpoint.csv": b"k", "cells.json": b'{"cells": []}'},
    ],
)
def test_a_data_files_members_count_toward_no_limit(graded, tmp_path, solved, members):
    files = {"x.ipynb": solved.to_bytes(), "model.pt": zipped(members())}
    assert graded(files)["score"] == 4
    assert read_upload(tmp_path / "upload") == files


@pytest.mark.parametrize(
    "save",
    [
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.replace("\n", "\r\n").replace("\\n", "\\r\\n").encode(),
        lambda text: text.encode("utf-16"),
    ],
)
def test_encodings_and_line_ends(graded, solved, save):
    assert graded({"x.ipynb": save(solved.to_bytes().decode())})["score"] == 4


def test_no_metadata_ids_or_tags(graded, solved):
    cells = [{"cell_type": cell["cell_type"], "source": cell["source"]} for cell in solved.cells]
    results = graded({"x.ipynb": json.dumps({"cells": cells}).encode()})
    assert results["score"] == 4
    assert results["extra_data"]["participation"]


def test_saved_by_colab_with_another_kernel(graded, solved):
    solved.json["nbformat_minor"] = 0
    solved.json["metadata"] = {"colab": {}, "widgets": {"x": 1}, "kernelspec": {"name": "conda-ml"}}
    solved.cells.insert(0, {"cell_type": "markdown", "metadata": {}, "source": ["<a>badge</a>"]})
    assert graded(solved)["score"] == 4


def test_the_notebook_with_most_work_is_graded_and_named(graded, solved, blank, small):
    partial = Notebook(small / "private/spread-A1/solution.ipynb").answer("q4", "")
    results = graded(
        {
            "spread-A1.ipynb": blank,
            "a-first-try.ipynb": partial.insert(3, "x = 1\ny = 2\n" * 50),
            "ours.ipynb": solved,
            ".ipynb_checkpoints/ours-checkpoint.ipynb": solved,
            "other section.ipynb": Notebook(small / "private/spread-B1/solution.ipynb"),
            ".DS_Store": b"\0\0",
            ".OTTER_LOG": b"\x80\x04junk",
            "notes.pdf": b"%PDF-1.4",
        }
    )
    assert results["score"] == 4
    assert "ours.ipynb has the most work" in results["output"]


@pytest.mark.parametrize(
    "name", [".ipynb_checkpoints/x-checkpoint.ipynb", "x-checkpoint.ipynb", "x.ipynb~"]
)
def test_a_wrong_draft_that_an_editor_kept_is_not_graded(graded, solved, work, name):
    results = graded({"x.ipynb": solved, name: work().answer("q1", "total = 1\nprint(1)")})
    assert (results["score"], flags(results)) == (4, "")


@pytest.mark.parametrize(
    "output",
    [
        lambda: {"output_type": "stream", "text": ["0123456789" * 10] * 310_000},
        lambda: {"output_type": "stream", "text": "[[1], [2]], " * 900_000},
        lambda: {"output_type": "display_data", "data": {"application/json": [[[]]] * 1_100_000}},
    ],
)
def test_outputs_that_we_do_not_use_count_toward_no_other_limit(graded, ran, output):
    ran.cells[ran.check_of("q1")]["outputs"].append(output())
    assert graded({"x.ipynb": json.dumps(ran.json).encode()})["score"] == 4


def test_jupyterlabs_script(graded, solved, blank):
    facts = graded({"x.py.html": blank.as_lab_script()})["extra_data"]
    assert (facts["status"], facts["participation"], facts["open_text"]) == ("graded", False, "")
    results = graded({"x.py.html": solved.as_lab_script()})
    assert (results["score"], results["extra_data"]["members"]) == (4, "Course staff")
    assert results["extra_data"]["open_text"].endswith("moves the mean a long way.")


def test_colab_script(graded, solved):
    solved.replace("total = first", "%time total = first")
    solved.insert(3, "!pip install seaborn (it's\n%matplotlib inline").atop("q2", "%%time")
    results = graded({"spread_a1.py": solved.as_colab_script()})
    assert results["score"] == 4
    assert results["extra_data"]["open_text"].endswith("moves the mean a long way.")
    assert results["extra_data"]["members"] == "Course staff"


@pytest.mark.parametrize("broken", ["total = (1 +", "total = 1 / 0", "total = 'abc", "if total"])
def test_an_error_in_a_script_does_not_stop_the_rest(graded, solved, broken):
    assert lost(graded({"x.py": solved.answer("q1", broken).as_colab_script()})) == ["q1"]


def test_blank_script(graded, blank):
    results = graded({"x.py": blank.as_colab_script()})
    assert results["score"] == 0
    assert not results["extra_data"]["participation"]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"x.ipynb": b'{"cells": [{"cell_type": "co'}, "cut off"),
        ({"x.pdf": b"%PDF-1.7 ..."}, "is a PDF"),
        ({"x.ipynb": b"<!DOCTYPE html><html>"}, "web page"),
        ({"x.ipynb": b""}, "is empty"),
        ({}, "upload is empty"),
        ({"x.zip": b"PK\x03\x04broken"}, "damaged"),
        ({"x.ipynb": b'{"cells": [{"cell_type": "code", "source": "a = 1"}]}'}, "is not spread-A1"),
    ],
)
def test_nothing_to_grade(graded, files, cause):
    results = graded(files)
    assert results["score"] == 0
    assert cause in results["output"]
    assert "Download .ipynb" in results["output"]
    assert results["extra_data"]["status"] == "unreadable"


def test_another_section_or_activity(graded, solved, small):
    other = Notebook(small / "private/spread-B1/solution.ipynb")
    for notebook, name in (
        (other, "spread-B1"),
        (solved.replace("spread-A1", "forest-A1").replace("spread-A1", "forest-A1"), "forest-A1"),
    ):
        results = graded(notebook)
        assert results["score"] == 0
        assert f"is the notebook {name}, but this assignment grades spread-A1" in results["output"]
        assert f"Submit it to the assignment for {name}" in results["output"]


def test_set_up_cell_and_heading_deleted(graded, solved):
    assert graded(solved.without("VARIANT ="))["score"] == 4
    assert graded(solved.without("**Section A1**"))["score"] == 4


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda: {"x.ipynb": b" " * (MAX_BYTES + 1)}, "100 MB"),
        (lambda: {"x.zip": zipped({"x.ipynb": b" " * (MAX_BYTES + 1)})}, "100 MB"),
        (lambda: {"x.py": b"#" * 25_000_001}, "25 MB, not counting outputs"),
        (lambda: {f"{n}.txt": b"" for n in range(201)}, "200 files"),
        (lambda: {"x.zip": zipped({f"{n}.txt": b"" for n in range(201)})}, "200 files"),
        (lambda: {"x.ipynb": json.dumps({"cells": [{}] * 1001}).encode()}, "1000 cells"),
        (lambda: {"x.py": b"a = 1\n" * 5001}, "5000 statements"),
        (lambda: {"x.ipynb": b"[" + b"[]," * 2_000_001 + b"0]"}, "2,000,000 brackets"),
        (lambda: {"x.zip": zipped({"../x.ipynb": b"{}"})}, "leaves its folder"),
        (lambda: {"x.zip": zipped({"/x.ipynb": b"{}"})}, "leaves its folder"),
        (lambda: {"x.zip": zipped({"..\\x.ipynb": b"{}"})}, "leaves its folder"),
    ],
)
def test_past_a_limit(graded, tmp_path, make, limit):
    results = graded(make())
    assert results["extra_data"]["status"] == "refused"
    assert limit in results["output"]
    assert [path.name for path in tmp_path.iterdir()] == ["upload"]


def test_a_link_to_the_solution_is_not_followed(autograder, workers, small, tmp_path):
    (tmp_path / "x.ipynb").symlink_to(small / "private/spread-A1/solution.ipynb")
    assert results_json(autograder, tmp_path, workers)["score"] == 0


@pytest.mark.parametrize(
    "write",
    [
        lambda nb: nb.replace(
            "*Double-click here and type your answer.*", "The mean is pulled up."
        ),
        lambda nb: nb.replace("your answer.*", "your answer.* The mean is pulled up."),
        lambda nb: nb.replace("**What we found:**", "**What we found:** The mean is pulled up."),
    ],
)
def test_open_part_wherever_it_is_typed(graded, blank, write):
    results = graded(write(blank))
    assert said(results, "Open").startswith("Answered")
    assert results["extra_data"]["open_text"] == "What we found:\nThe mean is pulled up."


def test_names_alone_do_not_answer_the_open_part(graded, blank):
    results = graded(
        blank.replace("**Group members:**", "**Group members:** Ada Quill and Bo Tern")
    )
    assert said(results, "Open").startswith("Not answered")
    assert results["extra_data"]["members"] == "Ada Quill and Bo Tern"
