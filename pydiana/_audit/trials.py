"""Run recipes against a claim. Tasks are picklable, so any joblib backend can spread them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from pydiana._analysis import silhouettes
from pydiana._audit.candidates import Candidates
from pydiana._audit.claim import Claim, Judgement
from pydiana._dissimilarity import Distances
from pydiana._input import Table, row_numbers
from pydiana._recipe import Recipe, distances_by, selected, tree_by
from pydiana._runtime import Doubles, Indices, joblib_map
from pydiana._tree import Hierarchy, Partition, Tree

_SAFE_TO_SQUARE = 1e140  # even times the sizes of clusters, as in Ward's method


class Trial(NamedTuple):
    recipe: Recipe
    judgement: Judgement
    order: Indices | None = None
    tree: Tree | None = None  # kept, with its silhouette, to tell the matches apart
    silhouette: float | None = None


@dataclass(frozen=True, eq=False)
class Run:
    """A recipe's tree. Its leaves are the data's rows, whatever order they were fitted in."""

    recipe: Recipe
    tree: Tree
    distances: Distances  # among the rows in `order`
    order: Indices | None = None

    def cut(self, k: int) -> Indices:
        return self.tree.cut(k, nesting=self.recipe.nesting)

    def silhouettes(self, cuts: Sequence[Indices]) -> list[float]:
        """Return the mean width of each cut, coarsest first. As in R, k = 1 or n has none."""
        n = self.tree.n
        if not all(0 < labels.max() < n - 1 for labels in cuts):
            return [np.nan] * len(cuts)
        rows = slice(None) if self.order is None else self.order
        partitions = [Partition.of(labels[rows]) for labels in cuts]
        return [widths.mean for widths in silhouettes(self.distances, partitions, 1)]

    def judged(self, claim: Claim) -> Trial:
        return Trial(
            self.recipe, claim.judge(self.tree, self.recipe.nesting, self.silhouettes), self.order
        )


def run(
    recipe: Recipe,
    distances: Distances,
    order: Indices | None = None,
    condensed: Doubles | None = None,
) -> Run:
    """Apply a recipe's method to its distances, which list the rows in `order`."""
    tree = tree_by(distances, recipe, condensed=condensed)
    if order is not None:
        seeds = None if tree.seeds is None else order[tree.seeds]
        tree = replace(tree, order=order[tree.order], seeds=seeds, names=None)
    return Run(recipe, tree, distances, order)


def reordered(chosen: Table | Distances, recipe: Recipe, order: Indices | None) -> Distances:
    """Return a recipe's distances among its selected rows, which are first put in `order`."""
    if order is None:
        return distances_by(chosen, recipe)
    if isinstance(chosen, Distances):
        return distances_by(chosen.subset(order), recipe)
    return distances_by(chosen._replace(values=chosen.values[order], names=None), recipe)


def rerun(data: Table | Distances, recipe: Recipe, order: Indices | None = None) -> Run:
    """Run a recipe from the start."""
    return run(recipe, reordered(selected(data, recipe), recipe, order), order)


def try_recipe(
    candidates: Candidates, claim: Claim, recipe: Recipe, stated: bool
) -> list[Trial] | str:
    """Judge every method and nesting on a recipe's distances, or say why there are none."""
    try:
        first = rerun(candidates.data, recipe)
    except ValueError as error:  # as when two rows have no column in common
        return _reason(candidates.data, recipe) or str(error)
    runs = [first]
    if _nesting_matters(first.tree, claim):
        runs.append(replace(first, recipe=replace(recipe, nesting="splits")))
    if (rivals := candidates.rivals(recipe, stated)) and first.tree.height.max() < _SAFE_TO_SQUARE:
        condensed = first.distances.condensed(n_jobs=1)
        runs += [run(replace(recipe, method=m), first.distances, None, condensed) for m in rivals]

    trials = []
    for each in runs:
        trial = each.judged(claim)
        if trial.judgement.matches:
            k = trial.judgement.k
            width = each.silhouettes([each.cut(k)])[0] if k else None
            trial = trial._replace(tree=each.tree, silhouette=width)
        trials.append(trial)
    return trials


def _reason(data: Table | Distances, recipe: Recipe) -> str | None:
    """Word a refusal again for the report, which counts unnamed rows from 1."""
    if data.names is None and isinstance(data, Table):
        try:
            rerun(data._replace(names=row_numbers(data.n)), recipe)
        except ValueError as error:
            return str(error)
    return None


def _nesting_matters(tree: Tree, claim: Claim) -> bool:
    if claim.tree:
        return not np.array_equal(Hierarchy.of(tree).joins, Hierarchy.of(tree, "splits").joins)
    return claim.needs_a_cut and any(
        not np.array_equal(tree.cut(k), tree.cut(k, nesting="splits")) for k in claim.cuts(tree.n)
    )


class Workers(NamedTuple):
    n_jobs: int | None
    progress: bool | None

    def map(self, title: str, task: Callable[..., Any], arguments: Sequence[tuple]) -> list[Any]:
        """Call `task` with each tuple of arguments, through joblib."""
        return joblib_map(partial(_call, task), arguments, *self, title)


def _call(task: Callable[..., Any], arguments: tuple) -> Any:
    return task(*arguments)
