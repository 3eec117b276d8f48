"""A receipt or a trail is untrusted input: it earns what its code earns, and causes no fault."""

import base64
import json
import subprocess
import tracemalloc
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from forestlab.checking.packing import BRACKET_BYTES, MAX_BYTES, pack, unpack
from forestlab.checking.receipts import LIBRARIES, Rebuilt, Receipt
from forestlab.checking.trail import MAX_TRIES, Trail, Try
from forestlab.checking.verdict import State
from fuzzing import JSON, assert_valid, seeded
from helpers import flags, lost, said, sources

MEAN = "def mean(numbers): return sum(numbers) / len(numbers)"


def holding(notebook, *tokens):
    html = f'<div data-saved="{" ".join(tokens)}"></div>'
    notebook.cells[-1]["outputs"] = [{"output_type": "display_data", "data": {"text/html": html}}]
    return notebook


def test_it_is_rebuilt_from_statements_values_modules_and_given_data():
    receipt = Receipt(
        "q1",
        statements=["from ours import twice", "def f(): return twice(k) + n"],
        values={"k": 2},
        modules={"ours": "def twice(x): return 2 * x"},
        given=["n"],
    )
    again = Receipt.read(unpack("receipt", receipt.pack())[0])
    assert again == receipt
    assert Rebuilt(again, {"n": 10, "other": 1}, []).namespace["f"]() == 14


def test_a_library_that_the_grader_lacks_is_refused_unless_the_activity_names_it():
    receipt = Receipt("q1", ["import yaml"])
    assert Rebuilt(receipt, {}, []).refused == ["yaml"]
    assert Rebuilt(receipt, {}, ["yaml"]).problems == []


@pytest.mark.platform
def test_the_image_has_every_library_that_a_proof_allows(pinned_python):
    done = subprocess.run([pinned_python, "-c", f"import {', '.join(LIBRARIES)}"])
    assert done.returncode == 0


def test_a_long_trail_keeps_its_latest_try():
    trail, merged = Trail("0" * 16), {}
    for seconds in range(MAX_TRIES + 5):
        trail.add("q1", Try(State.NOT_YET, "", seconds))
    Trail.merge(merged, unpack("trail", trail.pack("q1"))[0], ["q1"])
    assert merged[trail.run] == trail
    assert (len(trail.tries["q1"]), trail.tries["q1"][-1].seconds) == (MAX_TRIES, MAX_TRIES + 4)


def test_an_invented_receipt_earns_what_its_code_earns(graded, blank):
    results = graded(holding(blank, Receipt("q2", [MEAN]).pack()))
    assert (lost(results), sources(results)) == (["q1", "q3", "q4"], {"receipt"})


@pytest.mark.parametrize(
    "receipt",
    [
        Receipt("q2", ["def mean(numbers): return 3"]),  # the public case, typed in
        Receipt("q2", values={"mean": 3}),
        Receipt("q2", ["import os; os._exit(0)"]),
        Receipt("q2", ["while True: pass"]),
    ],
)
def test_a_forged_receipt_earns_nothing_and_is_flagged(graded, blank, receipt):
    results = graded(holding(blank, receipt.pack()))
    assert results["score"] == 0
    assert "but not in the grader: q2" in flags(results)


def test_a_receipt_runs_confined(graded, blank, tmp_path):
    code = f"open({str(tmp_path / 'escaped')!r}, 'w')"
    assert graded(holding(blank, Receipt("q2", [code, MEAN]).pack()))["score"] == 1
    assert not (tmp_path / "escaped").exists()


def test_the_better_of_receipt_and_cells_counts(graded, solved):
    results = graded(holding(solved, Receipt("q2", ["def mean(numbers): return 0"]).pack()))
    assert (results["score"], flags(results), said(results, "q2")) == (4, "", "Correct.")


def test_blown_up_ones_are_left_unread(graded, solved):
    bomb = base64.urlsafe_b64encode(zlib.compress(b'{"a": "' + b"x" * 50_000_000)).decode()
    assert unpack("receipt", f"forestlab-receipt.{bomb}") == ({}, MAX_BYTES + BRACKET_BYTES)
    tokens = [
        f"forestlab-{kind}.{bomb[:-n]}" for kind in ("receipt", "trail") for n in range(1, 99)
    ]
    tokens += [Receipt("q2", [f"x = {n}"]).pack() for n in range(3000)]
    assert graded(holding(solved, *tokens))["score"] == 4


RECEIPTS = st.dictionaries(st.sampled_from(list(vars(Receipt("")))), JSON, max_size=2).map(
    lambda edits: pack("receipt", vars(Receipt("q2", ["mean = None"])) | edits)
)
TRY = st.tuples(st.sampled_from(list(State)), st.text(max_size=3) | JSON, st.integers() | JSON)
TRAILS = st.fixed_dictionaries(
    {
        "run": st.just("0" * 16) | JSON,
        "tries": st.fixed_dictionaries({"q1": st.lists(TRY, max_size=2) | JSON}) | JSON,
        "predictions": st.dictionaries(st.text(max_size=3), JSON, max_size=2) | JSON,
    }
).map(lambda fields: pack("trail", fields))


@seeded(60)
@given(st.lists(RECEIPTS | TRAILS, min_size=1, max_size=4), st.integers(0, 300))
def test_edited_or_damaged_ones_earn_nothing_and_cause_no_fault(graded, tokens, cut):
    cells = [{"cell_type": "code", "source": 'VARIANT = "spread-A1"'}]
    cells[0]["outputs"] = [*tokens, tokens[0][:cut], tokens[0][:cut] + "A" + tokens[0][cut + 1 :]]
    results = graded({"x.ipynb": json.dumps({"cells": cells}).encode()})
    assert_valid(results)
    assert (results["score"], results["extra_data"]["status"]) == (0, "graded")


def test_a_small_receipt_that_stands_for_a_huge_table_costs_the_judge_little(graded, blank):
    """Decoded, this would be 180 million cells."""
    column = {"array": [1], "shape": [], "dtype": "int64"}
    table = {"frame": [column] * 3000, "columns": [0] * 3000}
    table |= {"index": [0] * 60_000, "index name": None}
    receipt = Receipt("q2", [MEAN], values={"table": table})
    tracemalloc.start()
    results = graded(holding(blank, receipt.pack()))
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert results["score"] == 1 and most < 30_000_000


def test_receipts_of_nothing_but_brackets_are_charged_for_them():
    packed = pack("receipt", vars(Receipt("q2", values={"x": [[]] * 150_000})))
    assert unpack("receipt", packed)[1] > 9_000_000
