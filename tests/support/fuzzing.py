"""What the property tests share."""

import json

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from helpers import tracebacks


def seeded(examples):
    """Gives Hypothesis's settings for so many examples, which are the same in every run."""
    return settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


WORDS = st.sampled_from(
    [
        *("cells", "source", "cell_type", "code", "value", "error", "lines", "bound", "checked"),
        *("q1", "total", "mean", "float64", "object", "missing", "blank", "opaque", "tuple", "set"),
    ]
)
LEAVES = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8) | WORDS


def containers(inner):
    """Gives a strategy for lists and dicts of `inner`, some shaped like encoded values."""
    rows = st.lists(inner, max_size=4)
    array = st.fixed_dictionaries(
        {"array": rows, "shape": st.lists(st.integers(-1, 4), max_size=2), "dtype": WORDS}
    )
    return st.one_of(
        rows,
        st.dictionaries(WORDS, inner, max_size=3),
        array,
        st.fixed_dictionaries({"series": array, "index": st.none() | rows, "name": inner}),
        st.fixed_dictionaries(
            {"dict": st.lists(st.lists(inner, min_size=2, max_size=2), max_size=3)}
        ),
    )


JSON = st.recursive(LEAVES, containers, max_leaves=10)


def assert_valid(results):
    """Asserts that grading ended without a fault, in a results.json that Gradescope can read."""
    assert tracebacks(results) == []
    assert results.result.status.is_final
    for row in results["tests"]:
        assert 0 <= row.get("score", 0) <= row.get("max_score", 0)
    assert json.loads(json.dumps(results, allow_nan=False, ensure_ascii=False).encode()) == results
    assert results["score"] == sum(row.get("score", 0) for row in results["tests"])
