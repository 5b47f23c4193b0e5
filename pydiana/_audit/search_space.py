"""Every combination of a few variations, plainest first, with what each would cost to run."""

import heapq
import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from pydiana._audit import variations
from pydiana._audit.claim_as_read import ClaimAsRead
from pydiana._audit.variations import MOST_STEPS, NO_STEP, Variation
from pydiana._dissimilarity import CORRELATIONS, Distances
from pydiana._input import Table
from pydiana._recipe import METHOD_WORDS, Recipe, cell_texts, column_names, kept_columns, kept_rows

MATRIX_ROWS = 5000  # beyond it, recipes that need every distance stored are left out
_DOUBTFUL = 0.5  # more, for clustering a column that may be no measurement
_PARTIAL = 2.0  # more, for rows that were clustered and then not reported
# Time per pair of rows and column, in units of the Euclidean distance's.
_SLOWER = {"euclidean": 1, "manhattan": 1, "cosine": 1, "minkowski": 90, "kendall": 2}


class Family(NamedTuple):
    """The recipes that differ only in which columns, or which level, they choose."""

    cost: float
    words: str
    recipes: Iterable[Recipe]
    work: float  # an estimate of the microseconds that all of them take on one core


class SearchSpace:
    """The variations on a stated recipe that the claim can be about.

    `bases` is that recipe without and with any columns that may be no measurements.
    """

    def __init__(
        self,
        data: Table | Distances,
        bases: Sequence[Recipe],
        claim: ClaimAsRead,
        metrics: Sequence[str] = (),
        identifiers: Sequence[str] = (),
        has_row_numbers: bool = False,
        other_platforms: Sequence[str] = (),
    ) -> None:
        base, self.other_platforms = bases[-1], other_platforms
        self.data, self.base, self.claim = data, base, claim
        self.identifiers, self.has_row_numbers = identifiers, has_row_numbers
        self._metrics = variations.metrics(data, base, metrics)
        self._scalings = variations.scalings(data, base)
        self._gaps = isinstance(data, Table) and bool(np.isnan(data.values).any())
        later = [
            variations.transforms(data, base),
            variations.methods(),
            variations.slips(data, base, identifiers, has_row_numbers)
            + variations.factors(data, base)
            + variations.platforms(other_platforms),
            self._metrics,
            self._scalings,
        ]
        rows = variations.rows(data, base)
        if not claim.by_position:  # a list of labels that is a little short is more likely cut off
            rows += variations.outliers_dropped(data, base, claim.count)
        columns = [
            choice._replace(cost=choice.cost + _DOUBTFUL * at)
            for at, each in enumerate(bases)
            for choice in variations.columns(data, each)
        ]
        self._grids = []
        for turn in variations.transpositions(data, base):
            if turn.options[0].get("transpose", base.transpose):
                numeric = [each for each in columns if "categories " not in each.words]
                axes = [rows, self._fitting([*numeric, *self._listed_columns()], turn)]
            else:
                axes = [self._fitting([*rows, *self._listed_rows()], turn), columns]
            if all(axes):
                self._grids.append(
                    [sorted(each, key=lambda v: v.cost) for each in ([turn], *axes, *later)]
                )

    def __bool__(self) -> bool:
        return bool(self._grids)

    def families(self) -> Iterator[Family]:
        """Yield the families by rising cost."""
        waiting = [
            (sum(axis[0].cost for axis in grid), at, (0,) * len(grid), 0)
            for at, grid in enumerate(self._grids)
        ]
        heapq.heapify(waiting)
        while waiting:
            cost, at, chosen, last = heapq.heappop(waiting)
            grid = self._grids[at]
            parts = [axis[index] for axis, index in zip(grid, chosen, strict=True)]
            if sum(part.steps for part in parts[:last]) > MOST_STEPS:
                continue
            for axis in range(last, len(grid)):
                if chosen[axis] + 1 < len(grid[axis]):
                    more = grid[axis][chosen[axis] + 1].cost - parts[axis].cost
                    following = (*chosen[:axis], chosen[axis] + 1, *chosen[axis + 1 :])
                    heapq.heappush(waiting, (cost + more, at, following, axis))
            if sum(part.steps for part in parts) <= MOST_STEPS and (
                family := self._family(cost, parts)
            ):
                yield family

    def alternatives(self, recipe: Recipe) -> list[Recipe]:
        """List a recipe under each other metric, scaling or method, which may give the same."""
        pairs = sorted(
            itertools.product(self._metrics, self._scalings),
            key=lambda pair: pair[0].cost + pair[1].cost,
        )
        found = (
            replace(recipe, **metric.options[0], **scaling.options[0]) for metric, scaling in pairs
        )
        rivals = METHOD_WORDS if recipe.method != "diana" else ()
        others = (*found, *(replace(recipe, method=method) for method in rivals))
        elsewhere = self.elsewhere(recipe) if recipe.platform != self.base.platform else []
        return [*elsewhere, *filter(self._is_useful, others)]

    def elsewhere(self, recipe: Recipe) -> list[Recipe]:
        """List a recipe on each other platform, if the platform can matter to it."""
        rounds = recipe.metric in ("euclidean", "pearson", "gower") or recipe.method != "diana"
        matters = rounds or recipe.scaling not in ("none", "minmax")
        return [replace(recipe, platform=name) for name in self.other_platforms if matters]

    def work(self, recipe: Recipe) -> float:
        """Estimate a recipe's microseconds. It depends on the sizes alone, never on a clock."""
        data = self.data
        n, p = data.n, len(kept_columns(data, recipe)) if isinstance(data, Table) else 16
        n, p = (p, n) if recipe.transpose else (n, p)
        slower = _SLOWER.get(recipe.metric, 3) * (
            3 if self._gaps and not recipe.complete_rows else 1
        )
        if recipe.metric in CORRELATIONS and self._gaps and not recipe.complete_rows:
            slower = 100
        terms = p + p * p / 50 * (recipe.metric == "kendall")
        per_pair = (
            (terms + 8) * slower + 40 * (recipe.power != 1) + 150 * (recipe.method != "diana")
        )
        per_pair += n * recipe.distances_as_data
        fit = 300 + n * (0.9 + 0.03 * p) + 9e-5 * n * n * per_pair
        figures = self.claim.figures
        if figures.dc is None and self.claim.count is None:  # nothing cheaper rules a recipe out
            fit *= 1 + 3 * (figures.silhouette is not None) + (figures.cophenetic is not None)
        return fit + 0.03 * data.n * p

    def _family(self, cost: float, parts: list[Variation]) -> Family | None:
        def recipe(options: Sequence[Mapping[str, Any]]) -> Recipe:
            found = replace(
                self.base, **{name: option[name] for option in options for name in option}
            )
            if found.left_in != "identifiers":
                return found
            return replace(
                found, drop=tuple(each for each in found.drop if each != self.identifiers[0])
            )

        typical = recipe([part.options[len(part.options) // 2] for part in parts])
        keeps_categories = parts[2].words.endswith("categories kept")
        if (keeps_categories and typical.metric != "gower") or not self._is_useful(typical):
            return None
        count = math.prod(len(part.options) for part in parts)
        recipes = map(recipe, itertools.product(*(part.options for part in parts)))
        words = ", ".join(part.words for part in (*parts[-2:], *parts[:-2]) if part.words)
        return Family(round(cost, 9), words, recipes, count * self.work(typical))

    def _is_useful(self, recipe: Recipe) -> bool:
        """Leave out what cannot be computed, and what only repeats a plainer recipe."""
        metric, scaling = recipe.metric, recipe.scaling
        first = recipe.transpose == "scaled"
        if scaling == "none" and first:
            return False
        if scaling != "none" and not first:
            if metric in ("gower", "binary") or (
                metric in ("bray", "ruzicka") and scaling != "minmax"
            ):
                return False
            if metric in (*CORRELATIONS, "cosine") and scaling not in ("zscore", self.base.scaling):
                return False
        if recipe.transform and scaling == "none" and metric in ("binary", "spearman", "kendall"):
            return recipe.transform == self.base.transform
        if recipe.by_dist and (metric not in ("euclidean", "manhattan") or recipe.complete_rows):
            return False
        if recipe.platform != self.base.platform and metric not in ("euclidean", "manhattan"):
            return False  # the rarer ones are tried there only if they come near
        if recipe.platform != self.base.platform and not self.elsewhere(recipe):
            return False
        if recipe.method != "diana" and recipe.nesting != "r":
            return False
        if recipe.transpose and (recipe.left_in or recipe.factors or recipe.distances_as_data):
            return False
        if recipe.factors and (metric != "gower" or recipe.categories == "codes"):
            return False
        if recipe.distances_as_data and (recipe.method != "diana" or recipe.power != 1):
            return False
        stores = recipe.method != "diana" or recipe.power != 1
        return not (stores and self.data.n > MATRIX_ROWS and not recipe.transpose)

    def _fitting(self, choices: list[Variation], turn: Variation) -> list[Variation]:
        """Keep the options that leave the objects which the claim is about."""
        if self.claim.count is None:
            return choices
        kept = []
        for choice in choices:
            whole: list[Mapping[str, Any]] = []
            partial: list[Mapping[str, Any]] = []
            for option in choice.options:
                recipe = replace(self.base, **turn.options[0], **option)
                covered = self._covers(recipe)
                if covered is not None:
                    (whole if covered else partial).append(option)
            kept += [choice._replace(options=whole)] * bool(whole)
            if partial and (choice is NO_STEP or len(choice.options) < 50):
                kept.append(choice._replace(cost=choice.cost + _PARTIAL, options=partial))
        return kept

    def _covers(self, recipe: Recipe) -> bool | None:
        """Say whether the claim covers all that a recipe clusters; None if it cannot apply."""
        count = self.claim.count or 0
        if recipe.transpose and count > self.data.schema.width - len(recipe.drop):  # type: ignore[union-attr]
            return None
        try:
            if recipe.complete_rows is True and not recipe.transpose:  # it depends on the columns
                fewest = len(kept_rows(self.data, replace(recipe, complete_rows="table")))
                most = len(kept_rows(self.data, replace(recipe, complete_rows=False)))
                if fewest <= count <= most:
                    return True
            claim = self.claim.about(self.data, recipe)
        except ValueError:  # too few rows are left
            return True if recipe.complete_rows is True and count < self.data.n else None
        return None if claim is None else claim.covered == claim.n

    def _listed_rows(self) -> list[Variation]:
        """The authors may have chosen just the rows that the claim names, by their own rule."""
        claim, names = self.claim, cell_texts(self.data, None)
        options = []
        for rows in claim.rows[:1] if not claim.by_position or claim.labels is not None else ():
            listed = rows if claim.labels is None else rows[claim.labels >= 0]
            if len(left := np.setdiff1d(kept_rows(self.data, self.base), listed)):
                options.append(
                    {"exclude": (*self.base.exclude, *((None, names[i]) for i in left.tolist()))}
                )
        return [Variation(3.5, "the rows that the claim lists", options)] * bool(options)

    def _listed_columns(self) -> list[Variation]:
        assert isinstance(self.data, Table)
        names, options = column_names(self.data), []
        for columns in self.claim.columns[:1]:
            options.append(
                {"drop": tuple(name for k, name in enumerate(names) if k not in columns)}
            )
        return [Variation(1, "the columns that the claim lists", options)] * bool(options)
