"""Hand clusters to threads until only single objects are left."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait

from pydiana._divisive import jobs, mass_ties
from pydiana._divisive import workspace as w
from pydiana._divisive.split import split
from pydiana._divisive.workspace import Workspace
from pydiana._runtime import atomics, inlined, kernel_in_place

_SHARED_FROM = 64  # members; a smaller cluster stays with one thread down to its leaves
APART_FROM = 256  # members; a smaller cluster is not worth a fit of its own
_IDLE_POLLS = 2000  # about a millisecond


@inlined
def _take_cluster(work: Workspace) -> int:
    start = -1
    if atomics.read(work.control, 0, w.WAITING):
        jobs.lock(work.control, 0)
        if work.control[0, w.WAITING]:
            start = work.clusters[w.QUEUE, atomics.add(work.control, 0, w.WAITING, -1) - 1]
        jobs.unlock(work.control, 0)
    return start


@inlined
def _offer_cluster(work: Workspace, start: int) -> None:
    atomics.add(work.control, 0, w.UNFINISHED, 1)
    jobs.lock(work.control, 0)
    work.clusters[w.QUEUE, atomics.add(work.control, 0, w.WAITING, 1)] = start
    jobs.unlock(work.control, 0)


@kernel_in_place
def _serve(work: Workspace, me: int, patience: int) -> bool:
    """Split clusters and help other threads. Return False after `patience` idle polls."""
    control, clusters = work.control, work.clusters
    idle = 0
    while atomics.read(control, 0, w.UNFINISHED) and not atomics.read(control, 0, w.HALTED):
        if idle == patience:
            return False
        idle += 1
        start = _take_cluster(work)
        if start < 0:
            for owner in range(1, len(control)):
                if atomics.read(control, owner, w.UNCLAIMED) > 0 and jobs.help_with(
                    work, me, owner
                ):
                    idle = 0
            if idle:
                atomics.give_way()
            continue
        # The clusters from `start` to `end` are this thread's. It splits the leftmost.
        end, idle = clusters[w.STOP, start], 0
        while start < end and not atomics.read(control, 0, w.HALTED):
            middle = stop = clusters[w.STOP, start]
            if stop - start > 1 and not APART_FROM <= stop - start <= work.stored_apart:
                middle = split(work, me, start)
            if middle == stop:
                start = stop
            elif middle - start >= _SHARED_FROM:  # so nothing of this thread's lies beyond `stop`
                if stop - middle > 1:
                    _offer_cluster(work, middle)
                end = middle
        atomics.add(control, 0, w.UNFINISHED, -1)
    return True


def load_code(work: Workspace) -> None:
    """Load what splitting calls through a pointer."""
    jobs.run_chunk.load()
    if len(work.source.points) >= mass_ties.FEWEST_MEMBERS:
        mass_ties.score_followers.load()


def split_here(work: Workspace) -> bool:
    """Run a short fit in the calling thread, deaf to Ctrl-C, and say whether it finished."""
    load_code(work)
    _serve(work, 1, 1)
    return not work.control[0, w.HALTED]


def split_on_threads(work: Workspace, show: Callable[[int], None]) -> None:
    """Run a fit on the workspace's threads. This one waits, so that it can take Ctrl-C.

    Now and then it calls `show` with the pairs done. Each is summed once and separated once.
    """

    def serve(me: int) -> None:
        while not _serve(work, me, _IDLE_POLLS):
            time.sleep(1e-4)

    load_code(work)
    _serve(work, 1, 0)  # compile here, where Ctrl-C can interrupt it
    threads = len(work.control) - 1
    with ThreadPoolExecutor(threads) as pool:
        try:
            running = [pool.submit(serve, me) for me in range(1, threads + 1)]
            while wait(running, timeout=0.1).not_done:
                show(int(work.control[1:, w.PAIRS].sum()))
            for each in running:
                each.result()
        except BaseException:
            work.control[0, w.HALTED] = 1
            raise
