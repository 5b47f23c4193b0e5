"""`Plan`: what a fit learns about its distances before it starts."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pydiana._dissimilarity import (
    ROUGHNESS,
    Distances,
    Duplicates,
    Sketch,
    Source,
    formulas,
    near_duplicates,
    quickest_sketch,
    ready_for_rough_sums,
    ready_to_accumulate,
)

_SKETCH_FROM = 100  # rows; with fewer, making a sketch costs more than it saves
_ROUGH_FROM = 4000  # rows; with fewer, loading that code costs more than it saves
_STORED_UP_TO = 2000  # rows of a costly formula: 16 MB
_WIDE_FROM = 160  # columns that cost more to compare than a distance costs to store and look up
MOST_STORED = 10_000  # rows: 400 MB


class Plan(NamedTuple):
    swept: Source  # the exact source itself, or a sketch of it
    exact: Source
    duplicates: Duplicates
    grain: float
    deficit: float
    ratio: float  # a swept distance may be off by this share of itself, besides the margin
    ceiling: float  # no distance is above it; or 0, if the sweeps are to leave the heights out
    rough: bool  # whether long sweeps may take rough sums
    stored_apart: int  # clusters up to this size are left for fits of their own, which store them


def plan_for(distances: Distances, n_jobs: int | None, sketched: bool = True) -> Plan:
    """Choose the quickest distances that the sweeps may take."""
    (n, p), formula = distances.source.points.shape, distances.source.formula
    duplicates, swept = distances.duplicates(), distances
    wide = formula in formulas.PACKED or p >= _WIDE_FROM or (p > 32 and n <= 8 * p)
    keep = n <= (MOST_STORED if wide else _STORED_UP_TO if formula >= formulas.FIRST_COSTLY else 0)
    correlated = formulas.plain_formula(distances.source) >= formulas.FIRST_CORRELATION
    sketch = quickest_sketch(distances.source) if sketched and n >= _SKETCH_FROM else None
    # Every pair must then be merged once: for the matrix, or else after the splits are made.
    tied = sketch and formula == formulas.SPARSE and _ties_for_the_height(distances, sketch)
    sketch = None if tied and keep else sketch
    if sketch:
        near, margin = near_duplicates(sketch.source) if correlated else (None, 0.0)
        duplicates = duplicates._replace(near=near, margin=margin + sketch.margin)
        swept = replace(distances, source=sketch.source)
    if keep:
        swept = swept.stored(n_jobs)
    grain = distances.grain(duplicates.near is not None)
    if sketch and sketch.margin:
        # Moving the features with each split would cost more than all the stored sweeps.
        exact = formulas.gathering(distances.source) if keep or not p else distances.source
    else:
        exact, grain = swept.source, grain or (swept.grain() if keep else 0.0)
    ready_to_accumulate(swept.source)
    ready_to_accumulate(exact)
    # Sums that a grain makes exact must stay so.
    rough = n >= _ROUGH_FROM and bool(sketch or not grain) and ready_for_rough_sums(swept.source)
    ratio = ROUGHNESS if rough else sketch.ratio if sketch else 0.0
    ceiling = 2.0 if correlated else 0.0 if tied and sketch else np.inf
    bounds = -distances.lowest, ratio, ceiling, rough
    return Plan(swept.source, exact, duplicates, grain, *bounds, MOST_STORED * (wide and not keep))


def _ties_for_the_height(distances: Distances, sketch: Sketch) -> bool:
    """Say whether the sketch cannot tell many pairs from the farthest, as among short texts."""
    some = np.arange(0, distances.n, 1 + distances.n // 32)
    sample = replace(distances, source=sketch.source).block(some, some)
    return bool((sample >= sample.max() * (1 - 2 * sketch.ratio)).mean() > 1 / 16)
