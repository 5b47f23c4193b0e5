"""Join the closest clusters until one is left, with R's arithmetic and its rule for ties."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pydiana._dissimilarity import PLATFORMS, Distances
from pydiana._input import pair_offsets
from pydiana._runtime import Doubles, Indices, inlined, kernel, lanes, progress_bar
from pydiana._tree import Tree

METHODS = ("single", "complete", "average", "mcquitty", "centroid", "median", "ward.D", "ward.D2")
_SINGLE, _COMPLETE, _AVERAGE, _MCQUITTY, _CENTROID, _MEDIAN = range(6)
_PAIRS_PER_CALL = 2**22  # short calls let Ctrl-C through


class _Clusters(NamedTuple):
    """A cluster goes by its lowest row."""

    d: Doubles  # condensed, and updated in place
    starts: Indices
    live: Indices  # those not yet absorbed come first, ascending
    node: Indices  # its number in the linkage matrix
    size: Doubles
    nearest: Indices  # the first of the nearest later clusters, or -1 if that is not known
    gap: Doubles  # the distance to it
    linkage: Doubles


def agglomerate(
    distances: Distances, method: str, n_jobs: int | None = None, progress: bool | None = None
) -> Tree:
    """Build the tree of one of the `METHODS` of R's ``hclust``."""
    n, d, squared = distances.n, distances.usable_condensed(n_jobs), method == "ward.D2"
    if squared:
        d *= d
    rows, linkage = np.arange(n), np.zeros((n - 1, 4))
    state = rows, rows.copy(), np.ones(n), np.full(n, -1), np.full(n, np.inf)
    clusters, heights = _Clusters(d, pair_offsets(n), *state, linkage), np.empty(n - 1)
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


@kernel
def _join(
    clusters: _Clusters, first: int, last: int, update: int, fused: bool, heights: Doubles
) -> None:
    """Make the merges from `first` to `last`.

    Each cluster remembers its nearest later one, and ties go to the lowest rows. That gives
    R's trees on tied data, where scipy's `linkage` joins in another order and gives others.
    """
    d, starts, live, node, size, nearest, gap, linkage = clusters
    n = starts.size
    for row in range(first, last):
        count, at = n - row, 0
        for a in range(count):
            k = live[a]
            if nearest[k] < 0:
                least, start = np.inf, starts[k]
                for b in range(a + 1, count):
                    if d[start + live[b]] < least:
                        least, nearest[k] = d[start + live[b]], live[b]
                gap[k] = least
            if gap[k] < gap[live[at]]:
                at = a
        i = live[at]
        j, height = nearest[i], gap[i]
        # In this order, the leaves lie as in R.
        linkage[row, 0], linkage[row, 1] = min(node[i], node[j]), max(node[i], node[j])
        heights[row] = height
        for a in range(np.searchsorted(live[:count], j), count - 1):
            live[a] = live[a + 1]
        for k in live[: count - 1]:
            if k == i:
                continue
            cell = starts[min(i, k)] + max(i, k)
            to_j = d[starts[min(j, k)] + max(j, k)]
            d[cell] = _updated(update, fused, d[cell], to_j, height, size[i], size[j], size[k])
            if k < i and d[cell] < gap[k]:
                nearest[k], gap[k] = i, d[cell]
            elif nearest[k] == i or nearest[k] == j:
                nearest[k] = -1
        node[i], size[i], nearest[i] = n + row, size[i] + size[j], -1
