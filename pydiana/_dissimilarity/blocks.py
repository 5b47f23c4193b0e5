"""Distances between wide or sparse rows, which come much sooner a block at a time.

One wide row's sums wait on each addition, and on the loads of the columns. Several rows share those
loads and fill the waits. Each sum still runs in column order, so it has the bits of `distances`.
`sweeps.py` compiles both functions, for Python and for compiled callers.
"""

import numpy as np

from pydiana._dissimilarity import formulas as f
from pydiana._dissimilarity import sparse_sums as s
from pydiana._dissimilarity.formulas import FEATURES, OBJECT, Source
from pydiana._dissimilarity.sparse_layout import lay_out
from pydiana._dissimilarity.sparse_sums import plus_term
from pydiana._runtime import WIDTH, Doubles, Indices, Lanes, allocating, inlined, lanes

WIDE_FROM = 48  # columns
# As many rows as have their sums in registers.
_HEIGHT = 8 if lanes.AVX_512 else 2
_LAY_OUT_FROM = 4  # sparse rows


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
        s0, s1 = plus_term(s0, y - x0[k], terms), plus_term(s1, y - x1[k], terms)
        if _HEIGHT > 2:
            s2, s3 = plus_term(s2, y - x2[k], terms), plus_term(s3, y - x3[k], terms)
            s4, s5 = plus_term(s4, y - x4[k], terms), plus_term(s5, y - x5[k], terms)
            s6, s7 = plus_term(s6, y - x6[k], terms), plus_term(s7, y - x7[k], terms)
    return s0, s1, s2, s3, s4, s5, s6, s7


@inlined
def _put(found: Lanes, at: int, start: int, stop: int, out: Doubles, end: int) -> None:
    """Write the distances to the columns from `at` on, into a row's part that ends at `end`."""
    if start <= at:
        lanes.store(out, 0, end - stop + at, found, stop - at)
        return
    for column in range(start, min(at + WIDTH, stop)):
        out[0, end - stop + column] = lanes.pick(found, column - at)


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
                sums = _sums(points, rows[first:], columns, at, soon, s.GAPS)
            elif formula == f.EUCLIDEAN or formula == f.ANGLE:
                sums = _sums(points, rows[first:], columns, at, soon, s.SQUARES)
            else:
                sums = _sums(points, rows[first:], columns, at, soon, s.FUSED_SQUARES)
            for r in range(first, min(first + _HEIGHT, rows.size)):
                found, end = sums[r - first], end + stop - starts[r]
                if formula == f.ANGLE or formula == f.FUSED_ANGLE:
                    found = found * 0.5
                elif formula != f.MANHATTAN:
                    found = lanes.sqrt(found)
                _put(found, at, starts[r], stop, out, end)


@allocating
def _fill_merged(
    source: Source, rows: Indices, starts: Indices, columns: Doubles, stop: int, out: Doubles
) -> None:
    """Lay out sixteen columns at a time, which spares most of a merge's unpredictable branches."""
    packed, terms = s.unpack(source.stored, source.parameters), int(source.parameters[s.TERMS])
    zeros, objects = np.zeros(packed.column_starts.size - 1), np.empty(WIDTH, np.intp)
    for at in range(starts[0], stop, WIDTH):
        for lane in range(WIDTH):
            objects[lane] = columns[OBJECT, min(at + lane, stop - 1)]
        (kept, table), end = lay_out(packed, zeros, np.bool_(False), objects, np.intp(0)), 0
        for r in range(rows.size):
            if starts[r] >= min(at + WIDTH, stop):
                break
            if terms == s.SQUARES:  # the usual case gets a loop of its own
                total, both = s.merged_with_table(packed, rows[r], kept, table, s.SQUARES)
            else:
                total, both = s.merged_with_table(packed, rows[r], kept, table, terms)
            found, end = f.from_sparse_sums(source.parameters, total, both), end + stop - starts[r]
            apart = lanes.load(columns, OBJECT, at) != rows[r]
            _put(lanes.where(apart, found, 0.0), at, starts[r], stop, out, end)


def fill_sparse(
    source: Source, rows: Indices, starts: Indices, columns: Doubles, stop: int, out: Doubles
) -> None:
    """Do as `fill` does."""
    if rows.size >= _LAY_OUT_FROM and not source.parameters[s.BY_OVERLAP]:
        _fill_merged(source, rows, starts, columns, stop, out)
        return
    packed = s.unpack(source.stored, source.parameters)
    others = np.empty(stop - starts[0], np.int32)
    for k in range(others.size):
        others[k] = columns[OBJECT, starts[0] + k]
    sums, end = np.zeros((2, others.size + WIDTH)), 0
    for r in range(rows.size):
        count = stop - starts[r]
        if count > 0:
            s.row_sums(packed, source.parameters, rows[r], others[others.size - count :], sums)
        for at in range(0, count, WIDTH):
            found = f.from_sparse_sums(
                source.parameters, lanes.load(sums, 0, at), lanes.load(sums, 1, at)
            )
            apart = lanes.load(columns, OBJECT, starts[r] + at) != rows[r]
            lanes.store(out, 0, end + at, lanes.where(apart, found, 0.0), count - at)
        end += count
