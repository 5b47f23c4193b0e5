"""What each column is for: naming the rows, being clustered, or neither."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from pydiana._files import spellings
from pydiana._files.cells import Typed, as_names
from pydiana._files.grid import Grid
from pydiana._files.options import spelled

# In fewer rows, a column may count 1, 2, 3 or never repeat itself by chance.
_ENOUGH_ROWS = 5
_NEARLY_ALL = 0.85
_SERIAL_DATES = (10_000, 80_000)  # a spreadsheet's day numbers for 1927 to 2119


def _distinct(column: Typed) -> float:
    """Return the share of the rows that bring a new value."""
    return int(pd.Series(column.values, copy=False).nunique(dropna=False)) / len(column.values)


def _is_whole(column: Typed) -> bool:
    if column.kind != "numeric":
        return False
    values = column.values
    return values.dtype.kind in "iu" or bool(
        values[0] == np.floor(values[0]) and (values == np.floor(values)).all()
    )


def counts_rows(column: Typed, starts: Collection[int] | None = (0, 1)) -> bool:
    """Whether the values go up by one from row to row, beginning at one of `starts`."""
    values = column.values
    if column.kind != "numeric" or (starts is not None and values[0] not in starts):
        return False
    ends_fit = np.isfinite(values[0]) and float(values[0]) + len(values) - 1 == float(values[-1])
    return bool(ends_fit and (values == float(values[0]) + np.arange(len(values))).all())


def _is_identifier(column: Typed, heading: str) -> bool:
    """Whether a column of whole numbers tells rows apart instead of measuring them."""
    if spellings.is_id_heading(heading):
        return _is_whole(column) and _distinct(column) >= _NEARLY_ALL
    rises = spellings.is_counter_heading(heading) and _is_whole(column)
    return bool(rises and (column.values[1:] > column.values[:-1]).all())


def heads_names(grid: Grid) -> bool:
    """Whether the first heading marks row names, if words stand under it."""
    first, *others = grid.headings
    return any(others) and (not first or bool(spellings.is_name_heading(first)))


def find_names(grid: Grid, columns: dict[int, Typed]) -> int | None:
    """Return the position of the column that names the rows, among these candidates."""
    headings, n = grid.headings, grid.n
    first = columns.get(0)
    if first and not headings[0] and any(headings[1:]):  # as R and pandas write row names
        named = first.kind in ("text", "date") or (_is_whole(first) and _distinct(first) == 1)
        if named and not counts_rows(first):
            return 0
    for j, column in columns.items():
        if not spellings.is_name_heading(headings[j]):
            continue
        # A row may be named NA, so a column without values still counts if anything is written.
        written = column.kind != "empty" or any(as_names(grid.columns[j], escaped=False))
        if written and (j == 0 or _distinct(column) > 0.5):
            return j
    texts = {j: column for j, column in columns.items() if column.kind in ("text", "factor")}
    for j, column in texts.items():
        labelled = spellings.is_id_heading(headings[j]) or spellings.is_counter_heading(headings[j])
        if labelled and _distinct(column) >= (_NEARLY_ALL if j else 2 / 3):
            return j
    leading = 1 if first and counts_rows(first) else 0
    for j, column in texts.items():
        if column.problem or _holds_remarks(grid, headings[j], column):
            continue
        eligible = j <= leading or n >= _ENOUGH_ROWS
        if eligible and _distinct(column) >= (_NEARLY_ALL if j <= leading else 1):
            return j
    for j, column in columns.items():
        if _is_identifier(column, headings[j]) and not counts_rows(column, starts=(1,)):
            return j
    if first and n >= 2 * _ENOUGH_ROWS and counts_rows(first, None) and first.values[0] >= 100:
        return 0  # years, or serial numbers
    return None


def _holds_remarks(grid: Grid, heading: str, column: Typed) -> bool:
    in_margin = not heading and any(grid.headings) and pd.isna(column.values).mean() >= 0.5
    return bool(in_margin or spellings.is_remark_heading(heading))


def reason_to_set_aside(grid: Grid, position: int, column: Typed) -> str | None:
    """Say why a column that the user did not ask for should not be clustered, if so."""
    heading = grid.headings[position]
    if column.kind in ("empty", "date", "other"):
        return {"empty": "no values", "date": "dates", "other": "not plain values"}[column.kind]
    if column.kind == "numeric":
        unheaded = position == 0 and not heading and any(grid.headings)
        if counts_rows(column) and (grid.n >= _ENOUGH_ROWS or unheaded):
            return "row numbers"
        if _is_identifier(column, heading):
            return "row numbers" if counts_rows(column) else "identifiers"
        low, high = _SERIAL_DATES
        dated = spellings.is_date_heading(heading)
        if dated and low < np.nanmin(column.values) and np.nanmax(column.values) < high:
            return "dates"
    elif column.kind == "text" and not column.problem and _holds_remarks(grid, heading, column):
        return "remarks"
    elif column.kind == "text" and not column.problem and grid.n >= _ENOUGH_ROWS:
        return "different in every row" if _distinct(column) == 1 else None
    return None


@np.errstate(over="ignore")
def ends_in_summary(grid: Grid, columns: list[Typed]) -> bool:
    """Whether the last row holds the totals or means of the rows above it."""
    numeric = [column.values for column in columns if column.kind == "numeric"]
    labels = [column.values[-1] for column in columns if column.kind == "text"]
    labels = [label.strip() for label in labels if isinstance(label, str) and label.strip()]
    n = len(columns[0].values)
    if n < 4 or not all(map(spellings.is_summary_label, labels)):
        return False
    hits = tried = 0
    for values in numeric[:20]:
        above, last = values[:-1], float(values[-1])
        if np.isfinite(last) and last and np.isfinite(above).sum() > 1:
            total = float(np.nansum(above[np.isfinite(above)]))
            if any(map(spellings.is_mean_label, labels)):
                total /= np.isfinite(above).sum()
            tried += 1
            if labels:
                hits += bool(abs(last - total) <= 5e-3 * abs(last))
            else:  # with no label to go by, small whole numbers could add up by chance
                hits += bool(abs(last - total) <= 1e-9 * abs(last) and np.count_nonzero(above) > 2)
        if tried - hits > 2:
            break
    if labels:
        if hits >= (1 if n >= _ENOUGH_ROWS else 2) and 2 * hits >= tried:
            return True
        grid.warnings.append(
            f"The last row is labelled {labels[0]!r}, but is not surely a summary of the others, "
            f"so it was kept. Leave it out with {spelled('footer', 1)}."
        )
        return False
    if not (hits == tried >= 2 and n >= _ENOUGH_ROWS):
        return False
    if hits * n < 4 * _ENOUGH_ROWS:
        raise ValueError(
            f"The last row ({grid.row(n - 1)}) is the sum of the others, so it may be totals. "
            f"Leave it out with {spelled('footer', 1)}, or keep it with {spelled('footer', 0)}."
        )
    return True
