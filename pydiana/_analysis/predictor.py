"""`Predictor`: what a fitted estimator keeps in order to label new rows."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from pydiana._analysis.nearest import label_by_nearest
from pydiana._dissimilarity import CORRELATIONS, Distances, Encoding, first_duplicates, metric_name
from pydiana._input import Table, is_sparse
from pydiana._runtime import Doubles, Indices, Mask, listing, place, warn
from pydiana._tree import SET_ASIDE

_NEED_PRESENCE = ("gower", "canberra", "bray", "ruzicka")  # zeros have no distance to themselves


@dataclass(frozen=True, eq=False)
class Predictor:
    """Gives a row the label of the nearest fitted row, and a fitted row its own.

    A fitted row with few values would be near to everything, as only those few are compared. So
    its gaps are filled, and a new row meets every fitted row on the same columns: its own.
    """

    encoding: Encoding
    points: Doubles  # the features of the rows that are in clusters
    labels: Indices
    known: tuple[Any, Indices] | None  # see `known_rows`

    @classmethod
    def of(cls, distances: Distances, table: Table, labels: Indices, order: Indices) -> Self:
        """Learn from labelled rows. `order` lists those of `distances`, with like beside like."""
        encoding, points, rows = distances.encoding, distances.source.points, np.sort(order)
        assert encoding is not None
        if table.has_gaps or not points.size:
            values = encoding.scaled(table._replace(values=table.values[rows]))
            fill = _filled_shapes if encoding.metric in CORRELATIONS else filled_from_neighbours
            values = fill(values, labels[rows], np.searchsorted(rows, order))
            points = _features(encoding, table._replace(values=values))
        elif np.may_share_memory(points, table.values):  # which may be the caller's array
            points = points.copy()
        return cls(encoding, points, labels[rows], known_rows(encoding, table, labels, rows))

    def label(self, new: Table, n_jobs: int | None, outliers: Mask | None = None) -> Indices:
        """Label new rows. `outliers` are set aside, unless they were fitted."""
        found = self._search(new, n_jobs)
        lost = found == SET_ASIDE
        if outliers is not None:
            found[outliers] = SET_ASIDE
        if self.known is not None:
            rows, labels = self.known
            first = self._first_known(rows, new)
            found[first < len(labels)] = labels[first[first < len(labels)]]
        if len(lost_rows := np.flatnonzero(lost & (found == SET_ASIDE))):
            warn(
                f"Row {listing([place(i, new.names) for i in lost_rows])} has no finite distance "
                f"to any fitted row, so it gets the label {SET_ASIDE}: {_causes(self.encoding)}."
            )
        return found

    def _search(self, new: Table, n_jobs: int | None) -> Indices:
        values = _within_range(self.encoding, self.encoding.scaled(new))
        undefined, found = self.encoding.undefined(values), np.full(new.n, SET_ASIDE)
        if not undefined.all():
            some = new._replace(values=values)
            some = some.take_rows(np.flatnonzero(~undefined)) if undefined.any() else some
            points = _features(self.encoding, some)
            found[~undefined] = label_by_nearest(
                self.encoding, self.points, self.labels, points, n_jobs
            )
        return found

    def _first_known(self, rows: Doubles, new: Table) -> Indices:
        """Return each new row's first copy, counting the known `rows` first."""
        return first_duplicates(np.vstack((rows, canonical(new.dense().values))))[len(rows) :]


def _features(encoding: Encoding, scaled: Table) -> Doubles:
    plain = scaled._replace(schema=replace(scaled.schema, special={}))
    return replace(encoding, scaling=None, steps={}).points(plain)


def known_rows(
    encoding: Encoding, table: Table, labels: Indices, clustered: Indices
) -> tuple[Any, Indices] | None:
    """Return all rows and their labels, if a search among the `clustered` could miss them."""
    unsure = table.has_gaps or len(clustered) < table.n or encoding.metric in _NEED_PRESENCE
    return (canonical(table.values), labels.copy()) if unsure else None


def canonical(values: Any) -> Any:
    """Give equal values equal bits, in a copy: there are two zeros, and many NaNs."""
    values = values.copy()
    cells = values.data if is_sparse(values) else values
    cells[...] = np.where(np.isnan(cells), np.nan, cells + 0.0)
    return values


def filled_from_neighbours(values: Doubles, labels: Indices, order: Indices) -> Doubles:
    """Fill each gap from the nearest row in `order` that has a value, if possible of its cluster.

    A mean would not do: it would draw the row to the centre, which in many columns is nearer to
    another cluster's rows than those are to each other.
    """
    order = order[np.argsort(labels[order], kind="stable")]
    clusters, filled = labels[order], values.copy()
    for k in np.flatnonzero(np.isnan(values).any(axis=0)):
        missing = np.isnan(values[order, k])
        if not missing.all():
            gaps, held = np.flatnonzero(missing), np.flatnonzero(~missing)
            after = np.searchsorted(held, gaps)
            sides = held.take(np.array([after - 1, after]), mode="clip")
            costs = np.abs(sides - gaps) + len(order) * (clusters[sides] != clusters[gaps])
            filled[order[gaps], k] = values[order[np.where(costs[0] <= costs[1], *sides)], k]
    return filled


def _filled_shapes(values: Doubles, labels: Indices, order: Indices) -> Doubles:
    """Fill gaps for a correlation, which compares rows whatever their level and spread."""
    centred = values - np.nanmean(values, axis=1, keepdims=True)
    centred /= np.nanmax(np.abs(centred), axis=1, keepdims=True)
    shapes = centred / np.nanstd(centred, axis=1, keepdims=True)
    return np.where(
        np.isnan(values).any(axis=1)[:, None], filled_from_neighbours(shapes, labels, order), values
    )


def _within_range(encoding: Encoding, values: Doubles) -> Doubles:
    """Gower's coefficient caps each difference, so beyond the fitted range all rows would tie."""
    if encoding.metric != "gower":
        return values
    codes = np.isin(np.arange(values.shape[1]), list(encoding.schema.nominal))
    return np.clip(values, np.where(codes, -np.inf, 0), np.where(codes, np.inf, 1))


def _causes(encoding: Encoding) -> str:
    if (metric := encoding.metric) in CORRELATIONS:
        return "a correlation needs two values that differ"
    if encoding.skips_missing and not callable(metric):
        return "it shares no observed column with them, or its values are too large"
    return f"the {metric_name(metric)} metric is undefined for it, as for zeros or missing values"
