"""The gap statistic of Tibshirani, Walther and Hastie (2001), as R's ``clusGap`` computes it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from pydiana._analysis.strips import add_to_clusters, map_strips
from pydiana._dissimilarity import Distances, aligned_zeros, as_distances, metric_name
from pydiana._input import Table, as_table_like
from pydiana._runtime import Doubles, Indices, joblib_map, one_native_thread, place
from pydiana._tree import SET_ASIDE

Cuts = Callable[[Doubles], Sequence[Indices]]  # clusters a table once for each k
_NOT_CONTINUOUS = ("gower", "binary", "jaccard", "bray", "ruzicka")
_TASK_PAIRS = 2**21  # some tens of milliseconds


class Gaps(NamedTuple):
    """Each array has a value for each k."""

    log_w: Doubles
    expected_log_w: Doubles
    gap: Doubles
    se: Doubles

    def first_maximum(self) -> int:
        gap = np.nan_to_num(self.gap)  # it is undefined where the reference has no spread either
        return int(np.argmax(np.append(gap[1:] <= gap[:-1], True)))

    def best(self) -> int:
        """Return the first place within a standard error of the first maximum: R's firstSEmax."""
        top = self.first_maximum()
        return int(np.argmax(np.append(self.gap[:top] >= self.gap[top] - self.se[top], True)))


def measurements(data: Any, distances: Distances) -> Doubles:
    """Return the scaled table, or refuse data that a uniform reference cannot stand for."""
    remedy = "Use method='silhouette', or stability."
    if (encoding := distances.encoding) is None:
        raise ValueError(
            f"The gap statistic draws tables like the data, so distances will not do. {remedy}"
        )
    if encoding.metric in _NOT_CONTINUOUS:
        raise ValueError(
            "The gap statistic draws uniform measurements, which cannot stand for data that is "
            f"compared by the {metric_name(encoding.metric)} metric. {remedy}"
        )
    table = (data if isinstance(data, Table) else as_table_like(data, encoding.schema)).dense()
    if (missing := np.isnan(table.values)).any():
        i, k = np.argwhere(missing)[0]
        raise ValueError(
            f"Row {place(i, table.names)}, column {table.schema.named([k])} is missing, and the "
            "gap statistic needs every value. Fill it in, drop the row, or use method='silhouette'."
        )
    values = encoding.scaled(table)
    return np.ascontiguousarray(values[:, ~np.isnan(values[0])])  # less constant columns


def gap_statistic(
    values: Doubles,
    labellings: Sequence[Indices],
    cuts: Cuts,
    references: int,
    power: int,
    seed: int,
    n_jobs: int | None,
    progress: bool | None,
) -> Gaps:
    """Compare the spread within the clusters of `values` with that of uniform references."""
    centre = values.mean(axis=0)
    with one_native_thread():  # the fits share the cores, and the sums must not depend on them
        axes = np.linalg.svd(values - centre, full_matrices=False)[2]
        axes *= np.sign(axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)])[:, None]
        scores = (values - centre) @ axes.T
        box = _Box(len(values), centre, axes, scores.min(axis=0), scores.max(axis=0))
        run, per_task = partial(_run, box, cuts, power, seed), 1 + _TASK_PAIRS // len(values) ** 2
        found = joblib_map(run, range(references), n_jobs, progress, "Gap", min(per_task, 10))
    observed, expected = log_dispersions(values, labellings, power, n_jobs), np.mean(found, axis=0)
    with np.errstate(invalid="ignore"):
        se = np.sqrt((1 + 1 / references) * np.var(found, axis=0, ddof=1))
        return Gaps(observed, expected, expected - observed, se)


class _Box(NamedTuple):
    """The range of the data along each of its principal axes."""

    rows: int
    centre: Doubles
    axes: Doubles
    low: Doubles
    high: Doubles


def _run(box: _Box, cuts: Cuts, power: int, seed: int, run: int) -> Doubles:
    random = np.random.default_rng((seed, run))
    values = random.uniform(box.low, box.high, (box.rows, len(box.axes))) @ box.axes + box.centre
    return log_dispersions(values, cuts(values), power, 1)


@np.errstate(divide="ignore")
def log_dispersions(
    values: Doubles, labellings: Sequence[Indices], power: int, n_jobs: int | None
) -> Doubles:
    """Return each log W: half the sum, over clusters, of their pairs' distances over their size."""
    if power == 2:
        return np.log([_sum_of_squares(values, labels) / 2 for labels in labellings])
    distances, found, cells, sums = as_distances(values), [], labellings[-1], None
    for labels in reversed(labellings):
        # A tree's finest cut has the cells that make up all others, so one pass serves them all.
        cluster_of = np.zeros(cells.max() + 2, np.intp)
        cluster_of[cells + 1] = labels
        if sums is None or (cluster_of[cells + 1] != labels).any():
            cells, cluster_of = labels, np.arange(SET_ASIDE, labels.max() + 1)
            sums = _sums_between(distances, cells + 1, n_jobs)
        sizes = np.bincount(labels + 1, minlength=2)[cluster_of + 1].clip(1)
        within = (cluster_of == cluster_of[:, None]) & (cluster_of != SET_ASIDE)
        found.append(((sums * within).sum(axis=1) / sizes).sum() / 4)  # each pair is there twice
    return np.log(found[::-1])


def _sum_of_squares(values: Doubles, labels: Indices) -> float:
    clusters = (values[labels == each] for each in np.unique(labels[labels != SET_ASIDE]))
    return sum(float(np.var(rows - rows[0], axis=0).sum()) * len(rows) for rows in clusters)


def _sums_between(distances: Distances, cells: Indices, n_jobs: int | None) -> Doubles:
    """Return the sum of the distances from each cell's rows to each cell's."""
    rows, count = np.arange(distances.n), int(cells.max()) + 1

    def add(strip: slice, columns: Doubles) -> Doubles:
        some, sums = cells[strip], aligned_zeros(count, columns.shape[1])
        add_to_clusters(distances.source, rows, cells.reshape(-1, 1), columns, len(some), sums)
        return np.array([np.bincount(some, line[: len(some)], count) for line in sums])

    return np.sum(map_strips(add, distances, rows, count, n_jobs, False, ""), axis=0)
