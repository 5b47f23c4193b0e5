"""Describe each cluster in the units of the data."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pydiana._analysis.result import Result, Section, number, percent
from pydiana._input import Table, column_blocks, is_sparse
from pydiana._runtime import Doubles
from pydiana._tree import Partition

_PRINTED_CLUSTERS = 10


@dataclass(frozen=True, eq=False, repr=False)
class Profiles(Result):
    """Each cluster's typical values. Arrays have a row per cluster, then one for all together.

    Attributes
    ----------
    clusters : ndarray of shape (k,)
    columns : tuple of str
    mean, median, lower_quartile, upper_quartile : ndarray of shape (k + 1, p)
        Over the values that are present. NaN for a column of categories.
    missing : ndarray of shape (k + 1, p)
        The share of missing values.
    levels : tuple
        For each column its categories, or None if it is numeric.
    shares : tuple
        For each column an array of shape (k + 1, categories) with their shares of the values
        that are present, or None if it is numeric.
    """

    clusters: NDArray[Any]
    columns: tuple[str, ...]
    mean: Doubles
    median: Doubles
    lower_quartile: Doubles
    upper_quartile: Doubles
    missing: Doubles
    levels: tuple[tuple[str, ...] | None, ...]
    shares: tuple[Doubles | None, ...]

    def text(self, row: int, column: int) -> str:
        """Word one cell, by positions: the mean, or the commonest category and its share."""
        levels, shares = self.levels[column], self.shares[column]
        if self.missing[row, column] == 1:
            return "missing"
        if levels is None or shares is None:
            return number(self.mean[row, column])
        return f"{levels[shares[row].argmax()]} ({percent(shares[row].max())})"

    def to_frame(self) -> Any:
        """Return a DataFrame with a row per cluster: the means and the commonest categories."""
        import pandas as pd

        rows = range(len(self.clusters) + 1)
        cells: Mapping[int, Any] = {
            k: self.mean[:, k] if levels is None else [self.text(row, k) for row in rows]
            for k, levels in enumerate(self.levels)
        }
        index = pd.Index([*self.clusters.tolist(), "all"], name="cluster")
        return pd.DataFrame(cells, index).set_axis(self.columns, axis=1)

    def _sections(self) -> Iterator[Section]:
        yield self._section("", range(len(self.columns)))

    def _section(self, caption: str, columns: Sequence[int]) -> Section:
        shown = self.clusters[:_PRINTED_CLUSTERS]
        rows = (
            (self.columns[k], *(self.text(row, k) for row in (*range(len(shown)), -1)))
            for k in columns
        )
        return Section(caption, ("cluster", *shown, "all"), rows, len(self.columns))


def profile(table: Table, partition: Partition) -> Profiles:
    by_cluster = table.values[np.argsort(partition.codes, kind="stable")]
    groups = [*(by_cluster[a:b] for a, b in pairwise([0, *np.cumsum(partition.sizes)])), by_cluster]
    describe = _describe_sparse if is_sparse(by_cluster) else _describe
    statistics = np.stack([describe(group) for group in groups], axis=1)
    statistics[:-1, :, list(table.schema.categories)] = np.nan
    levels = tuple(map(table.schema.categories.get, range(len(table.schema.headings))))
    shares = tuple(
        None if names is None else np.array([level_shares(g[:, k], len(names)) for g in groups])
        for k, names in enumerate(levels)
    )
    mean, lower, median, upper, missing = statistics
    return Profiles(
        partition.clusters,
        table.schema.headings,
        mean,
        median,
        lower,
        upper,
        missing,
        levels,
        shares,
    )


def level_shares(codes: Doubles, count: int) -> Doubles:
    present = codes[~np.isnan(codes)].astype(np.intp)
    return np.bincount(present, minlength=count) / max(1, present.size)


def _describe(values: Doubles) -> Doubles:
    """Return each column's mean, three quartiles and share of missing values."""
    # np.nanquantile loops over the columns in Python, and warns of each empty one.
    ordered, present = np.sort(values, axis=0), np.isfinite(values).sum(axis=0)
    at = np.outer([0.25, 0.5, 0.75], np.maximum(present - 1, 0))
    low, high = (np.take_along_axis(ordered, f(at).astype(np.intp), 0) for f in (np.floor, np.ceil))
    with np.errstate(invalid="ignore"):
        mean = np.nansum(values, axis=0) / present
    return np.vstack((mean, low + (high - low) * (at % 1), 1 - present / len(values)))


def _describe_sparse(rows: Any) -> Doubles:
    """Do the same for complete CSR rows. Only a common column has a quartile other than 0."""
    (n, p), found = rows.shape, np.zeros((5, rows.shape[1]))
    found[0] = rows.sum(axis=0) / n
    for some, block in column_blocks(
        rows, np.flatnonzero(np.bincount(rows.indices, None, p) > (n - 1) // 4)
    ):
        found[1:, some] = _describe(block)[1:]
    return found
