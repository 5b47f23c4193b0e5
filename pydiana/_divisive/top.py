"""Cut a small tree after making only the splits above the cut, for work that fits thousands.

In a small fit most time goes to the many little clusters, and little to distances. So it pays
to measure each cluster's diameter at once and split only the widest.
"""

import numpy as np

from pydiana._dissimilarity import OBJECT, Distances
from pydiana._divisive import jobs
from pydiana._divisive import workspace as w
from pydiana._divisive.fit import fit
from pydiana._divisive.plan import plan_for
from pydiana._divisive.schedule import load_code
from pydiana._divisive.split import split
from pydiana._divisive.workspace import Workspace
from pydiana._runtime import kernel_in_place, pasted
from pydiana._tree import Nesting, Tree

_MOST_ROWS, _MOST_FEATURES = 1000, 32
_BATCH = 32


def cut_top(distances: Distances, k: int, nesting: Nesting) -> w.Indices:
    """Return ``fit(distances).cut(k, nesting=nesting)``, on one thread."""
    n, p = distances.source.points.shape
    if k == 1:
        return np.zeros(n, np.intp)
    if n <= _MOST_ROWS and p <= _MOST_FEATURES:
        work = w.make_workspace(plan_for(distances, 1), 1)
        load_code(work)
        if _split_widest(work, 1, k, np.empty(n)):
            # Below the cut the heights stay 0, so this tree is good for that cut alone.
            order, heights = work.columns[OBJECT, :n], work.sums[w.HEIGHT, : n - 1]
            tree = Tree(order.astype(np.intp), heights, depths=work.clusters[w.DEPTH, : n - 1])
            return tree.cut(k, nesting=nesting)
    return fit(distances, 1, False).cut(k, nesting=nesting)


@pasted
def _diameter(work: Workspace, me: int, start: int, stop: int) -> float:
    work.job_results[me, 0] = 0.0
    for first in range(start, stop - 1, _BATCH):
        count = min(_BATCH, stop - first)
        for k in range(count):
            work.control[me, w.BATCH + k] = int(work.columns[OBJECT, first + k])
        jobs.run(work, me, jobs.SWEEP, first, stop, count, w.SCORE)
    return work.job_results[me, 0]


@kernel_in_place
def _split_widest(work: Workspace, me: int, k: int, diameters: w.Doubles) -> bool:
    """Make the k - 1 highest splits and all that tie with the last of them.

    Return False if the whole tree is cheaper, or if the cut reaches height 0 or a fault.
    """
    n, stops = diameters.size, work.clusters[w.STOP]
    start, made, last, budget = 0, 0, np.inf, 4 * n * n
    while made < k - 1 or diameters[start] == last:
        stop = stops[start]
        budget -= (stop - start) ** 2
        if budget < 0 or (made and diameters[start] == 0):
            return False
        middle = split(work, me, start)
        if middle == stop:
            return False
        diameters[start] = _diameter(work, me, start, middle)
        diameters[middle] = _diameter(work, me, middle, stop)
        last = max(work.sums[w.HEIGHT, middle - 1], diameters[start], diameters[middle])
        work.sums[w.HEIGHT, middle - 1], made = last, made + 1
        position = start = 0
        while position < n:
            if diameters[position] > diameters[start]:
                start = position
            position = stops[position]
    position = 0
    while position < n:  # the gaps inside each cluster left whole lie below it
        for gap in range(position, stops[position] - 1):
            work.clusters[w.DEPTH, gap] = work.clusters[w.LEVEL, position] + gap - position
        position = stops[position]
    return True
