"""Recognise a table of distances, and condense it."""

import numpy as np
from numpy.typing import NDArray

from pydiana._files.cells import Typed, as_names
from pydiana._files.grid import Grid
from pydiana._files.options import Kind, spelled
from pydiana._input import Dissimilarity
from pydiana._runtime import first_number, place

_ROUNDING = 1e-9  # of the largest entry


def as_distances(
    grid: Grid, columns: dict[int, Typed], names_at: int | None, kind: Kind | None
) -> Dissimilarity | None:
    """Return the dissimilarity that a grid holds, or None if it holds data.

    Only labels mark a table as distances. An unlabelled one that looks like them is an error.
    """
    n, positions = grid.n, [j for j in columns if j != names_at]
    if names_at is None and len(positions) == n + 1:
        names_at = positions.pop(0)
    unusable = [j for j in positions if columns[j].kind not in ("numeric", "empty")]
    if len(positions) != n or unusable or n < 2:
        if kind != "distances":
            return None
        if unusable and len(positions) == n:
            raise ValueError(
                columns[unusable[0]].problem
                or f"Column {unusable[0] + first_number.get()} holds no distances. Drop it."
            )
        raise ValueError(
            f"A distance matrix is square, but this has {n:,} rows and {len(positions):,} columns "
            f"of values. Check the header and the names, or read it with {spelled('kind', 'data')}."
        )

    headings = [grid.headings[j] for j in positions]
    rows = grid.names if names_at is None else as_names(grid.columns[names_at], escaped=True)
    labelled = rows is not None and sorted(rows) == sorted(headings)
    if rows is not None and labelled and rows != headings and len(set(rows)) == n:
        position_of = dict(zip(headings, positions, strict=True))
        positions = [position_of[name] for name in rows]
    diagonal = np.array([columns[j].values[i] for i, j in enumerate(positions)], np.float64)
    if not (kind or labelled) and (n < 3 or np.nan_to_num(diagonal).any()):
        return None
    names = rows or (headings if all(headings) else None)
    square = np.array([columns[j].values for j in positions], dtype=np.float64).T
    upper = np.triu(np.ones((n, n), bool), 1)
    above, below = square[upper], square.T[upper]
    if not (kind or labelled or (square > 0).any()):
        return None
    if fault := _fault(square, above, below, names):
        if not (kind or labelled):
            return None
        if not kind and rows == [str(i + (rows[0] == "1")) for i in range(n)]:  # type: ignore[index]
            return None  # both ways are only counted, as pandas does for any square table
        raise ValueError(
            f"It is {'to be read' if kind else 'labelled like'} {'as ' * bool(kind)}a distance "
            f"matrix, but {fault}. Correct it, turn similarities into distances, or read it with "
            f"{spelled('kind', 'data')}."
        )
    if not kind and names is None:
        raise ValueError(
            "It is square and symmetric with a zero diagonal, but has no labels to show that it "
            f"holds distances. Give {spelled('kind', 'distances')} or {spelled('kind', 'data')}."
        )
    if names == [str(i + 1) for i in range(n)]:
        names = None  # R's as.matrix numbers the objects of a dist that has no labels
    return Dissimilarity(above if np.isnan(below).all() else below, names)  # R reads the lower


def _fault(
    square: NDArray[np.float64],
    above: NDArray[np.float64],
    below: NDArray[np.float64],
    names: list[str] | None,
) -> str | None:
    """Say what keeps a square from being distances. One triangle may be left empty."""

    def cell(i: int, j: int) -> str:
        return f"row {place(i, names)}, column {place(j, names)} is {square[i, j]:.15g}"

    slack = _ROUNDING * np.max(square, initial=0, where=np.isfinite(square))
    if (nonzero := np.abs(square.diagonal()) > slack).any():
        return f"{cell(i := int(nonzero.argmax()), i)}, not 0"
    if (negative := square < -slack).any():
        return f"{cell(*np.argwhere(negative)[0])}, which is negative"
    if np.isnan(above).all() or np.isnan(below).all() or np.array_equal(above, below):
        return None
    unequal = ~np.isclose(square, square.T, rtol=0, atol=slack, equal_nan=True)
    if unequal.any():
        i, j = np.argwhere(unequal)[0]
        return f"{cell(i, j)} and {cell(j, i)}"
    return None
