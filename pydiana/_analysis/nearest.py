"""Give new rows the cluster of the nearest fitted row."""

from typing import Any

import numpy as np

from pydiana._analysis.strips import find_nearest, strip_width
from pydiana._dissimilarity import (
    NOTHING,
    Encoding,
    Source,
    as_columns,
    by_blocks,
    first_duplicates,
    product_bounds,
    sketch_of,
)
from pydiana._dissimilarity import formulas as f
from pydiana._runtime import Doubles, Indices, one_native_thread, read_only, thread_map
from pydiana._tree import SET_ASIDE

_ROWS_PER_PIVOT, _TRIAL_ROWS = 32, 64
_MOST_PIVOTED_CLUSTERS = 64
_ROUNDING = 1 + 1e-9
_BLOCK_CELLS = 2**20
_PRODUCT_COLUMNS, _PRODUCTS_FROM, _TILE = 12, 256, 1024  # columns, new rows and fitted rows
_SKETCH_FROM = 16  # new rows
_KD_COLUMNS, _KD_FROM, _KD_QUERIES = 4, 2000, 2**14
# Formulas that obey the triangle inequality, or that rank rows as one that does.
_TRUE_METRICS = {
    f.EUCLIDEAN: f.EUCLIDEAN,
    f.FUSED_EUCLIDEAN: f.EUCLIDEAN,
    f.ANGLE: f.EUCLIDEAN,
    f.MANHATTAN: f.MANHATTAN,
}


def label_by_nearest(
    encoding: Encoding, fitted: Doubles, labels: Indices, points: Doubles, n_jobs: int | None
) -> Indices:
    """Label each point as the nearest of the `fitted`, the first of equally near, or else -1."""
    formula = encoding.formula(complete=not (np.isnan(points).any() or np.isnan(fitted).any()))
    if formula is None:
        found = _by_scipy(encoding.metric, fitted, labels, points)
    else:
        source = Source(formula, read_only(fitted), read_only(encoding.parameters), NOTHING)
        shortcut = _by_kd_tree if _kd_tree_pays(source, len(points)) else _by_bounds
        found = shortcut(source, labels, points, n_jobs)
        everyone, width = np.arange(len(fitted)), strip_width(source, len(fitted), 2)
        undecided, radii = np.flatnonzero(found == SET_ASIDE), np.zeros(len(fitted))

        def search(start: int) -> None:
            some = undecided[start : start + width]
            nearest = _nearest(source, everyone, radii, points[some])[1]
            found[some] = np.where(nearest < 0, SET_ASIDE, labels[nearest])

        thread_map(search, range(0, len(undecided), width), n_jobs)
    return found


def _nearest(
    source: Source, rows: Indices, radii: Doubles, points: Doubles
) -> tuple[Doubles, Indices]:
    columns, count = as_columns(points, -1), len(points)
    out = np.repeat([[np.inf], [-1]], columns.shape[1], axis=1)
    find_nearest(source, rows, radii, columns, count, out)
    return out[0, :count], out[1, :count].astype(np.intp)


def _kd_tree_pays(source: Source, count: int) -> bool:
    n, p = source.points.shape
    return source.formula in _TRUE_METRICS and p <= _KD_COLUMNS and min(n, count) >= _KD_FROM


def _by_kd_tree(source: Source, labels: Indices, points: Doubles, n_jobs: int | None) -> Indices:
    """Label the points whose nearest row is nearer than the next by more than rounding."""
    from scipy.spatial import KDTree

    distinct = np.flatnonzero(first_duplicates(source.points) == np.arange(len(labels)))
    tree, power = KDTree(source.points[distinct]), 1 if source.formula == f.MANHATTAN else 2
    found = np.full(len(points), SET_ASIDE)

    def decide(start: int) -> None:
        some = start + np.flatnonzero(np.abs(points[start : start + _KD_QUERIES]).max(1) < 1e150)
        reach, nearest = tree.query(points[some], 2, p=power)
        clear = reach[:, 1] > reach[:, 0] * _ROUNDING
        found[some[clear]] = labels[distinct[nearest[clear, 0]]]

    thread_map(decide, range(0, len(points), _KD_QUERIES), n_jobs)
    return found


def _by_bounds(source: Source, labels: Indices, points: Doubles, n_jobs: int | None) -> Indices:
    """Label the points whose answer is clear from pivots, or else from matrix products."""
    margin = 0.0
    if len(points) >= _SKETCH_FROM and (sketch := sketch_of(source, points)):
        unit, margin = sketch.source.points, sketch.margin
        source, points = sketch.source._replace(points=unit[: len(labels)]), unit[len(labels) :]
    # Chords that differ by this much give distances that differ by twice the margin.
    found = _by_pivots(source, labels, points, 2 * margin**0.5, n_jobs)
    undecided = np.flatnonzero(found == SET_ASIDE)
    many = len(undecided) >= _PRODUCTS_FROM and points.shape[1] >= _PRODUCT_COLUMNS
    pays = many or (margin and len(undecided))  # exact correlations are slow
    if pays and _TRUE_METRICS.get(source.formula) == f.EUCLIDEAN:
        points = points[undecided] if len(undecided) < len(points) else points
        found[undecided] = _by_products(source.points, labels, points, 4 * margin, n_jobs)
    return found


@np.errstate(over="ignore", invalid="ignore")
def _by_products(
    fitted: Doubles, labels: Indices, points: Doubles, margin: float, n_jobs: int | None
) -> Indices:
    """Label the points whose squared distance to one cluster is the least by the `margin`."""
    n, order, found = len(labels), np.argsort(labels), np.full(len(points), SET_ASIDE)
    bounds = product_bounds(fitted, points)
    if not np.isfinite(bounds.slack).all():
        return found
    right, labels, margin = bounds.right(order), labels[order], margin * bounds.unit**2
    # A piece is a run of rows that share their cluster and their tile.
    pieces = np.flatnonzero((np.diff(labels, prepend=-1) != 0) | (np.arange(n) % _TILE == 0))
    owners, slacks = labels[pieces], np.maximum.reduceat(bounds.slack[order], pieces)
    tiles = np.split(pieces % _TILE, np.flatnonzero(pieces % _TILE == 0)[1:])
    step = min(_TILE // 4, 1 + _BLOCK_CELLS // len(pieces))

    def decide(start: int) -> None:
        some = slice(n + start, n + start + step)
        least = np.hstack(
            [
                np.minimum.reduceat(bounds.left[some] @ right[at : at + _TILE].T, starts, axis=1)
                for at, starts in zip(range(0, n, _TILE), tiles, strict=True)
            ],
            dtype=np.float64,
        )
        most = least + 2 * slacks + 2 * bounds.slack[some, None]
        guesses = owners[most.argmin(axis=1)]
        rivals = least.min(axis=1, initial=np.inf, where=owners != guesses[:, None])
        clear = rivals > most.min(axis=1) * _ROUNDING + margin
        found[start : start + step] = np.where(clear, guesses, SET_ASIDE)

    with one_native_thread():
        thread_map(decide, range(0, len(points), step), n_jobs)
    return found


def _by_pivots(
    source: Source, labels: Indices, points: Doubles, margin: float, n_jobs: int | None
) -> Indices:
    """Label the points whose answer follows from a few fitted rows. This is exact.

    Balls around the pivots cover each cluster. If a point is nearer to a pivot than to any ball
    of another cluster, its nearest row is in that pivot's cluster.
    """
    found, k = np.full(len(points), SET_ASIDE), int(labels.max()) + 1
    if (
        source.formula not in _TRUE_METRICS
        or k > _MOST_PIVOTED_CLUSTERS
        or len(points) * (8 if by_blocks(source) else 1) < len(labels)
    ):
        return found
    source = source._replace(formula=_TRUE_METRICS[source.formula])
    members = [np.flatnonzero(labels == cluster) for cluster in range(k)]
    covers = [_cover(source, each) for each in members]
    pivots, radii = map(np.concatenate, zip(*covers, strict=True))
    owners, width = labels[pivots], strip_width(source, len(pivots), 2)

    def decide(rows: Indices) -> None:
        some = points[rows]
        reach, nearest = _nearest(source, pivots, np.zeros(len(pivots)), some)
        guesses = owners[nearest]
        for cluster in np.flatnonzero(np.bincount(guesses)):
            rivals, own = owners != cluster, np.flatnonzero(guesses == cluster)
            clearance = _nearest(source, pivots[rivals], radii[rivals], some[own])[0]
            found[rows[own[clearance > reach[own] * _ROUNDING + margin]]] = cluster

    everyone = np.arange(len(points))
    decide(trial := everyone[:: 1 + len(points) // _TRIAL_ROWS])
    if (found[trial] != SET_ASIDE).mean() > 2 / _ROWS_PER_PIVOT:  # or the balls overlap too much
        thread_map(decide, np.split(everyone, everyone[width::width]), n_jobs)
    return found


def _cover(source: Source, members: Indices) -> tuple[Indices, Doubles]:
    pivots = members[::_ROWS_PER_PIVOT].copy()
    radii = np.zeros(len(pivots))
    reach, nearest = _nearest(source, pivots, radii, source.points[members])
    np.maximum.at(radii, nearest, reach * _ROUNDING)
    return pivots, radii


def _by_scipy(metric: Any, fitted: Doubles, labels: Indices, points: Doubles) -> Indices:
    from scipy.spatial.distance import cdist

    # Left alone, cdist would learn these from the new rows too.
    options = {}
    if metric == "seuclidean":
        options["V"] = np.var(fitted, axis=0, ddof=1)
    elif metric == "mahalanobis":
        options["VI"] = np.linalg.inv(np.atleast_2d(np.cov(fitted.T))).T
    found, step = np.empty(len(points), np.intp), 1 + _BLOCK_CELLS // len(fitted)
    for start in range(0, len(points), step):
        # Copies, so that a user's function can change neither.
        block = cdist(points[start : start + step].copy(), fitted.copy(), metric, **options)
        block[np.isnan(block)] = np.inf
        defined = block.min(axis=1) < np.inf
        found[start : start + step] = np.where(defined, labels[block.argmin(axis=1)], SET_ASIDE)
    return found
