"""Compares as a check does: after both values have been through JSON, and the key stored."""

import json

from forestlab.checking.comparing.compare import Comparison
from forestlab.checking.comparing.floats import steady
from forestlab.checking.comparing.rows import Inputs
from forestlab.model.plain import decode, encode


def travelled(value):
    return decode(json.loads(json.dumps(encode(value))))


def accepts(got, want, inputs=(), **terms):
    key = decode(json.loads(json.dumps(steady(encode(want)))))
    comparison = Comparison(inputs=Inputs(inputs), **terms)
    verdict = comparison.matches(travelled(got), key)
    if verdict:  # a receipt saves the result in the key's form, and the grader must accept that too
        assert comparison.matches(travelled(comparison.conform(travelled(got), key)), key)
    return verdict
