"""From distances to a tree."""

from functools import partial

import numpy as np

from pydiana._dissimilarity import OBJECT, Distances
from pydiana._divisive import workspace as w
from pydiana._divisive.schedule import split_here, split_on_threads
from pydiana._divisive.split import LARGEST_TOTAL
from pydiana._runtime import kernel, thread_count
from pydiana._tree import Tree

_ROWS_PER_THREAD = 1000  # with fewer, starting a thread costs more than it saves
_SHORT_FIT = 2**24  # rechecked distances: some hundredths of a second


def fit(distances: Distances, n_jobs: int | None = None, progress: bool | None = None) -> Tree:
    """Build the tree of a validated source of distances."""
    n, p = distances.source.points.shape
    twins = distances.twins()
    # Very wide rows cost far more to compare than to look up, and their matrix is small.
    stored = distances.stored(n_jobs) if p > 32 and n <= 8 * p else distances
    workspace = partial(w.make_workspace, stored.source, twins, stored.whole, -stored.lowest)
    threads = None if n_jobs is None else thread_count(n_jobs)  # counting cores costs an import
    # A small fit is short unless mass ties keep it rechecking. Then it starts again on threads.
    if n > _ROWS_PER_THREAD or progress or not split_here(work := workspace(1, _SHORT_FIT)):
        work = workspace(min(threads or thread_count(None), 2 + n // _ROWS_PER_THREAD))
        split_on_threads(work, progress)
    if work.board[0, w.HALTED]:
        raise distances.fault(int(np.argmin(work.state[w.TOTAL, :n] < LARGEST_TOTAL)))
    heights, depths = work.state[w.HEIGHT, : n - 1], work.ledger[w.DEPTH, : n - 1]
    _widen_to_diameters(heights, depths, work.ledger[w.LIST])
    order = work.columns[OBJECT, :n].astype(np.intp)
    if distances.lowest < 0:  # R gives a pair its distance, but a larger cluster at least 0
        around = np.pad(depths, 1, constant_values=-1)
        for gap in np.flatnonzero((heights == 0) & (depths > np.maximum(around[:-2], around[2:]))):
            heights[gap] = distances.block(order[gap : gap + 1], order[gap + 1 : gap + 2])[0, 0]
    return Tree(
        order,
        heights,
        **distances.settings,
        seeds=work.ledger[w.SEED, : n - 1],
        depths=depths,
    )


@kernel
def _widen_to_diameters(heights: w.Doubles, depths: w.Indices, stack: w.Indices) -> None:
    """Raise the largest distance that each split saw to the largest seen below it.

    A split sees every pair but those within the remainder, which later splits see.
    """
    size = 0
    for gap in range(heights.size + 1):
        below = 0.0
        while size and (gap == heights.size or depths[stack[size - 1]] > depths[gap]):
            size -= 1
            below = heights[stack[size]] = max(below, heights[stack[size]])
        if gap < heights.size:
            heights[gap] = max(below, heights[gap])
            stack[size] = gap
            size += 1
