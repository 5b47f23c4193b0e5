"""Take a `tree=` with its own settings, and refuse one that belongs to other data."""

from contextlib import suppress
from typing import Any

import numpy as np

from pydiana._dissimilarity import (
    Distances,
    Metric,
    as_distances,
    as_measure,
    known_metric,
    metric_name,
)
from pydiana._divisive import fit, fit_median
from pydiana._input import Dissimilarity, HasRows, as_native, row_numbers
from pydiana._robjects import as_tree
from pydiana._runtime import check_workers, place
from pydiana._tree import Tree, first_fork

_ROUNDING = 1e-6  # of a height: the tree may come from R, or from data that went through text
_CHECKED_PAIRS = 256


def distances_and_tree(
    data: Any,
    tree: Any,
    metric: Metric | None,
    n_jobs: int | None,
    progress: bool | None,
    **settings: Any,
) -> tuple[Distances, Tree]:
    """Read the data and fit it, unless it has its `tree`. `settings` are those of `diana`."""
    check_workers(n_jobs, progress)
    if tree is not None:
        tree = as_tree(tree)
        if not isinstance(data, Distances | Tree):
            metric, settings = _completed(as_native(data, sparse=True), tree, metric, settings)
    types = settings.pop("types")
    distances = as_distances(data, as_measure(metric, **settings), types, n_jobs)
    if tree is None:
        return distances, fit(distances, n_jobs, progress)
    require_same_rows(tree, distances)
    if fault := _contradiction(tree, distances, n_jobs, progress):
        scaling = distances.settings.get("scaling", "none")
        raise ValueError(
            f"The tree (metric {tree.metric}, scaling {tree.scaling}) is not the tree of this "
            f"data (metric {distances.metric}, scaling {scaling}): {fault}. Pass the rows that "
            "gave the tree, in their order and with no other settings, or leave the tree out."
        )
    return distances, tree


def require_same_rows(tree: Tree, data: HasRows) -> None:
    """Refuse a tree whose leaves are not the data's rows, as far as counts and names tell."""
    if tree.n != data.n:
        raise ValueError(
            f"The tree has {tree.n:,} leaves, but the data has {data.n:,} rows. "
            "Pass the rows that the tree was fitted on."
        )
    if tree.names == data.names:
        return
    ours, theirs = (each.names or row_numbers(data.n, each.first_row or 0) for each in (tree, data))
    both_named = tree.names and data.names
    numbered = all(each.names or each.first_row is not None for each in (tree, data))
    if ours != theirs and (both_named or (numbered and set(ours) == set(theirs))):
        at = next(at for at in range(data.n) if ours[at] != theirs[at])
        raise ValueError(
            f"The tree has row {place(at, ours)} where the data has row {place(at, theirs)}. "
            "Pass the rows that the tree was fitted on, in the same order."
        )


def _completed(
    data: Any, tree: Tree, metric: Metric | None, given: dict[str, Any]
) -> tuple[Metric | None, dict[str, Any]]:
    """Fill in, from the tree, the settings that the caller left open."""
    given = given | {"platform": given["platform"] or tree.platform}
    if isinstance(data, Dissimilarity):
        return metric, given
    if metric is None and tree.metric != "unspecified":
        with suppress(ValueError):  # only the name of a function is recorded
            metric = known_metric(tree.metric)
    elif metric is None and tree.seeds is not None and data.shape[:1] == data.shape[-1:]:
        metric = "precomputed"
    if metric is None or metric_name(known_metric(metric)) != tree.metric:
        return metric, given
    labels = list(getattr(data, "columns", ()))
    types: dict[str, list[Any]] = {}
    for k, kind in tree.types:
        types.setdefault(kind, []).append(labels[k] if k < len(labels) else k)
    own: dict[str, Any] = {"p": tree.p, "weights": tree.weights, "types": types}
    if given["stand"] is None:
        own["scaling"] = tree.scaling
    return metric, given | {name: own[name] for name in own if given[name] is None}


def _contradiction(
    tree: Tree, distances: Distances, n_jobs: int | None, progress: bool | None
) -> str | None:
    """Say how the distances contradict the tree, if they do."""
    checksum = vars(tree).get("_checksum")
    if checksum is not None and checksum == distances.checksum():
        return None
    if not tree.method.startswith("diana"):
        return _wrong_pair(tree, distances)
    # On tied data no few distances tell two tables apart, so the tree is built again.
    median = tree.method == "diana-median"
    own = fit_median(distances, n_jobs) if median else fit(distances, n_jobs, progress)
    tolerance = _ROUNDING * own.height.max()
    if np.array_equal(tree.order, own.order):
        same = bool((np.abs(tree.height - own.height) <= tolerance).all())
    else:  # its branches may have been turned round
        same = first_fork(own, tree, 2 * tolerance) is None
    return None if same else _wrong_pair(tree, distances) or "the data splits in other places"


def _wrong_pair(tree: Tree, distances: Distances) -> str | None:
    """Check the merges of two rows, or of two sets of identical rows, against their distance."""
    member, size, height = list(range(tree.n)), [1.0] * tree.n, [0.0] * tree.n
    pairs = []
    for left, right, level, count in tree.linkage().tolist():
        a, b = int(left), int(right)
        if height[a] == height[b] == 0:
            pairs.append((level, member[a], member[b], 2 * size[a] * size[b] / count))
        member.append(member[a])
        size.append(count)
        height.append(level)
    heights, first, second, ward = np.array(pairs[:: -1 - len(pairs) // _CHECKED_PAIRS]).T
    found = distances.block(first.astype(np.intp), second.astype(np.intp)).diagonal()
    # Ward's two methods weigh the distance by the sizes.
    errors = np.abs(found * ward ** np.array([[0], [0.5], [1]]) - heights).min(axis=0)
    if (fits := errors <= _ROUNDING * (heights + _ROUNDING * tree.height.max())).all():
        return None
    at = np.argmin(fits)
    return (
        f"rows {place(first[at], distances.names)} and {place(second[at], distances.names)} are "
        f"{heights[at]:.7g} apart in the tree, but {found[at]:.7g} in the data"
    )
