"""A recipe's later steps: from the selected table to its distances, and to the tree."""

from dataclasses import replace

from pydiana._agglomerative import agglomerate
from pydiana._dissimilarity import (
    Distances,
    Measure,
    Style,
    as_precomputed,
    distances_in,
    learn_encoding,
    settled,
)
from pydiana._divisive import fit, fit_no_splinter
from pydiana._input import Dissimilarity, Table, as_table
from pydiana._recipe.recipe import Recipe
from pydiana._recipe.selection import after_selection
from pydiana._recipe.transformation import transformed
from pydiana._tree import Tree


def distances_by(data: Table | Distances, recipe: Recipe, n_jobs: int | None = 1) -> Distances:
    """Return a recipe's distances among the rows that it has `selected`."""
    if isinstance(data, Table):
        recipe = after_selection(recipe)
        table, weights = transformed(data, recipe), None
        if recipe.weights is not None:
            given = dict(recipe.weights)
            weights = [given.get(label, 1.0) for label in table.schema.labels or ()]
        measure = Measure(recipe.metric, recipe.scaling, recipe.p, weights, recipe.platform)
        style: Style = "dist" if recipe.by_dist else "diana"
        data = distances_in(table, learn_encoding(table, settled(table, measure), style))
    if recipe.distances_as_data:
        matrix = as_table(Dissimilarity(data.usable_condensed(n_jobs)).square())
        rows = matrix._replace(names=data.names, first_row=data.first_row)
        return distances_by(rows, Recipe(platform=recipe.platform))
    if recipe.power == 1:
        return data if data.platform == recipe.platform else replace(data, platform=recipe.platform)
    plain = Dissimilarity(data.condensed(n_jobs), data.names, data.metric)
    raised = as_precomputed(plain**recipe.power, n_jobs)
    return replace(raised, first_row=data.first_row, platform=recipe.platform)


def tree_by(
    distances: Distances,
    recipe: Recipe,
    n_jobs: int | None = 1,
    progress: bool | None = False,
) -> Tree:
    """Apply a recipe's method to its distances."""
    if recipe.method == "diana":
        return fit(distances, n_jobs, progress)
    if recipe.method == "no_splinter":
        return fit_no_splinter(distances.usable_condensed(n_jobs), distances.n)
    return agglomerate(distances, recipe.method, n_jobs, progress)
