"""Stored dissimilarities with their row names: R's `dist` object."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from pydiana._runtime import Indices, display, elementwise, positive_number


def is_condensed_length(length: int) -> bool:
    """Say whether `length` is n(n - 1)/2 for some n."""
    return math.isqrt(1 + 8 * length) ** 2 == 1 + 8 * length


def condensed_start(n: int, i: Any) -> Any:
    """Return where a condensed vector holds d(i, i + 1). `i` may be an array."""
    return i * (2 * n - i - 1) // 2


def pair_offsets(n: int) -> Indices:
    """Return `offsets` such that d(i, j) is ``condensed[offsets[i] + j]``, for i < j."""
    rows = np.arange(n)
    return condensed_start(n, rows) - rows - 1


def object_count(length: int) -> int:
    """Return the n for which a condensed vector has this length."""
    n = (1 + math.isqrt(1 + 8 * length)) // 2
    if not is_condensed_length(length):
        raise ValueError(
            f"A condensed vector holds n(n - 1)/2 dissimilarities, but this one holds {length:,}. "
            f"{n} objects need {n * (n - 1) // 2:,} and {n + 1} need {n * (n + 1) // 2:,}."
        )
    return n


class Dissimilarity:
    """Dissimilarities between all pairs of n objects, as `daisy` and `dist` return them.

    ``np.asarray`` of this object is scipy's condensed vector, which is also R's layout.

    Parameters
    ----------
    values : array-like of shape (n * (n - 1) / 2,)
        The condensed vector. A contiguous float64 array is not copied.
    names : iterable of str, optional
        One name for each object.
    metric : str, default "unspecified"
        How the values were computed.
    first_row : int, optional
        Without names, the number of the first object: 0 for a DataFrame's default index.

    Attributes
    ----------
    values : ndarray
        The condensed vector, read-only.
    names : tuple of str or None
    metric : str
    n : int
        The number of objects.
    """

    def __init__(
        self,
        values: ArrayLike,
        names: Iterable[object] | None = None,
        metric: str = "unspecified",
        *,
        first_row: int | None = None,
    ) -> None:
        if isinstance(values, np.ndarray) and hasattr(values, "mask"):
            values = np.ma.filled(values.astype(np.float64), np.nan)
        self.values: NDArray[np.float64] = np.ascontiguousarray(values, dtype=np.float64).view()
        if self.values.ndim != 1:
            raise ValueError(
                f"Dissimilarity takes a condensed vector, not an array of shape "
                f"{self.values.shape}. Condense it with scipy.spatial.distance.squareform."
            )
        self.values.flags.writeable = False
        self.n = object_count(self.values.size)
        self.names = None if names is None else tuple(map(str, names))
        self.metric, self.first_row = metric, first_row
        if self.names is not None and len(self.names) != self.n:
            raise ValueError(f"Got {len(self.names)} names for {self.n} objects. Give one each.")

    def square(self) -> NDArray[np.float64]:
        """Return the symmetric matrix, as R's ``as.matrix`` does.

        Returns
        -------
        ndarray of shape (n, n)
        """
        from scipy.spatial.distance import squareform

        return squareform(self.values, checks=False)

    def to_frame(self) -> Any:
        """Return the symmetric matrix with the names on both sides.

        Returns
        -------
        DataFrame of shape (n, n)
        """
        import pandas as pd

        index = display.row_index(self.names)
        return pd.DataFrame(self.square(), index, index)

    def __pow__(self, power: float) -> "Dissimilarity":
        """Raise each value to a power above 0, as R's ``d^power`` does."""
        raised = elementwise("power", self.values, positive_number(power, "The power"))
        metric = f"{self.metric}^{power:g}"
        return Dissimilarity(raised, self.names, metric, first_row=self.first_row)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.values, dtype=dtype, copy=copy)

    def __repr__(self) -> str:
        return f"Dissimilarity({self.n:,} objects, metric={self.metric!r})"
