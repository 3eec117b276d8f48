"""Whatever the bytes of an upload or of a worker's reply, the marks are those that were earned."""

import json
import os
import threading

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from forestlab.checking.comparing.compare import matches
from forestlab.checking.comparing.describe import preview
from forestlab.grading.results import Flag, Status
from forestlab.model.plain import decode, encode
from forestlab.sandbox import protocol
from forestlab.sandbox.launch import Launcher, Process
from fuzzing import JSON, WORDS, assert_valid, seeded
from helpers import lost, results_json, said, sources, zipped

QUESTIONS = ["q1", "q2", "q3", "q4"]
CALLS = st.fixed_dictionaries(
    {
        **dict.fromkeys(
            ("printed", "altered", "random", "empty", "holes", "excused"), st.booleans()
        ),
        **dict.fromkeys(
            ("reads", "binds", "bound", "checked", "shadowed"), st.lists(WORDS, max_size=2)
        ),
        "value": JSON,
        "undefined": WORDS,
        "error": st.just("") | JSON,
        "lines": st.lists(st.integers(), max_size=2),
    },
    optional={"source": st.text(max_size=5)},
)
REPLIES = st.fixed_dictionaries({"cpu": st.just(0.0) | st.floats(), "answer": CALLS | JSON})


@seeded(120)
@given(
    content=st.binary(max_size=200)
    | JSON.map(lambda value: json.dumps({"cells": value}).encode())
    | st.text("\"'\\\n ([{)#%!@=amen:\0", max_size=60).map(
        lambda text: f"mean = 1\n{text}".encode()
    ),
    name=st.sampled_from(["x.ipynb", "x.py", "x.zip"]),
)
def test_an_upload_with_no_right_answer_earns_nothing_and_is_told_why(graded, content, name):
    results = graded({name: content})
    assert_valid(results)
    assert results["score"] == 0
    if results.result.status is Status.GRADED:
        assert all(said(results, question).startswith("Not ") for question in QUESTIONS)
    else:
        assert_turned_away(results, name)


def assert_turned_away(results, name):
    """Asserts that the student is told which file could not be read, and that staff are too."""
    assert (results["score"], results.result.status) == (0, Status.UNREADABLE)
    assert results["output"].startswith(name)
    assert Flag.NOT_GRADED in results.result.flags


def damaged(data, content):
    """Gives the bytes with up to three of them replaced."""
    content = bytearray(content)
    for _ in range(data.draw(st.integers(1, 3))):
        content[data.draw(st.integers(0, len(content) - 1))] = data.draw(st.integers(0, 255))
    return bytes(content)


@seeded(20)
@given(st.data())
def test_a_damaged_zip_is_graded_whole_or_not_at_all(graded, ran, data):
    results = graded({"x.zip": damaged(data, zipped({"x.ipynb": ran.to_bytes()}))})
    assert_valid(results)
    assert (results["score"], results.result.status is Status.GRADED) in [(4, True), (0, False)]


@seeded(20)
@given(st.data())
def test_a_damaged_notebook_loses_marks_only_if_its_code_is_damaged(graded, solved, data):
    def code_of(content):
        try:
            cells = json.loads(content)["cells"]
            return [cell["source"] for cell in cells if cell["cell_type"] == "code"]
        except (ValueError, KeyError):
            return None

    whole = solved.without("_packed").to_bytes()
    content = damaged(data, whole)
    results = graded({"x": content})
    assert_valid(results)
    if code_of(content) == code_of(whole) and results.result.status is Status.GRADED:
        assert lost(results) == []
    elif results.result.status is not Status.GRADED:
        assert results["score"] == 0
        assert results["output"].startswith("x ")


@seeded(40)
@given(st.data())
def test_a_notebook_that_is_cut_off_anywhere_is_turned_away(graded, ran, data):
    whole = ran.to_bytes()
    results = graded({"x.ipynb": whole[: data.draw(st.integers(1, len(whole) - 1))]})
    assert_turned_away(results, "x.ipynb is cut off or damaged")


@seeded(15)
@given(output=JSON, text=st.text('"\\[]{}: outputs\n', max_size=30))
def test_no_output_or_text_cell_costs_a_mark(graded, ran, output, text):
    notebook = json.loads(ran.to_bytes())
    notebook["cells"][:0] = [
        {"cell_type": "markdown", "source": f'"outputs": [{text}'},
        {"cell_type": "code", "source": "", "outputs": [output, {"text": text}]},
    ]
    results = graded({"x.ipynb": json.dumps(notebook).encode()})
    assert (lost(results), sources(results)) == ([], {"receipt"})


def is_start_of_cells(line):
    return isinstance(protocol.decode_request(line)[0], protocol.StartCells)


class Babbler(Launcher):
    """In the worker's place, something that answers every request with the next of these lines."""

    def __init__(self, lines):
        super().__init__("unconfined")
        self.lines, self.said = lines, 0

    def start(self, preload):
        (their_in, requests), (replies, their_out) = os.pipe(), os.pipe()

        def talk():
            with open(their_in, "rb") as source, open(their_out, "wb", buffering=0) as sink:
                for number, request in enumerate(source):
                    self.said += 1
                    line = self.lines[self.said % len(self.lines)] if number else protocol.READY
                    if number and is_start_of_cells(request):  # no student's code has run by then
                        line = b'{"cpu": 0.0, "answer": null}'
                    sink.write(line.replace(b"\n", b"") + b"\n")

        threading.Thread(target=talk, daemon=True).start()
        return Process(os.fdopen(requests, "wb"), os.fdopen(replies, "rb"), lambda: 0)


@seeded(150)
@given(
    st.lists(
        (REPLIES | JSON).map(lambda value: json.dumps(value).encode()) | st.binary(max_size=9),
        min_size=1,
        max_size=5,
    )
)
def test_a_worker_that_babbles_earns_nothing_and_every_question_is_judged(autograder, small, lines):
    results = results_json(autograder, small / "notebooks/spread-A1.ipynb", Babbler(lines))
    assert_valid(results)
    assert (results["score"], results.result.status) == (0, Status.GRADED)
    assert all(said(results, question).startswith("Not ") for question in QUESTIONS)


# Each key, with another of the same form and other content.
RIVAL_KEYS = [
    (0.5, 0.6),
    ("deep", "wide"),
    ([1.0, 2.0], [1.0, 3.0]),
    (([1, 2], [3, 4]), ([1, 2], [3, 5])),
    ({"a": 1, "b": None}, {"a": 1, "b": 0}),
    (frozenset({(1, 2)}), frozenset({(1, 3)})),
    (frozenset({frozenset({"a"})}), frozenset({frozenset({"b"})})),
    ([None, 1], [0, 1]),
    (np.eye(2), np.ones((2, 2))),
    (pd.Series([1, 2], ["a", "b"]), pd.Series([2, 1], ["a", "b"])),
    (pd.DataFrame({"a": [1, 2], "b": [3, 4]}), pd.DataFrame({"a": [1, 2], "b": [3, 5]})),
]


@seeded(300)
@given(JSON)
def test_no_value_that_a_worker_sends_matches_two_different_keys(encoded):
    try:
        value = decode(encoded)
    except ValueError:
        return
    assert len(preview(value)) <= 203
    for key, rival in RIVAL_KEYS:
        assert [matches(value, key), matches(value, rival)] != [True, True]


@pytest.mark.parametrize(("key", "rival"), RIVAL_KEYS)
def test_a_value_survives_the_trip_and_matches_only_its_own_key(key, rival):
    again = decode(json.loads(json.dumps(encode(key))))
    assert type(again) is type(key)
    assert matches(again, key)
    assert not matches(again, rival)
