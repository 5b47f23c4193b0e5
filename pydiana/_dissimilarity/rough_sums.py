"""Sums of the distances between narrow rows, which are sooner done if each may be a little off.

docs/method.md derives the bound.
"""

import numpy as np
from numba import types

from pydiana._dissimilarity import formulas as f
from pydiana._dissimilarity.formulas import FEATURES, Source
from pydiana._dissimilarity.sweeps import SWEEP_TYPES, by_blocks, tile_width
from pydiana._runtime import WIDTH, Doubles, Indices, Lanes, Linked, inlined, lanes

ROUGHNESS = 2.0**-40  # of a distance
ROUGH_ROWS = 4  # are taken at once
_FORMULAS = (f.EUCLIDEAN, f.FUSED_EUCLIDEAN, f.ANGLE)
_SMALLEST, _LARGEST = 1e-130, 1e140  # between them no square of a difference leaves the range

if lanes.AVX_512:

    @inlined
    def _root(squares: Lanes) -> Lanes:
        """Correct the processor's estimate by three terms of a series. Its divider is slower."""
        estimate = lanes.rough_inverse_root(squares)
        estimate = lanes.where(estimate > 2.0**600, 2.0**600, estimate)  # so that 0 stays 0
        root = squares * estimate
        error = lanes.fused(root, estimate, -1.0)
        return root * lanes.fused(lanes.fused(error, 0.375, -0.5), error, 1.0)
else:

    @inlined
    def _root(squares: Lanes) -> Lanes:
        return lanes.sqrt(squares)


@inlined
def _plus_square(total: Lanes, gap: Lanes) -> Lanes:
    return lanes.fused(gap, gap, total)


def rough_sweep(
    source: Source,
    rows: Indices,
    columns: Doubles,
    start: int,
    stop: int,
    sums: Doubles,
    line: int,
    row_sums: Doubles,
) -> float:
    """Do as `accumulate` does, to within `ROUGHNESS`, for a multiple of `ROUGH_ROWS` rows."""
    points, width, rooted = source.points, tile_width(source), source.formula != f.ANGLE
    largest = zero = lanes.repeat(0.0)
    for tile in range(start, stop, width):
        for r in range(0, rows.size, ROUGH_ROWS):
            x0, x1 = points[rows[r]], points[rows[r + 1]]
            x2, x3 = points[rows[r + 2]], points[rows[r + 3]]
            t0 = t1 = t2 = t3 = zero
            for at in range(tile, min(tile + width, stop), WIDTH):
                s0 = s1 = s2 = s3 = zero
                for k in range(points.shape[1]):
                    y = lanes.load(columns, FEATURES + k, at)
                    s0, s1 = _plus_square(s0, y - x0[k]), _plus_square(s1, y - x1[k])
                    s2, s3 = _plus_square(s2, y - x2[k]), _plus_square(s3, y - x3[k])
                if stop - at < WIDTH:
                    real = lanes.first_lanes(stop - at)
                    s0, s1 = lanes.where(real, s0, 0.0), lanes.where(real, s1, 0.0)
                    s2, s3 = lanes.where(real, s2, 0.0), lanes.where(real, s3, 0.0)
                top = lanes.larger(lanes.larger(s0, s1), lanes.larger(s2, s3))
                largest = lanes.larger(top, largest)
                if rooted:  # the divider works beside the other units, so it gets its share
                    s0, s1, s2, s3 = lanes.sqrt(s0), _root(s1), _root(s2), _root(s3)
                else:
                    s0, s1, s2, s3 = s0 * 0.5, s1 * 0.5, s2 * 0.5, s3 * 0.5
                total = lanes.load(sums, line, at) + ((s0 + s1) + (s2 + s3))
                lanes.store(sums, line, at, total, stop - at)
                if row_sums.size:
                    t0, t1, t2, t3 = t0 + s0, t1 + s1, t2 + s2, t3 + s3
            if row_sums.size:
                for k, total in enumerate((t0, t1, t2, t3), r):
                    row_sums[k] = lanes.sum_in_any_order(row_sums[k], total)
    return np.sqrt(lanes.largest(largest)) if rooted else lanes.largest(largest) * 0.5


_SWEEP = Linked(rough_sweep, types.float64(*SWEEP_TYPES), allocates=False)
accumulate_roughly = _SWEEP.call


def ready_for_rough_sums(source: Source) -> bool:
    """Say whether the bound holds for a source, and if so load the code."""
    if source.formula not in _FORMULAS or by_blocks(source):
        return False
    sizes = np.abs(source.points)
    if sizes.max() > _LARGEST or sizes.min(initial=1, where=sizes > 0) < _SMALLEST:
        return False
    _SWEEP.load()
    return True
