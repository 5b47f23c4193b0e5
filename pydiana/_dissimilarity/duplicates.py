"""`Duplicates`: objects that tie in every sum, so that a fit need not recheck each of them.

A duplicate that goes unnoticed costs time, never correctness.
"""

import zlib
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from pydiana._dissimilarity import formulas as f
from pydiana._dissimilarity.formulas import Source, stored_index
from pydiana._dissimilarity.packed_rows import features_in
from pydiana._runtime import Doubles, Indices, inlined, kernel, read_only

NEAR_ZERO = 2.0**-49  # what rounding can leave of 1 - r for two rows of one shape
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_FINE_GRID, _COARSE_GRID = 2.0**42, 2.0**17
_CLUMP_FROM, _CLUMP_RADIUS = 8, 2.0**-27  # rows, and how far they may lie from the first
_PAIRS_PER_CALL = 2**19  # short calls let Ctrl-C through


class Duplicates(NamedTuple):
    """For each object, the lowest that equals it and the lowest that equals it but for rounding.

    Equal objects are at distance 0, and have the same distances to all others. Exchanging near
    duplicates changes no distance by more than `margin`.
    """

    equal: Indices
    near: Indices | None = None
    margin: float = 0.0
    checksum: int | None = None  # of the formula, its parameters and the points in order


def first_duplicates(rows: Any) -> Indices:
    """Label each row, of a dense or a CSR array, with the lowest row that has the same bits."""
    if isinstance(rows, np.ndarray):
        return _labels_and_checksum(rows)[0]
    first: dict[bytes, int] = {}
    keys = (
        rows.indices[start:stop].tobytes() + rows.data[start:stop].tobytes()
        for start, stop in pairwise(rows.indptr.tolist())
    )
    return np.array([first.setdefault(key, i) for i, key in enumerate(keys)], np.intp)


def duplicates_in(source: Source) -> Duplicates:
    n, p = source.points.shape
    if source.formula == f.STORED:
        equal, near, step = np.arange(n), np.arange(n), 1 + _PAIRS_PER_CALL // n
        gap = max(
            _label_stored(source, start, min(start + step, n), equal, near)
            for start in range(0, n, step)
        )
        return Duplicates(equal, near if gap else None, 4 * gap)
    if source.formula in f.PACKED:
        labels = first_duplicates(features_in(source))
        checksum = zlib.crc32(source.stored) << 32 | zlib.crc32(source.parameters)
    else:
        labels, checksum = _labels_and_checksum(source.points)
        checksum ^= p << 32 | zlib.crc32(source.parameters, source.formula)
    # In R, a row's correlation with its copy need not be 1.
    if f.plain_formula(source) >= f.FIRST_CORRELATION:
        return Duplicates(np.arange(n), labels, 0.0, checksum)
    return Duplicates(labels, checksum=checksum)


def near_duplicates(sketch: Source) -> tuple[Indices, float]:
    """Label unit vectors that agree but for rounding, and return the margin of their cosines."""
    # Sparse ones are not centred, which leaves them no closer.
    unit, n = (
        features_in(sketch) if sketch.formula == f.SPARSE else sketch.points,
        len(sketch.points),
    )
    coarse, offsets = _on_grid(unit, _COARSE_GRID)
    if (coarse == np.arange(n)).all():
        return coarse, 0.0
    labels, fine_offsets = _on_grid(unit, _FINE_GRID)
    # The fine grid cuts through clumps of noisier rows, so take those whole. If some are too wide
    # for that, the narrower ones must not bring a margin that would blur them.
    radii = np.zeros(n)
    np.maximum.at(radii, coarse, offsets)
    radii = np.where(np.bincount(coarse)[coarse] >= _CLUMP_FROM, radii[coarse], np.inf)
    too_wide = ((radii > _CLUMP_RADIUS) & (radii < 128 * _CLUMP_RADIUS)).any()
    whole = radii <= (1 / _FINE_GRID if too_wide else _CLUMP_RADIUS)
    return np.where(whole, coarse, labels), 9 * float(np.where(whole, offsets, fine_offsets).max())


def _on_grid(unit: Any, grid: float) -> tuple[Indices, Doubles]:
    """Return the first row in each row's cell, and the distance between the two."""
    labels = first_duplicates(np.rint(unit * grid) + 0.0)  # adding 0 turns -0 into 0
    later, offsets = np.flatnonzero(labels != np.arange(len(labels))), np.zeros(len(labels))
    offsets[later] = np.sqrt(((unit[later] - unit[labels[later]]) ** 2).sum(axis=1))
    return labels, offsets


def _labels_and_checksum(rows: Doubles) -> tuple[Indices, int]:
    labels, slots = np.empty(len(rows), np.intp), np.zeros(2 * len(rows) + 1, np.intp)
    return labels, _label_rows(read_only(np.ascontiguousarray(rows).view(np.uint64)), slots, labels)


@inlined
def _mixed(code: int, bits: int) -> np.uint64:
    mixed = (code ^ bits) * _MIXER
    return mixed ^ mixed >> np.uint64(32)


@kernel
def _label_rows(bits: np.ndarray, slots: Indices, labels: Indices) -> np.uint64:
    """Return a hash of all rows. `slots` is a zeroed hash table with room to spare."""
    n, p = bits.shape
    checksum = _MIXER
    for i in range(n):
        code = _MIXER
        for k in range(p):
            code = _mixed(code, bits[i, k])
        checksum = _mixed(checksum, code)
        slot = np.intp(code % np.uint64(slots.size))
        while slots[slot]:
            k = 0
            while k < p and bits[i, k] == bits[slots[slot] - 1, k]:
                k += 1
            if k == p:
                break
            slot = (slot + 1) % slots.size
        else:
            slots[slot] = i + 1
        labels[i] = slots[slot] - 1
    return checksum


@inlined
def _stored(stored: Doubles, layout: Doubles, i: int, j: int) -> float:
    return stored[int(stored_index(layout, min(i, j), max(i, j)))] if i != j else 0.0


@kernel
def _label_stored(source: Source, start: int, stop: int, equal: Indices, near: Indices) -> float:
    """Label the duplicates of the objects from `start` to `stop`; both labels start as 0, 1, ...

    Return the most by which the distances of a near duplicate differ from its label's.
    """
    stored, layout, n = source.stored, source.parameters, equal.size
    widest = 0.0
    for i in range(start, stop):
        for j in range(i + 1, n if equal[i] == i else 0):
            if abs(_stored(stored, layout, i, j)) > NEAR_ZERO or equal[j] != j:
                continue
            gap, limit = 0.0, NEAR_ZERO if near[i] == i and near[j] == j else 0.0
            for k in range(n):
                one, other = _stored(stored, layout, i, k), _stored(stored, layout, j, k)
                if one != other:
                    gap = max(gap, abs(one - other)) if abs(one - other) <= limit else np.inf
                    if gap > limit:
                        break
            if gap == 0:
                equal[j], near[j] = i, near[i]
            elif gap <= limit:
                near[j], widest = i, max(widest, gap)
    return widest
