"""Place objects on a plane: principal components, or principal coordinates of any distance."""

from typing import NamedTuple

import numpy as np

from pydiana._dissimilarity import Distances
from pydiana._dissimilarity import formulas as f
from pydiana._runtime import Doubles, Indices, one_native_thread

# The side of the largest matrix that is decomposed, which costs its cube.
_LANDMARKS = 500


class Coordinates(NamedTuple):
    points: Doubles  # shape (rows, 2)
    shares: Doubles  # each axis's eigenvalue, over the sum of the positive eigenvalues
    axis: str


def representatives(labels: Indices, limit: int) -> Indices:
    """Draw about `limit` rows, always the same ones, with a few from even the smallest cluster."""
    shuffled = np.random.default_rng(0).permutation(len(labels))
    sizes = np.bincount(labels)
    by_cluster = shuffled[np.argsort(labels[shuffled], kind="stable")]
    turn = np.arange(len(labels)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return np.union1d(shuffled[:limit], by_cluster[turn < limit / (10 * len(sizes))][:limit])


def coordinates(distances: Distances, rows: Indices) -> Coordinates:
    """Project `rows` onto the two axes that hold most of the spread of all objects."""
    points = distances.source.points
    with one_native_thread():  # on small matrices, BLAS's threads mostly wait for each other
        euclidean = distances.source.formula in (f.EUCLIDEAN, f.FUSED_EUCLIDEAN)
        if euclidean and points.shape[1] <= _LANDMARKS:
            return _components(points, rows)
        return _classical_scaling(distances, rows)


def _components(points: Doubles, rows: Indices) -> Coordinates:
    centred = points - points.mean(axis=0)
    unit = np.abs(centred).max() or 1  # squares must not overflow
    centred /= unit
    _, vectors, shares = _leading_axes(centred.T @ centred)
    return Coordinates(centred[rows] @ vectors * unit, shares, "Principal component")


def _classical_scaling(distances: Distances, rows: Indices) -> Coordinates:
    """Scale a sample, then add `rows` to it with Gower's (1968) formula."""
    landmarks = np.random.default_rng(0).permutation(distances.n)[:_LANDMARKS]
    among, beside = (_defined(distances, some, landmarks) for some in (landmarks, rows))
    unit = among.max() or 1
    among, beside = (among / unit) ** 2, (beside / unit) ** 2
    means = among.mean(axis=0)
    values, vectors, shares = _leading_axes((means + means[:, None] - means.mean() - among) / 2)
    projection = vectors / np.sqrt(np.where(values > 0, values, np.inf))
    return Coordinates((means - beside) @ projection * unit / 2, shares, "Principal coordinate")


def _defined(distances: Distances, rows: Indices, others: Indices) -> Doubles:
    block = distances.block(rows, others)
    block[rows[:, None] == others] = 0
    if (faulty := ~np.isfinite(block).all(axis=1)).any():
        raise distances.fault(int(rows[np.argmax(faulty)]))
    return block


def _leading_axes(matrix: Doubles) -> tuple[Doubles, Doubles, Doubles]:
    """Return two eigenvalues, eigenvectors and shares. An axis with no spread is all zeros."""
    values, vectors = np.linalg.eigh(np.pad(matrix, (0, 1)))  # one column has no second axis
    values[values <= 1e-12 * values[-1]] = 0
    total, values, vectors = values.sum(), values[:-3:-1], vectors[:-1, :-3:-1]
    # LAPACK's signs are arbitrary, and the picture should not flip between machines.
    signs = np.sign(vectors[np.abs(vectors).argmax(axis=0), [0, 1]])
    return values, vectors * signs * (values > 0), values / (total or 1)
