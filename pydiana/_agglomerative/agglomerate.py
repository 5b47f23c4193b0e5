"""Join the closest clusters until one is left, with R's arithmetic and its rule for ties."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pydiana._dissimilarity import PLATFORMS, Distances
from pydiana._input import pair_offsets
from pydiana._runtime import (
    WIDTH,
    Doubles,
    Indices,
    inlined,
    kernel,
    lanes,
    progress_bar,
    subroutine,
)
from pydiana._tree import Tree

METHODS = ("single", "complete", "average", "mcquitty", "centroid", "median", "ward.D", "ward.D2")
_SINGLE, _COMPLETE, _AVERAGE, _MCQUITTY, _CENTROID, _MEDIAN = range(6)
_AHEAD = 16
_PAIRS_PER_CALL = 2**22  # short calls let Ctrl-C through


class _Clusters(NamedTuple):
    """A cluster goes by its lowest row."""

    d: Doubles  # one line, condensed and updated in place; infinite to an absorbed cluster
    starts: Indices
    live: Indices  # those not yet absorbed come first, ascending
    node: Indices  # its number in the linkage matrix
    size: Doubles
    nearest: Indices  # the first of the nearest later clusters
    gap: Doubles  # one line: the distance to it
    stale: Indices  # scratch
    linkage: Doubles


def agglomerate(
    distances: Distances, method: str, n_jobs: int | None = None, progress: bool | None = None
) -> Tree:
    """Build the tree of one of the `METHODS` of R's ``hclust``."""
    n, d, squared = distances.n, distances.usable_condensed(n_jobs), method == "ward.D2"
    if squared:
        d *= d
    rows, linkage = np.arange(n), np.zeros((n - 1, 4))
    state = rows, rows.copy(), np.ones(n), np.full(n, -1), np.empty((1, n)), rows.copy()
    clusters, heights = _Clusters(d[None], pair_offsets(n), *state, linkage), np.empty(n - 1)
    update, fused = METHODS.index(method), PLATFORMS[distances.platform].fused
    step = 1 + _PAIRS_PER_CALL // n
    if step >= n and not progress:  # a short fit skips the bar's import
        _join(clusters, 0, n - 1, update, fused, heights)
    else:
        with progress_bar("hclust", n - 1, progress) as bar:
            for first in range(0, n - 1, step):
                _join(clusters, first, min(first + step, n - 1), update, fused, heights)
                bar.update(min(step, n - 1 - first))
    shape, height = Tree.from_linkage(linkage), np.empty(n - 1)
    height[shape.merge_gaps] = np.sqrt(heights) if squared else heights
    return replace(shape, height=height, method=method, **distances.settings)


@inlined
def _add_product(total: float, a: float, b: float, fused: bool) -> float:
    return lanes.largest(lanes.fused(a, b, total)) if fused else total + a * b


@inlined
def _updated(
    update: int,
    fused: bool,
    to_i: float,
    to_j: float,
    between: float,
    i: float,
    j: float,
    k: float,
) -> float:
    """Return Lance and Williams' distance from a cluster of size k to the union of i and j."""
    if update == _SINGLE:
        return min(to_i, to_j)
    if update == _COMPLETE:
        return max(to_i, to_j)
    if update == _MCQUITTY:
        return (to_i + to_j) / 2
    if update == _MEDIAN:
        return (to_i + to_j - between / 2) / 2
    if update == _AVERAGE:
        return _add_product(j * to_j, i, to_i, fused) / (i + j)
    if update == _CENTROID:
        return (_add_product(j * to_j, i, to_i, fused) - i * j * between / (i + j)) / (i + j)
    weighted = _add_product((j + k) * to_j, i + k, to_i, fused)
    return _add_product(weighted, -k, between, fused) / (i + j + k)


@subroutine
def _first_least(line: Doubles, start: int, stop: int) -> tuple[int, float]:
    """Return the first place of the least value in a range, and that value."""
    negated = lanes.repeat(-np.inf)
    for at in range(start, stop, WIDTH):
        values = lanes.load_first(line, 0, at, stop - at) * -1.0
        negated = lanes.larger(lanes.where(lanes.first_lanes(stop - at), values, -np.inf), negated)
    least = 0.0 - lanes.largest(negated)
    for at in range(start, stop, WIDTH):
        reached = lanes.load_first(line, 0, at, stop - at) * -1.0 >= -least
        bits = lanes.as_bits(reached & lanes.first_lanes(stop - at))
        if bits:
            return at + lanes.lowest_bit(bits), least
    return stop, least


@inlined
def _find_nearest(clusters: _Clusters, k: int) -> None:
    start = clusters.starts[k]
    at, least = _first_least(clusters.d, start + k + 1, start + clusters.starts.size)
    clusters.nearest[k], clusters.gap[0, k] = at - start, least


@kernel
def _join(
    clusters: _Clusters, first: int, last: int, update: int, fused: bool, heights: Doubles
) -> None:
    """Make the merges from `first` to `last`.

    Each cluster remembers its nearest later one, and ties go to the lowest rows. That gives
    R's trees on tied data, where scipy's `linkage` joins in another order and gives others.
    """
    _, starts, live, node, size, nearest, gaps, stale, linkage = clusters
    n, d, gap = starts.size, clusters.d[0], gaps[0]
    for k in range(0 if first else n):
        _find_nearest(clusters, k)
    for row in range(first, last):
        i, height = _first_least(gaps, np.intp(0), n)
        j, count = nearest[i], n - row - 1
        # In this order, the leaves lie as in R.
        linkage[row, 0], linkage[row, 1] = min(node[i], node[j]), max(node[i], node[j])
        heights[row], size_i, size_j = height, size[i], size[j]
        at_i, at_j = np.searchsorted(live[:count], i), np.searchsorted(live[:count], j)
        for at in range(at_j, count):
            live[at] = live[at + 1]
        d[starts[i] + j] = gap[j] = np.inf
        stale[0], stales = i, 1
        for at in range(at_j):
            if at + _AHEAD < at_j:  # each of these cells lies in another row, far from the last
                lanes.prefetch(clusters.d, 0, starts[live[at + _AHEAD]] + j)
                lanes.prefetch(clusters.d, 0, starts[live[min(at + _AHEAD, at_i)]] + i)
            if at == at_i:
                continue
            k = live[at]
            cell, gone = starts[min(i, k)] + max(i, k), starts[k] + j
            found = _updated(update, fused, d[cell], d[gone], height, size_i, size_j, size[k])
            d[cell], d[gone] = found, np.inf
            if k < i and found < gap[k]:
                nearest[k], gap[k] = i, found
            elif nearest[k] == i or nearest[k] == j:
                stale[stales], stales = k, stales + 1
        for k in live[at_j:count]:
            cell, to_j = starts[i] + k, d[starts[j] + k]
            d[cell] = _updated(update, fused, d[cell], to_j, height, size_i, size_j, size[k])
        for k in stale[:stales]:
            _find_nearest(clusters, k)
        node[i], size[i] = n + row, size_i + size_j
