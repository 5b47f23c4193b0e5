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

COUNT = 500 * WIDTH


def rounded(value, bits):
    """Round to significant bits, halves to even."""
    if not value:
        return value
    step = Fraction(2) ** (value.numerator.bit_length() - value.denominator.bit_length() - bits)
    step *= 1 + (abs(value) >= step * 2**bits)
    return round(value / step) * step


def root(value):
    whole = math.isqrt(int(value * 4**400))
    return Fraction(2 * whole + (whole**2 != value * 4**400), 2**401)


def awkward(draw, bits):
    """Return a number with long runs of zeros and ones, or with none."""
    top = bits - 1
    whole = draw.choice([2**top, 2**bits - 1, 2**top + draw.getrandbits(top)])
    for _ in range(draw.randrange(4)):
        run = draw.choice([1, 2 ** draw.randrange(top) - 1])
        whole ^= run << draw.randrange(2) * draw.randrange(top)
    power = draw.choice([0, 1, bits - 53, 52, 53, top, bits, bits + 1, draw.randrange(140)])
    return Fraction(whole % 2**top + 2**top, 2 ** (top + power)) * draw.choice([-1, 1])


def parts(value):
    """Return three doubles that add up to a number."""
    found = []
    for _ in range(3):
        found.append(float(value))
        value -= Fraction(found[-1])
    return found


@numba.njit
def loaded(given, line, at, like):
    total = extended.extend(lanes.load(given, line, at), like)
    for part in (1, 2):
        total = extended.add(total, extended.extend(lanes.load(given, line + part, at), like))
    return total


@numba.njit
def apply_all(given, out, like):
    for at in range(0, given.shape[1], WIDTH):
        a, b, size = (
            loaded(given, 0, at, like),
            loaded(given, 3, at, like),
            loaded(given, 6, at, like),
        )
        found = (
            extended.add(a, b),
            extended.multiply(a, b),
            extended.divide(a, size),
            extended.square_root(size),
            extended.difference(a[0], b[0], like),
        )
        for k in range(5):
            rest = found[k]
            for part in range(3):
                nearest = extended.to_double(rest)
                lanes.store(out, 3 * k + part, at, nearest, WIDTH)
                rest = extended.add(rest, extended.negate(extended.extend(nearest, like)))


@pytest.mark.parametrize("bits", [64, 113])
def test_each_operation_rounds_once(bits):
    draw = random.Random(0)
    pairs = [(awkward(draw, bits), awkward(draw, bits)) for _ in range(COUNT)]
    given = np.array([(*parts(a), *parts(b), *parts(abs(b))) for a, b in pairs]).T.copy()
    out = np.empty((15, COUNT))
    apply_all(given, out, extended.LIKE[bits])
    for (a, b), found in zip(pairs, out.T.tolist(), strict=True):
        exact = a + b, a * b, a / abs(b), root(abs(b)), Fraction(float(a)) - Fraction(float(b))
        assert found == [part for each in exact for part in parts(rounded(each, bits))], (a, b)


@pytest.mark.parametrize("bits", [53, 64, 113])
def test_sums_lose_what_a_long_double_loses(bits):
    last = 2.0 ** (1 - bits)
    assert column_sums(np.array([[1, 1], [last, last / 2], [-1, -1]]), bits).tolist() == [last, 0]


@pytest.mark.parametrize("bits", [64, 113])
@pytest.mark.parametrize("refined", [False, True])
def test_means_at_the_ends_of_the_range(bits, refined):
    table = np.array([[1.7e308, 3e-308, np.nan, 0, 1], [1.7e308, 3e-308, np.nan, 0, np.inf]] * 3)
    expected = [1.7e308, 3e-308, np.nan, 0, np.inf]
    assert np.array_equal(column_means(table, bits, refined), expected, equal_nan=True)
