"""The names that statements and live functions set and read."""

import ast

import pytest

from forestlab.checking.names import Names, globals_used, names_in, sets_globals
from forestlab.checking.workspace import Workspace


def run(source):
    namespace = {}
    exec(source, namespace)
    return namespace


def code_with(body):
    return run(f"def f(x):\n    {body}")["f"].__code__


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("a = b + 1", Names({"a"}, {"b"})),
        ("def f(x: Hint = start): return x + scale", Names({"f"}, {"start"}, {"scale"})),
        ("import numpy as np", Names({"np"})),
        ("return a", Names()),
    ],
)
def test_what_a_statement_sets_and_reads(source, names):
    assert names_in(*ast.parse(source).body) == names


@pytest.mark.parametrize(
    ("body", "names"),
    [
        ("y = x.attribute; return y", set()),
        ("return len(table.rows)", {"len", "table"}),
        ("return lambda: [scale * n for n in x]", {"scale"}),
        ("class C: a: 'int' = start; b = a", {"start"}),
        ("class C: depth = depth", {"depth"}),
        ("global total; total = x", set()),
    ],
)
def test_the_globals_that_a_function_reads(body, names):
    assert globals_used(code_with(body)) == names


@pytest.mark.parametrize(
    ("body", "sets"),
    [
        ("total = x", False),
        ("global total; return total", False),
        ("global total; total += x", True),
        ("def inner(): global total; total = x", True),
    ],
)
def test_whether_a_function_sets_a_global(body, sets):
    assert sets_globals(code_with(body)) is sets


def test_a_workspace_follows_the_students_helpers_and_not_a_librarys():
    source = "from statistics import mean\ndef f(x): return g(x)\ndef g(x): return mean(f(scale))"
    assert Workspace(run(source), {}).look("f")["reads"] == ["f", "g", "mean", "scale"]
