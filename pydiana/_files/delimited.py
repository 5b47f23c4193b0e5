"""CSV and its relatives: from bytes to rows of text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Any

import chardet
import pyarrow as pa
import pyarrow.csv

from pydiana._files.cells import Cells
from pydiana._files.find_table import find_table, take_head
from pydiana._files.options import Options
from pydiana._files.reading import Reading
from pydiana._files.spellings import COMMENT_MARKS, is_number
from pydiana._files.triangles import read_phylip
from pydiana._input import Dissimilarity

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16")
# Excel's code pages. ptcp154 has cp1251's Russian letters, and is far less often chosen for French.
_CODE_PAGES = ("cp1252", "cp1250", "ptcp154", "gb18030", "big5", "cp932", "cp949")
_SEPARATORS = "\t;|, "  # in order of preference
_SAMPLE_ROWS, _SAMPLE_CELLS = 40, 12
_SEPARATOR_LINE = re.compile(rb'"?sep=(.)"?\r?[\r\n]')


def read_delimited(data: bytes, options: Options, reading: Reading) -> Cells | Dissimilarity:
    data = decode(data, options, reading).encode()
    if options.kind != "data" and (matrix := read_phylip(data, options, reading)) is not None:
        return matrix
    declared = _SEPARATOR_LINE.match(data)
    if declared:
        data = data[declared.end() - 1 :]  # an empty first row keeps the rows' numbers
    if b"\\" in data and b'\\"' in data and _escapes_quotes(data):
        data = data.replace(b'\\"', b'""')
    sep = options.sep or (declared[1].decode() if declared else _guess_separator(data, options))
    reading.separator = sep
    return find_table(_rows(data, sep, options), partial(_split, data, sep), options, reading)


def decode(data: bytes, options: Options, reading: Reading) -> str:
    """Return the text that bytes hold. A code page is a guess, and the record says so."""
    encoding = (
        options.encoding
        or chardet.detect(
            data, max_bytes=len(data), include_encodings=_UNICODE + _CODE_PAGES, compat_names=False
        )["encoding"]
    )
    remedy = (
        f"Save it as UTF-8 CSV, or give its encoding, as in {options.spell('encoding', 'cp1252')} "
        "(Western), cp1250 (Central European) or cp1251 (Cyrillic)."
    )
    if encoding is None:
        raise ValueError(
            "It holds NUL or other binary bytes, so it is not text in a known encoding, nor a "
            f"workbook, Parquet, .npy or .rds file. {remedy}"
        )
    reading.encoding = encoding.lower()
    if not options.encoding and reading.encoding not in _UNICODE:
        reading.warnings += (
            f"The file is not Unicode, and was read as {encoding}, so check its names. {remedy}",
        )
    try:
        return data.decode(encoding).removeprefix("\ufeff")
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


def _rows(data: bytes, sep: str | None, options: Options) -> Iterator[list[str]]:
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
            f"{options.spell('sep', ';')}."
        ) from None


def _guess_separator(data: bytes, options: Options) -> str | None:
    """Return the separator that gives the most even rows and the most numbers, if any does."""
    best, best_score, failure = None, 0.0, None
    skip = options.skip or 0
    for sep in _SEPARATORS:
        if sep == options.decimal or data.find(sep.encode(), 0, 2**22) < 0:
            continue
        try:
            rows = take_head(_rows(data, sep, options), skip + _SAMPLE_ROWS)[skip:]
        except ValueError as error:
            failure = failure or error
            continue
        rows = list(filter(None, rows))
        rows = [row for row in rows if not row[0].startswith(COMMENT_MARKS)] or rows
        widths = Counter(map(len, rows))
        width = max(widths, key=lambda each: (widths[each], each), default=1)
        if width == 1 or (sep == "," and _one_column_with_decimal_commas(rows)):
            continue
        cells = [cell for row in rows[-5:] for cell in row[:_SAMPLE_CELLS]]
        digits = sum(len(cell) for cell in cells if is_number(cell.strip()))
        numbers = digits / max(1, sum(map(len, cells)))
        score = widths[width] / len(rows) + numbers - 0.25 * (sep == " ")  # words have spaces
        if score > best_score:
            best, best_score = sep, score
    if best is None and failure:
        raise failure
    return best


def _one_column_with_decimal_commas(rows: list[list[str]]) -> bool:
    return len(rows[0]) == 1 and all(len(row) == 1 or is_number(",".join(row)) for row in rows)


def _split(data: bytes, sep: str | None, start: int, width: int) -> list[Any] | None:
    """Split the rows from `start` with pandas' own fast parser, Arrow, if each is one even line."""
    delimiter = sep or "\x1f"
    if not delimiter.isascii() or (sep == " " and (b"  " in data or b" \n" in data)):
        return None
    # Arrow takes a quote after a space literally, and does not mind an unclosed one.
    if b'"' in data and (data.count(b'"') % 2 or f'{delimiter} "'.encode() in data):
        return None
    names = list(map(str, range(width)))
    block = min(2**28, 2**20 + 2**13 * width)
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(skip_rows=start, column_names=names, block_size=block),
            pyarrow.csv.ParseOptions(delimiter=delimiter),
            pyarrow.csv.ConvertOptions(
                check_utf8=False, column_types=dict.fromkeys(names, pa.string())
            ),
        )
    except pa.ArrowInvalid:
        return None
    tail = data[-100:]
    lines = data.count(b"\n", 0, len(data) - len(tail) + len(tail.rstrip(b"\r\n"))) + 1
    return list(table.columns) if start + table.num_rows == lines else None
