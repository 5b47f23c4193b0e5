"""Cluster a table once for each k, by a tree's method or by an estimator."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from pydiana._agglomerative import METHODS, agglomerate
from pydiana._analysis.clusterer import Clusterer, last_step
from pydiana._analysis.gap_statistic import Cuts
from pydiana._dissimilarity import Distances, Measure, as_distances
from pydiana._divisive import fit, fit_median
from pydiana._runtime import Doubles, Indices
from pydiana._tree import Nesting, Tree

_R_NAMES = {"ward": "ward.D2", "weighted": "mcquitty"}  # for those of scipy and agnes
_COUNTS = ("n_clusters", "n_components")


def cuts_like(tree: Tree, distances: Distances, ks: Sequence[int], nesting: Nesting) -> Cuts:
    """Return the function that does to other scaled tables what gave this tree."""
    assert distances.encoding is not None
    method = _R_NAMES.get(tree.method, tree.method)
    # scipy has methods of these two names that are not R's.
    foreign = method in ("centroid", "median") and tree != _tree(distances, method)
    if foreign or method not in ("diana", "diana-median", *METHODS):
        raise ValueError(
            "The gap statistic clusters other tables as the data was clustered, but pydiana "
            f"cannot repeat this tree's method, {tree.method!r}. Use pydiana.hclust, name the "
            "method in Tree.from_linkage, or give an estimator in place of the tree."
        )
    measure = distances.encoding.measure._replace(scaling="none")
    return partial(_cut_tree, method, measure, ks, nesting)


def _tree(distances: Distances, method: str) -> Tree:
    if method in METHODS:
        return agglomerate(distances, method, 1, False)
    return fit(distances, 1, False) if method == "diana" else fit_median(distances, 1)


def _cut_tree(
    method: str, measure: Measure, ks: Sequence[int], nesting: Nesting, values: Doubles
) -> list[Indices]:
    tree = _tree(as_distances(values, measure, n_jobs=1), method)
    return [tree.cut(k, nesting=nesting) for k in ks]


def count_parameter(estimator: Any) -> str | None:
    """Return the name of the setting for the number of clusters, if there is one."""
    return next((name for name in _COUNTS if name in last_step(estimator).get_params()), None)


def cuts_by(
    clusterer: Clusterer, ks: Sequence[int], values: Doubles | None = None
) -> list[Indices]:
    """Fit a clone for each k, to the clusterer's own data or to a table of as many rows."""
    from sklearn.base import clone

    template, everyone = clone(clusterer.template), np.arange(clusterer.n)
    if values is not None and hasattr(clusterer.data, "columns"):
        values = type(clusterer.data)(values, columns=clusterer.data.columns)
    clusterer = replace(
        clusterer, template=template, data=clusterer.data if values is None else values
    )
    last, name, found = last_step(template), str(count_parameter(template)), []
    if "distance_threshold" in last.get_params():
        last.set_params(distance_threshold=None)
    for k in ks:
        last.set_params(**{name: k})
        found.append(clusterer(everyone) if k > 1 else np.zeros_like(everyone))
    return found
