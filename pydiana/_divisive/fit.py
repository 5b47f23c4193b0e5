"""From distances to a tree."""

import numpy as np

from pydiana._dissimilarity import OBJECT, Distances
from pydiana._divisive import workspace as w
from pydiana._divisive.plan import plan_for
from pydiana._divisive.schedule import split_here, split_on_threads
from pydiana._divisive.split import LARGEST_TOTAL
from pydiana._runtime import kernel, thread_count
from pydiana._tree import Tree

_ROWS_PER_THREAD = 1000  # with fewer, starting a thread costs more than it saves
_SHORT_FIT = 2**24  # rechecked distances: some hundredths of a second


def fit(distances: Distances, n_jobs: int | None = None, progress: bool | None = None) -> Tree:
    """Build the tree of a validated source of distances."""
    n, plan = distances.n, plan_for(distances, n_jobs)
    threads = None if n_jobs is None else thread_count(n_jobs)  # counting cores costs an import
    # A small fit is short unless mass ties keep it rechecking. Then it starts again on threads.
    if (
        n > _ROWS_PER_THREAD
        or progress
        or not split_here(work := w.make_workspace(plan, 1, _SHORT_FIT))
    ):
        work = w.make_workspace(plan, min(threads or thread_count(None), 2 + n // _ROWS_PER_THREAD))
        split_on_threads(work, progress)
    if work.control[0, w.HALTED]:
        raise distances.fault(int(np.argmin(work.sums[w.TOTAL, :n] < LARGEST_TOTAL)))
    heights, depths = work.sums[w.HEIGHT, : n - 1], work.clusters[w.DEPTH, : n - 1]
    _widen_to_diameters(heights, depths, work.clusters[w.SCRATCH])
    tree = Tree(
        work.columns[OBJECT, :n].astype(np.intp),
        heights,
        **distances.settings,
        seeds=work.clusters[w.SEED, : n - 1],
        depths=depths,
    )
    vars(tree)["_checksum"] = plan.duplicates.checksum
    return tree


@kernel
def _widen_to_diameters(heights: w.Doubles, depths: w.Indices, stack: w.Indices) -> None:
    """Raise the largest distance that each split saw to the largest seen below it.

    A split sees every pair but those within the remainder, which later splits see. As in R, only a
    pair's height can be negative.
    """
    size = 0
    for gap in range(heights.size + 1):
        below = -np.inf
        while size and (gap == heights.size or depths[stack[size - 1]] > depths[gap]):
            size -= 1
            below = heights[stack[size]] = max(below, heights[stack[size]])
        if gap < heights.size:
            heights[gap] = max(below, heights[gap])
            stack[size] = gap
            size += 1
