"""Every way of putting columns on one scale, each rounded as R's own line for it rounds."""

from typing import Any, NamedTuple

import numpy as np

from pydiana._dissimilarity.means import column_means, column_sums
from pydiana._dissimilarity.platforms import DEFAULT_PLATFORM, PLATFORMS
from pydiana._input import column_blocks, extremes, is_sparse
from pydiana._runtime import Doubles

SCALINGS = ("none", "stand", "zscore", "zscore_n", "minmax")


class Scaling(NamedTuple):
    """Maps x to (x - shift) / scale. A constant column has the scale 0."""

    shift: Doubles
    scale: Doubles

    def apply(self, values: Doubles) -> Doubles:
        with np.errstate(invalid="ignore", over="ignore"):
            scaled = np.subtract(values, self.shift, order="C")
            scaled /= self.scale
        return scaled

    def apply_to_cells(self, rows: Any) -> tuple[Any, Doubles]:
        """Scale the stored cells of a CSR array. Also return what each column's others become."""
        cells = Scaling(self.shift[rows.indices], self.scale[rows.indices]).apply(rows.data)
        full = np.bincount(rows.indices, minlength=rows.shape[1]) == rows.shape[0]
        bases = self.apply(np.zeros(rows.shape[1]))
        bases[full & ~np.isnan(bases)] = 0
        return type(rows)((cells, rows.indices, rows.indptr), rows.shape), bases

    def keeping_constants(self) -> "Scaling":
        """Return the scaling under which a constant column becomes 0, and not missing."""
        return Scaling(self.shift, np.where(self.scale == 0, 1, self.scale))


@np.errstate(over="ignore", invalid="ignore")
def learn_scaling(values: Any, name: str, platform: str = DEFAULT_PLATFORM) -> Scaling:
    """Learn one of `SCALINGS`, "daisy_stand", or the spectral method's "trimmed"."""
    if name == "minmax":
        low, high = extremes(values, 0)
        return Scaling(low, high - low)
    if is_sparse(values):  # R's sums of deviations round at each zero too
        parts = [learn_scaling(block, name, platform) for _, block in column_blocks(values)]
        return Scaling(*np.hstack(parts))
    if name == "trimmed":
        columns = np.array(values.T, order="C")
        columns.sort(axis=1)
        low, high = _inner_range(columns)
        return Scaling(low, high - low)
    bits = PLATFORMS[platform].bits
    shift = column_means(values, bits)
    if name in ("stand", "daisy_stand"):  # diana takes R's mean where daisy takes colMeans
        refined = name == "stand"
        deviations = np.abs(values - (column_means(values, bits, refined) if refined else shift))
        overflows = np.isinf(deviations).any(axis=0)
        return Scaling(shift, np.where(overflows, np.inf, column_means(deviations, bits, refined)))
    squares = np.square(values - shift)
    if name == "zscore_n":
        return Scaling(shift, np.sqrt(column_means(squares, bits)))
    counts = len(values) - np.isnan(values).sum(axis=0)
    return Scaling(shift, np.sqrt(column_sums(squares, bits) / np.maximum(1, counts - 1)))


def _inner_range(columns: Doubles) -> tuple[Doubles, Doubles]:
    """Return the ends of each sorted column, less its far outliers.

    These lie beyond an empty stretch wider than the middle 90% of the column. One of them
    would otherwise squeeze the other rows together, and so switch the column off.
    """
    tail = columns.shape[1] // 20
    low, high = columns[:, : tail + 1], columns[:, -tail - 1 :]
    middle = high[:, :1] - low[:, -1:]
    wide = np.where(middle > 0, middle, np.inf)
    above_gap = np.diff(low, prepend=low[:, :1]) > wide
    below_gap = np.diff(high, append=high[:, -1:]) > wide
    return (
        np.where(above_gap, low, low[:, :1]).max(axis=1),
        np.where(below_gap, high, high[:, -1:]).min(axis=1),
    )
