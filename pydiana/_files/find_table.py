"""Where the table lies in rows of text: titles, the header, units, empty rows and footnotes."""

import re
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pydiana._files import content
from pydiana._files.cells import Cells
from pydiana._files.head import Head, Rows, shown
from pydiana._files.options import Options
from pydiana._files.reading import Reading
from pydiana._files.spellings import COMMENT_MARKS, is_number
from pydiana._files.triangles import has_steps, read_triangle
from pydiana._input import Dissimilarity
from pydiana._runtime import counted

HEAD_ROWS = 60  # the header is looked for among these


def take_head(rows: Iterator[list[str]], count: int) -> Rows:
    """Return the first `count` rows, and up to 1,000 comment lines among them."""
    head, most = [], count + 1000
    for row in rows:
        head.append(row)
        count -= not (row and row[0].startswith(COMMENT_MARKS))
        if not count or len(head) == most:
            break
    return head


def find_table(
    rows: Iterator[list[str]],
    split: Callable[[int, int], list[Any] | None],
    options: Options,
    reading: Reading,
) -> Cells | Dissimilarity:
    """Return the table in these rows. `split(start, width)` is a quick way to even columns."""
    top = take_head(rows, (options.skip or 0) + HEAD_ROWS)
    content.check_size(max(map(len, top), default=0), content.MAX_COLUMNS, "columns")
    if options.kind != "data" and not options.given("keep", "drop") and has_steps(top, options):
        top += rows
        if (triangle := read_triangle(top, options, reading)) is not None:
            return triangle
    head = Head(top, options)
    headings, start = head.find_header(reading)
    columns = split(start, head.length) if len(top) >= HEAD_ROWS else None
    if columns:
        lengths = np.full(len(columns[0]), len(columns))
    else:
        body = top[start:] + list(rows)
        lengths = np.array(list(map(len, body)))
        width = int(lengths.max())
        content.check_size(width * len(body), content.MAX_CELLS, "cells")
        padded = (row + [""] * (width - len(row)) for row in body)
        columns = [pa.array(cells, pa.string()) for cells in zip(*padded, strict=True)]

    kept = _rows_of_table(columns, lengths, start, options, reading)
    if kept[-1] >= len(kept):
        columns = [column.take(kept) for column in columns]
    elif len(kept) < len(lengths):
        columns = [column[: len(kept)] for column in columns]
    headed, file_rows = len(headings), start + 1 + kept
    headings = headings + [""] * (len(columns) - headed)
    columns = columns + [pa.array([""] * len(kept))] * (len(headings) - len(columns))
    used = [j for j, column in enumerate(columns) if headings[j] or not _is_empty(column).all()]
    _check_lengths(lengths[kept], used[-1] + 1, headed, file_rows, options)
    if headed and used[-1] >= headed:
        raise ValueError(
            f"The header in row {reading.header_row} has {headed} cells, but the rows have "
            f"{used[-1] + 1}. Check the separator, as in {options.spell('sep', ';')}, and put "
            "numbers with decimal commas in quotation marks."
        )
    # As in R and pandas, a blank line is no record, but a line of separators is.
    records = np.cumsum(lengths >= min(2, lengths[kept].min()))[kept] - 1
    headings, columns = [headings[j] for j in used], [columns[j] for j in used]
    return Cells(headings, columns, options, reading, records, file_rows)


def _is_empty(column: Any) -> Any:
    return np.asarray(pc.equal(pc.utf8_trim_whitespace(column), ""))


def _rows_of_table(
    columns: list[Any], lengths: Any, start: int, options: Options, reading: Reading
) -> Any:
    """Return the positions of the rows that are neither empty nor below the table."""
    empty = np.flatnonzero(_is_empty(columns[0]))
    for column in columns[1:]:
        if empty.size:
            empty = empty[_is_empty(column.take(empty))]
    kept = np.delete(np.arange(len(lengths)), empty)
    end = max(0, len(kept) - (options.footer or 0))
    if options.footer is None and len(columns) > 1:
        for position in range(len(kept) - 1, max(0, len(kept) - HEAD_ROWS), -1):
            row = int(kept[position])  # a footnote is a lone text that stands apart
            first = columns[0][row].as_py().strip()
            if is_number(first) or any(column[row].as_py().strip() for column in columns[1:]):
                break
            apart = (lengths[row] == 1 and " " in first) or row - 1 != kept[position - 1]
            if apart or first.startswith(COMMENT_MARKS) or re.match(r"\*|\w+: ", first):
                end = position
        for row in kept[end:].tolist():
            text = shown([columns[0][row].as_py()])
            reading.notes += (f"Passed over row {start + row + 1}, below the table: {text}",)
    if not end:
        raise ValueError("It has no rows of data. Save it again.")
    if inner := int(kept[end - 1]) + 1 - end:
        reading.notes += (f"Passed over {counted(inner, 'empty row')}",)
    return kept[:end]


def _check_lengths(lengths: Any, needed: int, headed: int, rows: Any, options: Options) -> None:
    """A row with a cell too few or too many would put its values in the wrong columns."""
    if lengths.min() >= needed:
        return
    usual = int(np.bincount(lengths).argmax())
    if headed <= usual < needed:
        odd, expected = int(np.argmax(lengths >= needed)), usual
    else:
        odd, expected = int(np.argmax(lengths < needed)), needed
    raise ValueError(
        f"Row {rows[odd]} has {counted(int(lengths[odd]), 'cell')}, but the table has {expected} "
        "columns. Complete the row, put cells that contain the separator in quotation marks, or "
        f"pass over rows with {options.spell('skip', 1)} or {options.spell('footer', 1)}."
    )
