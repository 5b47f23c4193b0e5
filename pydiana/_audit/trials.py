"""Run recipes against a claim. Tasks are picklable, so any joblib backend can spread them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from pydiana._analysis import dunn_and_cophenetic, silhouettes
from pydiana._audit.claim import Claim, Judgement
from pydiana._audit.claim_as_read import ClaimAsRead
from pydiana._dissimilarity import Distances
from pydiana._input import Table
from pydiana._recipe import Recipe, distances_by, selected, tree_by
from pydiana._runtime import Indices, joblib_map
from pydiana._tree import Partition, Tree


class Trial(NamedTuple):
    recipe: Recipe
    judgement: Judgement
    order: Indices | None = None
    cost: float = 0.0  # how far from plain the recipe is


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

    def cophenetic(self) -> float:
        """Return the correlation of the distances with the heights that separate their rows."""
        tree = self.tree
        if self.order is not None:
            tree = replace(tree, order=np.argsort(self.order)[tree.order], seeds=None)
        return dunn_and_cophenetic(self.distances, tree, [tree.cut(2)], 1, False)[1]

    def judged(self, claim: Claim) -> Trial:
        return Trial(self.recipe, claim.judge(self), self.order)


def run(
    recipe: Recipe,
    distances: Distances,
    order: Indices | None = None,
) -> Run:
    """Apply a recipe's method to its distances, which list the rows in `order`."""
    tree = tree_by(distances, recipe)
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


def try_recipes(
    data: Table | Distances, claim: ClaimAsRead, recipes: Sequence[Recipe]
) -> list[Judgement | str | None]:
    """Judge each recipe; or say why the data rules it out; or None, if the claim does."""
    judged: list[Judgement | str | None] = []
    about: dict[Any, Claim | None] = {}
    for recipe in recipes:
        by_columns = bool(recipe.transpose) or recipe.complete_rows is True
        objects = (
            recipe.exclude,
            recipe.only,
            recipe.first_rows,
            recipe.complete_rows,
            by_columns and (recipe.transpose, recipe.drop, recipe.categories),
        )
        try:
            if objects not in about:
                about[objects] = claim.about(data, recipe)
            placed = about[objects]
            judged.append(placed.judge(rerun(data, recipe)) if placed else None)
        except ValueError as error:  # as when two rows have no column in common
            judged.append(str(error))
    return judged


class Workers(NamedTuple):
    n_jobs: int | None
    progress: bool | None

    def map(self, title: str, task: Callable[..., Any], arguments: Sequence[tuple]) -> list[Any]:
        """Call `task` with each tuple of arguments, through joblib."""
        return joblib_map(partial(_call, task), arguments, *self, title)


def _call(task: Callable[..., Any], arguments: tuple) -> Any:
    return task(*arguments)
