"""`Case`: one input with its settings, and pydiana's answer to it."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from pydiana._agglomerative import hclust
from pydiana._dissimilarity import (
    CORRELATIONS,
    DEFAULT_PLATFORM,
    VEGAN_METRICS,
    Distances,
    Weights,
    daisy,
    dist,
)
from pydiana._divisive import diana
from pydiana._input import Dissimilarity, Table, Types, as_input
from pydiana._recipe import Recipe, distances_by, selected, tree_by
from pydiana._tree import Tree

Route = Literal["diana", "precomputed", "daisy", "dist", "cor", "vegdist", "cosine", "recipe"]

_CALLS = {
    "precomputed": "diana(d)",
    **dict.fromkeys(("diana", "euclidean", "manhattan"), "diana({})"),
    **dict.fromkeys(("daisy", "gower"), "daisy({})"),
    **dict.fromkeys(("cor", *CORRELATIONS), "1 - cor({})"),
    **dict.fromkeys(("vegdist", *VEGAN_METRICS), "vegdist({})"),
    "cosine": "diana(pydiana's {} distances)",
}


@dataclass(frozen=True)
class Case:
    """`via` names the R function that sees the data first; r_reference/answer.R has each.

    By way of a `recipe`, R runs that recipe's R code on the `Table` or `Distances` in `data`.
    """

    name: str
    data: Any
    via: Route = "diana"
    metric: str = "euclidean"
    stand: bool = False
    types: Types = field(default_factory=dict)
    weights: Weights | None = None
    power: float = 2
    zscore: bool = False
    method: str = "diana"
    seed: int | None = None
    recipe: Recipe | None = None
    platform: str = DEFAULT_PLATFORM

    @property
    def settings(self) -> str:
        if recipe := self.recipe:
            scaling = [recipe.scaling] * (recipe.scaling != "none")
            options = [recipe.metric, *scaling, *["weights"] * bool(recipe.weights), *recipe.steps]
            return _CALLS.get(recipe.metric, "dist({})").format(", ".join(options))
        if self.tree_only:
            return _CALLS["cosine"].format(self.metric)
        options = [self.metric, *["stand"] * self.stand, *["zscore"] * self.zscore, *self.types]
        options += ["weights"] * (self.weights is not None)
        options += [f"p = {self.power:g}"] * (self.metric == "minkowski")
        call = _CALLS.get(self.via, "dist({})").format(", ".join(options))
        return call if self.method == "diana" else f"hclust({call}, {self.method})"

    @property
    def tree_only(self) -> bool:
        """Whether R, which lacks the metric, is handed pydiana's distances."""
        return self.via == "cosine" or (self.via == "precomputed" and self.metric != "euclidean")

    @property
    def needs_vegan(self) -> bool:
        return (self.recipe or self).metric in VEGAN_METRICS

    @property
    def library_functions(self) -> set[str]:
        """The functions of the C library on which its distances depend."""
        kinds = set(self.types)
        if isinstance(self.data, Table):
            kinds |= {column.kind for column in self.data.schema.special.values()}
        used = {"log10": "logratio" in kinds, "pow": (self.recipe or self).metric == "minkowski"}
        if self.recipe:
            used["pow"] |= self.recipe.power not in (1, 2)
            used[self.recipe.transform or ""] = True
        return {name for name, is_used in used.items() if is_used}

    def numbers(self) -> np.ndarray:
        """Return the input as doubles, with categories as their codes from 0."""
        if isinstance(self.data, Distances):
            return self.data.condensed()
        return as_input(self.data).values

    def dissimilarity(self) -> Dissimilarity | None:
        """Return pydiana's dissimilarities, on the routes where R computes its own."""
        if self.recipe:
            return Dissimilarity(self._distances().condensed())
        if self.via in ("diana", "precomputed"):
            return None
        if self.via == "daisy":
            return daisy(self.data, self.metric, **self._arguments)
        return dist(self.data, self.metric, **self._arguments)

    def tree(self, dissimilarity: Dissimilarity | None) -> Tree:
        """Fit straight from the data, with no matrix, wherever that means the same in R."""
        if self.recipe:
            return tree_by(self._distances(), self.recipe, None)
        if self.via == "precomputed":
            return self.tree_of(self.data)
        if self.method != "diana" and self.via != "daisy":
            return hclust(self.data, self.method, self.metric, **self._arguments)
        if dissimilarity and self.metric in ("euclidean", "manhattan"):
            return self.tree_of(dissimilarity)
        return diana(self.data, self.metric, **self._arguments)

    def tree_of(self, dissimilarity: Dissimilarity) -> Tree:
        if self.method == "diana":
            return diana(dissimilarity, platform=self.platform)
        return hclust(dissimilarity, self.method, platform=self.platform)

    @property
    def _arguments(self) -> dict[str, Any]:
        arguments = {
            "scaling": "zscore" if self.zscore else "stand" if self.stand else None,
            "p": self.power if self.metric == "minkowski" else None,
            "types": self.types or None,
            "weights": self.weights,
            "platform": self.platform,
        }
        return {name: value for name, value in arguments.items() if value is not None}

    def _distances(self) -> Distances:
        assert self.recipe
        recipe = replace(self.recipe, platform=self.platform)
        return distances_by(selected(self.data, recipe), recipe, None)
