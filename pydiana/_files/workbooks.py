"""Spreadsheets: from bytes to a grid."""

import io
import re
import zipfile
from typing import Any

import numpy as np
import pyarrow as pa
from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from pydiana._files import source
from pydiana._files.grid import Grid
from pydiana._files.layout import HEAD_ROWS, find_layout, make_grid
from pydiana._files.options import Options, find, spelled
from pydiana._runtime import listing

MAX_SHEET_CELLS = 50_000_000  # each becomes a Python object

_DIMENSION = re.compile(rb'<(?:\w+:)?dimension ref="(?:[A-Z]+\d+:)([A-Z]+)(\d+)"')
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>(?!</)')


def read_workbook(data: bytes, options: Options) -> Grid:
    with source.parsing("an Excel workbook without a password"):
        if data.startswith(b"PK"):
            _check_archive(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    candidates = names
    if options.sheet is not None:
        every = [sheet.name for sheet in sheets]
        candidates = [every[find(options.sheet, every, "sheet")[0]]]
    name, rows = _first_table(book, candidates)

    mark = options.decimal or "."
    head = [[_text(cell, mark) for cell in row] for row in rows[: (options.skip or 0) + HEAD_ROWS]]
    layout = find_layout(head, options)
    if layout.header_row is not None:
        written = rows[layout.header_row - 1]
        layout.headings = [
            _name(cell) if isinstance(cell, float) else heading
            for cell, heading in zip(written, layout.headings, strict=True)
        ]
    columns = [_column(cells, mark) for cells in zip(*rows[layout.start :], strict=True)]
    grid = make_grid(layout, columns, options)
    grid.facts |= {"format": "workbook", "sheet": name}
    if options.sheet is None and (others := [each for each in names if each != name]):
        grid.warnings.append(
            f"Read sheet {name!r}, and not {listing(list(map(repr, others)))}. "
            f"Choose another with {spelled('sheet', others[0])}."
        )
    return grid


def _first_table(book: CalamineWorkbook, names: list[str]) -> tuple[str, list[list[Any]]]:
    """Return the first sheet that is more than a cover of a few words, or else the longest."""
    covers: list[tuple[str, list[list[Any]]]] = [("", [])]
    for name in names:
        with source.parsing("an Excel workbook"):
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
        source.check_size(sum(member.file_size for member in members), source.MAX_BYTES, "bytes")
        for member in members:
            if not re.fullmatch(r"xl/worksheets/[^/]+\.xml", member.filename):
                continue
            with archive.open(member) as stream:
                corners = _DIMENSION.findall(stream.read(4096))
            # The stated extent also covers cells that are only formatted.
            if not corners or _area(corners) > MAX_SHEET_CELLS:
                area = _area(_FILLED_CELL.findall(archive.read(member)))
                source.check_size(area, MAX_SHEET_CELLS, "cells from A1 to a sheet's last value")


def _area(cells: list[tuple[bytes, bytes]]) -> int:
    letters = max({column for column, _ in cells}, key=lambda each: (len(each), each), default=b"")
    width = sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))
    return width * max((int(row) for _, row in cells), default=0)


def _column(cells: tuple[Any, ...], mark: str) -> Any:
    kinds = set(map(type, cells))
    if kinds <= {float, int}:
        return np.array(cells, dtype=np.float64)
    if kinds == {str}:
        return pa.array(cells, pa.string())
    if kinds <= {float, int, str} and not any(cell for cell in cells if type(cell) is str):
        return np.array([np.nan if cell == "" else cell for cell in cells], dtype=np.float64)
    return pa.array([_text(cell, mark) for cell in cells], pa.string())


def _name(number: float) -> str:
    return repr(number).removesuffix(".0")


def _text(cell: Any, mark: str) -> str:
    if isinstance(cell, float):
        text = _name(cell)
        # With an exponent, 1.234 cannot be taken for a thousand and more.
        return (text + "e0" * (text[-4:-3] == "." and "e" not in text)).replace(".", mark)
    if isinstance(cell, CellError):
        return cell.value
    return str(cell).upper() if isinstance(cell, bool) else str(cell)
