"""CSV and its relatives: from bytes to a grid of raw text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

import pyarrow as pa
import pyarrow.csv

from pydiana._files import source
from pydiana._files.grid import Grid
from pydiana._files.layout import HEAD_ROWS, Rows, find_layout, make_grid
from pydiana._files.options import Options, spelled
from pydiana._files.spellings import is_number

# What Excel writes on Western, Cyrillic and East Asian systems. A longer list guesses worse.
_ENCODINGS = (
    "ascii",
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "cp1252",
    "cp1251",
    "cp932",
    "gb18030",
    "cp949",
)
_SEPARATORS = "\t;|, "  # in order of preference
_SAMPLE_ROWS, _SAMPLE_CELLS = 40, 12
_SEPARATOR_LINE = re.compile(rb'"?sep=(.)"?\r?[\r\n]')


def read_delimited(data: bytes, options: Options) -> Grid:
    data, encoding = _as_utf8(data, options.encoding)
    declared = _SEPARATOR_LINE.match(data)
    if declared:
        data = data[declared.end() - 1 :]  # an empty first row keeps the rows' numbers
    if b"\\" in data and b'\\"' in data and _escapes_quotes(data):
        data = data.replace(b'\\"', b'""')
    sep = options.sep or (declared[1].decode() if declared else _guess_separator(data, options))

    rows = _rows(data, sep)
    wanted = (options.skip or 0) + HEAD_ROWS
    head = list(islice(rows, wanted))
    source.check_size(max(map(len, head), default=0), source.MAX_COLUMNS, "columns")
    layout = find_layout(head, options)
    columns = _split_with_arrow(data, sep, head, layout.start) if len(head) == wanted else None
    lengths = None
    if columns is None:
        body = head[layout.start :] + list(rows)
        lengths = list(map(len, body))
        width = max(lengths, default=0)
        source.check_size(width * len(body), source.MAX_CELLS, "cells")
        padded = (row + [""] * (width - len(row)) for row in body)
        columns = [pa.array(cells, pa.string()) for cells in zip(*padded, strict=True)]
    grid = make_grid(layout, columns, options, lengths)
    grid.facts |= {"format": "text", "encoding": encoding, "separator": sep}
    if encoding not in ("ascii", "utf-8", "utf-8-sig", "utf-16") and not options.encoding:
        grid.warnings.append(
            f"The file is not Unicode, and was taken to be {encoding}. If names look wrong, give "
            f"the encoding, as in {spelled('encoding', 'cp1250')}."
        )
    return grid


def _as_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    if encoding is None and data.isascii() and b"\0" not in data:
        return data, "ascii"  # nothing to decode
    import chardet

    encoding = (
        encoding
        or chardet.detect(
            data, max_bytes=len(data), include_encodings=_ENCODINGS, no_match_encoding="cp1252"
        )["encoding"]
    )
    remedy = f"Save it as UTF-8 CSV, or give its encoding, as in {spelled('encoding', 'cp1250')}."
    if encoding is None:
        raise ValueError(
            "It holds NUL or other binary bytes, so it is not text in a known encoding, nor a "
            f"workbook, Parquet, .npy or .rds file. {remedy}"
        )
    try:
        return data.decode(encoding).removeprefix("\ufeff").encode(), encoding.lower()
    except LookupError:
        raise ValueError(f"There is no encoding {encoding!r}. {remedy}") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ValueError(f"Line {line} is not {encoding} text. {remedy}") from None


def _escapes_quotes(data: bytes) -> bool:
    """Whether a quote in text has a backslash before it, as R's write.table puts it."""
    # Where quotes are doubled, text may end in a backslash, but then the quotes still pair up.
    paired = re.sub(rb'(?<![^,;|\s])"(?:[^"]|"")*+"(?![^,;|\s])', b"", data)
    return b'"' in paired and b'"' not in re.sub(rb'"(?:\\"|[^"])*+"', b"", data)


def _rows(data: bytes, sep: str | None) -> Iterator[list[str]]:
    lines: Any = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline="")
    if sep == " ":
        lines = (line.strip(" \r\n") + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=sep or "\x1f", skipinitialspace=True, strict=True)
    count = 0
    try:
        for row in reader:
            count += 1
            yield row
    except csv.Error as error:
        raise ValueError(
            f"Row {count + 1} has a quotation mark that does not close at the end of a cell, or an "
            f"overlong cell ({error}). Correct it, or give the separator, as in "
            f"{spelled('sep', ';')}."
        ) from None


def _guess_separator(data: bytes, options: Options) -> str | None:
    """Return the separator that gives the most even rows and the most numbers, if any does."""
    best, best_score, failure = None, 0.0, None
    skip = options.skip or 0
    for sep in _SEPARATORS:
        if sep == options.decimal or data.find(sep.encode(), 0, 2**22) < 0:
            continue
        try:
            rows = list(islice(filter(None, islice(_rows(data, sep), skip, None)), _SAMPLE_ROWS))
        except ValueError as error:
            failure = failure or error
            continue
        widths = Counter(map(len, rows))
        width = max(widths, key=lambda each: (widths[each], each), default=1)
        if width == 1 or (sep == "," and _one_column_with_decimal_commas(rows)):
            continue
        cells = [cell for row in rows[-5:] for cell in row[:_SAMPLE_CELLS]]
        numbers = sum(bool(is_number(cell.strip())) for cell in cells) / len(cells)
        score = widths[width] / len(rows) + numbers - 0.25 * (sep == " ")  # words have spaces
        if score > best_score:
            best, best_score = sep, score
    if best is None and failure:
        raise failure
    return best


def _one_column_with_decimal_commas(rows: Rows) -> bool:
    return len(rows[0]) == 1 and all(len(row) == 1 or is_number(",".join(row)) for row in rows)


def _split_with_arrow(data: bytes, sep: str | None, head: Rows, start: int) -> list[Any] | None:
    """Split a regular file on every core. None leaves an irregular one to the csv module."""
    delimiter = sep or "\x1f"
    if not delimiter.isascii() or (sep == " " and (b"  " in data or b" \n" in data)):
        return None
    quoted = b'"' in data
    # Arrow takes a quote after a space literally, and lets an unclosed one swallow the file.
    if quoted and (data.count(b'"') % 2 or f'{delimiter} "'.encode() in data):
        return None
    if any("\n" in cell or "\r" in cell for row in head[:start] for cell in row):
        return None  # Arrow skips lines, not rows
    names = list(map(str, range(len(head[start]))))
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(
                skip_rows=start,
                column_names=names,
                block_size=min(2**28, 2**20 + 2**13 * len(names)),
            ),
            pyarrow.csv.ParseOptions(
                delimiter=delimiter, newlines_in_values=quoted, ignore_empty_lines=False
            ),
            pyarrow.csv.ConvertOptions(
                check_utf8=False, column_types=dict.fromkeys(names, pa.string())
            ),
        )
    except pa.ArrowInvalid:
        return None
    return list(table.columns)
