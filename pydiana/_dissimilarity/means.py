"""R's sums and its two means, which it accumulates in long doubles of so many `bits`."""

import numpy as np

from pydiana._dissimilarity import extended as x
from pydiana._runtime import WIDTH, Doubles, absolute, kernel, lanes, read_only, where

_SUM, _MEAN, _REFINED_MEAN = range(3)


def column_means(values: Doubles, bits: int = 64, refined: bool = False) -> Doubles:
    """Return R's ``colMeans`` or, if `refined`, its ``mean`` of each column; both skip NaN."""
    return _by_column(values, _REFINED_MEAN if refined else _MEAN, bits)


def column_sums(values: Doubles, bits: int = 64) -> Doubles:
    """Return R's ``sum`` of each column, skipping NaN."""
    return _by_column(values, _SUM, bits)


def _by_column(values: Doubles, statistic: int, bits: int) -> Doubles:
    out = np.empty((1, values.shape[1]))
    values = read_only(np.ascontiguousarray(values, np.float64))
    _fill_statistic(values, statistic, x.LIKE[bits], out)
    return out[0]


@kernel
def _fill_statistic(values: Doubles, statistic: int, like: x.Like, out: Doubles) -> None:
    n, p = values.shape
    zero = lanes.repeat(0.0)
    for at in range(0, p, WIDTH):
        count = largest = infinite = zero
        for i in range(n):
            value = lanes.load_first(values, i, at, p - at)
            count += where(absolute(value) >= 0.0, 1.0, 0.0)
            infinite += where(absolute(value) >= np.inf, value, 0.0)
            largest = lanes.larger(absolute(value), largest)
        # A long double neither overflows nor underflows here. A power of two changes no digit.
        scale = where(largest > 2.0**900, 2.0**-100, where(largest > 2.0**-500, 1.0, 2.0**500))
        found = x.extend(zero, like)
        for refining in range(1 + (statistic == _REFINED_MEAN)):
            total = x.extend(zero, like)
            for i in range(n):
                value = lanes.load_first(values, i, at, p - at) * scale
                term = x.extend(value, like)
                term = x.add(term, x.negate(found)) if refining else term
                total = x.add(total, x.zero_unless(absolute(value) >= 0.0, term))
            if statistic != _SUM:
                total = x.add(found, x.divide(total, x.extend(count, like)))
            found = total
        result = where(largest >= np.inf, infinite, x.to_double(found) / scale)
        lanes.store(out, 0, at, result, p - at)
