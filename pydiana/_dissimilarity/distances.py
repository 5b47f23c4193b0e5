"""`Distances`: a validated source with its names, as the methods and analyses receive it."""

from dataclasses import dataclass, replace
from itertools import pairwise, product
from typing import Any

import numpy as np

from pydiana._dissimilarity import formulas as f
from pydiana._dissimilarity.duplicates import Duplicates, duplicates_in
from pydiana._dissimilarity.encoding import Encoding
from pydiana._dissimilarity.formulas import Source
from pydiana._dissimilarity.packed_rows import features_in, sparse_subset, terms_of
from pydiana._dissimilarity.platforms import DEFAULT_PLATFORM
from pydiana._dissimilarity.sweeps import as_columns, by_blocks, fill
from pydiana._input import condensed_start
from pydiana._runtime import Doubles, Indices, allocate, place, read_only, thread_map

_CORRELATION_GRAIN = 2.0**-53  # 1 - r is always a multiple of it
_SAFE_TO_SQUARE = 1e140  # even times the sizes of clusters, as in Ward's method
_BLOCK_ROWS = 128  # enough to pay for fetching the columns from memory
_TILE = 1024
_TASK_CELLS = 2**22  # distances times features: a few milliseconds


def stored_source(values: Doubles, n: int) -> Source:
    """Read a condensed vector, or the lower triangle of a contiguous matrix, in place."""
    if values.ndim == 1:
        layout = [n - 1.5, -0.5, 1, -1]  # condensed_start(n, low) + high - low - 1, multiplied out
    else:
        layout = [1, 0, n, 0] if values.flags.c_contiguous else [n, 0, 1, 0]
    parameters = read_only(np.array(layout, np.float64))
    return Source(f.STORED, read_only(np.empty((n, 0))), parameters, read_only(values.ravel("A")))


def all_multiples(values: Doubles, grain: float) -> bool:
    """Say whether every value is a multiple of a power of two. Most data fails on its first few."""
    flat = values.ravel("K")
    edges = [0, *range(64, flat.size, 2**16), flat.size]
    chunks = (flat[a:b] if grain == 1 else flat[a:b] / grain for a, b in pairwise(edges))
    return all((np.rint(chunk) == chunk).all() for chunk in chunks)


def allocate_condensed(n: int, metric: str) -> Doubles:
    return allocate(
        n * (n - 1) // 2,
        f"The {metric} dissimilarities of {n:,} rows",
        "Use fewer rows, or give pydiana.diana the data and a built-in metric (euclidean, "
        "manhattan, gower, maximum, canberra, binary, bray, ruzicka, cosine, pearson, spearman, "
        "kendall), which needs no matrix.",
    )


@dataclass(frozen=True)
class Distances:
    """The distances among n objects, computed on demand or read from a matrix."""

    source: Source
    names: tuple[str, ...] | None
    metric: str
    encoding: Encoding | None = None  # None for precomputed input
    has_zeros: bool = True  # False if no two objects coincide, even but for rounding
    first_row: int | None = None  # see `first_row_of`
    lowest: float = 0.0  # no distance is below it; rounding can leave a matrix with some below 0
    platform: str = DEFAULT_PLATFORM

    @property
    def n(self) -> int:
        return len(self.source.points)

    @property
    def settings(self) -> dict[str, Any]:
        """What a tree of these distances records of them, as keywords of `Tree`."""
        first_row = None if self.names else self.first_row
        found = {"names": self.names, "metric": self.metric, "first_row": first_row}
        found["platform"] = self.platform
        if self.encoding is None:
            return found
        _, scaling, p, weights, _ = self.encoding.measure
        types = tuple(sorted(self.encoding.schema.declared.items()))
        return found | {"scaling": scaling, "p": p, "weights": weights, "types": types}

    def grain(self, near_zeros: bool = False) -> float:
        """Return a number of which every distance is a multiple, so that small sums are exact.

        It is 0 if none is known. Only a matrix with `near_zeros` is searched for a fine one.
        """
        formula, points, _, stored = self.source
        if f.plain_formula(self.source) >= f.FIRST_CORRELATION:
            return _CORRELATION_GRAIN
        if formula == f.STORED and near_zeros:
            with np.errstate(over="ignore"):
                return _CORRELATION_GRAIN * all_multiples(stored, _CORRELATION_GRAIN)
        if formula == f.STORED:
            return float(all_multiples(stored, 1))
        if formula == f.SPARSE:
            formula, points = f.plain_formula(self.source), features_in(self.source).data
            return float(formula in (f.MANHATTAN, f.MAXIMUM) and all_multiples(points, 1))
        on_a_line = formula in (f.EUCLIDEAN, f.FUSED_EUCLIDEAN) and points.shape[1] == 1
        adds_up = on_a_line or formula in (f.MANHATTAN, f.MAXIMUM)
        return float(adds_up and all_multiples(points, 1))

    def duplicates(self) -> Duplicates:
        if self.source.formula == f.STORED and not self.has_zeros:
            return Duplicates(np.arange(self.n))
        return duplicates_in(self.source)

    def checksum(self) -> int | None:
        """Return 64 bits that identify the formula and the points, or None for a matrix."""
        return None if self.source.formula == f.STORED else self.duplicates().checksum

    def block(self, rows: Indices, others: Indices) -> Doubles:
        """Return the matrix of distances from `rows` to `others`."""
        out = np.empty((len(rows), len(others)))
        columns = as_columns(self.source.points[others], others)
        starts = np.zeros(len(rows), np.intp)
        fill(self.source, np.array(rows, np.intp), starts, columns, len(others), out.reshape(1, -1))
        return out

    def farthest(self, rows: Indices, others: Indices, n_jobs: int | None) -> float:
        """Return the largest distance from `rows` to `others`, a square tile at a time."""
        sides = (np.split(each, range(_TILE, len(each), _TILE)) for each in (rows, others))
        return max(thread_map(lambda tile: self.block(*tile).max(), [*product(*sides)], n_jobs))

    def condensed(self, n_jobs: int | None = None) -> Doubles:
        """Return all distances as a new condensed vector."""
        n, p = self.source.points.shape
        out, rows = allocate_condensed(n, self.metric), np.arange(n)
        columns = as_columns(self.source.points, rows)
        cost = n * (terms_of(self.source) + 8)
        step = max(_BLOCK_ROWS if by_blocks(self.source) else 8 if p else 1, _TASK_CELLS // cost)

        def fill_rows(first: int) -> None:
            some, offset = rows[first : first + step], condensed_start(n, first)
            fill(self.source, some, some + 1, columns, n, out[None, offset:])

        thread_map(fill_rows, range(0, n - 1, step), n_jobs)
        return out

    def usable_condensed(self, n_jobs: int | None = None) -> Doubles:
        """Return them so, unless one is undefined or too large to square."""
        values, n = self.condensed(n_jobs), self.n
        if not values.max() < _SAFE_TO_SQUARE:
            starts = condensed_start(n, np.arange(1, n))
            raise self.fault(int(np.searchsorted(starts, values.argmax(), "right")))
        return values

    def stored(self, n_jobs: int | None = None) -> "Distances":
        """Return the same distances, computed once and kept."""
        return replace(self, source=stored_source(self.condensed(n_jobs), self.n))

    def subset(self, rows: Indices) -> "Distances":
        """Return the distances among `rows`, in that order, with the scaling unchanged."""
        names = None if self.names is None else tuple(self.names[i] for i in rows.tolist())
        if self.source.formula == f.STORED:
            m = len(rows)
            out, columns = allocate_condensed(m, self.metric), as_columns(np.empty((m, 0)), rows)
            fill(self.source, np.array(rows, np.intp), np.arange(1, m + 1), columns, m, out[None])
            return replace(self, source=stored_source(out, m), names=names)
        if self.source.formula in f.PACKED:
            return replace(self, source=sparse_subset(self.source, rows), names=names)
        points = read_only(self.source.points[rows])
        return replace(self, source=self.source._replace(points=points), names=names)

    def fault(self, i: int) -> ValueError:
        """Explain why the sum of object i's distances is not a usable number."""
        row = self.block(np.array([i]), np.arange(self.n))[0]
        j = int(np.argmax(row))  # the first NaN, if there is one
        pair = f"{place(min(i, j), self.names)} and {place(max(i, j), self.names)}"
        if f.plain_formula(self.source) >= f.FIRST_CORRELATION:
            return ValueError(
                f"Rows {pair} have no correlation: they share fewer than two observed columns, or "
                "one of them is constant on those. Drop one of them or fill in the missing values."
            )
        if np.isnan(row[j]) and self.source.formula != f.STORED:
            zeros = f.plain_formula(self.source) in (f.CANBERRA, f.BRAY, f.RUZICKA) or (
                self.source.formula == f.GOWER and (self.source.parameters[:-2] == 0).any()
            )
            return ValueError(
                f"Rows {pair} have no observed column in common"
                f"{' that counts (shared zeros and absences do not)' if zeros else ''}, so their "
                "distance is undefined. Drop one of them or fill in the missing values."
            )
        return ValueError(
            f"The distance between rows {pair} is {row[j]:g}, so sums of distances overflow "
            "double precision. Divide the input by a constant, or correct those rows."
        )

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Unpickled arrays may be writable again, and would have numba compile a second time."""
        formula, *arrays = state["source"]
        source = Source(f.ready(formula, state["source"].parameters), *map(read_only, arrays))
        self.__dict__.update(state, source=source)
