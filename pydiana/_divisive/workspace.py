"""The arrays that all threads of one fit share.

A cluster is a range of positions, holding its members in ascending order. A split regroups its
range in place, left child first, so threads on different clusters never write the same cell
and the positions end as the leaf order.
"""

from typing import NamedTuple

import numpy as np

from pydiana._dissimilarity import Source, aligned_zeros, as_columns
from pydiana._runtime import Doubles, Indices

# Lines of `state`, by position.
TOTAL = 0  # running sum of distances to the whole cluster
SPLINTER = 1  # running sum of distances to the splinter group
MOVED = 2  # infinity for members of the splinter group, else 0, so that subtracting bars them
SCORE = 3  # scratch
ERROR = 4  # at a cluster's first position: how far its totals may lie from the true sums
HEIGHT = 5  # by gap

# Lines of `ledger`, by position.
STOP = 0  # at a cluster's first position: where it ends
LEVEL = 1  # likewise: the number of splits above it
EQUIDISTANT = 2  # likewise: 1 if all its distances are known to be equal
LIST = 3  # scratch
ORIGIN = 4  # in a shortlist: the position that was copied
SEED = 5  # by gap
DEPTH = 6  # by gap
TWIN = 7  # by object: the lowest object with the same distances to all others
QUEUE = 8  # the clusters that wait for a thread

# Line 0 of `board` is common; thread `me` has line `me`. Busy cells lie 64 bytes apart.
LOCK = 0
WAITING, UNFINISHED, HALTED = 1, 2, 16  # common
UNCLAIMED, DONE, BACK = 8, 9, 10  # chunks of the thread's open job
JOB, FIRST, LAST, CHUNK, COUNT, LINE = range(24, 30)  # what that job is
PAIRS = 30  # the thread's progress
ALLOWANCE = 31  # the distances that it may still take in rechecks before it halts the fit
BATCH = 32  # from here on, the objects whose distances the job takes

BATCH_LIMIT = 512


class Workspace(NamedTuple):
    source: Source
    columns: Doubles
    state: Doubles
    ledger: Indices
    board: Indices
    results: Doubles  # per thread: its job's largest distance and row sums; its chunk's row sums
    shortlist_limit: int  # each thread has this many spare positions after the n real ones
    whole: bool  # every distance is a whole number
    deficit: float  # no distance lies further below 0


def make_workspace(
    source: Source,
    twins: Indices,
    whole: bool,
    deficit: float,
    threads: int,
    allowance: int = 2**62,
) -> Workspace:
    """Allocate the workspace, with the root cluster waiting and its totals unknown."""
    n = len(source.points)
    shortlist_limit = min(n // 256 * 16, 8192)
    columns = as_columns(source.points, np.arange(n), threads * shortlist_limit)
    state = aligned_zeros(HEIGHT + 1, columns.shape[1])
    ledger = np.zeros((QUEUE + 1, columns.shape[1]), np.intp)
    board = np.zeros((threads + 1, BATCH + BATCH_LIMIT), np.intp)
    state[ERROR, 0], ledger[STOP, 0], ledger[TWIN, :n] = np.inf, n, twins
    board[0, WAITING] = board[0, UNFINISHED] = 1
    board[:, ALLOWANCE] = allowance
    results = np.zeros((threads + 1, 1 + 2 * BATCH_LIMIT))
    return Workspace(
        source, columns, state, ledger, board, results, shortlist_limit, whole, deficit
    )
