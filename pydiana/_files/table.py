"""`read_table`: any supported file to a DataFrame or a dissimilarity."""

import hashlib
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Literal, TypeAlias

from pydiana._files.grid import Grid
from pydiana._files.options import Column, Columns, Kind, Options
from pydiana._files.rds import parse_rds
from pydiana._files.reading import Reading
from pydiana._files.source import Source, format_of, name_of, naming, read_bytes, unpack
from pydiana._input import Dissimilarity
from pydiana._runtime import listing, warn
from pydiana._tree import Tree

if TYPE_CHECKING:
    import pandas as pd

Data: TypeAlias = "pd.DataFrame | Dissimilarity"

_BINARY_SUFFIXES = (".rds", ".xlsx", ".parquet", ".npy")


def read_table(
    path: Source,
    *,
    sep: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    skip: int | None = None,
    footer: int | None = None,
    header: bool | None = None,
    names: Column | Literal[False] | None = None,
    keep: Columns = (),
    drop: Columns = (),
    kind: Kind | None = None,
    missing: str | Sequence[str] | None = None,
    types: Mapping[str, Columns] | None = None,
    levels: Mapping[Column, Sequence[str]] | None = None,
) -> Data:
    """Read a CSV, TSV, Excel, Parquet, .npy or .rds file, ready for `diana` or `daisy`.

    The reader finds the table under any title, takes a column of names as the index, and sets
    aside row numbers, identifiers, dates and empty columns, with a warning. Each keyword
    overrides one guess. Columns are given by heading, or by position from 0.

    Parameters
    ----------
    path : path-like, "-" for standard input, or an open file
        The content decides the format. It may be compressed with gzip, bzip2 or xz.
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
    names : column or False, optional
        The column that names the rows, or False for none.
    keep, drop : columns, optional
        The only columns to return, or those to leave out. Kept dates count days since 1970.
    kind : {"data", "distances"}, optional
        By default, only a labelled square matrix or R's ``dist`` is read as distances.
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
        A DataFrame whose index counts from 0 has no row names. Numbers are correctly rounded.

    Raises
    ------
    ValueError
        If the file is damaged, ambiguous or too large, or a numeric column holds a stray word.
    """
    options = Options(
        sep=sep,
        decimal=decimal,
        encoding=encoding,
        sheet=sheet,
        skip=skip,
        footer=footer,
        header=header,
        names=names,
        keep=keep,
        drop=drop,
        kind=kind,
        missing=missing,
        types=types or {},
        levels=levels or {},
    )
    with naming(path):
        data, grid = _parse(read_bytes(path), name_of(path), options)
    for message in grid.warnings:
        warn(message)
    # Nobody misses the unheaded row numbers that R and pandas write.
    unheaded = any(grid.headings) and not grid.headings[0]
    expected = {("V1.1" if "V1" in grid.headings else "V1", "row numbers")} if unheaded else set()
    guessed = [
        f"{name!r} ({why})"
        for name, why in grid.facts.get("set_aside", {}).items()
        if why != "as asked" and (name, why) not in expected
    ]
    if guessed:
        warn(f"Set aside {listing(guessed)}. To cluster such a column, name it in keep or types.")
    return data


def load(path: Source, options: Options) -> tuple[Data, Reading]:
    """Read a file as `read_table` does, and return the record of it in place of any warning."""
    with naming(path), ThreadPoolExecutor(1) as pool:
        stored = read_bytes(path)
        digest = pool.submit(hashlib.sha256, stored)
        data, grid = _parse(stored, name_of(path), options)
    distances = isinstance(data, Dissimilarity)
    return data, Reading(
        source=name_of(path),
        sha256=digest.result().hexdigest(),
        kind="distances" if distances else "data",
        rows=data.n if distances else len(data),  # type: ignore[arg-type]
        notes=tuple(grid.notes),
        warnings=tuple(grid.warnings),
        **grid.facts,
    )


def _parse(stored: bytes, name: str, options: Options) -> tuple[Data, Grid]:
    from pydiana._files.frames import interpret

    content = unpack(stored)
    file_format = format_of(content)
    if file_format == "text" and name.lower().endswith(_BINARY_SUFFIXES):
        raise ValueError(
            f"It is not the {name[name.rindex('.') :]} file that its name promises. Save it "
            "again or, if it holds text, give it the extension .csv."
        )
    found = open_content(content, file_format, options)
    if isinstance(found, Grid):
        return interpret(found, options), found
    if options.kind == "data" or options.keep or options.drop or options.types:
        raise ValueError("It holds distances, which have no columns to choose. Omit those options.")
    return found, Grid([], [], facts={"format": file_format})


def open_content(content: bytes, file_format: str, options: Options) -> Grid | Dissimilarity:
    """Return a file's cells before any column is typed or set aside."""
    if file_format == "text":
        from pydiana._files.delimited import read_delimited

        return read_delimited(content, options)
    if file_format == "workbook":
        from pydiana._files.workbooks import read_workbook

        return read_workbook(content, options)

    import pandas as pd

    from pydiana._files.typed import grid_of, read_npy, read_parquet

    if file_format == "Parquet":
        return read_parquet(content)
    if file_format == "npy":
        array = read_npy(content)
        if array.ndim == 1 and options.kind == "distances":
            return Dissimilarity(array)
        return grid_of(pd.DataFrame(array, copy=False), "npy")
    saved = parse_rds(content)
    if isinstance(saved, Tree):
        raise ValueError(
            "It holds a tree, not data or distances. Give the table that the tree was made from, "
            "or open it with pydiana.read_rds."
        )
    return saved if isinstance(saved, Dissimilarity) else grid_of(saved, "rds")
