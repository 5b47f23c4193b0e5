"""R's two means, which it accumulates in x86's 80-bit format and rounds once."""

from collections.abc import Iterable
from fractions import Fraction

import numpy as np

from pydiana._runtime import Doubles

_NATIVE = np.finfo(np.longdouble).nmant == 63
_BLOCK_CELLS = 2**18


def column_means(values: Doubles, refined: bool = False) -> Doubles:
    """Return R's ``colMeans`` or, if `refined`, its ``mean`` of each column; both skip NaN."""
    if not _NATIVE:
        return np.array([emulated_mean(column, refined) for column in values.T])
    counts = len(values) - np.isnan(values).sum(axis=0)
    with np.errstate(invalid="ignore"):  # a column with no value has the mean NaN
        means = _plain_sums(values, np.longdouble(0)) / counts
        if refined:
            means += _plain_sums(values, means) / counts
    return means.astype(np.float64)


def column_sums(values: Doubles) -> Doubles:
    """Return R's ``sum`` of each column, skipping NaN."""
    return _plain_sums(values, np.longdouble(0)).astype(np.float64)


def _plain_sums(values: Doubles, less: np.ndarray | np.longdouble) -> np.ndarray:
    sums = np.zeros(values.shape[1], np.longdouble)
    rows = 1 + _BLOCK_CELLS // values.shape[1]
    for start in range(0, len(values), rows):
        block = values[start : start + rows]
        terms = np.subtract(block, less, dtype=np.longdouble)
        terms[np.isnan(block)] = 0
        terms[0] += sums
        sums = np.cumsum(terms, axis=0, out=terms)[-1]  # np.sum would add pairwise
    return sums


def emulated_mean(column: Doubles, refined: bool) -> float:
    """Compute the same with integers, where the platform has no 80-bit type."""
    present = column[~np.isnan(column)]
    if not present.size or np.isinf(present).any():
        return np.nan
    # Every value and intermediate result is a whole number of this unit.
    unit = Fraction(2) ** (int(np.frexp(present)[1].min()) - 320)
    ratios = map(float.as_integer_ratio, present.tolist())
    terms = [top * unit.denominator // (bottom * unit.numerator) for top, bottom in ratios]

    def average(addends: Iterable[int]) -> int:
        total = 0
        for addend in addends:
            total = _to_64_bits(total + addend)
        quotient, remainder = divmod(total, len(terms))
        return _to_64_bits(quotient | (remainder > 0))  # an odd last bit marks an inexact one

    mean = average(terms)
    if refined:
        mean = _to_64_bits(mean + average(_to_64_bits(term - mean) for term in terms))
    return float(mean * unit)


def _to_64_bits(value: int) -> int:
    """Round to 64 significant bits, halves to even."""
    extra = value.bit_length() - 64
    if extra <= 0:
        return value
    return (value + (1 << extra - 1) - 1 + (value >> extra & 1)) >> extra << extra
