"""One input with its settings, and how pydiana's answer to it is compared with R's."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from pydiana._dissimilarity import CORRELATIONS, Distances, Weights, daisy, dist
from pydiana._divisive import diana
from pydiana._input import Dissimilarity, Types, as_input, object_count
from pydiana._recipe import Recipe, distances_by, selected, tree_by
from pydiana._runtime import sha256
from pydiana._tree import Tree, compare_trees, first_difference

Route = Literal["diana", "precomputed", "daisy", "dist", "cor", "recipe"]
Status = Literal["agrees", "differs", "both refuse", "R failed"]

CORRELATION_TOLERANCE = 1e-12
_CALLS = {
    "precomputed": "diana(d)",
    **dict.fromkeys(("diana", "euclidean", "manhattan"), "diana({})"),
    "gower": "daisy({})",
    **dict.fromkeys(("cor", *CORRELATIONS), "1 - cor({})"),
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
    seed: int | None = None
    recipe: Recipe | None = None

    @property
    def settings(self) -> str:
        if recipe := self.recipe:
            scaling = [recipe.scaling] * (recipe.scaling != "none")
            options = [recipe.metric, *scaling, *["weights"] * bool(recipe.weights), *recipe.steps]
            return _CALLS.get(recipe.metric, "dist({})").format(", ".join(options))
        options = [self.metric] + ["stand"] * self.stand + list(self.types)
        options += ["weights"] * (self.weights is not None)
        options += [f"p = {self.power:g}"] * (self.metric == "minkowski")
        return _CALLS.get(self.via, self.via + "({})").format(", ".join(options))

    def numbers(self) -> np.ndarray:
        """Return the input as doubles, with categories as their codes from 0."""
        return (
            self.data.condensed()
            if isinstance(self.data, Distances)
            else as_input(self.data).values
        )

    def dissimilarity(self) -> Dissimilarity | None:
        """Return pydiana's dissimilarities, on the routes where R computes its own."""
        if self.recipe:
            return Dissimilarity(self._distances().condensed())
        if self.via == "daisy":
            return daisy(
                self.data, self.metric, stand=self.stand, types=self.types, weights=self.weights
            )
        return (
            dist(self.data, self.metric, p=self.power if self.metric == "minkowski" else None)
            if self.via in ("dist", "cor")
            else None
        )

    def tree(self, dissimilarity: Dissimilarity | None) -> Tree:
        """Fit straight from the data, with no matrix, wherever that means the same in R."""
        if self.recipe:
            return tree_by(self._distances(), self.recipe, None)
        if self.via == "precomputed":
            return diana(self.data)
        if self.via == "diana":
            return diana(self.data, self.metric, stand=self.stand, types=self.types)
        if self.metric in ("euclidean", "manhattan", "minkowski"):
            return diana(dissimilarity)
        return diana(self.data, self.metric, types=self.types, weights=self.weights)

    def _distances(self) -> Distances:
        assert self.recipe
        return distances_by(selected(self.data, self.recipe), self.recipe, None)


@dataclass(frozen=True)
class CaseResult:
    name: str
    settings: str
    rows: int
    seed: int | None
    sha256: str  # of the input as little-endian doubles, row by row
    status: Status
    fields: Mapping[str, str | None]  # the first difference, or None where equal
    seconds: float
    r_seconds: float | None
    note: str = ""


def judge(case: Case, answer: Mapping[str, Any]) -> CaseResult:
    """Run pydiana on a case and compare with R's `answer`, or with its "failure" to give one."""
    started = time.perf_counter()
    dissimilarity = case.dissimilarity()
    try:
        tree, refusal = case.tree(dissimilarity), ""
    except ValueError as error:
        tree, refusal = None, str(error)
    seconds = time.perf_counter() - started

    fields: dict[str, str | None] = {}
    status: Status
    if "failure" in answer:
        status, note = "R failed", answer["failure"]
    else:
        status, note = "agrees", ""
        if dissimilarity is not None and "dissimilarity" in answer:
            rounded = case.via == "cor"
            fields["correlation" if rounded else "dissimilarity"] = first_difference(
                dissimilarity.values, answer["dissimilarity"], rounded * CORRELATION_TOLERANCE
            )
        if tree is not None and "refusal" not in answer:
            fields |= compare_trees(tree, answer)
        else:
            status = "both refuse" if tree is None and "refusal" in answer else "differs"
            note = (
                f"pydiana: {refusal or 'gave a tree.'} R: {answer.get('refusal', 'gave a tree.')}"
            )
        if any(fields.values()):
            status = "differs"

    numbers = case.numbers()
    rows = object_count(numbers.size) if numbers.ndim == 1 else len(numbers)
    return CaseResult(
        case.name,
        case.settings,
        tree.n if tree else rows,
        case.seed,
        sha256(numbers),
        status,
        fields,
        round(seconds, 6),
        round(answer["seconds"], 6) if "seconds" in answer else None,
        note,
    )
