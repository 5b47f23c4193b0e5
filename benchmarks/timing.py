"""Time pydiana beside a peer, in one process, and print rows of a Markdown table."""

import time

HEADER = "| Work | pydiana | Peer | Peer's time | Peer / pydiana |\n|---|--:|---|--:|--:|"


def best_time(work, budget=1.5):
    """Return the best of the runs that fit in `budget` seconds; a longer job runs once."""
    times = []
    while sum(times) < budget and len(times) < 300:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def duration(seconds):
    """Format a time with three significant digits."""
    for unit, scale in (("s", 1), ("ms", 1e3), ("µs", 1e6)):
        if seconds * scale >= 1 or unit == "µs":
            value = float(f"{seconds * scale:.3g}")
            return f"{value:,g} {unit}"


def row(work, ours, peer="", theirs=None):
    """Print one comparison. `ours` and `theirs` are seconds; compile before timing."""
    cells = ["", ""]
    if theirs is not None:
        ratio = float(f"{theirs / ours:.3g}")
        cells = [duration(theirs), f"{ratio:,g}"]
    print("| " + " | ".join([work, duration(ours), peer, *cells]) + " |", flush=True)
