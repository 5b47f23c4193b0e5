"""The two parallel maps: over this process's threads, and over any joblib backend."""

import functools
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from pydiana._runtime.arguments import check_workers
from pydiana._runtime.progress import progress_bar

Item = TypeVar("Item")
Mapped = TypeVar("Mapped")


@functools.cache
def _usable_cores() -> int:
    from joblib import cpu_count  # it knows about affinity masks and container quotas

    return cpu_count()


def thread_count(n_jobs: int | None) -> int:
    """Resolve `n_jobs`: None or -1 is every core, -2 all but one, and so on."""
    check_workers(n_jobs)
    wanted = -1 if n_jobs is None else int(n_jobs)
    return wanted if wanted > 0 else max(1, _usable_cores() + 1 + wanted)


def thread_map(
    function: Callable[[Item], Mapped], items: Sequence[Item], n_jobs: int | None
) -> list[Mapped]:
    """Apply `function` to each item. Keep items short: Ctrl-C waits for the running ones.

    The pool lives for this call alone, so a forked child inherits no dead threads.
    """
    if len(items) < 2 or (threads := thread_count(n_jobs)) == 1:
        return [function(item) for item in items]
    pool = ThreadPoolExecutor(threads)
    try:
        return list(pool.map(function, items))
    finally:
        pool.shutdown(cancel_futures=True)


def joblib_map(
    function: Callable[[Item], Mapped],
    items: Sequence[Item],
    n_jobs: int | None,
    progress: bool | None,
    title: str,
    per_task: int = 1,
) -> list[Mapped]:
    """Apply a picklable `function` to each item, `per_task` at a time.

    Threads do the work, unless ``joblib.parallel_config`` names another backend.
    """
    from joblib import Parallel, delayed
    from joblib.parallel import get_active_backend

    check_workers(n_jobs, progress)
    backend = get_active_backend(prefer="threads")[0]
    tasks = (
        delayed(_map_some)(function, items[start : start + per_task])
        for start in range(0, len(items), per_task)
    )
    # The multiprocessing backend returns nothing until it has it all.
    return_as = "generator" if backend.supports_return_generator else "list"
    workers = n_jobs or get_active_backend()[1] or -1
    results: list[Mapped] = []
    with progress_bar(title, len(items), progress) as bar:
        for some in Parallel(workers, prefer="threads", return_as=return_as, batch_size=1)(tasks):
            results += some
            bar.update(len(some))
    return results


def _map_some(function: Callable[[Item], Mapped], items: Sequence[Item]) -> list[Mapped]:
    return [function(item) for item in items]
