"""Sketches that take only the columns that two sparse rows share, where R's order needs them all.

docs/method.md derives the bounds.
"""

from typing import Any

import numpy as np

from pydiana._dissimilarity import formulas as f
from pydiana._dissimilarity import sparse_sums
from pydiana._dissimilarity.correlations import VALUES
from pydiana._dissimilarity.formulas import Source
from pydiana._dissimilarity.packed_rows import features_in
from pydiana._dissimilarity.sparse_layout import bases_and_counts
from pydiana._dissimilarity.sparse_rows import by_row, sparse_source, with_cells
from pydiana._runtime import EPSILON, read_only

_SQUARES = (f.EUCLIDEAN, f.FUSED_EUCLIDEAN, f.DAISY_EUCLIDEAN, f.DIST_EUCLIDEAN)
_GAPS = (f.MANHATTAN, f.DAISY_MANHATTAN, f.DIST_MANHATTAN, f.GOWER)
UNDERFLOW = 2.0**-500  # above the root of what any number of squares can lose to it
LARGEST = 1e140


def sparse_sketch(source: Source) -> tuple[Source, float, float] | None:
    """Return the fields of a `Sketch`, if the source has one."""
    formula, rows = f.plain_formula(source), features_in(source)
    if formula in (f.PEARSON, f.SPEARMAN):
        return _of_correlation(rows[:, VALUES:], source)
    if source.parameters[sparse_sums.BY_OVERLAP] or formula not in (*_SQUARES, *_GAPS):
        return None
    if source.formula == f.SPARSE:
        parameters = source.parameters.copy()
        parameters[sparse_sums.BY_OVERLAP] = True
        quick = source._replace(parameters=read_only(parameters))
    else:
        plain = f.EUCLIDEAN if formula in _SQUARES else f.MANHATTAN
        quick = sparse_source(_offsets(rows, source), plain, source.parameters[-2:], rounded=True)
    largest = sparse_sums.unpack(quick.stored, quick.parameters).sizes.max()
    if not largest <= LARGEST:  # or a value is missing
        return None
    ratio = 2 * (_most_cells(rows) + 4) * EPSILON / sparse_sums.CANCELLED
    if source.formula == f.SPARSE:
        return quick, UNDERFLOW, ratio
    length = largest**0.5 if formula in _SQUARES else largest
    if formula == f.GOWER:  # R adds up every weight
        ratio += rows.shape[1] * EPSILON
    return quick, UNDERFLOW + 8 * EPSILON * length, ratio


def _most_cells(rows: Any) -> int:
    return int(np.diff(rows.indptr).max())


@np.errstate(over="ignore", invalid="ignore")
def _offsets(rows: Any, source: Source) -> Any:
    """Return how far each cell lies from its column's zeros, weighted as the formula weighs it."""
    formula, (bases, counts) = f.plain_formula(source), bases_and_counts(source.parameters)
    # A constant column that could not be scaled counts as missing, which stretches the others.
    weights = counts / counts.sum() * (1 if formula == f.GOWER else len(counts))
    weights = (np.sqrt(weights) if formula in _SQUARES else weights)[rows.indices]
    return with_cells(rows, np.where(weights, (rows.data - bases[rows.indices]) * weights, 0))


def _of_correlation(rows: Any, source: Source) -> tuple[Source, float, float]:
    """Centring a row would fill it in, so its mean is taken off each distance instead."""
    p, counts = rows.shape[1], np.diff(rows.indptr)
    means = by_row(np.add, rows.data, rows) / p
    squares = by_row(np.add, np.square(rows.data - means.repeat(counts)), rows)
    lengths = np.sqrt(squares + (p - counts) * means**2)
    scaled = with_cells(rows, rows.data / lengths.repeat(counts))
    tilts = means * p**0.5 / lengths
    quick = sparse_source(scaled, f.FUSED_ANGLE, source.parameters[-2:], True, tilts)
    ours = 8 * (_most_cells(rows) + 8) * EPSILON * (1 + float(np.square(tilts).max()))
    return quick, ours + 4 * (p + 4) * 2.0 ** -source.parameters[-1], 0.0
