"""Dunn indices of a tree's cuts, and its cophenetic correlation, in one pass over the pairs."""

from collections.abc import Sequence

import numpy as np

from pydiana._analysis.strips import compare_with_tree, map_strips
from pydiana._dissimilarity import Distances, aligned_zeros
from pydiana._runtime import Doubles, Indices
from pydiana._tree import Partition, Tree


def dunn_and_cophenetic(
    distances: Distances,
    tree: Tree,
    cuts: Sequence[Indices],
    n_jobs: int | None,
    progress: bool | None,
) -> tuple[Doubles, float]:
    """Measure a tree and its cuts, which are listed from the coarsest to the finest."""
    order, top = np.array(tree.order), float(tree.height.max())
    # A cluster is a run of leaves. The finest cut's runs are the cells that make up all others.
    opens = [np.diff(cut[order], prepend=-1) != 0 for cut in cuts]
    cells = np.cumsum(opens[-1]) - 1
    first_cells = np.array([np.maximum.accumulate(np.where(new, cells, 0)) for new in opens])
    # Measured from the top height and in units of it, squares neither overflow nor cancel.
    scale = 1 / max(top, np.finfo(np.float64).smallest_normal)
    gaps, height = tree.height * scale - 1, 2 * (int(cells[-1]) + 1)

    def measure(strip: slice, columns: Doubles) -> tuple[Doubles, Doubles, Doubles]:
        count, room = strip.stop - strip.start, columns.shape[1]
        extremes, totals = aligned_zeros(height, room), aligned_zeros(6, room)
        extremes[::2], totals[0] = np.inf, -np.inf
        where = columns, strip.start, count
        compare_with_tree(distances.source, order, gaps, cells, scale, *where, extremes, totals)
        own = first_cells[:, strip], np.arange(count)
        before = np.minimum.accumulate(np.vstack((np.full(room, np.inf), extremes[::2])))
        onwards = np.maximum.accumulate(extremes[::-2])[::-1]
        return before[own].min(axis=1), onwards[own].max(axis=1), totals[1:].sum(axis=1)

    found = map_strips(measure, distances, order, height, n_jobs, progress, "Dunn indices")
    separations, diameters, sums = zip(*found, strict=True)
    x, y, xx, yy, xy = np.sum(sums, axis=0) / (tree.n * (tree.n - 1) / 2)
    with np.errstate(divide="ignore", invalid="ignore"):
        dunn = np.min(separations, axis=0) / np.max(diameters, axis=0)
        correlation = np.clip((xy - x * y) / np.sqrt((xx - x * x) * (yy - y * y)), -1, 1)
    if tree.merge_gaps is not None and (np.diff(tree.height[tree.merge_gaps]) < 0).any():
        # After an inversion, a pair's height is not the highest of the gaps between them.
        correlation = np.corrcoef(distances.condensed(n_jobs) * scale, tree.cophenetic() * scale)[
            0, 1
        ]
    return dunn, float(correlation) if tree.height.min() < top else np.nan


def dunn_index(
    distances: Distances, partition: Partition, n_jobs: int | None, progress: bool | None
) -> float:
    """Measure any partition, as the one cut of a tree that lists its clusters in turn."""
    if len(partition.rows) < distances.n:
        distances = distances.subset(partition.rows)
    flat = Tree(np.argsort(partition.codes), np.ones(distances.n - 1))
    with np.errstate(over="ignore"):  # in the correlation, which is not wanted
        return float(
            dunn_and_cophenetic(distances, flat, [partition.codes], n_jobs, progress)[0][0]
        )
