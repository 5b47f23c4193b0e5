"""Cluster one input by either method, and say how the number of clusters was settled."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pydiana._analysis import Choice, choose_k, percent
from pydiana._dissimilarity import Distances, Weights, as_distances, as_measure
from pydiana._divisive import fit
from pydiana._input import Dissimilarity, Types, as_table
from pydiana._runtime import Indices, listing, place, warn
from pydiana._tree import Nesting, Tree

_DOMINANT_SHARE = 0.9


@dataclass(frozen=True, kw_only=True)
class Segmentation:
    """The labels, what they were made from, and how their number was settled."""

    labels: Indices
    names: tuple[str, ...] | None
    method: str  # in words, with its settings
    reason: str  # why this many clusters
    data: Any  # a DataFrame or a Dissimilarity
    distances: Distances | None  # None for a network
    types: Types | None = None
    weights: Weights | None = None
    tree: Tree | None = None  # DIANA only, as are the next two
    nesting: Nesting = "r"
    choice: Choice | None = None  # if it picked k
    model: Any = None  # spectral only

    @property
    def sizes(self) -> Indices:
        return np.bincount(self.labels)

    @property
    def k(self) -> int:
        return int(self.labels.max()) + 1

    @property
    def nesting_note(self) -> str | None:
        """Say so if R's nesting and the real splits give different clusters at this k."""
        if self.tree is None:
            return None
        other = self.tree.cut(self.k, nesting="splits" if self.nesting == "r" else "r")
        if np.array_equal(other, self.labels):
            return None
        ours, theirs = ("R's", "the real splits")[:: 1 if self.nesting == "r" else -1]
        return (
            f"At k = {self.k}, R's nesting differs from the splits that DIANA really made: a "
            "cluster has its parent's diameter, and R's cutree opens the two in the wrong order. "
            f"These clusters are {ours}. For {theirs}, with sizes "
            f"{listing(np.bincount(other).tolist(), 50)}, use --nesting "
            f"{'splits' if self.nesting == 'r' else 'r'}."
        )


def by_diana(
    data: Any,
    k: int | None,
    height: float | None,
    *,
    metric: str | None,
    stand: bool,
    types: Types | None,
    weights: Weights | None,
    nesting: Nesting,
    n_jobs: int | None,
) -> Segmentation:
    """Cut the DIANA tree into `k` clusters or at `height`; with neither, choose k."""
    distances = as_distances(data, as_measure(metric, stand, weights=weights), types, n_jobs)
    _require_rows(k, distances.n)
    if k is None and height is None and distances.n == 2:
        raise ValueError("Choosing k needs at least 3 rows, but there are 2. Give -k 1 or -k 2.")
    tree, choice = fit(distances, n_jobs), None
    _warn_of_dominant_column(distances)
    if k is None and height is None:
        choice = choose_k(distances, tree=tree, nesting=nesting, n_jobs=n_jobs)
        labels, reason = choice.labels, choice.reason
    else:
        labels = tree.cut(k, height=height, nesting=nesting)
        reason = _as_asked(k) if k else f"The tree is cut at height {height:g}, as asked."
    if labels.max() > np.count_nonzero(tree.height):
        warn(
            f"Only {np.count_nonzero(tree.height) + 1:,} of the rows are distinct, so "
            f"{labels.max() + 1:,} clusters must part identical rows. Ask for fewer."
        )
    given = isinstance(data, Dissimilarity)
    measure = "the given" if given else "Gower" if tree.metric == "gower" else tree.metric
    return Segmentation(
        labels=labels,
        names=tree.names,
        method=f"DIANA on {measure} distances{' of standardised columns' * tree.stand}",
        reason=reason,
        data=data,
        distances=distances,
        types=types,
        weights=weights,
        tree=tree,
        nesting=nesting,
        choice=choice,
    )


def by_spectral(data: Any, k: int | None, types: Types | None, **settings: Any) -> Segmentation:
    """Fit `ApolloniusSpectral` with `settings`; without `k`, the eigengap chooses it."""
    from pydiana._estimators import ApolloniusSpectral
    from pydiana._spectral import scale_features

    if isinstance(data, Dissimilarity):
        raise ValueError(
            "The input is distances, but the spectral method needs a table of numbers, or "
            "similarities with --affinity precomputed. Use --method diana."
        )
    values, names, schema, _ = as_table(data, types)
    unusable = [
        at for at, each in schema.special.items() if each.kind not in ("numeric", "logical")
    ]
    if unusable:
        raise ValueError(
            "The spectral method needs plain numbers, which column "
            f"{listing([place(at, schema.labels) for at in unusable])} does not hold. "
            "Leave it out with --drop, or use --method diana."
        )
    _require_rows(k, len(values))
    model = ApolloniusSpectral(k or "auto", **settings).fit(data)
    found = model.n_clusters_
    model.set_params(n_clusters=found)  # refits for stability must not choose again
    network = model.affinity == "precomputed"
    scaled = None if network else scale_features(values, model.scaling, None)
    graph = f"{model.affinity} edges, {model.n_neighbors} neighbours, {model.scaling} scaling"
    gap = (
        f"k = {found} has the largest eigengap of k = 2 to {model.max_clusters}: the graph's "
        f"eigenvalues rise by the largest factor after the first {found}."
    )
    _, firsts, codes = np.unique(model.labels_, return_index=True, return_inverse=True)
    model.labels_ = np.argsort(np.argsort(firsts))[codes]  # by first appearance, as for DIANA
    return Segmentation(
        labels=model.labels_,
        names=names,
        method=f"Spectral clustering ({'the given affinities' if network else graph})",
        reason=_as_asked(k) if k else gap,
        data=data,
        distances=None if network else as_distances(scaled),
        model=model,
    )


def _as_asked(k: int) -> str:
    return f"k = {k}, as asked."


def _require_rows(k: int | None, n: int) -> None:
    """Refuse at once what the cut would refuse after a long fit."""
    if k is not None and k > n:
        raise ValueError(f"Cannot cut {n:,} rows into {k:,} clusters. Give -k from 1 to {n:,}.")


def _warn_of_dominant_column(distances: Distances) -> None:
    points, encoding = distances.source.points, distances.encoding
    unscaled = (
        distances.metric in ("euclidean", "manhattan")
        and distances.settings.get("scaling") == "none"
    )
    if encoding is None or not unscaled or points.shape[1] < 3:
        return
    with np.errstate(all="ignore"):
        means = np.nansum(points, axis=0) / np.isfinite(points).sum(axis=0)
        spread = np.nansum((points - means) ** 2, axis=0)
        share = spread.max() / spread.sum()
    if share > _DOMINANT_SHARE:
        warn(
            f"Column {place(spread.argmax(), encoding.schema.labels)} holds {percent(share)} of "
            "the variance, so it all but decides the clusters. To weigh the columns equally, "
            "use --stand."
        )
