"""The audited data, and the distances that each recipe makes of it."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from pydiana._audit.arithmetic import correlation_distances, scale
from pydiana._audit.recipes import CORRELATIONS, METHODS, SCALINGS, Recipe
from pydiana._dissimilarity import Distances, Measure, as_distances, dist
from pydiana._input import Dissimilarity
from pydiana._runtime import Doubles, Indices

MATRIX_ROWS = 5000  # beyond it, recipes that need every distance stored are left out
_ALL_RIVALS_ROWS = 1000
_CORRELATION_CELLS = 1e8  # pairs of rows times terms in each: a fraction of a second


@dataclass(frozen=True, eq=False)
class Variable:
    """A column as R's ``data.matrix`` would hold it: categories are codes from 1."""

    name: str
    values: Doubles
    kind: str = "numeric"  # or "ordered", "factor", "asymm": how Gower's coefficient takes it
    weight: float = 1.0  # in Gower's coefficient


@dataclass(frozen=True, eq=False)
class Study:
    """A table, or the dissimilarities that stand in for one."""

    n: int
    names: tuple[str, ...] | None
    variables: tuple[Variable, ...] = ()
    dissimilarity: Dissimilarity | None = None
    # Columns that only identify the rows, by `Recipe.left_in`.
    identifiers: dict[str, Variable] = field(default_factory=dict)
    has_row_numbers: bool = False  # whether the input itself held them

    @property
    def mixed(self) -> bool:
        return any(variable.kind != "numeric" for variable in self.variables)

    def positions(self, recipe: Recipe) -> list[int]:
        """Return the positions of a recipe's columns, where an identifier counts as the last."""
        positions = list(range(len(self.variables)))
        if recipe.left_in:
            positions.insert(0, len(positions))
        if recipe.categories == "dropped":
            categorical = {k for k, each in enumerate(self.variables) if each.kind != "numeric"}
            return [k for k in positions if k not in categorical]
        return positions

    def columns(self, recipe: Recipe) -> list[Variable]:
        """Return the columns that a recipe clusters."""
        extra = [self.identifiers[recipe.left_in]] if recipe.left_in else []
        known = [*self.variables, *extra]
        columns = [known[k] for k in self.positions(recipe)]
        if recipe.categories == "codes":
            return [replace(column, kind="numeric") for column in columns]
        return columns

    def distances(self, recipe: Recipe, order: Indices | None = None) -> Distances:
        """Return a recipe's distances among the rows, which are first put in `order`."""
        if self.dissimilarity is not None:
            given = as_distances(self.dissimilarity, n_jobs=1)
            return given if order is None else given.subset(order)
        columns = self.columns(recipe)
        values = np.column_stack([column.values for column in columns])
        if order is not None:
            values = values[order]
        if recipe.metric == "gower":
            types = {
                kind: [k for k, column in enumerate(columns) if column.kind == kind]
                for kind in ("factor", "asymm")
            }
            # R rescales a flag that is always set to 0, and so takes it for absent.
            values[:, types["asymm"]] -= np.fmin.reduce(values[:, types["asymm"]])
            weights = [column.weight for column in columns]
            return as_distances(values, Measure("gower", weights=weights), types)
        if recipe.scaling != "none":
            values = scale(values, recipe.scaling)
        if recipe.metric in CORRELATIONS:
            stored = Dissimilarity(correlation_distances(values, recipe.metric))
        elif recipe.by_dist:
            stored = dist(values, recipe.metric, n_jobs=1)
        else:
            return as_distances(values, Measure(recipe.metric))
        return as_distances(stored, n_jobs=1)

    def recipes(self) -> list[Recipe]:
        """List the DIANA recipes worth trying. Each gives other distances."""
        if self.dissimilarity is not None:
            return [Recipe("precomputed")]
        treatments: list[str | None] = ["codes"] if self.mixed else [None]
        if self.mixed and any(variable.kind == "numeric" for variable in self.variables):
            treatments.insert(0, "dropped")
        identifiers = [None, *self.identifiers]
        found = [Recipe("gower", left_in=left_in) for left_in in identifiers if self.mixed]
        for categories, left_in in itertools.product(treatments, identifiers):
            found += self._measures(Recipe(categories=categories, left_in=left_in))
        return sorted(found, key=Recipe.rank)

    def _measures(self, base: Recipe) -> Iterator[Recipe]:
        values = np.column_stack([column.values for column in self.columns(base)])
        p, complete = values.shape[1], not np.isnan(values).any()
        storable = self.n <= MATRIX_ROWS
        yield replace(base, metric="gower")
        for scaling in SCALINGS:
            for metric in ("euclidean", "manhattan", "maximum", "canberra"):
                yield replace(base, metric=metric, scaling=scaling)
            if storable and not complete:
                for metric in ("euclidean", "manhattan"):
                    yield replace(base, metric=metric, scaling=scaling, by_dist=True)
        if base.left_in:
            return
        if (values == 0).any():
            yield replace(base, metric="binary")
        if not (storable and complete and p > 2) or base.categories == "codes":
            return
        for metric in CORRELATIONS:
            terms = p * (p - 1) / 2 if metric == "kendall" else p
            if self.n**2 / 2 * terms <= _CORRELATION_CELLS:
                yield replace(base, metric=metric)
                yield replace(base, metric=metric, scaling="zscore")

    def rivals(self, recipe: Recipe, stated: bool) -> list[str]:
        """List the methods besides DIANA to try on a recipe's distances, if those are usual."""
        usual = recipe.metric in ("euclidean", "manhattan", "gower", "pearson", "precomputed")
        if self.n <= _ALL_RIVALS_ROWS:
            usual &= not recipe.left_in or (
                recipe.left_in == "row_numbers" and self.has_row_numbers
            )
        else:  # together they take thirty times as long as DIANA
            plain = not recipe.left_in and not recipe.by_dist
            usual &= plain and (recipe.metric == "euclidean" or recipe.scaling == "none")
        return list(METHODS)[1:] if (usual or stated) and self.n <= MATRIX_ROWS else []
