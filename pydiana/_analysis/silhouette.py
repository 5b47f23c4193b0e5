"""Silhouette widths, for several partitions in one pass over the distances."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pydiana._analysis.result import Result, Section
from pydiana._analysis.strips import map_cluster_sums
from pydiana._dissimilarity import (
    DEFAULT_PLATFORM,
    PLATFORMS,
    Distances,
    Metric,
    Weights,
    as_distances,
    as_measure,
    column_means,
)
from pydiana._input import Types
from pydiana._runtime import Doubles, Indices, check_workers, display
from pydiana._tree import Partition, as_partition, require_clusters


@dataclass(frozen=True, eq=False, repr=False)
class Silhouette(Result):
    """How well each row sits in its cluster, as `silhouette` returns it.

    Attributes
    ----------
    labels, neighbors : ndarray of shape (n,)
        Each row's cluster, and the other cluster that is nearest to it on average.
    widths : ndarray of shape (n,)
        From -1 to 1. A row that is set aside has the width NaN and the neighbor -1.
    clusters, sizes : ndarray of shape (k,)
        The distinct labels, sorted, and the number of rows with each.
    names : tuple of str or None
        The row names.
    platform : str
        The machine whose R the means reproduce.
    """

    labels: NDArray[Any]
    neighbors: NDArray[Any]
    widths: Doubles
    clusters: NDArray[Any]
    sizes: Indices
    names: tuple[str, ...] | None
    platform: str = DEFAULT_PLATFORM

    @cached_property
    def mean(self) -> float:
        """The mean width, as R's ``summary`` gives it."""
        return self._mean(self.widths)

    @property
    def cluster_means(self) -> Doubles:
        """The mean width in each of `clusters`."""
        return np.array([self._mean(self.widths[self.labels == each]) for each in self.clusters])

    def to_frame(self) -> Any:
        """Return a DataFrame with each row's cluster, neighbor and width, in the data's order."""
        import pandas as pd

        columns = {"cluster": self.labels, "neighbor": self.neighbors, "width": self.widths}
        return pd.DataFrame(columns, display.row_index(self.names))

    def _sections(self) -> Iterator[Section]:
        means = (f"{mean:.3f}" for mean in self.cluster_means)
        yield Section(
            f"Mean silhouette width {self.mean:.4f}",
            ("cluster", "rows", "mean width"),
            zip(self.clusters, self.sizes, means, strict=True),
        )

    def _mean(self, widths: Doubles) -> float:
        return float(column_means(widths[:, None], PLATFORMS[self.platform].bits, refined=True)[0])


def silhouette(
    data: Any,
    labels: Any,
    metric: Metric | None = None,
    *,
    stand: bool = False,
    scaling: str | None = None,
    p: float | None = None,
    types: Types | None = None,
    weights: Weights | None = None,
    platform: str | None = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Silhouette:
    """Compute the widths that R's ``cluster::silhouette`` computes, bit for bit.

    A row's width is (b - a) / max(a, b), where a is its mean distance to the rest of its cluster
    and b its mean distance to the nearest other cluster. A row alone in its cluster has width 0.
    Takes O(n²) time and no n by n matrix.

    Parameters
    ----------
    data : array-like, DataFrame or Dissimilarity
        As for `diana`.
    labels : array-like of shape (n,)
        Numbers or text, from any method. Rows labelled -1 are set aside. A Series, a mapping or
        a named R vector is matched to the rows by name.
    metric, stand, scaling, p, types, weights, platform, n_jobs, progress : optional
        As for `diana`.

    Returns
    -------
    Silhouette

    Raises
    ------
    ValueError
        If there is one cluster, or one for each row. R returns a single NA.

    Examples
    --------
    >>> import pydiana
    >>> pydiana.silhouette([[0], [1], [4], [5]], [0, 0, 1, 1]).widths.round(2)
    array([0.78, 0.71, 0.71, 0.78])
    """
    check_workers(n_jobs, progress)
    measure = as_measure(metric, stand, scaling, p, weights, platform)
    distances = as_distances(data, measure, types, n_jobs)
    partition = as_partition(labels, distances)
    purpose = "A silhouette needs at least 2 clusters, and fewer clusters than rows."
    require_clusters(partition, len(partition.rows) - 1, purpose)
    return silhouettes(distances, [partition], n_jobs, progress)[0]


def silhouettes(
    distances: Distances,
    partitions: Sequence[Partition],
    n_jobs: int | None,
    progress: bool | None = False,
) -> list[Silhouette]:
    """Score several partitions of the same rows, in one pass."""
    rows = partitions[0].rows
    lines, paths = _shared_lines(partitions)
    widths = [np.full(distances.n, np.nan) for _ in partitions]
    neighbors = [partition.labels.copy() for partition in partitions]

    def score(strip: slice, sums: Doubles) -> None:
        some = rows[strip]
        if not (usable := np.isfinite(sums).all(axis=0)).all():
            raise distances.fault(some[np.argmin(usable)])
        for at, (_, clusters, sizes, _, codes) in enumerate(partitions):
            widths[at][some], nearest = _widths(sums[lines[at], : len(some)], codes[strip], sizes)
            neighbors[at][some] = clusters[nearest]

    map_cluster_sums(score, distances, rows, paths, n_jobs, progress, "Silhouettes")
    return [
        Silhouette(
            each.labels, near, width, each.clusters, each.sizes, distances.names, distances.platform
        )
        for each, near, width in zip(partitions, neighbors, widths, strict=True)
    ]


def _shared_lines(partitions: Sequence[Partition]) -> tuple[list[Indices], Indices]:
    """Give each distinct cluster one line of sums, however many partitions hold it.

    Return each partition's lines by cluster, and each row's lines, padded with -1.
    """
    m = len(partitions[0].codes)
    known: dict[bytes, int] = {}
    paths, filled = np.full((m, len(partitions)), -1), np.zeros(m, np.intp)
    lines = []
    for partition in partitions:
        before = len(known)
        by_cluster = np.argsort(partition.codes, kind="stable")
        keys = (each.tobytes() for each in np.split(by_cluster, np.cumsum(partition.sizes)[:-1]))
        lines.append(np.array([known.setdefault(key, len(known)) for key in keys]))
        line_of_row = lines[-1][partition.codes]
        new = np.flatnonzero(line_of_row >= before)
        paths[new, filled[new]] = line_of_row[new]
        filled[new] += 1
    return lines, paths


def _widths(sums: Doubles, codes: Indices, sizes: Indices) -> tuple[Doubles, Indices]:
    own = codes, np.arange(len(codes))
    means = sums / sizes[:, None]
    means[own] = np.inf
    with np.errstate(invalid="ignore"):
        a, b = sums[own] / (sizes[codes] - 1), means.min(axis=0)
        widths = np.where((sizes[codes] > 1) & (a != b), (b - a) / np.maximum(a, b), 0.0)
    return widths, means.argmin(axis=0)
