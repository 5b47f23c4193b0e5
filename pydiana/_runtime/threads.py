"""Share work between threads that release the GIL."""

import functools
import operator
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


@functools.cache
def _usable_cores() -> int:
    from joblib import cpu_count  # it knows about affinity masks and container quotas

    return cpu_count()


def thread_count(n_jobs: int | None) -> int:
    """Resolve `n_jobs`: None or -1 is every core, -2 all but one, and so on."""
    wanted = -1 if n_jobs is None else operator.index(n_jobs)
    if wanted == 0:
        raise ValueError("n_jobs=0 names no thread. Use a positive count, or -1 for every core.")
    return wanted if wanted > 0 else max(1, _usable_cores() + 1 + wanted)


def thread_map(
    function: Callable[[Item], Result], items: Sequence[Item], n_jobs: int | None
) -> list[Result]:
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
