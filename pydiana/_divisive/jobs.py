"""The two jobs that take distances, cut into chunks that idle threads may claim.

The owner works through its own job and waits only for chunks that another thread has begun, so
a busy machine slows a fit no more than it must.
"""

from pydiana._dissimilarity import (
    OBJECT,
    ROUGH_ROWS,
    accumulate,
    accumulate_roughly,
    block_width,
    distances,
    keep_apart,
    tile_width,
)
from pydiana._divisive import workspace as w
from pydiana._divisive.workspace import Workspace
from pydiana._runtime import atomics, inlined, lanes, pasted, subroutine

SWEEP, SWEEP_BOTH_WAYS, SWEEP_AHEAD, RECHECK = range(4)
_CHUNK_DISTANCES = 8192  # a few microseconds: enough to pay for claiming it


@inlined
def lock(control: w.Indices, line: int) -> None:
    while atomics.exchange(control, line, w.LOCK, 1):
        atomics.give_way()


@inlined
def unlock(control: w.Indices, line: int) -> None:
    atomics.exchange(control, line, w.LOCK, 0)


@inlined
def score_as_r(to_rest: float, to_splinter: float, size: int, moved: int) -> float:
    """Return R's gain: two true divisions and a subtraction. The seed's score is its sum."""
    return to_rest / (size - moved - 1) - to_splinter / moved if moved else to_rest


@inlined
def _recheck(work: Workspace, position: int, start: int, stop: int, moved: int) -> float:
    """Compute a member's score exactly as R does.

    Both sums run in ascending object number. Adding 0 for the other side's members is exact.
    """
    i = int(work.columns[OBJECT, position])
    to_rest = to_splinter = 0.0
    for at in range(start, stop, lanes.WIDTH):
        found = w.exact(work, i, at, stop - at)
        in_splinter = lanes.load(work.sums, w.MOVED, at) > 0.0
        to_rest = lanes.sum_in_order(to_rest, lanes.where(in_splinter, 0.0, found))
        to_splinter = lanes.sum_in_order(to_splinter, lanes.where(in_splinter, found, 0.0))
    return score_as_r(to_rest, to_splinter, stop - start, moved)


@subroutine
def _exact_widest(
    work: Workspace, rows: w.Indices, start: int, stop: int, sketched: float, known: float
) -> float:
    """Raise `known` to the largest exact distance of a sweep whose largest was `sketched`."""
    floor = max(sketched - 2 * w.margin_at(work, sketched), known - w.margin_at(work, known))
    for at in range(start, stop, lanes.WIDTH):
        for r in range(rows.size if known < work.ceiling else 0):
            swept = distances(work.source, rows[r], work.columns, at, stop - at)
            bits = lanes.as_bits((swept >= floor) & lanes.first_lanes(stop - at))
            while bits:  # usually one lane, and others would only make R's own steps likelier
                first, bits = at + lanes.lowest_bit(bits), bits & (bits - 1)
                count = 1
                if bits and work.exact_points.size:  # sparse rows go one by one in any case
                    count, bits = at + lanes.WIDTH - first, 0
                found = w.exact(work, rows[r], first, min(count, stop - first))
                known = max(known, lanes.largest(found))
    return known


@w.linked
def run_chunk(work: Workspace, me: int, owner: int, chunk: int) -> float:
    control, job_results = work.control, work.job_results
    start, stop, count = control[owner, w.FIRST], control[owner, w.LAST], control[owner, w.COUNT]
    first, size = chunk * control[owner, w.CHUNK], control[owner, w.CHUNK]
    if control[owner, w.JOB] == RECHECK:
        for k in range(start + first, start + min(first + size, count)):
            position = work.clusters[w.PENDING, k]
            moved = control[owner, w.LINE]
            work.sums[w.SCORE, position] = _recheck(work, position, start, stop, moved)
        return 0.0
    both_ways = count if control[owner, w.JOB] == SWEEP_BOTH_WAYS else 0
    row_sums = job_results[me, 1 + w.BATCH_LIMIT : 1 + w.BATCH_LIMIT + both_ways]
    first += start - start % size  # so that chunks start on cache lines
    start, stop = max(first, start), min(first + size, stop)
    rows, line = control[owner, w.BATCH : w.BATCH + count], control[owner, w.LINE]
    sketching = control[owner, w.SKETCHING]
    source, columns = (work.source, work.columns) if sketching else w.exact_distances(work)
    # Where most chunks tie for the largest distance, rough sums would all be gone over again.
    rough = work.rough and source.formula == work.source.formula and not control[me, w.AT_WIDEST]
    rough = count // ROUGH_ROWS * ROUGH_ROWS * rough
    if control[owner, w.JOB] == SWEEP_AHEAD:
        widest, line = keep_apart(source, rows, columns, start, stop, work.ahead, line), w.SPLINTER
    else:
        where = columns, start, stop, work.sums, line
        widest = accumulate(source, rows[rough:], *where, row_sums[rough:])
        if rough:
            widest = max(widest, accumulate_roughly((source, rows[:rough], *where, row_sums)))
    at_widest = line != w.TOTAL and widest + w.margin_at(work, widest) > job_results[owner, 0]
    control[me, w.AT_WIDEST] = at_widest
    if at_widest and (sketching or rough):
        widest = _exact_widest(work, rows, start, stop, widest, job_results[owner, 0])
    if both_ways or widest > job_results[owner, 0]:
        lock(control, owner)
        job_results[owner, 0] = max(job_results[owner, 0], widest)
        for r in range(both_ways):
            job_results[owner, 1 + r] += row_sums[r]
            row_sums[r] = 0.0
        unlock(control, owner)
    return 0.0


_run_chunk = run_chunk.call


@pasted
def help_with(work: Workspace, me: int, owner: int) -> bool:
    """Run chunks of `owner`'s open job until none is left; say whether there were any."""
    taken = 0
    while atomics.read(work.control, owner, w.UNCLAIMED) > 0:
        if atomics.add(work.control, owner, w.UNCLAIMED, -1) > 0:
            # The owner works from the front and others from the back, so that from one job to
            # the next each finds its part of the cluster in its own cache.
            chunk = taken if me == owner else atomics.add(work.control, owner, w.BACK, -1) - 1
            if not atomics.read(work.control, 0, w.HALTED):
                _run_chunk((work, me, owner, chunk))
            atomics.add(work.control, owner, w.DONE, 1)
            taken += 1
    return taken > 0


@pasted
def run(work: Workspace, me: int, job: int, start: int, stop: int, count: int, line: int) -> None:
    """Run a job on the positions from `start` to `stop`, and return when it is complete.

    A sweep adds the distances from this thread's `count` batched objects to `line` of the
    sums, and raises ``job_results[me, 0]`` to the largest, which is exact unless the line is TOTAL.
    A sweep ahead keeps the distances in the lines of `ahead` from `line` on.
    A recheck sets the exact score of the `count` pending positions, and takes the size of the
    splinter group in place of `line`.
    """
    control = work.control
    control[me, w.JOB], control[me, w.FIRST], control[me, w.LAST] = job, start, stop
    control[me, w.COUNT], control[me, w.LINE] = count, line
    _run_posted(work, me)


@subroutine
def _run_posted(work: Workspace, me: int) -> None:
    control = work.control
    job, count = control[me, w.JOB], control[me, w.COUNT]
    start, stop = control[me, w.FIRST], control[me, w.LAST]
    if job == RECHECK:
        items, size = count, 1 + _CHUNK_DISTANCES // (2 * (stop - start))
        control[me, w.ALLOWANCE] -= count * (stop - start)
        if control[me, w.ALLOWANCE] < 0:
            atomics.exchange(control, 0, w.HALTED, 1)
    else:
        tiles = tile_width(work.source) * (1 + _CHUNK_DISTANCES // (256 * count))
        items, size = stop - start, block_width(work.source, count) or tiles
    if items <= size:
        control[me, w.CHUNK] = stop  # one chunk holds it all
        _run_chunk((work, me, me, 0))
        return
    chunks = (items - 1 + (0 if job == RECHECK else start % size)) // size + 1
    control[me, w.CHUNK], control[me, w.DONE], control[me, w.BACK] = size, 0, chunks
    atomics.exchange(control, me, w.UNCLAIMED, chunks)
    help_with(work, me, me)
    while atomics.read(control, me, w.DONE) < chunks:
        atomics.give_way()
