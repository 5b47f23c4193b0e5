"""The progress bar of long work."""

from typing import Any


def progress_bar(title: str, total: int, progress: bool | None, **options: Any) -> Any:
    """Open a tqdm bar. By default it appears on a terminal, after half a second."""
    from tqdm import tqdm

    hidden, delay = (None, 0.5) if progress is None else (not progress, 0)
    return tqdm(desc=title, total=total, disable=hidden, delay=delay, leave=False, **options)
