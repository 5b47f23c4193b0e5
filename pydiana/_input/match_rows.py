"""Match labels, or a tree's leaves, to the rows of the data: by name wherever both have names."""

from collections import Counter
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from pydiana._input.names import Names, row_numbers, tidy
from pydiana._runtime import Indices, listing


class HasRows(Protocol):
    """A table, its distances or its tree."""

    @property
    def n(self) -> int: ...
    @property
    def names(self) -> Names: ...
    @property
    def first_row(self) -> int | None: ...


def match_rows(
    given: Names, count: int, data: HasRows, subject: str, unit: str, by_number: bool = False
) -> tuple[Indices, str]:
    """Return the data's row for each of `count` entries, and the words for how it was found.

    Entries named 1 to n, or 0 to n - 1, go by number if the data's rows are numbered, or if
    `by_number` says so. `subject` and `unit` are for messages: "The claim" of so many "labels".
    """
    n, names = data.n, data.names
    if count != n:
        raise _wrong_length(given or (), count, data, subject, unit)
    in_order = np.arange(n)
    if given is None:
        return in_order, f"by position, as {subject.lower()} has no row names"
    if given == names:
        return in_order, "by row name"
    unnamed = in_order, "by position, as the data has no row names"
    if names is None and data.first_row is None and not by_number:
        return unnamed

    if set(given) != set(names or ()):
        given, names = tuple(map(tidy, given)), names and tuple(map(tidy, names))
    present, counters = set(given), (row_numbers(n, 1), row_numbers(n, 0))
    if names and present == set(names) and len(present) == n:
        return _rows_of(given, names), "by row name"
    for numbers in counters:
        if present == set(numbers) and (by_number or not names or given == numbers):
            return _rows_of(given, numbers), "by row number"
    keys = names or counters[data.first_row == 0 and not by_number]
    if not names and 2 * len(present.intersection(keys)) <= n:
        return unnamed
    by_position = "to match rows by position, leave its names out, as with .to_numpy()."
    if repeated := [name for name, times in Counter(given).items() if times > 1]:
        raise ValueError(
            f"{subject} has duplicate row names: {_quoted(repeated)}. Give each row once or, "
            + by_position
        )
    known = set(keys)
    unlisted = [name for name in keys if name not in present]
    raise ValueError(
        f"{subject} has unmatched row names: {_quoted([n for n in given if n not in known])} not "
        "in the data. "
        + f"It lacks the data's {_quoted(unlisted)}. " * bool(unlisted)
        + f"Spell them alike or, {by_position}"
    )


def _rows_of(given: Sequence[str], keys: Sequence[str]) -> Indices:
    row_of = {name: row for row, name in enumerate(keys)}
    return np.array([row_of[name] for name in given])


def _wrong_length(
    given: Sequence[str], count: int, data: HasRows, subject: str, unit: str
) -> ValueError:
    present, known = set(map(tidy, given)), list(map(tidy, data.names or ()))
    named = not present.isdisjoint(known)
    absent = [name for name in known if name not in present] if named else []
    extra = sorted(present.difference(known)) if named else []
    return ValueError(
        f"{subject} has the wrong length: {count:,} {unit}, but the data has {data.n:,} rows. "
        + f"It lacks {_quoted(absent)}. " * bool(absent)
        + f"It adds {_quoted(extra)}. " * bool(extra)
        + "If its first row is a heading, make that a word. " * (count == data.n + 1 and not given)
        + "Give both the same rows."
    )


def _quoted(names: Sequence[str]) -> str:
    return listing([repr(name) for name in names])
