"""The slips that a check recognises in any question."""

import pytest

from forestlab.checking.env import Env
from forestlab.checking.receipts import Rebuilt, Receipt
from forestlab.checking.verdict import examine
from forestlab.checking.workspace import Workspace


@pytest.mark.parametrize(
    ("body", "mistake", "advice"),
    [
        ("return sum(x)", "the sum", "Divide by the count."),
        ("print(sum(x) / len(x))", "printed, not returned", "`return`"),
        ("sum(x) / len(x)", "no return", "`return`"),
        ("n = ...\n    return n", "unfinished", "`...`"),
        ("return sum(values) / len(values)", "a global in place of a parameter", "`values`"),
        ("return sum(numbers) / len(x)", "an undefined name", "is passed `x`"),
        ("return np.array(x).mean", "no brackets", "`()`"),
        ("return sum(x) ^ 2", "^ for a power", "`**`"),
        ("for n in x:\n        return n", "return inside the loop", "Move it left"),
        ("return np.random.rand()", "unseeded randomness", "seed"),
        ("return round(sum(x) / len(x) + 0.01, 2)", "rounded", "without rounding"),
        ("return x[9]", "an error in the answer", ""),
        ("return max(x)", "a shadowed builtin", "run `del max`"),
        ("return min(x)", "", ""),
    ],
)
def test_a_slip(bundle, body, mistake, advice):
    variant = bundle.variants["A1"]
    code = ["import numpy as np", f"def mean(x):\n    {body}"]
    names = Rebuilt(Receipt("q2", code, {"max": 1}, given=["values"]), variant.data, []).namespace
    verdict = examine(bundle.questions[1], Env(Workspace(names, variant.data), variant))
    assert (verdict.state, verdict.mistake) == ("not yet", mistake)
    assert advice in verdict.advice
