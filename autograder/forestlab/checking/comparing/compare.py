"""Decides whether an answer equals the key's. It forgives the container, and never the content.

There are two steps. conforming.py puts the answer's own values into the key's containers and order,
and objects if its shape, labels or order are wrong. differences.py then goes through the two alike.
Throughout this package `got` is the student's value, and `want` or `like` is the key's.
"""

from typing import Any

from .conforming import Terms, agrees, conformed
from .differences import Difference, first_difference


class Comparison(Terms):
    """Compares answers with a key's values, on the terms that it is made with."""

    def matches(self, got: Any, want: Any) -> bool:
        """Whether an answer is right."""
        return agrees(got, want, self)

    def conform(self, got: Any, like: Any) -> Any:
        """Gives the student's own values, in the containers that `like` uses. Raises WrongForm."""
        return conformed(got, like, self)

    def difference(self, got: Any, want: Any) -> Difference | None:
        """Finds the first part in which a conformed answer departs from the key."""
        return first_difference(got, want, self.tolerance)


def matches(got: Any, want: Any, tolerance: float = 0) -> bool:
    """Whether an answer is right, where nothing is known of its inputs or its order."""
    return Comparison(tolerance).matches(got, want)


def conform(got: Any, like: Any) -> Any:
    """Gives an answer in the containers that `like` uses, on the default terms."""
    return Comparison().conform(got, like)
