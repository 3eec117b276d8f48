"""Any change of container matches, and any change of one value or one label does not."""

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from comparing import accepts

SEEDED = settings(derandomize=True, deadline=None, max_examples=60, database=None)

# Six digits at any scale, so that another value is never within a float's last bits.
FLOATS = st.builds(
    lambda digits, power: float(f"{digits}e{power}"),
    st.integers(10_001, 99_999),
    st.integers(-12, 3),
)
WHOLE = st.integers(-(10**12), 10**12)
WORDS = st.text("abAB _", min_size=1, max_size=4)
DAYS = st.integers(0, 900).map(lambda n: pd.Timestamp("2026-01-01") + pd.Timedelta(days=n))
BINS = st.integers(0, 50).map(lambda n: pd.Interval(n, n + 1))
MONTHS = st.integers(0, 50).map(lambda n: pd.Period("2026-01", "M") + n)
VALUES = st.sampled_from([FLOATS, WHOLE, WORDS, DAYS, BINS, MONTHS])
LABELS = st.sampled_from([st.integers(0, 9), WORDS, DAYS, BINS, MONTHS, st.tuples(WORDS, WHOLE)])


def series(labels, values):
    index = pd.Index(labels)
    return pd.Series(values, index.set_names([f"by{n}" for n in range(index.nlevels)]), name="x")


def table(labels, values):
    return series(labels, values).to_frame().assign(y=1)


LISTS = [list, tuple, np.array, pd.Series, lambda values: pd.DataFrame({"x": values})]
SERIES = [
    series,
    lambda *both: series(*both)[::-1],
    lambda *both: dict(zip(*both, strict=True)),
    lambda *both: series(*both).to_frame(),
    lambda *both: series(*both).reset_index()[::-1],
]
TABLES = [
    table,
    lambda *both: table(*both).iloc[::-1, ::-1],
    lambda *both: table(*both).reset_index()[::-1],
    lambda *both: table(*both).to_dict(),
    lambda *both: table(*both).reset_index().to_dict("records"),
    lambda *both: table(*both).assign(own=0),
]
MATRICES = [np.array, np.ndarray.tolist, pd.DataFrame, sparse.csr_matrix, sparse.coo_array]


@st.composite
def with_one_changed(draw, kinds, length):
    """Gives some different items, and the same with one replaced by yet another."""
    *items, other = draw(
        st.lists(draw(kinds), min_size=length + 1, max_size=length + 1, unique=True)
    )
    changed = list(items)
    changed[draw(st.integers(0, length - 1))] = other
    return items, changed


@SEEDED
@given(st.data(), st.integers(1, 5), st.sampled_from(LISTS[:4]))
def test_lists(data, length, key_form):
    values, changed = data.draw(with_one_changed(VALUES, length))
    for form in LISTS:
        assert accepts(form(values), key_form(values))
        assert not accepts(form(changed), key_form(values))


@SEEDED
@given(st.data(), st.integers(1, 5), st.sampled_from([(series, SERIES), (table, TABLES)]))
def test_labelled_items(data, length, forms):
    values, other_values = data.draw(with_one_changed(VALUES, length))
    labels, other_labels = data.draw(with_one_changed(LABELS, length))
    key = forms[0](labels, values)
    for form in forms[1]:
        assert accepts(form(labels, values), key)
        assert not accepts(form(labels, other_values), key)
        assert not accepts(form(other_labels, values), key)


@SEEDED
@given(st.data(), st.integers(1, 5), st.sampled_from([SERIES[0], SERIES[2]]))
def test_dicts(data, length, form):
    values, other_values = data.draw(with_one_changed(VALUES, length))
    labels, other_labels = data.draw(with_one_changed(LABELS, length))
    key = dict(zip(labels, values, strict=True))
    assert accepts(form(labels[::-1], values[::-1]), key)
    assert not accepts(form(labels, other_values), key)
    assert not accepts(form(other_labels, values), key)


@SEEDED
@given(st.data(), st.integers(2, 3), st.integers(2, 3), st.sampled_from(MATRICES))
def test_matrices(data, height, width, key_form):
    both = data.draw(with_one_changed(st.sampled_from([FLOATS, WHOLE]), height * width))
    matrix, changed = (np.reshape(items, (height, width)) for items in both)
    for form in MATRICES:
        assert accepts(form(matrix), key_form(matrix))
        assert not accepts(form(changed), key_form(matrix))


@SEEDED
@given(FLOATS, st.integers(-40, 0), st.integers(-50, 50))
def test_last_bits_are_forgiven_at_any_scale_and_zero_is_not(number, power, bits):
    key = number / 7 * 10.0**power
    assert accepts(key * (1 + bits * 2.0**-52), key)
    assert not accepts(0, key) and not accepts(key * 1.001, key)
