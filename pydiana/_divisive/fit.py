"""From distances to a tree."""

from collections.abc import Callable

import numpy as np

from pydiana._dissimilarity import OBJECT, Distances
from pydiana._divisive import workspace as w
from pydiana._divisive.plan import plan_for
from pydiana._divisive.schedule import APART_FROM, split_here, split_on_threads
from pydiana._divisive.split import LARGEST_TOTAL
from pydiana._runtime import Mask, kernel, progress_bar, thread_count
from pydiana._tree import Tree, close_gaps

Show = Callable[[int], None]
_ROWS_PER_THREAD = 1000  # with fewer, starting a thread costs more than it saves
_SHORT_FIT = 2**24  # rechecked distances: some hundredths of a second


def fit(distances: Distances, n_jobs: int | None = None, progress: bool | None = None) -> Tree:
    """Build the tree of a validated source of distances."""
    n, bar = distances.n, None

    def show(pairs: int) -> None:
        nonlocal bar
        if bar is None:  # a short fit skips the import
            layout = "{l_bar}{bar}| {elapsed}<{remaining}"
            bar = progress_bar("DIANA", n * (n - 1), progress, bar_format=layout)
        bar.update(max(0, pairs - bar.n))

    try:
        if progress:
            show(0)
        work, checksum = _split_all(distances, n_jobs, show)
    finally:
        if bar is not None:
            bar.close()
    heights, depths = work.sums[w.HEIGHT, : n - 1], work.clusters[w.DEPTH, : n - 1]
    _widen_to_diameters(heights, depths, work.clusters[w.SCRATCH])
    tree = Tree(
        work.columns[OBJECT, :n].astype(np.intp),
        heights,
        **distances.settings,
        seeds=work.clusters[w.SEED, : n - 1],
        depths=depths,
    )
    vars(tree)["_checksum"] = checksum
    return tree


def _split_all(
    distances: Distances, n_jobs: int | None, show: Show, sketched: bool = True
) -> tuple[w.Workspace, int | None]:
    """Return a workspace with every split made, and the checksum of the distances."""
    n, plan = distances.n, plan_for(distances, n_jobs, sketched)
    threads = None if n_jobs is None else thread_count(n_jobs)  # counting cores costs an import
    # A small fit is short unless mass ties keep it rechecking. Then it starts again on threads.
    if n > _ROWS_PER_THREAD or not split_here(work := w.make_workspace(plan, 1, _SHORT_FIT)):
        work = w.make_workspace(plan, min(threads or thread_count(None), 2 + n // _ROWS_PER_THREAD))
        split_on_threads(work, show)
    if work.control[0, w.GATHERABLE] < 0:  # so much ties that the exact distances are quicker
        del plan, work  # before another matrix is made
        return _split_all(distances, n_jobs, show, sketched=False)
    if work.control[0, w.HALTED]:
        raise distances.fault(int(np.argmin(work.sums[w.TOTAL, :n] < LARGEST_TOTAL)))
    start, unmeasured = 0 if plan.stored_apart else n, np.ones(n - 1, bool)
    while start < n:
        stop = max(start + 1, int(work.clusters[w.STOP, start]))
        if APART_FROM <= stop - start <= plan.stored_apart:
            _split_apart(distances, work, slice(start, stop), n_jobs, show)
            unmeasured[start : stop - 1] = False
        start = stop
    if not plan.ceiling:
        _measure_splits(distances, work, unmeasured, n_jobs)
    return work, plan.duplicates.checksum


def _split_apart(
    distances: Distances, work: w.Workspace, cluster: slice, n_jobs: int | None, show: Show
) -> None:
    """Fill in a cluster's splits from a fit of its members, on which alone they depend."""
    members, gaps = (
        work.columns[OBJECT, cluster].astype(np.intp),
        slice(cluster.start, cluster.stop - 1),
    )
    m, done = len(members), int(work.control[1:, w.PAIRS].sum())
    own, _ = _split_all(distances.subset(members), n_jobs, lambda pairs: show(done + pairs // 2))
    work.columns[OBJECT, cluster] = members[own.columns[OBJECT, :m].astype(np.intp)]
    work.sums[w.HEIGHT, gaps] = own.sums[w.HEIGHT, : m - 1]
    work.clusters[w.SEED, gaps] = members[own.clusters[w.SEED, : m - 1]]
    work.clusters[w.DEPTH, gaps] = (
        own.clusters[w.DEPTH, : m - 1] + work.clusters[w.LEVEL, gaps.start]
    )
    work.control[1, w.PAIRS] += m * (m - 1) // 2
    show(done + m * (m - 1) // 2)


def _measure_splits(
    distances: Distances, work: w.Workspace, gaps: Mask, n_jobs: int | None
) -> None:
    """Set the height of each marked gap to the largest distance between its two sides."""
    order = work.columns[OBJECT, : distances.n].astype(np.intp)
    deepest_first = np.argsort(-work.clusters[w.DEPTH, : distances.n - 1], kind="stable")
    for gap, (start, stop) in zip(deepest_first, close_gaps(order, deepest_first)[1], strict=True):
        if gaps[gap]:
            sides = order[start : gap + 1], order[gap + 1 : stop]
            work.sums[w.HEIGHT, gap] = distances.farthest(*sides, n_jobs)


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
