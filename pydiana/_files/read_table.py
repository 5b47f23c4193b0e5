"""`read_table`: any supported file to a DataFrame or a dissimilarity."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Literal

import pandas as pd

from pydiana._files.arrays import read_npy, read_parquet
from pydiana._files.build_frame import build_frame
from pydiana._files.cells import Cells
from pydiana._files.content import Readable, format_of, name_of, naming, read_bytes, unpack
from pydiana._files.delimited import read_delimited
from pydiana._files.options import Options, Selection
from pydiana._files.rds import saved_object
from pydiana._files.reading import Reading
from pydiana._input import Dissimilarity
from pydiana._runtime import listing, sha256, warn
from pydiana._tree import Tree

_BINARY_SUFFIXES = (".rds", ".rda", ".rdata", ".xlsx", ".parquet", ".npy")
_ROW_OPTIONS = ("skip", "footer", "header", "units")
_IDLE_OPTIONS = {"text": ("sheet",), "workbook": ("sep", "encoding")}


def read_table(
    path: Readable,
    *,
    sep: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    skip: int | None = None,
    footer: int | None = None,
    header: bool | None = None,
    units: bool | None = None,
    names: str | int | Literal[False] | None = None,
    keep: Selection = (),
    drop: Selection = (),
    kind: Literal["data", "distances"] | None = None,
    missing: str | Sequence[str] | None = None,
    types: Mapping[str, Selection] | None = None,
    levels: Mapping[str | int, Sequence[str]] | None = None,
) -> pd.DataFrame | Dissimilarity:
    """Read a CSV, TSV, Excel, Parquet, .npy or .rds file, ready for `diana` or `daisy`.

    The reader finds the table under any title, takes a column of names as the index, and sets
    aside row numbers, identifiers, dates and empty columns, with a warning. Where a row or column
    could be data or not, it stops and names the keywords that settle it. Columns are given by
    heading, or by position from 0.

    Parameters
    ----------
    path : path-like, "-" for standard input, or an open file
        The content decides the format. It may be compressed with gzip, bzip2, xz or zstd.
    sep : str, optional
        The character between cells, or "tab" or "space".
    decimal : {".", ","}, optional
    encoding : str, optional
        Any of Python's codecs.
    sheet : str or int, optional
        By default, the first visible sheet that holds a table.
    skip, footer : int, optional
        The number of rows above the header, and of non-empty rows below the data.
    header : bool, optional
        Whether the table's first row names the columns.
    units : bool, optional
        Whether the row under the header holds units, and is passed over.
    names : column or False, optional
        The column that names the rows, or False for none.
    keep, drop : columns, optional
        The only columns to return, or those to leave out. Kept dates count days since 1970.
    kind : {"data", "distances"}, optional
        By default, a labelled square or triangle, a PHYLIP matrix, a list of pairs and R's
        ``dist`` are read as distances.
    missing : str or list of str, optional
        The spellings of a missing value, in place of NA, NaN, N/A and the like.
    types : mapping, optional
        R's type names and their columns, as `daisy` takes them. A column declared "factor"
        may mix numbers and words, and a declared column is never set aside.
    levels : mapping, optional
        For ordered columns, their levels from lowest to highest.

    Returns
    -------
    DataFrame or Dissimilarity
        Row names are a text index. Without them, an integer index numbers the file's records
        from 0. Numbers are correctly rounded.

    Raises
    ------
    ValueError
        If the file is damaged, ambiguous or too large, if a numeric column holds a stray word,
        or if a keyword has no effect on this kind of file.
    """
    options = Options(
        sep=sep,
        decimal=decimal,
        encoding=encoding,
        sheet=sheet,
        skip=skip,
        footer=footer,
        header=header,
        units=units,
        names=names,
        keep=keep,
        drop=drop,
        kind=kind,
        missing=missing,
        types={} if types is None else types,
        levels={} if levels is None else levels,
    )
    reading = Reading(source=name_of(path))
    with naming(path):
        data = _read(read_bytes(path), options, reading)
    for message in reading.warnings:
        warn(message)
    guessed = [
        f"{name!r} ({reason})"
        for name, reason in reading.set_aside.items()
        # Nobody misses the unheaded row numbers that R and pandas write.
        if reason != "as asked" and not (name in ("V1", "V1.1") and reason == "row numbers")
    ]
    if guessed:
        warn(f"Set aside {listing(guessed)}. To cluster such a column, name it in keep or types.")
    return data


def load(path: Readable, options: Options) -> tuple[pd.DataFrame | Dissimilarity, Reading]:
    """Read a file as `read_table` does, and return the record of it in place of any warning."""
    reading = Reading(source=name_of(path))
    with naming(path), ThreadPoolExecutor(1) as pool:
        stored = read_bytes(path)
        digest = pool.submit(sha256, stored)
        data = _read(stored, options, reading)
    reading.sha256 = digest.result()
    return data, reading


def _read(stored: bytes, options: Options, reading: Reading) -> pd.DataFrame | Dissimilarity:
    data = unpack(stored)
    reading.format, name = format_of(data), reading.source
    if reading.format == "text" and name.lower().endswith(_BINARY_SUFFIXES):
        raise ValueError(
            f"It is not the {name[name.rindex('.') :]} file that its name promises. Save it "
            "again or, if it holds text, give it the extension .csv."
        )
    idle = _IDLE_OPTIONS.get(reading.format, ("sheet", "sep", "encoding", *_ROW_OPTIONS))
    options.refuse(f"Its format is {reading.format}", *idle)
    found = read_cells(data, options, reading)
    if isinstance(found, Cells):
        found = build_frame(found)
    else:
        options.refuse("It holds distances", "keep", "drop")
    if not isinstance(found, Dissimilarity):
        reading.rows = len(found)
        return found
    options.refuse("It holds distances", "types", "levels")
    if options.kind == "data":
        raise ValueError(f"It holds only distances. Omit {options.spell('kind', 'data')}.")
    reading.kind, reading.rows = "distances", found.n
    return found


def read_cells(data: bytes, options: Options, reading: Reading) -> Cells | Dissimilarity:
    """Return a file's cells before any column is typed or set aside, unless they form no table."""
    if reading.format == "text":
        return read_delimited(data, options, reading)
    if reading.format == "workbook":
        from pydiana._files.workbook import read_workbook

        return read_workbook(data, options, reading)
    if reading.format == "Parquet":
        return Cells.of(read_parquet(data), options, reading)
    if reading.format == "npy":
        options.refuse("Its format is npy", "decimal")
        array = read_npy(data)
        if array.ndim == 1 and options.kind == "distances":
            options.refuse("It holds distances", "missing", "names")
            return Dissimilarity(array)
        return Cells.of(pd.DataFrame(array, copy=False), options, reading)

    from pydiana._files.serialization import unserialize

    saved = saved_object(unserialize(data))
    if isinstance(saved, Tree):
        raise ValueError(
            "It holds a tree, not data or distances. Give the table that the tree was made from, "
            "or open it with pydiana.read_rds."
        )
    if isinstance(saved, Dissimilarity):
        options.refuse("It holds R's dist", "decimal", "missing", "names")
        return saved
    return Cells.of(saved, options, reading)
