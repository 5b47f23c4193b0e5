"""Match a claim's rows to the data's: by name where both have names, and else by position."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from pydiana._input import Names, tidy
from pydiana._runtime import Indices, listing


def _counters(n: int) -> list[list[str]]:
    return [list(map(str, range(first, n + first))) for first in (1, 0)]


def _quoted(names: Sequence[str]) -> str:
    return listing([repr(name) for name in names])


def align(claimed: Names, count: int, what: str, names: Names, n: int) -> tuple[Indices, str]:
    """Return the data's row for each of the claim's `count` rows, and how it was found."""
    listed = [] if claimed is None else list(map(tidy, claimed))
    known = [] if names is None else list(map(tidy, names))
    if repeated := [name for name, times in Counter(listed).items() if times > 1]:
        raise ValueError(
            f"The claim has duplicate row names: {_quoted(repeated)}. Give each row once or, to "
            "match rows by position, leave the names out."
        )
    present = set(listed)
    if count != n:
        named = bool(present & set(known))
        absent = [name for name in known if name not in present] if named else []
        extra = sorted(present - set(known)) if named else []
        raise ValueError(
            f"The claim has the wrong length: {count:,} {what}, but the data has {n:,} rows. "
            + f"It lacks {_quoted(absent)}. " * bool(absent)
            + f"It adds {_quoted(extra)}. " * bool(extra)
            + "If its first row is a heading, make that a word. " * (count == n + 1 and not listed)
            + "Give the claim and the data the same rows."
        )
    if claimed is None:
        return np.arange(n), "Matched to the data by position, as the claim has no row names"

    counters = _counters(n)
    for keys in (known, *counters):
        if present == set(keys):
            row_of = {name: row for row, name in enumerate(keys)}
            how = "row name" if keys is known else "row number"
            return np.array([row_of[name] for name in listed]), f"Matched to the data by {how}"
    keys = known or counters[0]
    if not known and 2 * len(present & set(keys)) <= n:
        return np.arange(n), "Matched to the data by position, as the data has no row names"
    strangers = set(listed) - set(keys)
    unlisted = [name for name in keys if name not in present]
    remedy = "Spell them alike or, to match rows by position, leave the claim's names out."
    raise ValueError(
        f"The claim has unmatched row names: {_quoted([n for n in listed if n in strangers])} "
        f"not in the data. "
        + f"The claim lacks the data's {_quoted(unlisted)}. " * bool(unlisted)
        + remedy
    )
