"""Take a wide row's distances before it moves, together with those of other likely movers.

In many dimensions all gains lie close, so the bound for batches allows only short ones, and a
sweep for one row waits on memory. A wrong guess here costs time and nothing else.
"""

import numpy as np

from pydiana._dissimilarity import OBJECT
from pydiana._divisive import jobs
from pydiana._divisive import workspace as w
from pydiana._divisive.rounding_filter import list_at_least, score_all
from pydiana._divisive.workspace import Workspace
from pydiana._runtime import lanes, pasted, subroutine

_MOST_AT_ONCE = 64
_HALVINGS = 24


@subroutine
def _likely_movers(work: Workspace, start: int, stop: int, moved: int, held: int, most: int) -> int:
    """List about the `most` best members whose distances are not held, and count them."""
    sums, listed = work.sums, work.clusters[w.SCRATCH, start:stop]
    high = score_all(sums, start, stop, stop - start, moved)
    for line in range(held):
        sums[w.SCORE, work.clusters[w.AHEAD, start + line]] = -np.inf
    low = min(0.0, 2 * high)
    for _ in range(_HALVINGS):
        floor = (low + high) / 2
        count = list_at_least(sums, start, stop, floor, listed)
        if most <= count <= most + most // 4:
            break
        low, high = (floor, high) if count > most else (low, floor)
    return min(count, most)


@pasted
def add_mover(
    work: Workspace, me: int, start: int, stop: int, mover: int, moved: int, taken: int
) -> int:
    """Add the distances from the newest of the `moved` to the splinter sums.

    `taken` counts the rows taken for this split, which fill the lines of `ahead` in turn. Return
    the new count. Guesses stop while it is above twice `moved`.
    """
    sums, lines = work.sums, len(work.ahead)
    held, line = work.clusters[w.AHEAD, start : start + min(taken, lines)], 0
    while line < held.size and held[line] != mover:
        line += 1
    if line == held.size:
        line = taken % lines
        count = min(_MOST_AT_ONCE, lines - line, 2 * moved - taken) - 1
        if count > 0 and moved < stop - start - 1:
            count = _likely_movers(work, start, stop, moved, held.size, count)
        else:
            count = 0
        for k in range(count + 1):
            position = work.clusters[w.SCRATCH, start + k - 1] if k else mover
            work.clusters[w.AHEAD, start + line + k] = position
            work.control[me, w.BATCH + k] = int(work.columns[OBJECT, position])
        jobs.run(work, me, jobs.SWEEP_AHEAD, start, stop, count + 1, line)
        taken += count + 1
    for at in range(start, stop, lanes.WIDTH):
        total = lanes.load(sums, w.SPLINTER, at) + lanes.load(work.ahead, line, at)
        lanes.store(sums, w.SPLINTER, at, total, stop - at)
    return taken
