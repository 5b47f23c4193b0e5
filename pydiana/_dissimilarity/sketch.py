"""`Sketch`: quick distances that lie within a proven margin of R's.

docs/method.md derives the margin.
"""

from typing import NamedTuple

import numpy as np

from pydiana._dissimilarity import formulas as f
from pydiana._dissimilarity.correlations import MEAN, VALUES
from pydiana._dissimilarity.formulas import Source
from pydiana._dissimilarity.row_features import to_unit_length
from pydiana._runtime import Doubles, read_only

_EPSILON = float(np.finfo(np.float64).eps)


class Sketch(NamedTuple):
    source: Source
    margin: float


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
    if p * np.square(tilt).max() <= _EPSILON:
        unit -= tilt
    return Sketch(source._replace(formula=f.ANGLE, points=read_only(unit)), 4 * (p + 8) * _EPSILON)
