"""Where the table lies in a page of cells: titles, the header, empty rows and footers."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pydiana._files.grid import Grid
from pydiana._files.labels import name_in
from pydiana._files.options import Options, spelled
from pydiana._files.spellings import (
    MISSING,
    is_id_heading,
    is_name_heading,
    is_number,
)
from pydiana._runtime import counted

Rows = list[list[str]]

HEAD_ROWS = 60  # the header is looked for among these
_JUDGED_COLUMNS = 40
_is_year = re.compile(r"(18|19|20|21)[0-9]{2}").fullmatch


@dataclass
class Layout:
    headings: list[str]
    header_row: int | None  # counted from 1
    start: int  # the number of rows above the data
    notes: list[str]


def _filled(row: list[str]) -> int:
    return len(row) - row.count("")


def _shown(row: list[str]) -> str:
    text = " ".join(filter(None, row))
    return repr(text if len(text) <= 60 else text[:57] + "...")


class _Page:
    """The top of a file. Its lower rows, which are surely data, tell what data looks like."""

    def __init__(self, head: Rows, options: Options) -> None:
        stripped = enumerate(([cell.strip() for cell in row] for row in head), 1)
        rows = {
            number: row for number, row in stripped if number > (options.skip or 0) and any(row)
        }
        if not rows:
            raise ValueError("It has no cells with content. Save it again.")
        self.rows = rows
        self.missing = {*MISSING, *np.atleast_1d(options.missing or ()).tolist()}
        lower = list(rows.values())[len(rows) // 2 :]
        lengths = Counter(map(len, lower))
        self.length = max(lengths, key=lambda each: (lengths[each], each))
        self.sample = [row for row in lower if len(row) == self.length][-8:]
        columns = list(zip(*self.sample, strict=True))
        used = [j for j, cells in enumerate(columns) if any(cells)]
        self.width = len(used)
        self.first_used = used[0]
        self.numeric = [j for j in used[:_JUDGED_COLUMNS] if self._mostly_numbers(columns[j])]

    def _mostly_numbers(self, cells: tuple[str, ...]) -> bool:
        known = [cell for cell in cells if cell not in self.missing]
        return 2 * sum(bool(is_number(cell)) for cell in known) >= len(known) > 0

    def over_numbers(self, row: list[str]) -> tuple[list[str], list[str]]:
        """Return the words and the numbers that a row has in the numeric columns."""
        cells = [row[j] for j in self.numeric if j < len(row) and row[j] not in self.missing]
        return [c for c in cells if not is_number(c)], [c for c in cells if is_number(c)]

    def all_words(self, row: list[str]) -> bool:
        words, numbers = self.over_numbers(row)
        return bool(words) and not numbers

    def could_be_data(self, row: list[str]) -> bool:
        words, numbers = self.over_numbers(row)
        return len(row) == self.length and bool(numbers) and not words

    def is_title(self, number: int) -> bool:
        row = self.rows[number]
        filled = _filled(row)
        later = [each for each in self.rows if each > number]
        if not later:
            return False
        if row[0].startswith("```") or (len(row) < self.length - 1 and 2 * filled <= self.length):
            return True
        if filled == 1 < self.width and row[0] and number + 1 not in self.rows:
            return True
        # Titles, "key, value" details and group names: thin rows that lead to a fuller header.
        for each in later:
            below = self.rows[each]
            after_gap = each - 1 not in self.rows
            heading = self.all_words(below) or _filled(below) >= self.width > 2 * filled
            if heading and (_filled(below) > filled or (after_gap and filled <= 2)):
                thin = filled <= 2 or 2 * filled <= self.width
                only_numbers = all(is_number(cell) for cell in row if cell)
                return thin and not only_numbers and self._may_head(below, row)
            if _filled(below) > 2 and 2 * _filled(below) > self.width:
                break
        return False

    def _may_head(self, below: list[str], above: list[str]) -> bool:
        """Tell a header from a row of data with a stray word in its one numeric column."""
        words, numbers = self.over_numbers(below)
        lone = _filled(above) == 1 < self.width and bool(above[0])
        if self.all_words(above) and self.width <= 2 and len(words) < 2 and not lone:
            return False
        return _filled(above) == 1 or bool(words) or bool(numbers) or not self.numeric

    def is_header(self, number: int) -> bool:
        row = self.rows[number]
        words, numbers = self.over_numbers(row)
        if not numbers:
            return bool(words) or not self.numeric or len(row) == self.length - 1
        if len(row) == self.length - 1 or len(words) > len(numbers):
            return True
        if any(is_name_heading(cell) or is_id_heading(cell) for cell in row[:_JUDGED_COLUMNS]):
            return True
        first_cells = [below[0] for each, below in self.rows.items() if each > number]
        if not row[0] and all(first_cells) and self._names_rows(first_cells, row):
            return True
        series = self._is_series(numbers)
        if series and words:
            return True
        body = [cell for below in self.sample for cell in self.over_numbers(below)[1]]
        whole = [cell.isdigit() for cell in body]
        if series and not self._is_series(self.over_numbers(self.sample[-1])[1]):
            if _is_year(numbers[0]) or not any(whole):
                return True
            if len(numbers) < (4 if numbers[0] != "0" and all(whole) else 3):
                return False
        elif not words and not self._is_lone_year(numbers, body):
            return False
        raise ValueError(
            f"Row {number} ({_shown(row)}) could be the header or a row of data. "
            f"Say which with {spelled('header', True)} or {spelled('header', False)}."
        )

    def _names_rows(self, first_cells: list[str], row: list[str]) -> bool:
        """Whether the column under a blank corner holds names, or counts the rows."""
        counts = [[str(i + first) for i in range(len(first_cells))] for first in (0, 1)]
        return 0 not in self.numeric or first_cells in counts or first_cells[:3] == row[1:4]

    def _is_lone_year(self, numbers: list[str], body: list[str]) -> bool:
        """Whether a year, beside a word, stands over values that are nothing like it."""
        lone = len(numbers) == 1 < self.width and bool(_is_year(numbers[0]))
        return lone and not any(map(_is_year, body))

    @staticmethod
    def _is_series(numbers: list[str]) -> bool:
        """Whether numbers look like headings: rising years, or even steps such as 0, 1, 2."""
        if not all(cell.isascii() and cell.isdigit() and len(cell) < 10 for cell in numbers):
            return False
        values = list(map(int, numbers))
        steps = set(np.diff(values).tolist())
        if not steps or min(steps) <= 0:
            return False
        even = len(steps) == 1 and (len(values) > 2 or values == [0, 1])
        return even or all(map(_is_year, numbers))


def find_layout(head: Rows, options: Options) -> Layout:
    """Find the header and the first row of data among a file's first rows."""
    page = _Page(head, options)
    numbers, notes = list(page.rows), []
    while options.skip is None and page.is_title(numbers[0]):
        title = numbers.pop(0)
        notes.append(f"Passed over row {title}, above the table: {_shown(page.rows[title])}")
    top = numbers[0]
    if not (page.is_header(top) if options.header is None else options.header):
        while notes and page.could_be_data(page.rows.get(top - 1, [])):  # thin, but no title
            notes.pop()
            top -= 1
        above = page.rows.get(top - 1, [])
        if options.header is False or _filled(above) < 2 or not page.all_words(above):
            return Layout([], None, top - 1, notes)
        notes.pop()
        numbers.insert(0, top := top - 1)  # no title after all, but a header that is too short

    headings = [name_in(cell) for cell in head[top - 1]]
    if len(headings) > 1 and headings[0].startswith("# "):  # as np.savetxt writes a header
        headings[0] = headings[0][2:]
    elif headings[0] == "#" and len(headings) == page.length + 1:
        del headings[0]
    if len(headings) == page.length - 1 and any(row[-1] for row in page.sample):
        # R's write.table gives the row names no heading at all, and they never repeat.
        first_cells = [page.rows[number][0] for number in numbers[1:]]
        if 0 not in page.numeric or len(set(first_cells)) == len(first_cells):
            headings.insert(0, "")
    below = numbers[1:]
    if len(below) > 1 and page.all_words(second := page.rows[below[0]]):
        words = page.over_numbers(second)[0]
        bracketed = all(re.fullmatch(r"[(\[].*[)\]]", word) for word in words)
        unnamed = not second[page.first_used] and page.first_used not in page.numeric
        if bracketed or (len(words) > 1 and (unnamed or len(words) == len(page.numeric))):
            notes.append(f"Passed over row {below.pop(0)}, under the header: {_shown(second)}")
    if not below:
        raise ValueError("It has a header but no rows of data. Save it again.")
    return Layout(headings, top, below[0] - 1, notes)


def _is_empty(column: Any) -> Any:
    if isinstance(column, np.ndarray):
        return np.isnan(column)
    return np.asarray(pc.equal(pc.utf8_trim_whitespace(column), ""))


def _cells(columns: list[Any], row: int) -> list[str]:
    cells = (column[row] for column in columns)
    return [
        cell.as_py().strip() if isinstance(cell, pa.Scalar) else "" if cell != cell else str(cell)
        for cell in cells
    ]


def make_grid(
    layout: Layout, columns: list[Any], options: Options, lengths: list[int] | None = None
) -> Grid:
    """Trim the columns below the header to the table. `lengths` counts each row's own cells."""
    total = len(columns[0])
    empty = np.flatnonzero(_is_empty(columns[0]))
    for column in columns[1:]:
        if not empty.size:
            break
        empty = empty[_is_empty(column.take(empty))]
    kept = np.delete(np.arange(total), empty)
    notes = list(layout.notes)

    if options.footer is not None:
        kept = kept[: max(0, len(kept) - options.footer)]
    elif len(columns) > 1:
        end = _end_of_table(columns, kept, lengths)
        for row in kept[end:].tolist():
            text = _shown(_cells(columns, row))
            notes.append(f"Passed over row {layout.start + row + 1}, below the table: {text}")
        kept = kept[:end]
    if not kept.size:
        raise ValueError("It has no rows of data. Save it again.")
    if inner := int(kept[-1]) + 1 - len(kept):
        notes.append(f"Passed over {counted(inner, 'empty row')}")
        columns = [column.take(kept) for column in columns]
    elif len(kept) < total:
        columns = [column[: len(kept)] for column in columns]

    file_rows = layout.start + 1 + kept
    headings = layout.headings + [""] * (len(columns) - len(layout.headings))
    columns = columns + [pa.array([""] * len(kept))] * (len(headings) - len(columns))
    used = [j for j, column in enumerate(columns) if headings[j] or _has_content(column)]
    if lengths is not None:
        _check_lengths(np.array(lengths)[kept], used[-1] + 1, len(layout.headings), file_rows)
    if layout.header_row is not None and used[-1] >= len(layout.headings):
        raise ValueError(
            f"The header in row {layout.header_row} has {len(layout.headings)} cells, but the rows "
            f"have {used[-1] + 1}. Check the separator, as in {spelled('sep', ';')}, and put "
            "numbers with decimal commas in quotation marks."
        )
    return Grid(
        [headings[j] for j in used],
        [columns[j] for j in used],
        file_rows,
        facts={"header_row": layout.header_row},
        notes=notes,
    )


def _has_content(column: Any) -> bool:
    return not (_is_empty(column[:1]).all() and _is_empty(column).all())


def _end_of_table(columns: list[Any], kept: Any, lengths: list[int] | None) -> int:
    """Return how many rows remain above the footnotes: lone texts that stand apart."""
    end = len(kept)
    for position in range(len(kept) - 1, max(0, len(kept) - HEAD_ROWS), -1):
        row = int(kept[position])
        first = _cells(columns[:1], row)[0]
        if is_number(first) or any(any(_cells([column], row)) for column in columns[1:]):
            break
        alone = lengths is not None and lengths[row] == 1 and " " in first
        if alone or row - 1 != kept[position - 1] or re.match(r"```|[#*]|\w+: ", first):
            end = position
    return end


def _check_lengths(lengths: Any, needed: int, headed: int, file_rows: Any) -> None:
    """A row with a cell too few or too many would put its values in the wrong columns."""
    if lengths.min() >= needed:
        return
    usual = int(np.bincount(lengths).argmax())
    if usual < needed and usual >= headed:
        odd, expected = int(np.argmax(lengths >= needed)), usual
    else:
        odd, expected = int(np.argmax(lengths < needed)), needed
    raise ValueError(
        f"Row {file_rows[odd]} has {lengths[odd]} cell{'s' * int(lengths[odd] > 1)}, but the table "
        f"has {expected} columns. Complete the row, put cells that contain the separator in "
        f"quotation marks, or pass over rows with {spelled('skip', 1)} or {spelled('footer', 1)}."
    )
