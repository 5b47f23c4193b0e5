"""The features by which the cosine or a correlation compares two rows."""

import numpy as np

from pydiana._dissimilarity.correlations import MEAN, SPREAD, UNTIED, VALUES, variance
from pydiana._dissimilarity.extended import LIKE, Like
from pydiana._dissimilarity.means import column_means
from pydiana._runtime import WIDTH, Doubles, Indices, allocate, kernel, lanes, read_only

BIT_SETS_UP_TO = 2000  # columns; beyond, Kendall's pairs are counted more cheaply by sorting
_BITS = 52  # of a double, free for use once 2**52 is added
_BLOCK_CELLS = 2**16


def row_features(values: Doubles, metric: str, bits: int) -> Doubles:
    """Return unit vectors for the cosine, or else the layout that `correlations` reads."""
    n, p = values.shape
    if metric == "cosine":
        return to_unit_length(_near_one(values))
    if metric == "kendall" and p <= BIT_SETS_UP_TO:
        width = VALUES + 2 * -(-(p * (p - 1) // 2) // _BITS)
        what = f"Kendall's correlation of {n:,} rows in {p:,} columns"
        out = allocate(n * width, what, "Use 'spearman', or fewer columns.").reshape(n, width)
        _fill_pair_bits(read_only(values), out)
        return out
    out = np.empty((n, VALUES + p))
    if metric == "pearson":
        out[:, VALUES:] = _near_one(values)
    else:
        _fill_ranks(read_only(values), np.argsort(values), out)
    if metric != "kendall":
        step = WIDTH * (1 + _BLOCK_CELLS // (WIDTH * p))
        for start in range(0, n, step):
            _set_moments(out[start : start + step], bits)
    return out


def to_unit_length(rows: Doubles) -> Doubles:
    """Scale each row in place."""
    rows /= np.sqrt(np.square(rows).sum(axis=1, keepdims=True))
    return rows


def _near_one(values: Doubles) -> Doubles:
    """A power of two scales a row exactly, and keeps its squares from overflowing."""
    return np.ldexp(values, -np.frexp(np.fmax.reduce(np.abs(values), axis=1, keepdims=True))[1])


def _set_moments(points: Doubles, bits: int) -> None:
    n = len(points)
    features = np.zeros((points.shape[1], -(-n // WIDTH) * WIDTH))
    features[VALUES:, :n] = points[:, VALUES:].T
    features[MEAN] = column_means(features[VALUES:], bits, refined=True)
    _fill_spreads(features, LIKE[bits])
    points[:, :VALUES] = features[:VALUES, :n].T


@kernel
def _fill_spreads(features: Doubles, like: Like) -> None:
    for at in range(0, features.shape[1], WIDTH):
        lanes.store(features, SPREAD, at, lanes.sqrt(variance(features, at, like)), WIDTH)


@kernel
def _fill_ranks(values: Doubles, order: Indices, out: Doubles) -> None:
    """Give ties their average rank, and each row the deviation that Kendall's method takes."""
    n, p = values.shape
    for i in range(n):
        first, untied = 0, 0.0
        while first < p:
            value, last = values[i, order[i, first]], first + 1
            while last < p and values[i, order[i, last]] == value:
                last += 1
            rank = np.nan if np.isnan(value) else (first + last + 1) / 2  # NaN is sorted last
            for at in range(first, last):
                out[i, VALUES + order[i, at]] = rank
            first, untied = last, np.nan if np.isnan(value) else untied + first * (last - first)
        out[i, SPREAD], out[i, UNTIED] = np.sqrt(2 * untied), untied


@kernel
def _fill_pair_bits(values: Doubles, out: Doubles) -> None:
    """Record, for each row and pair of columns, whether the row rises or falls between them."""
    n, p = values.shape
    for i in range(n):
        word, bit, rising, falling, untied, missing = VALUES, 0, 0, 0, 0, 0
        for a in range(p):
            for b in range(a + 1, p):
                up = int(not values[i, a] >= values[i, b])
                down = int(not values[i, a] <= values[i, b])
                rising, falling = rising | up << bit, falling | down << bit
                untied, missing, bit = untied + (up ^ down), missing | up & down, bit + 1
                if bit == _BITS or a == p - 2:
                    # The shared exponent adds the same count to agreements and disagreements.
                    out[i, word], out[i, word + 1] = 2.0**_BITS + rising, 2.0**_BITS + falling
                    word, bit, rising, falling = word + 2, 0, 0, 0
        out[i, SPREAD], out[i, UNTIED] = np.nan if missing else np.sqrt(2.0 * untied), untied
