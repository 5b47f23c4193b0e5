"""What each column is for: naming the rows, being clustered, or neither."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from pydiana._files import spellings
from pydiana._files.cells import Cells, as_written
from pydiana._files.parse_column import Parsed

# In fewer rows, a column may count 1, 2, 3 or never repeat itself by chance.
ENOUGH_ROWS = 5
_NEARLY_ALL = 0.85
# A spreadsheet's numbers for the first days of 1927, 1940, 2000, 2040 and 2119.
_DAY_1927, _DAY_1940, _DAY_2000, _DAY_2040, _DAY_2119 = 9_863, 14_611, 36_526, 51_136, 79_990
_UNUSABLE = {"empty": "no values", "date": "dates", "other": "not plain values"}


def is_whole(column: Parsed) -> bool:
    values = column.values
    if column.kind != "numeric" or not float(values[0]).is_integer():
        return False
    return values.dtype.kind in "iu" or bool((values == np.floor(values)).all())


def counts_rows(column: Parsed) -> bool:
    """Whether the values count up from 0 or 1."""
    values = column.values
    if column.kind != "numeric" or values[0] not in (0, 1) or values[-1] < len(values) - 1:
        return False
    return bool((values == int(values[0]) + np.arange(len(values))).all())


def _is_corner(cells: Cells, position: int) -> bool:
    """Whether only this first column lacks a heading, as R and pandas write row names."""
    return position == 0 and not cells.headings[0] and any(cells.headings)


def reason_to_set_aside(cells: Cells, position: int, column: Parsed) -> str | None:
    """Say why a column is surely no measurement, if so."""
    heading = cells.headings[position]
    if column.kind == "numeric":
        identifies = spellings.is_id_heading(heading)
        marked = identifies or spellings.is_counter_heading(heading) or _is_corner(cells, position)
        if marked and counts_rows(column):
            return "row numbers"
        if identifies and is_whole(column) and column.distinct >= _NEARLY_ALL:
            return "identifiers"
        if spellings.is_date_heading(heading) and _lies_in(column, _DAY_1927, _DAY_2119):
            return "dates"
    elif column.kind == "text" and not column.problem:
        sparse = pd.isna(column.values).mean() >= 0.5
        if sparse and not heading and any(cells.headings):
            return "remarks"
        if spellings.is_remark_heading(heading):
            share = column.distinct
            return "remarks" if sparse or not 1 / cells.n < share <= 0.5 else None
        if cells.n >= ENOUGH_ROWS and column.distinct == 1:
            return "different in every row"
    return _UNUSABLE.get(column.kind)


def find_names(cells: Cells, free: dict[int, Parsed], reasons: dict[int, str]) -> int | None:
    """Return the column that names the rows. Names that give way to it are added to `reasons`."""
    found = next(_name_columns(cells, free), None)
    if found is not None and free[found].distinct == 1:
        return found
    numbers = [j for j, reason in reasons.items() if reason in ("identifiers", "row numbers")]
    if found is not None:  # labels must join back, so numbers that never repeat win
        better = next((j for j in numbers if cells.headings[j] and free[j].distinct == 1), found)
        if better != found:
            reasons[found] = "names that repeat"
        return better
    # Row numbers need not become names if the labels, or a DataFrame's index, will equal them.
    starts = (1,) if cells.options.command_line else (0, 1)
    for j in sorted(numbers, key=lambda j: reasons[j] == "row numbers"):
        unbroken = reasons[j] == "row numbers" and cells.records[-1] < cells.n
        if not (unbroken and free[j].values[0] in starts):
            return j
    return None


def _name_columns(cells: Cells, free: dict[int, Parsed]) -> Iterator[int]:
    """Yield the columns that may name the rows, the surest first."""
    first = free.get(0)
    if first and _is_corner(cells, 0) and not counts_rows(first):
        rises = first.kind == "numeric" and (first.values[1:] > first.values[:-1]).all()
        if first.kind in ("text", "date") or rises or (is_whole(first) and first.distinct == 1):
            yield 0
    for j, column in free.items():
        # A row may be named NA, so a column without values still counts if anything is written.
        headed = spellings.is_name_heading(cells.headings[j])
        written = column.kind != "empty" or any(cells.texts(j))
        if headed and written and (j == 0 or column.distinct > 0.5):
            yield j
    texts = {j: column for j, column in free.items() if column.kind in ("text", "factor")}
    for j, column in texts.items():
        heading = cells.headings[j]
        marked = spellings.is_id_heading(heading) or spellings.is_counter_heading(heading)
        if marked and column.distinct >= (_NEARLY_ALL if j else 2 / 3):
            yield j
    leading = 1 if first and counts_rows(first) else 0
    for j, column in texts.items():
        if column.problem or reason_to_set_aside(cells, j, column) == "remarks":
            continue
        share = column.distinct
        if j > leading:
            if share == 1 and cells.n >= ENOUGH_ROWS:
                yield j
        elif share >= _NEARLY_ALL or (share >= 2 / 3 and share * cells.n > ENOUGH_ROWS):
            yield j


def _lies_in(column: Parsed, low: float, high: float) -> bool:
    values = column.values
    if column.kind != "numeric" or values[0] < low or values[0] > high:
        return False
    return bool(low <= np.nanmin(values) and np.nanmax(values) <= high)


def _may_be_days(column: Parsed) -> bool:
    """Whether numbers could be a spreadsheet's days or moments, or dates such as 20240131."""
    if not (_lies_in(column, _DAY_1940, _DAY_2040) or _lies_in(column, 1900_01_01, 2100_01_01)):
        return False
    values = column.values[~np.isnan(column.values)]
    if values[0] > _DAY_2040:
        return bool(((values % 1 == 0) & (values % 100 <= 31) & (values % 10_000 <= 1231)).all())
    if (values % 1).any():
        return bool(values.min() > _DAY_2000 and np.ptp(values) < 3653)
    return bool((values % 10).any())  # round amounts are no dates


def _may_be_codes(cells: Cells, column: Parsed, stands_out: bool) -> bool:
    """Whether a first column is headed, padded or spaced like serial numbers or years."""
    if cells.n < ENOUGH_ROWS or not is_whole(column):
        return False
    low, high = float(column.values.min()), float(column.values.max())
    close = (low >= 1000 and high < 2 * low) or (low >= 100 and high - low == cells.n - 1)
    padded = any(re.match("0[0-9]", cell) for cell in as_written(cells.columns[0][:20]))
    headed = spellings.is_counter_heading(cells.headings[0]) and cells.headings[0] != "X"
    return bool((close and stands_out) or padded or headed) and column.distinct == 1


def find_doubts(cells: Cells, used: dict[int, Parsed], named: bool) -> Iterator[tuple[int, str]]:
    """Yield each column that could be a measurement or not, with the evidence."""
    # In a table of large counts, some column will resemble dates or codes by chance.
    large = sum(
        each.kind == "numeric" and (each.values[:20] >= 1000).any() for each in used.values()
    )
    stands_out = large < 4 or large <= 0.75 * len(used)
    for j, column in used.items():
        if cells.n >= ENOUGH_ROWS and counts_rows(column):
            yield j, f"counts up from {int(column.values[0])}, so it may only number the rows"
        elif stands_out and _may_be_days(column):
            yield j, f"holds numbers such as {np.nanmax(column.values):.10g}, which may be dates"
        elif column.kind == "numeric" and _is_corner(cells, j):
            yield j, "has no heading, so it may name the rows"
        elif j == 0 and not named and _may_be_codes(cells, column, stands_out):
            yield j, "holds whole numbers that never repeat, so it may identify the rows"
        elif column.kind == "text" and spellings.is_remark_heading(cells.headings[j]):
            yield j, "is headed like remarks, but its values repeat like categories"
