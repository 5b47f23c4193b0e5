"""Distances between wide or sparse rows, which come much sooner a block at a time.

One wide row's sums wait on each addition, and on the loads of the columns. Several rows share those
loads and fill the waits. Each sum still runs in column order, so it has the bits of `distances`.
`sweeps.py` compiles both functions, for Python and for compiled callers.
"""

import numpy as np

from pydiana._dissimilarity import formulas as f
from pydiana._dissimilarity.formulas import FEATURES, OBJECT, Source
from pydiana._dissimilarity.sparse_sums import row_sums, unpack
from pydiana._runtime import WIDTH, Doubles, Indices, Lanes, inlined, lanes

WIDE_FROM = 48  # columns
# As many rows as have their sums in registers.
_HEIGHT = 8 if lanes.AVX_512 else 2
_SQUARES, _FUSED_SQUARES, _GAPS = range(3)


@inlined
def _plus(total: Lanes, gap: Lanes, terms: int) -> Lanes:
    if terms == _FUSED_SQUARES:
        return lanes.fused(gap, gap, total)
    return total + (gap * gap if terms == _SQUARES else lanes.absolute(gap))


@inlined
def _sums(
    points: Doubles, rows: Indices, columns: Doubles, at: int, soon: int, terms: int
) -> tuple[Lanes, ...]:
    """Sum for the first rows. The last row stands in for any that are lacking."""
    last = rows.size - 1
    x0, x1 = points[rows[0]], points[rows[min(1, last)]]
    x2, x3 = points[rows[min(2, last)]], points[rows[min(3, last)]]
    x4, x5 = points[rows[min(4, last)]], points[rows[min(5, last)]]
    x6, x7 = points[rows[min(6, last)]], points[rows[min(7, last)]]
    s0 = s1 = s2 = s3 = s4 = s5 = s6 = s7 = lanes.repeat(0.0)
    for k in range(points.shape[1]):
        y = lanes.load(columns, FEATURES + k, at)
        lanes.prefetch(columns, FEATURES + k, soon)
        s0, s1 = _plus(s0, y - x0[k], terms), _plus(s1, y - x1[k], terms)
        if _HEIGHT > 2:
            s2, s3 = _plus(s2, y - x2[k], terms), _plus(s3, y - x3[k], terms)
            s4, s5 = _plus(s4, y - x4[k], terms), _plus(s5, y - x5[k], terms)
            s6, s7 = _plus(s6, y - x6[k], terms), _plus(s7, y - x7[k], terms)
    return s0, s1, s2, s3, s4, s5, s6, s7


def fill_wide(
    source: Source, rows: Indices, starts: Indices, columns: Doubles, stop: int, out: Doubles
) -> None:
    """Do as `fill` does, for `starts` that ascend."""
    formula, points = source.formula, source.points
    for at in range(starts[0] - starts[0] % WIDTH, stop, WIDTH):
        end = 0
        for first in range(0, rows.size, _HEIGHT):
            if starts[first] >= at + WIDTH:
                break
            soon = at + WIDTH + WIDTH // 2 * (first // _HEIGHT % 2)  # each half of the next columns
            if formula == f.MANHATTAN:
                sums = _sums(points, rows[first:], columns, at, soon, _GAPS)
            elif formula == f.EUCLIDEAN or formula == f.ANGLE:
                sums = _sums(points, rows[first:], columns, at, soon, _SQUARES)
            else:
                sums = _sums(points, rows[first:], columns, at, soon, _FUSED_SQUARES)
            for r in range(first, min(first + _HEIGHT, rows.size)):
                found, end = sums[r - first], end + stop - starts[r]
                if formula == f.ANGLE or formula == f.FUSED_ANGLE:
                    found = found * 0.5
                elif formula != f.MANHATTAN:
                    found = lanes.sqrt(found)
                if starts[r] <= at:
                    lanes.store(out, 0, end - stop + at, found, stop - at)
                    continue
                for column in range(starts[r], min(at + WIDTH, stop)):
                    out[0, end - stop + column] = lanes.pick(found, column - at)


def fill_sparse(
    source: Source, rows: Indices, starts: Indices, columns: Doubles, stop: int, out: Doubles
) -> None:
    """Do as `fill` does."""
    packed, others = unpack(source.stored, source.parameters), np.empty(stop - starts[0], np.int32)
    for k in range(others.size):
        others[k] = columns[OBJECT, starts[0] + k]
    sums, end = np.zeros((2, others.size + WIDTH)), 0
    for r in range(rows.size):
        count = stop - starts[r]
        if count > 0:
            row_sums(packed, source.parameters, rows[r], others[others.size - count :], sums)
        for at in range(0, count, WIDTH):
            found = f.from_sparse_sums(source.parameters, sums, at)
            apart = lanes.load(columns, OBJECT, starts[r] + at) != rows[r]
            lanes.store(out, 0, end + at, lanes.where(apart, found, 0.0), count - at)
        end += count
