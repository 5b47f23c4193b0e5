"""Distances whose rows differ in length: triangles of any kind, and PHYLIP matrices."""

import re
from itertools import chain, pairwise

import numpy as np
import pyarrow as pa

from pydiana._files.cells import Cells
from pydiana._files.distances import ask_kind, check_distances
from pydiana._files.head import Rows
from pydiana._files.labels_csv import name_in
from pydiana._files.options import Options
from pydiana._files.parse_column import decimal_mark, parse_column
from pydiana._files.reading import Reading
from pydiana._files.spellings import MISSING, is_number
from pydiana._input import Dissimilarity
from pydiana._runtime import Doubles

_PHYLIP_START = re.compile(rb"\s*([0-9]{1,6})\s*\n(?=(?:.*\n){0,3}.*\S[ \t]+\S)")
_PHYLIP_NAME_WIDTH = 10
_BLANKS = frozenset((*MISSING, "-"))


def _filled_cells(rows: Rows, options: Options) -> dict[int, list[str]]:
    """Return what is written in each row that has anything, by the row's number."""
    gaps = _BLANKS.union(options.missing or ())
    filled = ([cell for cell in map(str.strip, row) if cell not in gaps] for row in rows)
    return {at: row for at, row in enumerate(filled, 1) if row and at > (options.skip or 0)}


def _staircase(rows: Rows) -> tuple[int, int]:
    """Return the bounds of the longest run of rows that each gain, or each lose, one cell."""
    best, start, last = (0, 0), 0, 0
    for at, (above, row) in enumerate(pairwise(rows), 1):
        step = len(row) - len(above)
        if abs(step) != 1 or (len(above) > 1 and not is_number(above[-1])):
            start = at
        elif step != last:
            start = at - 1
        best, last = max(best, (start, at + 1), key=lambda run: run[1] - run[0]), step
    return best


def has_steps(head: Rows, options: Options) -> bool:
    """Whether a file's first rows mostly form a staircase."""
    if len(set(map(len, head))) < 3 and _BLANKS.isdisjoint(chain.from_iterable(head)):
        return False
    rows = list(_filled_cells(head, options).values())
    start, stop = _staircase(rows)
    return stop - start >= max(2, len(rows) / 2)


def _numbers(rows: dict[int, list[str]], options: Options, reading: Reading) -> list[Doubles]:
    """Parse rows of any lengths, given by their numbers in the file."""
    lengths = list(map(len, rows.values()))
    texts = pa.array(list(chain.from_iterable(rows.values())), pa.string())
    known = options.decimal or reading.decimal
    reading.decimal = known or decimal_mark([texts], reading.separator)
    file_rows = np.repeat(list(rows), lengths)
    parsed = parse_column(
        Cells([""], [texts], options, reading, file_rows, file_rows), 0, "", "numeric"
    )
    if parsed.problem:
        raise ValueError(parsed.problem)
    return np.split(parsed.values.astype(np.float64), np.cumsum(lengths)[:-1])


def _square(values: list[Doubles], n: int, lower: bool) -> Doubles:
    """Put a lower triangle at the bottom left of a blank square, or an upper one top right."""
    square = np.full((n, n), np.nan)
    for i, row in enumerate(values):
        if lower:
            square[n - len(values) + i, : len(row)] = row
        else:
            square[i, n - len(row) :] = row
    return square


def _loosely(name: str) -> str:
    """Ignore what R's make.names does to a heading."""
    return re.sub(r"^X(?=\d)|\W", "", name)


def _trimmed_name(header: list[str], names: list[str], lower: bool, corner: bool) -> list[str]:
    """Return the first or last object, if it has a heading but no row of its own."""
    headings, (first, last) = list(map(_loosely, header)), map(_loosely, (names[0], names[-1]))
    if not lower:
        return header[-1:] if headings[-1] != last else []
    at = headings.index(first) if first in headings else 0
    return header[at - 1 : at] if at > (corner and last in headings) else []


def read_triangle(written: Rows, options: Options, reading: Reading) -> Dissimilarity | None:
    """Return the distances in a blank, ragged or trimmed triangle, or None if there is none."""
    filled = _filled_cells(written, options)
    numbers = list(filled)[: len(filled) - (options.footer or 0)]
    rows = [filled[at] for at in numbers]
    start, stop = _staircase(rows)
    if stop - start > 2 and rows[start][1:] == [row[0] for row in rows[start + 1 : stop]]:
        start += 1  # a header of numbers
    headed = start > 0 and len(rows[start - 1]) > 1 and options.header is not False
    header, body = list(map(name_in, rows[start - 1])) if headed else [], rows[start:stop]
    around = rows[: start - headed] + rows[stop:]
    if len(body) < 2 or any(len(row) > 2 and is_number(row[-1]) for row in around):
        return None
    names = [name_in(row[0]) for row in body]
    matched = len(set(map(_loosely, names)) & set(map(_loosely, header))) >= len(body) - 1
    named = (
        (matched or not all(map(is_number, names)))
        if options.names is None
        else options.names is not False
    )
    texts = {at: row[named:] for at, row in zip(numbers[start:stop], body, strict=True)}
    lengths = list(map(len, texts.values()))
    if min(lengths) > 1 or not all(is_number(row[-1]) for row in texts.values() if row):
        return None
    if len(body) == 2 and not (matched and max(lengths) == 2):
        return None

    lower = lengths[0] < lengths[-1]
    values = _numbers(texts, options, reading)
    edge = {round(float(row[-1 if lower else 0]), 4) for row in values if len(row)}
    diagonal = edge in ({0}, {1})  # ones would be similarities, which must be refused
    if named and diagonal and not min(lengths) and names[lower - 1] not in header:
        del values[lower - 1], names[lower - 1]  # a title or a footnote, and no object
    elif not named:
        names, diagonal = header, len(header) == len(body) if header else diagonal
    elif matched:
        corner = bool(written[numbers[start - 1] - 1][0].strip())
        extra = _trimmed_name(header, names, lower, corner) if min(lengths) else []
        names, diagonal = extra + names if lower else names + extra, all(lengths) and not extra
    n = max(lengths) + (not diagonal)
    sure = len(names) == n and (matched or edge == {0} or not (header and (named or diagonal)))
    ragged = len(written[numbers[start] - 1]) != len(written[numbers[stop - 1] - 1])
    if not (options.kind or sure or ragged):  # rows of different lengths cannot be data
        if len(body) < 4:
            return None  # a few gaps in a small table
        raise ask_kind("a triangle of numbers", options)
    if names and len(names) != n:
        raise ValueError(
            f"Its triangle holds distances between {n:,} objects, but names {len(names):,}. Give "
            "each object a row or a heading."
        )
    reading.header_row = numbers[start - 1] if header else None
    return check_distances(_square(values, n, lower), names or None, options)


def read_phylip(data: bytes, options: Options, reading: Reading) -> Dissimilarity | None:
    """Return the matrix under a line that counts its objects, or None if there is none."""
    if options.skip or not (count := _PHYLIP_START.match(data)):
        return None
    n, records, last = int(count[1]), dict[int, str](), 0
    for at, line in enumerate(data[count.end() :].decode().splitlines(), count[0].count(b"\n") + 1):
        goes_on = last and (line[:1].isspace() or not is_number(records[last].split()[0]))
        if line.strip() and goes_on and is_number(line.split()[0]):
            records[last] += f" {line}"
        elif line.strip():
            records[last := at] = line.strip()
    steps = list(range(n + 1))
    shapes = ([n] * n, steps[:-1], steps[1:], steps[-2::-1], steps[:0:-1])
    # A name ends at a tab, at any space, or, in the strict format, after ten characters.
    for name in (r"[^\t]*", r"\S*", f".{{0,{_PHYLIP_NAME_WIDTH}}}"):
        parts = [re.split(f"^({name})", record)[1:] for record in records.values()]
        names = [name_in(each) for each, _ in parts]
        texts = {at: rest.split() for at, (_, rest) in zip(records, parts, strict=True)}
        lengths = list(map(len, texts.values()))
        if n > 1 and lengths in shapes and len(set(names)) == n:
            options.refuse("It is a PHYLIP matrix", "sep", "header", "footer", "units", "names")
            reading.notes += ("The first line counts the objects, as in PHYLIP",)
            square = _square(_numbers(texts, options, reading), n, lengths[0] <= lengths[1])
            return check_distances(square, names, options)
    return None
