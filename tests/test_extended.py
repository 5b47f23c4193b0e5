"""Emulated long doubles against exact fractions, above all next to the halfway points."""

import math
import random
from fractions import Fraction

import numba
import numpy as np
import pytest

from pydiana._dissimilarity import extended
from pydiana._dissimilarity.means import column_means, column_sums
from pydiana._runtime import WIDTH, lanes

COUNT = 1000 * WIDTH


def rounded(value):
    """Round to 64 significant bits, halves to even."""
    if not value:
        return value
    step = Fraction(2) ** (value.numerator.bit_length() - value.denominator.bit_length() - 64)
    step *= 1 + (abs(value) >= step * 2**64)
    return round(value / step) * step


def root(value):
    whole = math.isqrt(int(value * 4**400))
    return Fraction(2 * whole + (whole**2 != value * 4**400), 2**401)


def awkward(draw):
    """Return a number of 64 bits with long runs of zeros and ones, or with none."""
    bits = draw.choice([2**63, 2**64 - 1, 2**63 + draw.getrandbits(63)])
    for _ in range(draw.randrange(4)):
        bits ^= draw.choice([1, 2 ** draw.randrange(63) - 1]) << draw.randrange(2) * draw.randrange(
            63
        )
    power = draw.choice([0, 1, 11, 52, 53, 63, 64, 65, draw.randrange(140)])
    return Fraction(bits % 2**63 + 2**63, 2 ** (63 + power)) * draw.choice([-1, 1])


@numba.njit
def apply_all(given, out):
    for at in range(0, given.shape[1], WIDTH):
        a = lanes.load(given, 0, at), lanes.load(given, 1, at)
        b = lanes.load(given, 2, at), lanes.load(given, 3, at)
        size = lanes.load(given, 4, at), lanes.load(given, 5, at)
        found = (
            extended.add(a, b),
            extended.multiply(a, b),
            extended.divide(a, size),
            extended.square_root(size),
            extended.difference(a[0], b[0]),
        )
        for k in range(5):
            lanes.store(out, 2 * k, at, found[k][0], WIDTH)
            lanes.store(out, 2 * k + 1, at, found[k][1], WIDTH)


def halves(value):
    return float(value), float(value - Fraction(float(value)))


def test_each_operation_rounds_once():
    draw = random.Random(0)
    pairs = [(awkward(draw), awkward(draw)) for _ in range(COUNT)]
    given = np.array([(*halves(a), *halves(b), *halves(abs(b))) for a, b in pairs]).T.copy()
    out = np.empty((10, COUNT))
    apply_all(given, out)
    for (a, b), found in zip(pairs, out.T.tolist(), strict=True):
        exact = a + b, a * b, a / abs(b), root(abs(b)), Fraction(float(a)) - Fraction(float(b))
        assert found == [half for each in exact for half in halves(rounded(each))], (a, b)


def test_sums_lose_what_a_long_double_loses():
    assert column_sums(np.array([[1, 1], [2.0**-63, 2.0**-70], [-1, -1]])).tolist() == [2.0**-63, 0]


@pytest.mark.parametrize("refined", [False, True])
def test_means_at_the_ends_of_the_range(refined):
    table = np.array([[1.7e308, 3e-308, np.nan, 0, 1], [1.7e308, 3e-308, np.nan, 0, np.inf]] * 3)
    expected = [1.7e308, 3e-308, np.nan, 0, np.inf]
    assert np.array_equal(column_means(table, refined), expected, equal_nan=True)
