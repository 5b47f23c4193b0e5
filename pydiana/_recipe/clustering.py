"""Run a recipe from the table to the labels, and say how the number of clusters was settled."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pydiana._analysis import Choice, compare_cuts
from pydiana._dissimilarity import Distances, Measure, distances_in
from pydiana._input import Table
from pydiana._recipe.fitting import distances_by, tree_by
from pydiana._recipe.recipe import SCALING_WORDS, Recipe
from pydiana._recipe.selection import after_selection, selected
from pydiana._recipe.transformation import transformed
from pydiana._runtime import Indices, listing
from pydiana._tree import Tree, by_first_appearance


@dataclass(frozen=True, kw_only=True)
class Clustering:
    """The labels, what they were made from, and how their number was settled."""

    recipe: Recipe
    data: Table | Distances  # the rows and columns that the recipe selected
    distances: Distances | None  # None for a network
    labels: Indices
    method: str  # in words, with its settings
    reason: str  # why this many clusters
    tree: Tree | None = None  # DIANA only, as is the next
    choice: Choice | None = None  # if it picked k
    model: Any = None  # spectral only, as is the next
    features: Table | Distances | None = None  # what the model was given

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
        other = self.tree.cut(self.k, nesting="splits" if self.recipe.nesting == "r" else "r")
        if np.array_equal(other, self.labels):
            return None
        ours, theirs = ("R's", "the real splits")[:: 1 if self.recipe.nesting == "r" else -1]
        return (
            f"At k = {self.k}, R's nesting differs from the splits that DIANA really made: a "
            "cluster has its parent's diameter, and R's cutree opens the two in the wrong order. "
            f"These clusters are {ours}. For {theirs}, with sizes "
            f"{listing(np.bincount(other).tolist(), 50)}, use --nesting "
            f"{'splits' if self.recipe.nesting == 'r' else 'r'}."
        )


def cluster_by(data: Table | Distances, recipe: Recipe, n_jobs: int | None) -> Clustering:
    """Run every step of a recipe."""
    data = selected(data, recipe)
    if recipe.k is not None and recipe.k > data.n:  # the cut would refuse it after a long fit
        raise ValueError(
            f"Cannot cut {data.n:,} rows into {recipe.k:,} clusters. Give -k from 1 to {data.n:,}."
        )
    return (_by_spectral if recipe.method == "spectral" else _by_tree)(data, recipe, n_jobs)


def _by_tree(data: Table | Distances, recipe: Recipe, n_jobs: int | None) -> Clustering:
    k, height, nesting = recipe.k, recipe.height, recipe.nesting
    distances = distances_by(data, recipe, n_jobs)
    if k is None and height is None and data.n == 2:
        raise ValueError("Choosing k needs at least 3 rows, but there are 2. Give -k 1 or -k 2.")
    tree, choice = tree_by(distances, recipe, n_jobs, None), None
    if k is None and height is None:
        choice = compare_cuts(distances, tree, None, nesting, n_jobs)
        labels, reason = choice.labels, choice.reason
    else:
        labels = tree.cut(k, height=height, nesting=nesting)
        reason = f"k = {k}, as asked." if k else f"The tree is cut at height {height:g}, as asked."
    metric = _metric_words(recipe.metric, recipe.p)
    scaling = {"none": "", "stand": " of standardised columns"}.get(
        recipe.scaling, f" after {SCALING_WORDS[recipe.scaling]}"
    )
    return Clustering(
        recipe=recipe,
        data=data,
        distances=distances,
        labels=labels,
        method=", ".join([f"DIANA on {metric} distances{scaling}", *recipe.steps]),
        reason=reason,
        tree=tree,
        choice=choice,
    )


def _metric_words(metric: str, p: float | None) -> str:
    words = {"precomputed": "the given", "gower": "Gower"}.get(metric, metric)
    return words if p is None else f"{words} (p = {p:g})"


def _by_spectral(data: Table | Distances, recipe: Recipe, n_jobs: int | None) -> Clustering:
    from pydiana._estimators import ApolloniusSpectral
    from pydiana._spectral import scale_features, scaling_for

    features = data
    weights: Any = None
    if isinstance(data, Table):
        features = transformed(data, after_selection(recipe))
        weights = recipe.weights and [dict(recipe.weights).get(c, 1) for c in data.schema.headings]
    # The estimator has its own defaults, which a metric in `recipe.spectral` overrides.
    metric = None if recipe.metric in ("euclidean", "gower", "precomputed") else recipe.metric
    model = ApolloniusSpectral(
        recipe.k or "auto", metric=metric, p=recipe.p, weights=weights or None, n_jobs=n_jobs
    ).set_params(**dict(recipe.spectral))
    found = model.fit(features).n_clusters_
    model.set_params(n_clusters=found)  # refits for stability must not choose again
    model.labels_ = by_first_appearance(model.labels_)
    distances, graph = None, "the given affinities"
    if model.affinity != "precomputed":
        metric = model.effective_metric_
        if isinstance(features, Table):
            measure = Measure(metric, p=model.p, weights=model.weights)
            distances = distances_in(features, scale_features(features, measure, model.scaling))
        else:
            distances = features
        graph = f"{model.affinity} edges, {model.n_neighbors} neighbours"
        if metric != "euclidean":
            graph += f" by {_metric_words(metric, recipe.p)} distances"
        if (scaling := scaling_for(metric, model.scaling)) != "none":
            graph += f", {model.scaling if model.scaling == 'standard' else scaling} scaling"
    gap = (
        f"k = {found} has the largest eigengap of k = 2 to {model.max_clusters}: the graph's "
        f"eigenvalues rise by the largest factor after the first {found}."
    )
    return Clustering(
        recipe=recipe,
        data=data,
        distances=distances,
        labels=model.labels_,
        method=", ".join([f"Spectral clustering ({graph})", *recipe.steps]),
        reason=f"k = {recipe.k}, as asked." if recipe.k else gap,
        model=model,
        features=features,
    )
