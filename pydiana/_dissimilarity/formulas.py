"""Every distance formula, from one object to sixteen others at once.

Terms are added in column order, and fused with their products only where the platform's R fuses
them. That is part of the contract: anything else rounds otherwise, and rounding decides ties.
"""

from typing import NamedTuple

import numpy as np
from numba import types

from pydiana._dissimilarity import correlations, sparse_layout, sparse_sums
from pydiana._dissimilarity.extended import LIKE, Like
from pydiana._runtime import (
    Doubles,
    Lanes,
    Linked,
    absolute,
    frozen,
    inlined,
    lanes,
    larger,
    load,
    pasted,
    read_only,
    repeat,
    subroutine,
    where,
)

# The first five take complete rows only. "DAISY" and "DIST" differ in how they rescale a sum
# that skipped missing values, which changes the last bit. The correlations come last; those from
# PEARSON on are large, and compiled apart.
(
    EUCLIDEAN,
    MANHATTAN,
    ANGLE,
    FUSED_EUCLIDEAN,
    FUSED_ANGLE,  # only as a sketch
    STORED,
    GIVEN,  # line i of the table of columns holds the distances from i
    DAISY_EUCLIDEAN,
    DAISY_MANHATTAN,
    DIST_EUCLIDEAN,
    DIST_MANHATTAN,
    MINKOWSKI,
    CANBERRA,
    MAXIMUM,
    BINARY,
    GOWER,
    BRAY,
    RUZICKA,
    SPARSE,  # its parameters name one of the formulas above
    LAID_OUT,  # sparse too, for any formula: the rows are laid out as they are needed
    KENDALL,
    PEARSON,
    SPEARMAN,
    WIDE_KENDALL,
    PAIRWISE_PEARSON,
    PAIRWISE_SPEARMAN,
    PAIRWISE_KENDALL,
    PAIRWISE_WIDE_KENDALL,
) = range(28)
FIRST_CORRELATION, FIRST_COSTLY = KENDALL, WIDE_KENDALL
PACKED = SPARSE, LAID_OUT

# A table of columns holds one object per column: its number, then its features.
OBJECT, FEATURES = 0, 1
NOTHING = read_only(np.empty(0))
_FUSED, _BITS = -2, -1  # among the parameters
_BRAY_NOISE = 1e-15  # vegan takes less for 0


class Source(NamedTuple):
    """All that compiled code needs for the distance between two objects.

    Every source has the same numba type, so kernels compile once for all metrics.
    """

    formula: int
    points: Doubles  # one row of features for each object
    parameters: Doubles  # they depend on the formula; unless it is STORED, an `Arithmetic` is last
    # A flat matrix for STORED, and the rows for those that are PACKED. For others it is empty, or
    # holds the number of columns that the points leave out, and what those count for.
    stored: Doubles


_FIXED_1D, _FIXED_2D = (types.Array(types.float64, ndim, "C", readonly=True) for ndim in (1, 2))
SOURCE_TYPE = types.NamedTuple((types.intp, _FIXED_2D, _FIXED_1D, _FIXED_1D), Source)
TABLE_TYPE = types.float64[:, ::1]
_AS_DISTANCES = lanes.TYPE(SOURCE_TYPE, types.intp, TABLE_TYPE, types.intp, types.intp)


@inlined
def stored_index(layout: Doubles, low: Lanes, high: Lanes) -> Lanes:
    """Locate a pair of objects, or sixteen pairs, in a stored matrix of any layout."""
    return low * (layout[0] + low * layout[1]) + high * layout[2] + layout[3]


@inlined
def distances(source: Source, i: int, columns: Doubles, start: int, count: int) -> Lanes:
    """Return the distances from object i to those in ``columns[:, start:]``.

    Lanes from `count` on are 0, whatever their columns hold.
    """
    formula, points = source.formula, source.points
    total = repeat(0.0)
    if formula == EUCLIDEAN or formula == ANGLE:  # noqa: SIM109 (faster when compiled)
        for k in range(points.shape[1]):
            difference = load(columns, FEATURES + k, start) - points[i, k]
            total += difference * difference
        # For unit vectors half the squared distance is 1 - cosine, without its cancellation.
        total = lanes.sqrt(total) if formula == EUCLIDEAN else total * 0.5
    elif formula == MANHATTAN:
        for k in range(points.shape[1]):
            total += absolute(load(columns, FEATURES + k, start) - points[i, k])
    elif formula == STORED:
        others = load(columns, OBJECT, start)
        wanted = (others != i) & lanes.first_lanes(count)
        low, high = where(others > i, i, others), larger(others, i)
        index = stored_index(source.parameters, low, high)
        total = where(wanted, lanes.gather(source.stored, where(wanted, index, 0.0)), 0.0)
    elif formula == FUSED_EUCLIDEAN or formula == FUSED_ANGLE:  # noqa: SIM109
        for k in range(points.shape[1]):
            difference = load(columns, FEATURES + k, start) - points[i, k]
            total = lanes.fused(difference, difference, total)
        total = lanes.sqrt(total) if formula == FUSED_EUCLIDEAN else total * 0.5
    elif formula == GIVEN:
        total = load(columns, i, start)
    else:
        total = _rarer(source, i, columns, start, count)
        # A row may have nothing to compare with itself, as when it is all zeros under Canberra.
        total = where(load(columns, OBJECT, start) != i, total, 0.0)
    return total if count >= lanes.WIDTH else where(lanes.first_lanes(count), total, 0.0)


def _linked_correlation(bits: int) -> Linked:
    like = LIKE[bits]

    def correlation(source: Source, i: int, columns: Doubles, start: int, count: int) -> Lanes:
        row, features = source.points[i], columns[FEATURES:]
        return _correlation(source.formula, row, features, start, count, like)

    correlation.__name__ = f"correlation_{bits}"
    return Linked(correlation, _AS_DISTANCES)


def _gather(source: Source, i: int, columns: Doubles, start: int, count: int) -> Lanes:
    """Lay out the few columns that are wanted, of a table that holds only their numbers."""
    _, points, parameters, stored = source
    table, count = np.zeros((FEATURES + points.shape[1], lanes.WIDTH)), min(count, lanes.WIDTH)
    for lane in range(count):
        table[OBJECT, lane] = columns[OBJECT, start + lane]
        for k, value in enumerate(points[int(table[OBJECT, lane])]):
            table[FEATURES + k, lane] = value
    return distances(
        Source(~source.formula, points, parameters, stored), i, table, np.intp(0), count
    )


@inlined
def _bray(formula: int, total: Lanes, both: Lanes) -> Lanes:
    total = total / both
    total = total if formula == BRAY else total * 2.0 / (total + 1.0)
    return where(total * -1.0 > -_BRAY_NOISE, 0.0, total)


@inlined
def from_sparse_sums(parameters: Doubles, total: Lanes, both: Lanes) -> Lanes:
    """Finish distances from the sums of their terms and of their values."""
    formula = int(parameters[sparse_sums.FORMULA])
    if formula == BINARY:
        return total / larger((both + total) * 0.5, 1.0)
    if formula in (BRAY, RUZICKA):
        return _bray(formula, total, both)
    if formula in (EUCLIDEAN, FUSED_EUCLIDEAN):
        return lanes.sqrt(total)
    return total * 0.5 if formula in (ANGLE, FUSED_ANGLE) else total


def _sparse(source: Source, i: int, columns: Doubles, start: int, count: int) -> Lanes:
    packed, sums = sparse_sums.unpack(source.stored, source.parameters), np.zeros((2, lanes.WIDTH))
    for lane in range(min(count, lanes.WIDTH)):
        j = int(columns[OBJECT, start + lane])
        sums[0, lane], sums[1, lane] = sparse_sums.pair_sums(packed, source.parameters, i, j)
    return from_sparse_sums(source.parameters, load(sums, 0, 0), load(sums, 1, 0))


def _laid_out(source: Source, i: int, columns: Doubles, start: int, count: int) -> Lanes:
    parameters, count = source.parameters, min(count, lanes.WIDTH)
    formula, objects = int(parameters[sparse_sums.FORMULA]), np.full(lanes.WIDTH + 1, i)
    for lane in range(count):
        objects[lane] = columns[OBJECT, start + lane]
    packed = sparse_sums.unpack(source.stored, parameters)
    bases, counts = sparse_layout.bases_and_counts(parameters)
    every = parameters[sparse_layout.EVERY_COLUMN] > 0
    kept, table = sparse_layout.lay_out(packed, bases, every, objects, np.intp(FEATURES))
    lanes.store(table, OBJECT, 0, repeat(-1.0), lanes.WIDTH)
    row, left_out = np.empty((1, kept.size)), np.empty(2)
    left_out[0], left_out[1] = counts.size - kept.size, parameters[sparse_layout.ALL_COUNTS]
    own = np.full(3 + 2 * kept.size * (formula == GOWER), -np.inf)
    own[0], own[_FUSED] = parameters[sparse_layout.POWER], parameters[_FUSED]
    own[_BITS] = parameters[_BITS]
    for k, column in enumerate(kept):
        row[0, k] = table[FEATURES + k, lanes.WIDTH]
        left_out[1] -= counts[column]
        if formula == GOWER:
            own[k] = counts[column]
    left_out[1] *= kept.size < counts.size  # weights that are not whole may leave a rounding error
    source = Source(formula, frozen(row), frozen(own), frozen(left_out))
    return distances(source, np.intp(0), table, np.intp(0), count)


def plain_formula(source: Source) -> int:
    """Return the formula that a source follows, whether or not it skips zeros."""
    packed = source.formula in PACKED
    return int(source.parameters[sparse_sums.FORMULA]) if packed else source.formula


_CORRELATIONS = {bits: _linked_correlation(bits) for bits in LIKE}
_call_53, _call_64, _call_113 = (linked.call for linked in _CORRELATIONS.values())
_GATHER, _SPARSE = Linked(_gather, _AS_DISTANCES), Linked(_sparse, _AS_DISTANCES)
_LAID_OUT = Linked(_laid_out, _AS_DISTANCES)
_call_gather, _call_sparse, _call_laid_out = _GATHER.call, _SPARSE.call, _LAID_OUT.call


def ready(formula: int, parameters: Doubles) -> int:
    """Return a formula once its code is loaded. Every process must ask before it uses one."""
    if formula >= PEARSON:
        _CORRELATIONS[int(parameters[_BITS])].load()
    elif formula == SPARSE:
        _SPARSE.load()
    elif formula == LAID_OUT:
        _LAID_OUT.load()
        ready(int(parameters[sparse_sums.FORMULA]), parameters)
    return formula


def gathering(source: Source) -> Source:
    """Return a source of the same distances that is slower, but needs no features in `columns`."""
    _GATHER.load()
    return source._replace(formula=~source.formula)


@pasted
def _correlation(
    formula: int, row: Doubles, features: Doubles, start: int, count: int, like: Like
) -> Lanes:
    if formula == PEARSON:
        return correlations.pearson(row, features, start, count, like)
    if formula == PAIRWISE_PEARSON:
        return correlations.pairwise_pearson(row, features, start, like)
    if formula == SPEARMAN:
        return correlations.spearman(row, features, start, like)
    if formula == PAIRWISE_KENDALL:
        return correlations.pairwise_kendall(row, features, start, like)
    concordance, pairwise = formula != PAIRWISE_SPEARMAN, formula != WIDE_KENDALL
    return correlations.by_ranks(row, features, start, count, concordance, pairwise, like)


@subroutine
def _rarer(source: Source, i: int, columns: Doubles, start: int, count: int) -> Lanes:
    formula, points, parameters = source.formula, source.points, source.parameters
    p = points.shape[1]
    total, used, fused = repeat(0.0), repeat(0.0), parameters[_FUSED] > 0

    if formula < 0:
        return _call_gather((source, i, columns, start, count))
    if formula >= PEARSON:
        if parameters[_BITS] == 64:
            return _call_64((source, i, columns, start, count))
        if parameters[_BITS] == 53:
            return _call_53((source, i, columns, start, count))
        return _call_113((source, i, columns, start, count))
    if formula == SPARSE:
        return _call_sparse((source, i, columns, start, count))
    if formula == LAID_OUT:
        return _call_laid_out((source, i, columns, start, count))
    if formula == KENDALL:
        return correlations.kendall(points[i], columns[FEATURES:], start)

    width = float(p)
    if source.stored.size:
        width, used = p + source.stored[0], repeat(source.stored[1])

    if formula == GOWER:
        # Columns lie in [0, 1] or hold category codes, so one capped difference serves both.
        # Parameters are p weights, then p floors: 0 skips shared absence, -inf only NaN.
        for k in range(p):
            a, b = points[i, k], load(columns, FEATURES + k, start)
            compared, difference = a + b > parameters[p + k], absolute(b - a)
            term, weight = (
                where(compared, where(difference > 1.0, 1.0, difference), 0.0),
                parameters[k],
            )
            total = lanes.fused(term, weight, total) if fused else total + term * weight
            used += where(compared, weight, 0.0)
        return total / used

    if formula == BINARY:  # features are 0, 1 or NaN
        either = repeat(0.0)
        for k in range(p):
            a, b = points[i, k], load(columns, FEATURES + k, start)
            total += larger(absolute(b - a), 0.0)
            either += where(a + b > 0.0, 1.0, 0.0)
            used += where(a + b >= 0.0, 1.0, 0.0)
        return where(used > 0.0, total / larger(either, 1.0), np.nan)

    if formula == BRAY or formula == RUZICKA:  # noqa: SIM109 (features are NaN or not negative)
        for k in range(p):
            a, b = points[i, k], load(columns, FEATURES + k, start)
            total += larger(absolute(b - a), 0.0)
            used += larger(b + a, 0.0)
        return _bray(formula, total, used)

    exponent = parameters[0]
    fused = fused and (formula == DAISY_EUCLIDEAN or formula == DIST_EUCLIDEAN)  # noqa: SIM109
    for k in range(p):
        a, b = points[i, k], load(columns, FEATURES + k, start)
        term = absolute(b - a)
        if formula == CANBERRA:
            size = absolute(b) + abs(a)
            term = where(larger(size, term) > SMALLEST_NORMAL, term / size, np.nan)
        elif exponent == 2.0 and not fused:
            term = term * term
        elif exponent != 1.0 and not fused:
            term = lanes.power(term, exponent)
        present = term >= 0.0
        term = where(present, term, 0.0)
        if fused:
            total = lanes.fused(term, term, total)
        else:
            total = larger(term, total) if formula == MAXIMUM else total + term
        used += where(present, 1.0, 0.0)
    if formula == MAXIMUM:
        return where(used > 0.0, total, np.nan)
    if formula == DAISY_EUCLIDEAN or formula == DAISY_MANHATTAN:  # noqa: SIM109
        total = total * (width / used)
    else:
        total = total / (used / width)
    if formula == DAISY_EUCLIDEAN or formula == DIST_EUCLIDEAN:  # noqa: SIM109
        return lanes.sqrt(total)
    if exponent == 0.5:  # R squares by multiplying, here too
        return total * total
    return total if exponent == 1.0 else lanes.power(total, 1.0 / exponent)


SMALLEST_NORMAL = float(np.finfo(np.float64).smallest_normal)
