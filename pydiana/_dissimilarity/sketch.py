"""`Sketch`: quick distances that lie within a proven margin of R's.

docs/method.md derives the margin.
"""

from typing import NamedTuple

import numpy as np

from pydiana._dissimilarity import formulas as f
from pydiana._dissimilarity.correlations import MEAN, VALUES
from pydiana._dissimilarity.distances import all_multiples
from pydiana._dissimilarity.formulas import Source
from pydiana._dissimilarity.row_features import to_unit_length
from pydiana._dissimilarity.sparse_sketch import LARGEST, UNDERFLOW, sparse_sketch
from pydiana._dissimilarity.sweeps import by_blocks
from pydiana._runtime import EPSILON, Doubles, read_only

_FUSED = {f.EUCLIDEAN: f.FUSED_EUCLIDEAN, f.ANGLE: f.FUSED_ANGLE}


class Sketch(NamedTuple):
    """Each of its distances d lies within ``margin + ratio * d`` of R's."""

    source: Source
    margin: float
    ratio: float = 0.0


def sketch_of(source: Source, *more: Doubles) -> Sketch | None:
    """Return unit vectors for a correlation of complete rows; other formulas have no sketch.

    Any `more` points are numbered after the source's own.
    """
    if source.formula not in (f.PEARSON, f.SPEARMAN):
        return None
    points = np.vstack((source.points, *more)) if more else source.points
    unit = to_unit_length(points[:, VALUES:] - points[:, MEAN, None])
    p = unit.shape[1]
    # A rounded mean tilts a row, and would keep rows with the same shape apart. A slight tilt
    # changes correlations only by its square, so it can go.
    tilt = unit.mean(axis=1, keepdims=True)
    if p * np.square(tilt).max() <= EPSILON:
        unit -= tilt
    return Sketch(source._replace(formula=f.ANGLE, points=read_only(unit)), 4 * (p + 8) * EPSILON)


def quickest_sketch(source: Source) -> Sketch | None:
    """Do as `sketch_of`, and give wide and sparse rows their sketches too."""
    if source.formula in f.PACKED:
        return Sketch(*found) if (found := sparse_sketch(source)) else None
    sketch = sketch_of(source)
    plain = sketch.source if sketch else source
    if plain.formula not in _FUSED or not by_blocks(plain):
        return sketch
    fused, p = plain._replace(formula=_FUSED[plain.formula]), plain.points.shape[1]
    if sketch:
        return sketch._replace(source=fused)
    largest = max(fused.points.max(), -fused.points.min())
    if largest > LARGEST:  # one sum might overflow, and the other not
        return None
    if 4 * p * largest**2 < 2**53 and all_multiples(fused.points, 1):  # nothing is rounded
        return Sketch(fused, 0.0)
    return Sketch(fused, UNDERFLOW, (p + 2) * EPSILON)
