"""Spreadsheets: from bytes to rows of text."""

import io
import re
import zipfile
from typing import Any

import pyarrow as pa
from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from pydiana._files import content
from pydiana._files.cells import Cells
from pydiana._files.find_table import HEAD_ROWS, find_table
from pydiana._files.options import Options
from pydiana._files.reading import Reading
from pydiana._input import Dissimilarity
from pydiana._runtime import listing

MAX_SHEET_CELLS = 50_000_000  # each becomes a Python object

_DIMENSION = re.compile(rb'<(?:\w+:)?dimension ref="(?:[A-Z]+\d+:)([A-Z]+)(\d+)"')
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>(?!</)')


def read_workbook(data: bytes, options: Options, reading: Reading) -> Cells | Dissimilarity:
    with content.parsing("an Excel workbook without a password"):
        if data.startswith(b"PK"):
            _check_archive(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    if options.sheet is not None:
        every = [sheet.name for sheet in sheets]
        names = [every[options.find(options.sheet, every, "sheet")[0]]]
    reading.sheet, rows = _first_table(book, names)
    if others := [name for name in names if name != reading.sheet]:
        reading.warnings += (
            f"Read sheet {reading.sheet!r}, and not {listing(list(map(repr, others)))}. "
            f"Choose another with {options.spell('sheet', others[0])}.",
        )
    mark = options.decimal or "."
    if any(type(cell) is float and cell % 1 for row in rows for cell in row):
        reading.decimal = mark  # numbers stored as text must then agree with it

    def texts(cells: Any) -> list[str]:
        return [cell if type(cell) is str else _text(cell, mark) for cell in cells]

    def split(start: int, _: int) -> list[Any]:
        columns = zip(*rows[start:], strict=True)
        return [
            pa.array(cells).cast(pa.string())
            if mark == "." and all(type(cell) is float and abs(cell) < 1e9 for cell in cells)
            else pa.array(texts(cells), pa.string())
            for cells in columns
        ]

    return find_table(map(texts, rows), split, options, reading)


def _first_table(book: CalamineWorkbook, names: list[str]) -> tuple[str, list[list[Any]]]:
    """Return the first sheet that is more than a cover of a few words, or else the longest."""
    covers: list[tuple[str, list[list[Any]]]] = [("", [])]
    for name in names:
        with content.parsing("an Excel workbook"):
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        numbers = sum(type(cell) in (float, int) for row in rows[:HEAD_ROWS] for cell in row)
        if sheet.height > HEAD_ROWS or numbers > 2 or min(sheet.height, sheet.width) > 2:
            return name, rows
        covers.append((name, rows))
    return max(covers, key=lambda cover: len(cover[1]))


def _check_archive(data: bytes) -> None:
    """Refuse what would exhaust memory inside the compiled reader, which aborts the process."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
        content.check_size(sum(member.file_size for member in members), content.MAX_BYTES, "bytes")
        for member in members:
            if not re.fullmatch(r"xl/worksheets/[^/]+\.xml", member.filename):
                continue
            with archive.open(member) as stream:
                corners = _DIMENSION.findall(stream.read(4096))
            # The stated extent also covers cells that are only formatted.
            if not corners or _area(corners) > MAX_SHEET_CELLS:
                area = _area(_FILLED_CELL.findall(archive.read(member)))
                content.check_size(area, MAX_SHEET_CELLS, "cells from A1 to a sheet's last value")


def _area(cells: list[tuple[bytes, bytes]]) -> int:
    letters = max({column for column, _ in cells}, key=lambda each: (len(each), each), default=b"")
    width = sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))
    return width * max((int(row) for _, row in cells), default=0)


def _text(cell: Any, mark: str) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", mark)
    if isinstance(cell, CellError):
        return cell.value
    return str(cell).upper() if isinstance(cell, bool) else str(cell)
