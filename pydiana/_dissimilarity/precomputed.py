"""Validate dissimilarities that the user computed, without copying them."""

from typing import Any

import numpy as np

from pydiana._dissimilarity.distances import Distances, stored_source
from pydiana._dissimilarity.duplicates import NEAR_ZERO
from pydiana._input import (
    Dissimilarity,
    Names,
    as_table,
    condensed_start,
    index_names,
    is_pandas,
    object_count,
)
from pydiana._runtime import Doubles, kernel, place, read_only, thread_map, warn

_CHUNK = 2**22
_TILE = 64
# Doubles that were read from text may have been computed in single precision.
_EPSILON = float(np.finfo(np.float32).eps)
_SAMPLE = np.arange(255) * 0.6180339887498949 % 1  # spread evenly, with no period


def rounding_noise(size: float, epsilon: float = _EPSILON) -> float:
    """Return how far rounding may have moved the entries of a matrix of values of this size.

    A formula such as 1 - r errs by the last bits of 1, however small its result. That is
    allowed for, up to a thousandth of the size.
    """
    return max(16 * epsilon * size, min(16 * _EPSILON, size / 1000))


def as_precomputed(
    data: Any, n_jobs: int | None = None, *, strict_diagonal: bool = False
) -> Distances:
    """Read a `Dissimilarity`, a condensed vector or a square matrix.

    Rounding noise is accepted and left as it is, so that the tree is R's. A diagonal that is
    not 0 draws a warning or, with `strict_diagonal`, an error.
    """
    names, metric = None, "unspecified"
    if isinstance(data, Dissimilarity):
        names, metric = data.names, data.metric
    elif is_pandas(data, "DataFrame"):
        names = _matrix_names(data)
    given = np.asarray(data)
    if given.dtype.kind not in "biuf":
        given = as_table(data, {"numeric": range(given.shape[-1])} if given.ndim == 2 else None)[0]
    in_place = given.dtype == np.float64 and given.flags.forc and given.flags.aligned
    values = given if in_place else np.array(given, np.float64, order="C")
    if values.ndim not in (1, 2) or values.shape[0] != values.shape[-1]:
        raise ValueError(
            f"Precomputed dissimilarities must be a condensed vector or a square matrix, but "
            f"these have the shape {values.shape}. For a table of data, choose a metric."
        )
    n = object_count(values.size) if values.ndim == 1 else len(values)
    if n < 2:
        raise ValueError(f"The dissimilarities describe {n} row, but at least 2 rows are needed.")

    source = stored_source(values, n)
    epsilon = max(_EPSILON, float(np.finfo(given.dtype).eps) if given.dtype.kind == "f" else 0)
    chunks = [source.stored[at : at + _CHUNK] for at in range(0, values.size, _CHUNK)]

    def count(floor: float) -> tuple[int, int]:
        counts = thread_map(lambda chunk: _count_faults_and_zeros(chunk, floor), chunks, n_jobs)
        faults, zeros = map(sum, zip(*counts, strict=True))
        if values.ndim == 2:  # R ignores the diagonal
            on_diagonal = _count_faults_and_zeros(read_only(values.diagonal().copy()), floor)
            faults, zeros = faults - on_diagonal[0], zeros - on_diagonal[1]
        return faults, zeros

    (faults, zeros), lowest = count(0.0), 0.0
    if faults:
        # R's result is corrupt once sums of dissimilarities reach -1.
        floor = -min(rounding_noise(_typical_size(source.stored), epsilon), 1 / n)
        if count(floor)[0]:
            raise _first_fault(values, n, names, floor)
        lowest = min(float(chunk.min(where=chunk >= floor, initial=0)) for chunk in chunks)
    if values.ndim == 2:
        size = _typical_size(source.stored)
        _check_symmetry(values, names, size, epsilon, n_jobs)
        _check_diagonal(values, names, size, epsilon, strict_diagonal)
    return Distances(source, names, metric, has_zeros=zeros > 0, lowest=lowest)


def _typical_size(values: Doubles) -> float:
    """Return the median of a sample, leaving out what may be the noise of duplicate rows."""
    sample = np.abs(values[(_SAMPLE * values.size).astype(np.intp)])
    sample.sort()
    zeros, small, finite = sample.searchsorted((5e-324, 16 * _EPSILON, np.inf)).tolist()
    if small < finite:
        return float(sample[(small + finite - 1) // 2])
    if not (sample[:finite] % 2.0**-53).any():  # only 1 - r leaves such multiples
        return 1.0
    return float(sample[(zeros + finite - 1) // 2])


def _matrix_names(frame: Any) -> Names:
    rows, columns = index_names(frame.index), index_names(frame.columns)
    if rows and columns and rows != columns and sorted(rows) == sorted(columns):
        row, column = next((a, b) for a, b in zip(rows, columns, strict=True) if a != b)
        raise ValueError(
            f"The matrix lists row {row!r} where it lists column {column!r}. "
            "Put both in one order, as with frame[frame.index]."
        )
    return rows or columns


@kernel
def _count_faults_and_zeros(values: Doubles, floor: float) -> tuple[int, int]:
    faults = zeros = 0
    for k in range(values.size):
        faults += not (values[k] >= floor) & (values[k] < np.inf)
        zeros += abs(values[k]) <= NEAR_ZERO
    return faults, zeros


def _first_fault(values: Doubles, n: int, names: Names, floor: float) -> ValueError:
    for i in range(n):
        skipped = i + 1 if values.ndim == 1 else 0
        row = values[i] if values.ndim == 2 else values[condensed_start(n, i) :][: n - skipped]
        bad = [j for j in np.flatnonzero(~(row >= floor) | np.isinf(row)) if j + skipped != i]
        if bad:
            break
    value, pair = row[bad[0]], f"rows {place(i, names)} and {place(bad[0] + skipped, names)}"
    if np.isnan(value):
        return ValueError(
            f"The dissimilarity between {pair} is missing, as when they have no observed column "
            "in common. Drop one of them or fill in the missing values."
        )
    if value < 0:
        return ValueError(
            f"The dissimilarity between {pair} is negative ({value:g}). Turn similarities into "
            "dissimilarities first; if it is a rounding error, use np.maximum(d, 0)."
        )
    return ValueError(f"The dissimilarity between {pair} is infinite. Give it a finite value.")


@kernel
def _first_asymmetry(matrix: Doubles, top: int, relative: float, absolute: float) -> int:
    """Search the rows of one tile for a cell unlike its mirror image; return its flat index."""
    n = len(matrix)
    for left in range(0, top + _TILE, _TILE):
        for i in range(top, min(top + _TILE, n)):
            for j in range(left, min(left + _TILE, i)):
                if abs(matrix[i, j] - matrix[j, i]) > relative * matrix[i, j] + absolute:
                    return i * n + j
    return -1


def _check_symmetry(
    matrix: Doubles, names: Names, size: float, epsilon: float, n_jobs: int | None
) -> None:
    n, noise = len(matrix), rounding_noise(size, epsilon)
    contiguous = read_only(matrix if matrix.flags.c_contiguous else matrix.T)
    cells = thread_map(
        lambda top: _first_asymmetry(contiguous, top, 16 * epsilon, noise),
        range(0, n, _TILE),
        n_jobs if n > 1000 else 1,
    )
    if max(cells) >= 0:
        j, i = divmod(next(cell for cell in cells if cell >= 0), n)
        a, b = place(i, names), place(j, names)
        raise ValueError(
            f"The matrix is not symmetric: row {a}, column {b} is {float(matrix[i, j])}, but row "
            f"{b}, column {a} is {float(matrix[j, i])}. Correct it, or average the two halves."
        )


def _check_diagonal(
    matrix: Doubles, names: Names, size: float, epsilon: float, strict: bool
) -> None:
    diagonal = matrix.diagonal()
    # A Euclidean distance from inner products is the square root of their noise.
    if (odd := np.abs(diagonal) > max(rounding_noise(size, epsilon), epsilon**0.5 * size)).any():
        i = int(np.argmax(odd))
        cell = f"row {place(i, names)} has {diagonal[i]:g} on the diagonal"
        if (diagonal >= matrix.max(axis=1)).all() and diagonal.max() > matrix.min():
            raise ValueError(
                f"The matrix looks like similarities: {cell}, and each row is largest there. "
                "Turn it into dissimilarities first, for example as 1 - s."
            )
        if strict:
            raise ValueError(
                f"In the dissimilarity matrix, row {place(i, names)}, column {place(i, names)} is "
                f"{diagonal[i]:g}, but the diagonal must be 0. Correct it or, if this is a table "
                "of data, choose a metric."
            )
        warn(f"In the dissimilarity matrix, {cell} and not 0. As in R, the diagonal is ignored.")
