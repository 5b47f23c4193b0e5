"""`Plan`: what a fit learns about its distances before it starts."""

from dataclasses import replace
from typing import NamedTuple

from pydiana._dissimilarity import (
    Distances,
    Duplicates,
    Source,
    formulas,
    near_duplicates,
    sketch_of,
)

_SKETCH_FROM = 100  # rows; with fewer, making a sketch costs more than it saves
_STORED_UP_TO = 2000  # rows of a costly formula: 16 MB


class Plan(NamedTuple):
    swept: Source  # the exact source itself, or a sketch of it
    exact: Source
    duplicates: Duplicates
    grain: float
    deficit: float


def plan_for(distances: Distances, n_jobs: int | None) -> Plan:
    """Choose the quickest distances that the sweeps may take."""
    n, p = distances.source.points.shape
    duplicates, swept = distances.duplicates(), distances
    # Very wide rows cost far more to compare than to look up, and their matrix is small.
    wide = p > 32 and n <= 8 * p
    keep = wide or (distances.source.formula >= formulas.FIRST_COSTLY and n <= _STORED_UP_TO)
    sketch = sketch_of(distances.source) if n >= _SKETCH_FROM else None
    if sketch:
        near, margin = near_duplicates(sketch.source.points)
        duplicates = duplicates._replace(near=near, margin=margin + sketch.margin)
        swept = replace(distances, source=sketch.source)
    if keep:
        swept = swept.stored(n_jobs)
    exact = distances if sketch else swept
    grain = distances.grain(duplicates.near is not None) or (swept.grain() if wide else 0.0)
    return Plan(swept.source, exact.source, duplicates, grain, -distances.lowest)
