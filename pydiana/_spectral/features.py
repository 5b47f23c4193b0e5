"""Put the columns on one scale, and find the rows that repeat."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]


def scale_features(X: Floats, scaling: str | None, weights: Floats | None) -> Floats:
    """Return a scaled and weighted copy of X. Scaling turns a constant column into zeros."""
    if scaling is None:
        scaled = np.array(X, order="C")
    else:
        columns = np.array(X.T, order="C")
        if scaling == "standard":
            origin, width = columns.mean(axis=1), columns.std(axis=1)
        else:
            columns.sort(axis=1)
            origin, top = _inner_range(columns) if scaling == "trimmed" else columns[:, [0, -1]].T
            width = top - origin
        scaled = np.subtract(X, origin, order="C")
        scaled /= np.where(width > 0, width, 1)
    if weights is not None:
        scaled *= weights
    scaled += 0.0  # -0.0 becomes 0.0, so that equal rows have equal bytes
    return scaled


def _inner_range(columns: Floats) -> tuple[Floats, Floats]:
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


def first_copies(X: Floats) -> Indices:
    """Return, for each row, the first row that is equal to it."""
    n, width = X.shape
    # Sorting a checksum is much quicker than sorting rows, and usually shows that none repeats.
    checksums = np.sort(X.view(np.uint64) @ np.cumprod(np.full(width, 1_000_003, np.uint64)))
    if (checksums[1:] != checksums[:-1]).all():
        return np.arange(n)
    rows = X.view(f"V{8 * width}").ravel()
    _, first, inverse = np.unique(rows, return_index=True, return_inverse=True)
    return first[inverse]
