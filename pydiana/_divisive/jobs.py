"""The two jobs that take distances, cut into chunks that idle threads may claim.

The owner works through its own job and waits only for chunks that another thread has begun, so
a busy machine slows a fit no more than it must.
"""

from pydiana._dissimilarity import OBJECT, accumulate, distances, tile_width
from pydiana._divisive import workspace as w
from pydiana._divisive.workspace import Workspace
from pydiana._runtime import atomics, inlined, lanes, subroutine

SWEEP, SWEEP_BOTH_WAYS, RECHECK = range(3)
_CHUNK_DISTANCES = 8192  # a few microseconds: enough to pay for claiming it


@inlined
def lock(board: w.Indices, line: int) -> None:
    while atomics.exchange(board, line, w.LOCK, 1):
        atomics.give_way()


@inlined
def unlock(board: w.Indices, line: int) -> None:
    atomics.exchange(board, line, w.LOCK, 0)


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
        found = distances(work.source, i, work.columns, at, stop - at)
        in_splinter = lanes.load(work.state, w.MOVED, at) > 0.0
        to_rest = lanes.sum_in_order(to_rest, lanes.where(in_splinter, 0.0, found))
        to_splinter = lanes.sum_in_order(to_splinter, lanes.where(in_splinter, found, 0.0))
    return score_as_r(to_rest, to_splinter, stop - start, moved)


@subroutine
def _run_chunk(work: Workspace, me: int, owner: int, chunk: int) -> None:
    board, results = work.board, work.results
    start, stop, count = board[owner, w.FIRST], board[owner, w.LAST], board[owner, w.COUNT]
    first, size = chunk * board[owner, w.CHUNK], board[owner, w.CHUNK]
    if board[owner, w.JOB] == RECHECK:
        for k in range(start + first, start + min(first + size, count)):
            position = work.ledger[w.LIST, k]
            moved = board[owner, w.LINE]
            work.state[w.SCORE, position] = _recheck(work, position, start, stop, moved)
        return
    both_ways = count if board[owner, w.JOB] == SWEEP_BOTH_WAYS else 0
    row_sums = results[me, 1 + w.BATCH_LIMIT : 1 + w.BATCH_LIMIT + both_ways]
    first += start - start % size  # so that chunks start on cache lines
    widest = accumulate(
        work.source,
        board[owner, w.BATCH : w.BATCH + count],
        work.columns,
        max(first, start),
        min(first + size, stop),
        work.state,
        board[owner, w.LINE],
        row_sums,
    )
    if both_ways or widest > results[owner, 0]:
        lock(board, owner)
        results[owner, 0] = max(results[owner, 0], widest)
        for r in range(both_ways):
            results[owner, 1 + r] += row_sums[r]
            row_sums[r] = 0.0
        unlock(board, owner)


@subroutine
def help_with(work: Workspace, me: int, owner: int) -> bool:
    """Run chunks of `owner`'s open job until none is left; say whether there were any."""
    taken = 0
    while atomics.read(work.board, owner, w.UNCLAIMED) > 0:
        if atomics.add(work.board, owner, w.UNCLAIMED, -1) > 0:
            # The owner works from the front and others from the back, so that from one job to
            # the next each finds its part of the cluster in its own cache.
            chunk = taken if me == owner else atomics.add(work.board, owner, w.BACK, -1) - 1
            if not atomics.read(work.board, 0, w.HALTED):
                _run_chunk(work, me, owner, chunk)
            atomics.add(work.board, owner, w.DONE, 1)
            taken += 1
    return taken > 0


@subroutine
def run(work: Workspace, me: int, job: int, start: int, stop: int, count: int, line: int) -> None:
    """Run a job on the positions from `start` to `stop`, and return when it is complete.

    A sweep adds the distances from this thread's `count` batched objects to `line` of the
    state, and raises ``results[me, 0]`` to the largest. A recheck sets the exact score of the
    `count` listed positions, and takes the size of the splinter group in place of `line`.
    """
    board = work.board
    board[me, w.JOB], board[me, w.FIRST], board[me, w.LAST] = job, start, stop
    board[me, w.COUNT], board[me, w.LINE] = count, line
    if job == RECHECK:
        items, size = count, 1 + _CHUNK_DISTANCES // (2 * (stop - start))
        board[me, w.ALLOWANCE] -= count * (stop - start)
        if board[me, w.ALLOWANCE] < 0:
            atomics.exchange(board, 0, w.HALTED, 1)
    else:
        width = tile_width(work.source)
        items, size = stop - start, width * (1 + _CHUNK_DISTANCES // (256 * count))
    if items <= size:
        board[me, w.CHUNK] = stop  # one chunk holds it all
        _run_chunk(work, me, me, 0)
        return
    chunks = (items - 1 + (0 if job == RECHECK else start % size)) // size + 1
    board[me, w.CHUNK], board[me, w.DONE], board[me, w.BACK] = size, 0, chunks
    atomics.exchange(board, me, w.UNCLAIMED, chunks)
    help_with(work, me, me)
    while atomics.read(board, me, w.DONE) < chunks:
        atomics.give_way()
