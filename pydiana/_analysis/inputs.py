"""Validate the labels, trees and counts that the analyses take."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pydiana._dissimilarity import Distances, Metric, Weights, as_distances, as_measure
from pydiana._input import Types
from pydiana._runtime import Indices, counted, place
from pydiana._tree import Tree

SET_ASIDE = -1  # scikit-learn's label for a row in no cluster
_CHECKED_PAIRS = 4


class Partition(NamedTuple):
    labels: NDArray[Any]  # a copy of the labels as given
    clusters: NDArray[Any]  # the distinct labels, sorted
    sizes: Indices
    rows: Indices  # the rows that are not set aside
    codes: Indices  # for each of those, its position in `clusters`


def as_partition(labels: Any, n: int) -> Partition:
    """Read one label for each of n rows."""
    given = np.array(labels)
    if given.shape != (n,):
        what = f"the shape {given.shape}" if given.ndim else f"the type {type(labels).__name__}"
        raise ValueError(
            f"The data has {n:,} rows, but the labels have {what}. Give one label for each row, "
            "such as tree.cut(3) or model.labels_."
        )
    if given.dtype.kind not in "biuU":
        import pandas as pd

        if (missing := pd.isna(given)).any():
            raise ValueError(
                f"The label of row {place(np.argmax(missing), None)} is missing. "
                f"Give it one, or {SET_ASIDE} to set the row aside."
            )
    rows = np.flatnonzero(given != SET_ASIDE)
    try:
        clusters, codes, sizes = np.unique(given[rows], return_inverse=True, return_counts=True)
    except TypeError:
        raise ValueError("The labels mix numbers and text. Use one or the other.") from None
    return Partition(given, clusters, sizes, rows, codes)


def require_clusters(partition: Partition, most: int, purpose: str) -> None:
    if not 2 <= (k := len(partition.clusters)) <= most:
        aside = len(partition.rows) < len(partition.labels)
        raise ValueError(
            f"The labels put {len(partition.rows):,} rows into {counted(k, 'cluster')}"
            f"{f', apart from those set aside as {SET_ASIDE}' if aside else ''}. {purpose}"
        )


def seeded_clone(estimator: Any, seed: Any, **overrides: Any) -> Any:
    """Clone an estimator, with a seed for each part that has none and `overrides` where known."""
    from sklearn.base import clone

    twin = clone(estimator)
    for name, value in twin.get_params().items():
        setting = name.rpartition("__")[2]
        if setting in overrides or (setting == "random_state" and value is None):
            twin.set_params(**{name: overrides.get(setting, seed)})
    return twin


def distances_of(
    data: Any,
    metric: Metric | None,
    stand: bool,
    types: Types | None,
    weights: Weights | None,
    n_jobs: int | None,
) -> Distances:
    """Read the data as `diana` does, unless that has been done."""
    if isinstance(data, Tree):
        raise ValueError("A tree holds no distances. Pass the data first, and the tree as tree=.")
    if isinstance(data, Distances):
        return data
    return as_distances(data, as_measure(metric, stand, weights=weights), types, n_jobs)


def require_tree_of(distances: Distances, tree: Tree) -> None:
    """Refuse a tree that was fitted on other rows or with other settings."""
    if not isinstance(tree, Tree):
        raise TypeError(f"tree is a {type(tree).__name__}. Pass a Tree, such as model.tree_.")
    if tree.n != distances.n:
        raise ValueError(
            f"The tree has {tree.n:,} leaves, but the data has {distances.n:,} rows. "
            "Pass the rows that the tree was fitted on."
        )
    if not tree.method.startswith("diana"):
        return
    # A gap below both its neighbours splits two objects, so its height is their distance.
    walls = np.concatenate(([np.inf], tree.height, [np.inf]))
    gaps = np.flatnonzero(tree.height < np.minimum(walls[:-2], walls[2:]))
    for gap in gaps[np.argsort(tree.height[gaps])[-_CHECKED_PAIRS:]]:
        i, j = tree.order[gap : gap + 2]
        found = distances.block(np.array([i]), np.array([j]))[0, 0]
        if not math.isclose(found, tree.height[gap], rel_tol=1e-6):
            raise ValueError(
                f"Rows {place(i, distances.names)} and {place(j, distances.names)} are "
                f"{tree.height[gap]:.7g} apart in the tree (metric {tree.metric}, "
                f"stand={tree.stand}), but {found:.7g} in the data (metric {distances.metric}, "
                f"stand=). Pass the data and settings that gave the tree."
            )
