"""`forestlab check` finds the hints that reveal a typed answer."""

from types import SimpleNamespace

import pytest

from forestlab.authoring.proving.giveaways import giveaways_in


@pytest.mark.parametrize(
    ("answer", "question", "hint", "reveals"),
    [
        (0.3167, "q1", "It is about 0.317.", True),
        (-0.5, "q1", "Did you get -0.5?", True),
        (1200.0, "q1", "There are 1,200 rows.", True),
        (5.0, "q1", "Use 5-fold validation, as in q5.", False),
        (0.5, "q2", "Start from 0.5.", False),
        (0.3167, "q2", "Start from 0.317.", True),
        ("deep", "q1", "Is it Deep?", True),
        ("deep", "q1", "Look at `deep`.", False),
        ("deep", "q1", 'Choose one of "deep", "shallow", in quotes.', False),
        ("deep", "q2", "Is it deep?", False),
    ],
)
def test_a_hint(answer, question, hint, reveals):
    draft = SimpleNamespace(typed={"q1": {"x": answer}})
    assert bool(giveaways_in(draft, question, [hint])) == reveals
