"""Decides when two numbers are the same answer, and how a key stores a float."""

import math
from fractions import Fraction
from typing import Any

# Wide enough for float32 and for sums in another order; too narrow for a rounded result, which
# could pass the public cases by luck and then fail a hidden one.
RELATIVE = 1e-6
# A millionth of a large sum is real money, so no error above this passes until floats need it.
LARGEST_ERROR, LAST_BITS = 1e-3, 1e-12
EXACT_BELOW = 1e15  # a float holds every whole number up to here
NOISE = 1e-9  # what may stand for an exact 0, among numbers of about 1


def same_number(got: float, want: float, tolerance: float = 0, size: float = 0) -> bool:
    """Whether two numbers differ by no more than a float's last bits.

    `tolerance` is a further difference that the author allows. `size` is the largest number in
    the key's array, against which a speck is told from a small value.
    """
    if got == want:
        return True
    if not (math.isfinite(got) and math.isfinite(want)):
        return False
    error = abs(got - want)
    if error <= tolerance:
        return True
    if _is_whole(got) and _is_whole(want):
        return False
    if stands_for_zero(want, size):
        return abs(got) <= _noise_among(size)
    allowed = min(RELATIVE * abs(want), LARGEST_ERROR)
    return error <= max(allowed, LAST_BITS * abs(want))


def _is_whole(number: float) -> bool:
    return isinstance(number, int) or (number.is_integer() and abs(number) < EXACT_BELOW)


def stands_for_zero(number: float, size: float = 0) -> bool:
    """Whether a number of the key's is 0, or what rounding leaves in place of 0."""
    is_speck = 1e-20 * size < abs(number) < min(1e-14 * size, NOISE)
    return number == 0 or is_speck or _is_left_by_cancelling(number)


def _is_left_by_cancelling(number: float) -> bool:
    """Recognises results such as that of `0.1 + 0.2 - 0.3`, which is 2 ** -54.

    Subtracting equal sums leaves a few units of their last binary place, which a mean may then
    divide by a count. A value that is truly tiny, such as a p-value, has all of its 53 bits.
    """
    if not 1e-21 < abs(number) < 1e-12:
        return False
    mantissa = Fraction(math.frexp(number)[0])
    simple = mantissa.limit_denominator(2**18)
    return float(simple) == mantissa


def _noise_among(size: float) -> float:
    """Gives the largest number that may stand for 0 among numbers of this size."""
    if 0 < size < 1:
        return NOISE * size
    return min(max(NOISE, LAST_BITS * size), RELATIVE)


def steady(encoded: Any) -> Any:
    """Gives an encoded value without its floats' last bits, which differ between libraries."""
    if isinstance(encoded, dict):
        return {key: steady(item) for key, item in encoded.items()}
    if isinstance(encoded, list):
        return [steady(item) for item in encoded]
    if not isinstance(encoded, float):
        return encoded
    return 0.0 if stands_for_zero(encoded) else rounded(encoded, places=9, digits=10)


def rounded(number: float, places: int, digits: int) -> float:
    """Rounds to so many decimal places, or to so many significant digits if that keeps more."""
    if number == 0 or not digits or not math.isfinite(number):
        return round(number, places) + 0.0  # which turns -0.0 into 0.0
    first_digit = math.floor(math.log10(abs(number)))
    return round(number, max(places, digits - 1 - first_digit))
