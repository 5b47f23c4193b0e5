"""The top of a file, where titles, the header and a row of units are told from data."""

import re
from collections import Counter

import numpy as np

from pydiana._files import spellings
from pydiana._files.labels_csv import name_in
from pydiana._files.options import Options
from pydiana._files.reading import Reading
from pydiana._files.spellings import COMMENT_MARKS, is_number

Rows = list[list[str]]

_JUDGED_COLUMNS = 40
_is_year = re.compile(r"(18|19|20|21)[0-9]{2}").fullmatch


class UnclearHeaderError(ValueError):
    """The first row could be the header or data."""


def shown(row: list[str]) -> str:
    text = " ".join(filter(None, row))
    return repr(text if len(text) <= 60 else text[:57] + "...")


def _filled(row: list[str]) -> int:
    return len(row) - row.count("")


def _is_series(numbers: list[str]) -> bool:
    """Whether numbers look like headings: rising years, or even steps such as 0, 1, 2."""
    if not all(cell.isascii() and cell.isdigit() and len(cell) < 10 for cell in numbers):
        return False
    steps = set(np.diff(list(map(int, numbers))).tolist())
    even = len(steps) == 1 and (len(numbers) > 2 or numbers == ["0", "1"])
    return min(steps, default=0) > 0 and (even or all(map(_is_year, numbers)))


class Head:
    """A file's first rows. The lower ones, which are surely data, tell what data looks like."""

    def __init__(self, rows: Rows, options: Options) -> None:
        self.written, self.options = rows, options
        stripped = enumerate(([cell.strip() for cell in row] for row in rows), 1)
        self.rows = {at: row for at, row in stripped if at > (options.skip or 0) and any(row)}
        if not self.rows:
            raise ValueError("It has no cells with content. Save it again.")
        self.missing = {*spellings.MISSING, *(options.missing or ())}
        every = list(self.rows.values())
        plain = [row for row in every if not row[0].startswith(COMMENT_MARKS)]
        lower = plain[len(plain) // 2 :] if len(plain) > 1 else every[len(every) // 2 :]
        lengths = Counter(map(len, lower))
        self.length = max(lengths, key=lambda each: (lengths[each], each))
        self.sample = [row for row in lower if len(row) == self.length][-8:]
        columns = list(zip(*self.sample, strict=True))
        self.used = [j for j, cells in enumerate(columns) if any(cells)]
        self.numeric = [j for j in self.used[:_JUDGED_COLUMNS] if self._mostly_numbers(columns[j])]

    def find_header(self, reading: Reading) -> tuple[list[str], int]:
        """Return the headings, if there are any, and the number of rows above the data."""
        options, numbers, first = self.options, list(self.rows), 0
        while options.skip is None and self._is_title(numbers[first]):
            first += 1
        headed = self._is_header(numbers[first]) if options.header is None else options.header
        while not headed and first and self._over_numbers(self.rows[numbers[first - 1]])[1]:
            first -= 1  # thin, but it has numbers and no header follows
        above = self.rows.get(numbers[first] - 1, []) if first else []
        if not headed and options.header is None and _filled(above) > 1 and self._all_words(above):
            first, headed = first - 1, True  # no title after all, but a header that is too short
        if first:
            where = (
                f"row {numbers[0]}" if first == 1 else f"rows {numbers[0]} to {numbers[first - 1]}"
            )
            reading.notes += (
                f"Passed over {where}, above the table: {shown(self.rows[numbers[0]])}",
            )
        top, *below = numbers[first:]
        if not headed:
            options.refuse("It has no header", "units")
            return [], top - 1
        reading.header_row, headings = top, self._headings(top, below)
        if below and (self._is_units(below) if options.units is None else options.units):
            top = below.pop(0)
            reading.notes += (f"Passed over row {top}, under the header: {shown(self.rows[top])}",)
        if not below:
            raise ValueError("It has a header but no rows of data. Save it again.")
        return headings, top

    def _mostly_numbers(self, cells: tuple[str, ...]) -> bool:
        known = [cell for cell in cells if cell not in self.missing]
        return 2 * sum(bool(is_number(cell)) for cell in known) >= len(known) > 0

    def _over_numbers(self, row: list[str]) -> tuple[list[str], list[str]]:
        """Return the words and the numbers that a row has in the numeric columns."""
        cells = [row[j] for j in self.numeric if j < len(row) and row[j] not in self.missing]
        return [c for c in cells if not is_number(c)], [c for c in cells if is_number(c)]

    def _all_words(self, row: list[str]) -> bool:
        words, numbers = self._over_numbers(row)
        return bool(words) and not numbers

    def _is_title(self, number: int) -> bool:
        row, width = self.rows[number], len(self.used)
        filled = _filled(row)
        later = {at: below for at, below in self.rows.items() if at > number}
        if not later:
            return False
        if row[0].startswith("```") or (len(row) < self.length - 1 and 2 * filled <= self.length):
            return True
        if filled == 1 < width and row[0] and number + 1 not in later:
            return True
        # A single # may also begin a header.
        remark = row[0].startswith(("!", "##")) or (row[0][:1] == "#" and len(row) != self.length)
        if remark and any(map(self._all_words, later.values())):
            return True
        # Titles, "key, value" details and group names: thin rows that lead to a fuller header.
        if filled > max(2, width / 2) or all(is_number(cell) for cell in row if cell):
            return False
        for at, below in later.items():
            heading = self._all_words(below) or _filled(below) >= width > 2 * filled
            if heading and (_filled(below) > filled or (at - 1 not in self.rows and filled <= 2)):
                words, numbers = self._over_numbers(below)
                lone = filled == 1 < width and bool(row[0])
                if self._all_words(row) and width <= 2 and len(words) < 2 and not lone:
                    return False  # a header, over a row with a stray word in its one number
                return filled == 1 or bool(words or numbers) or not self.numeric
            if _filled(below) > max(2, width / 2):
                break
        return False

    def _is_header(self, number: int) -> bool:
        row = self.rows[number]
        later = [below for at, below in self.rows.items() if at > number]
        words, numbers = self._over_numbers(row)
        if len(row) == self.length - 1:
            return True
        if not self.numeric:  # then only a heading that recurs as a value raises a doubt
            recurs = [
                any(below[j : j + 1] == [cell] for below in later) for j, cell in enumerate(row)
            ]
            if 2 * sum(recurs[j] for j in range(len(row)) if row[j]) < _filled(row):
                return True
        elif not numbers or len(words) > len(numbers):
            if not any(re.fullmatch(spellings.CENSORED, word) for word in words):
                return bool(words)
        elif (
            verdict := self._numbers_are_headings(row, [below[0] for below in later])
        ) is not None:
            return verdict
        raise UnclearHeaderError(
            f"Row {number} ({shown(row)}) could be the header or a row of data. Say which with "
            f"{self.options.spell('header', True)} or {self.options.spell('header', False)}."
        )

    def _numbers_are_headings(self, row: list[str], first_cells: list[str]) -> bool | None:
        """Judge a first row with numbers over the numeric columns. None is doubt."""
        marks = (spellings.is_name_heading, spellings.is_id_heading)
        if any(mark(cell) for mark in marks for cell in row[:_JUDGED_COLUMNS]):
            return True
        if not row[0] and all(first_cells):  # a blank corner, over names or row numbers
            counts = [[str(i + first) for i in range(len(first_cells))] for first in (0, 1)]
            if 0 not in self.numeric or first_cells in counts or first_cells[:3] == row[1:4]:
                return True
        words, numbers = self._over_numbers(row)
        body = [cell for below in self.sample for cell in self._over_numbers(below)[1]]
        whole, series = [cell.isdigit() for cell in body], _is_series(numbers)
        if series and words:
            return True
        if series and not _is_series(self._over_numbers(self.sample[-1])[1]):
            if _is_year(numbers[0]) or not any(whole):
                return True
            return False if len(numbers) < (4 if numbers[0] != "0" and all(whole) else 3) else None
        lone_year = len(numbers) == 1 < len(self.used) and _is_year(numbers[0])
        return None if words or (lone_year and not any(map(_is_year, body))) else False

    def _headings(self, top: int, below: list[int]) -> list[str]:
        headings = [name_in(cell) for cell in self.written[top - 1]]
        if len(headings) > 1 and headings[0].startswith("# "):  # as np.savetxt writes a header
            headings[0] = headings[0][2:]
        elif headings[0] == "#" and len(headings) == self.length + 1:
            del headings[0]
        if len(headings) == self.length - 1 and any(row[-1] for row in self.sample):
            # R's write.table gives the row names no heading at all, and they never repeat.
            first_cells = [self.rows[number][0] for number in below]
            if 0 not in self.numeric or len(set(first_cells)) == len(first_cells):
                headings.insert(0, "")
        return headings

    def _is_units(self, below: list[int]) -> bool:
        """Words alone could be readings such as "n.d.", unless bracketed or in a nameless row."""
        row = self.rows[below[0]]
        words = self._over_numbers(row)[0]
        if len(below) < 2 or not self._all_words(row):
            return False
        if any(re.match(r"[(\[]?[<>≤≥]?[ -]?[0-9]", word) for word in words):
            return False
        nameless = self.used[0] not in self.numeric and not row[self.used[0]] and len(words) > 1
        return nameless or all(re.fullmatch(r"[(\[].*[)\]]", word) for word in words)
