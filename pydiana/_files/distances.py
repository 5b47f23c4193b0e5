"""Recognise a square table or a list of pairs as distances."""

from collections.abc import Sequence
from itertools import islice

import numpy as np
import pandas as pd

from pydiana._dissimilarity import as_precomputed
from pydiana._files.cells import Cells
from pydiana._files.options import Options
from pydiana._files.parse_column import Parsed
from pydiana._files.roles import counts_rows, is_whole
from pydiana._input import Dissimilarity, row_numbers
from pydiana._runtime import Doubles, counted, listing


def ask_kind(evidence: str, options: Options) -> ValueError:
    return ValueError(
        f"It is {evidence}, but has no labels to show that it holds distances. Give "
        f"{options.spell('kind', 'distances')} or {options.spell('kind', 'data')}."
    )


def _mirrored(square: Doubles) -> Doubles:
    """Complete a matrix whose diagonal is blank, or one of whose triangles is blank or zero."""
    square = square.copy()
    np.fill_diagonal(square, np.where(np.isnan(square.diagonal()), 0, square.diagonal()))
    below, written = np.tri(len(square), k=-1, dtype=bool), np.abs(square) > 0
    for half in (below.T, below):
        if not (written & half).any() and not np.isnan(square.T[half]).all():
            return np.where(half, square.T, square)
    return square


def check_distances(
    square: Doubles, names: Sequence[str] | None, options: Options
) -> Dissimilarity:
    """Return the distances in a matrix or in one of its triangles."""
    n = len(square)
    labels = list(names or row_numbers(n, int(options.command_line)))
    try:
        frame = pd.DataFrame(_mirrored(square), labels, labels, copy=False)
        values = as_precomputed(frame, strict_diagonal=True).condensed()
    except ValueError as error:
        raise ValueError(
            f"It is read as distances. {error} If it holds rows of data, give "
            f"{options.spell('kind', 'data')}."
        ) from None
    # R's as.matrix numbers the objects of a dist that has no labels.
    return Dissimilarity(values, None if tuple(labels) == row_numbers(n) else names)


def read_square(
    cells: Cells, columns: dict[int, Parsed], names_at: int | None
) -> Dissimilarity | None:
    """Return the distances in a square table, or None if it holds data."""
    n, positions, options = cells.n, list(columns), cells.options
    if names_at is None and len(positions) == n + 1:
        names_at = next((j for j in positions if columns[j].kind == "text"), positions[0])
        names_at = positions[0] if columns[names_at].problem else names_at
        positions.remove(names_at)
    unusable = [columns[j] for j in positions if columns[j].kind not in ("numeric", "empty")]
    if len(positions) != n or unusable or n < 2:
        if not options.kind:
            return None
        raise ValueError(
            next((column.problem for column in unusable if column.problem), None)
            or f"Distances form a square, a triangle or a list of pairs, but this has {n:,} rows "
            f"and {len(positions) - len(unusable):,} columns of numbers. Check the header and the "
            f"names, or read it with {options.spell('kind', 'data')}."
        )
    headings = tuple(cells.headings[j] for j in positions)
    rows = cells.names if names_at is None else tuple(cells.texts(names_at))
    labelled = rows is not None and sorted(rows) == sorted(headings)
    if rows is not None and labelled and len(set(rows)) == n:
        position_of = dict(zip(headings, positions, strict=True))
        positions = [position_of[name] for name in rows]
    square = np.array([columns[j].values for j in positions], dtype=np.float64).T
    for lower in (True, False):  # a triangle trimmed of its empty row and column
        early, late = (headings, rows or ()) if lower else (rows or (), headings)
        spare = np.triu(square if lower else square.T, 1)
        if early[1:] == late[:-1] and not np.nan_to_num(spare).any():
            margins = (1, 0), (0, 1)
            whole = np.pad(square, margins if lower else margins[::-1], constant_values=np.nan)
            return check_distances(whole, (early[0], *late), options)
    names = rows or (headings if all(headings) else None)
    numbered = rows in (row_numbers(n, 0), row_numbers(n))  # as pandas labels any square table
    if not options.kind and (numbered or not labelled):
        if not _looks_symmetric(square, labelled):
            return None
        if names is None:
            raise ask_kind("square and symmetric", options)
    return check_distances(square, names, options)


@np.errstate(invalid="ignore")
def _looks_symmetric(square: Doubles, labelled: bool) -> bool:
    """Whether a table resembles distances or similarities. `as_precomputed` is the judge."""
    n, whole = len(square), _mirrored(square)
    resolution = 1e-3 * np.abs(whole).max(initial=0, where=np.isfinite(whole))
    steady = np.ptp(whole.diagonal()) <= resolution
    filled = np.count_nonzero(np.tril(whole, -1)) / (n * (n - 1) / 2)
    if np.allclose(square, square.T, rtol=1e-3, atol=resolution, equal_nan=True):
        return bool(filled and ((steady and n > 2 - labelled) or n >= 5))
    return bool(steady and filled > 0.5 and n > 2 and np.array_equal(whole, whole.T))


def read_pairs(cells: Cells, columns: dict[int, Parsed], titles: list[str]) -> Dissimilarity | None:
    """Return the distances in rows of two names and a number, or None if the rows are data."""
    options, positions = cells.options, list(columns)
    if len(positions) > 3 and counts_rows(columns[positions[0]]):
        del positions[0]
    if len(positions) < 3 or cells.n < 3:
        return None
    if len(positions) == 3:  # the distance may come first
        positions.sort(key=lambda j: columns[j].kind == "numeric" or bool(columns[j].problem))
    left, right, *rest = positions
    measured = [j for j in rest if columns[j].kind == "numeric" or columns[j].problem]
    worded = all(columns[j].kind in ("text", "factor") for j in (left, right))
    numbered = len(rest) == 1 and is_whole(columns[left]) and is_whole(columns[right])
    if not measured or not (worded or numbered):
        return None
    sample = list(zip(*(columns[j].values[:200] for j in (left, right)), strict=True))
    if len(set(sample)) < 0.75 * len(sample) and not options.kind:
        return None  # two columns of categories
    first, second = cells.texts(left), cells.texts(right)
    if second[0] in (first[1], second[1]):  # so that objects keep the order of their matrix
        first, second = second, first
    codes, names = first.append(second).factorize()
    order = pd.unique(codes.reshape(2, -1).T.ravel())
    (i, j), names = np.argsort(order)[codes].reshape(2, -1), names[order].tolist()
    m, value = len(names), columns[measured[0]]
    pairs = pd.unique((np.minimum(i, j) * m + np.maximum(i, j))[i != j])
    complete = m > 3 and len(pairs) >= 0.8 * m * (m - 1) / 2
    shared = m > 2 and 4 * len(np.intersect1d(i, j)) >= m
    rows = pd.DataFrame({"pair": i * m + j, "value": value.values}).drop_duplicates()
    once = rows.pair.nunique() >= 0.9 * len(rows)
    steady = value.problem or len(np.unique(value.values[i == j].round(4))) <= 1
    declared = options.kind and len(rest) == 1 and (worded or cells.n > 3)
    if not (declared or (shared and once and steady and (complete or (len(rest) == 1 and worded)))):
        return None
    if len(rest) > 1:
        keep = options.spell("keep", [titles[k] for k in (left, right, measured[0])])
        raise ValueError(
            f"Columns {titles[left]!r} and {titles[right]!r} list the pairs of {m:,} objects. "
            f"Choose the distances, as in {keep}, or give {options.spell('kind', 'data')}."
        )
    if value.problem:
        raise ValueError(value.problem)
    if (lacking := m * (m - 1) // 2 - len(pairs)) > 0:
        known = set(pairs.tolist())
        absent = ((a, b) for a in range(m) for b in range(a + 1, m) if a * m + b not in known)
        examples = [f"{names[a]!r} with {names[b]!r}" for a, b in islice(absent, 3)]
        raise ValueError(
            f"It lists distances between {m:,} objects, but lacks {counted(lacking, 'pair')}, such "
            f"as {listing(examples)}. List every pair or, if the rows are data, give "
            f"{options.spell('kind', 'data')}."
        )
    square = np.full((m, m), np.nan)
    square[i, j] = value.values
    if (clash := (square[i, j] != value.values) & ~np.isnan(square[i, j])).any():
        row = int(clash.argmax())
        raise ValueError(
            f"In {cells.row(row)}, the pair {names[i[row]]!r} and {names[j[row]]!r} has a distance "
            "that a later row contradicts. Keep one of them."
        )
    return check_distances(np.where(np.isnan(square), square.T, square), names, options)


def refuse_broken_matrix(rows: pd.Index, titles: list[str], options: Options) -> None:
    """Stop at a table that names its rows and its columns alike, yet did not read as distances."""
    words = {title for title in titles if not title.isdecimal()}
    if len(rows) <= 2 * len(words) and len(words.intersection(rows)) > max(2, len(rows) / 2):
        odd = [repr(name) for name in (*rows, *titles) if (name in rows) != (name in words)]
        raise ValueError(
            "Its row names are mostly its headings, as in a distance matrix, but it is no whole "
            f"square or triangle: check {listing(odd) or 'its other columns'}. Complete it, "
            f"leave out what is extra with {options.spell('drop', titles[-1:])} or "
            f"{options.spell('footer', 1)}, or give {options.spell('kind', 'data')}."
        )
