"""Whatever the bytes of an upload or of a worker's reply, there is a valid result and no fault."""

import json
import os
import threading

import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from forestlab.checking.comparing.compare import matches
from forestlab.checking.comparing.describe import preview
from forestlab.model.plain import decode, encode
from forestlab.sandbox.launch import Launcher, Process
from fuzzing import JSON, WORDS, assert_valid, seeded
from helpers import results_json, zipped

CALLS = st.fixed_dictionaries(
    {
        **dict.fromkeys(("printed", "altered", "random", "empty", "holes"), st.booleans()),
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
def test_any_upload(graded, content, name):
    assert_valid(graded({name: content}))


@seeded(40)
@given(st.data())
def test_a_damaged_notebook_or_zip(graded, solved, data):
    text = solved.without("_packed").to_bytes()
    content = bytearray(data.draw(st.sampled_from([text, zipped({"x.ipynb": text})])))
    for _ in range(data.draw(st.integers(1, 3))):
        content[data.draw(st.integers(0, len(content) - 1))] = data.draw(st.integers(0, 255))
    assert_valid(graded({"x": bytes(content)}))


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
                    line = self.lines[self.said % len(self.lines)] if number else b'"ready"'
                    if b'"start_cells"' in request[:30]:  # no student's code has run by then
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
def test_any_replies(autograder, small, lines):
    assert_valid(results_json(autograder, small / "notebooks/spread-A1.ipynb", Babbler(lines)))


KEYS = [0.5, "deep", [1.0, 2.0], ([1, 2], [3, 4]), {"a": 1, "b": None}, frozenset({(1, 2)})]
KEYS += [np.eye(2), pd.Series([1, 2], ["a", "b"]), pd.DataFrame({"a": [1, 2], "b": [3, 4]})]
KEYS += [frozenset({frozenset({"a"})}), [None, 1]]


@seeded(500)
@given(JSON)
def test_any_value_can_be_compared_and_shown(encoded):
    try:
        value = decode(encoded)
    except ValueError:
        return
    assert len(preview(value)) <= 203
    assert all(matches(value, key) in (True, False) for key in KEYS)


def test_values_survive_the_trip():
    for key in KEYS:
        again = decode(json.loads(json.dumps(encode(key))))
        assert type(again) is type(key)
        assert matches(again, key)
