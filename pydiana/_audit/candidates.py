"""The recipes that are worth trying on a table, and the order in which a match is preferred."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pydiana._dissimilarity import CORRELATIONS, SCALINGS, Distances
from pydiana._input import Column, Table
from pydiana._recipe import METHOD_WORDS, METRIC_WORDS, Recipe, identifying_numbers, selected

MATRIX_ROWS = 5000  # beyond it, recipes that need every distance stored are left out
_ALL_RIVALS_ROWS = 1000
_CORRELATION_CELLS = 1e8  # pairs of rows times terms in each: a fraction of a second
_ALWAYS_PRESENT = Column("symm", ("never", "True"))


@dataclass(frozen=True, eq=False)
class Candidates:
    """The variations on `base`, which says what rows and columns the claim is about."""

    data: Table | Distances
    base: Recipe
    n: int  # the rows that `base` selects
    identifiers: tuple[str, ...] = ()  # columns that `base` drops, and the authors may not have
    has_row_numbers: bool = False  # whether the data's file held them

    def recipes(self) -> list[Recipe]:
        """List the DIANA recipes to try. Each gives other distances."""
        plain = replace(self.base, metric="euclidean", scaling="none", p=None)
        bases = dict.fromkeys(
            replace(plain, transform=transform, power=power)
            for transform in (plain.transform, None)
            for power in (plain.power, 1.0)
        )
        if isinstance(self.data, Distances):
            return [replace(base, metric="precomputed") for base in bases]
        found: list[Recipe] = []
        for base in itertools.chain.from_iterable(map(self._column_choices, bases)):
            schema = selected(self.data, replace(base, left_in=None)).schema
            if not schema.mixed:
                found += self._measures(base)
                continue
            found += self.gowers(replace(base, metric="gower"))
            for categories in ("dropped", "codes")[len(schema.mixed) == schema.width :]:
                found += self._measures(replace(base, categories=categories))
        return sorted(found, key=self.rank)

    def gowers(self, recipe: Recipe) -> list[Recipe]:
        """R takes a flag that is always set for always absent, which amounts to leaving it out."""
        assert isinstance(self.data, Table)
        table = selected(self.data, recipe)
        always = [
            table.schema.labels[k]
            for k, column in table.schema.special.items()
            if column == _ALWAYS_PRESENT
        ]
        return [replace(recipe, drop=(*recipe.drop, *always))] * bool(always) + [recipe]

    def _column_choices(self, base: Recipe) -> Iterator[Recipe]:
        """Vary what is done with the columns that only identify the rows."""
        table = selected(self.data, base)
        steps = np.diff(table.values, axis=0) == 1
        counting = [] if base.transpose else np.flatnonzero(steps.all(axis=0)).tolist()
        yield base
        if counting and len(counting) < table.schema.width:
            yield replace(base, drop=(*base.drop, *(table.schema.labels[k] for k in counting)))
        if not counting:
            yield replace(base, left_in="row_numbers")
        named = replace(base, left_in="row_names")
        if (identifying_numbers(table, named) != np.arange(1, table.n + 1)).any():
            yield named
        for heading in () if base.transpose else self.identifiers[:1]:
            others = tuple(each for each in base.drop if each != heading)
            yield replace(base, drop=others, left_in="identifiers")

    def _measures(self, base: Recipe) -> Iterator[Recipe]:
        values = selected(self.data, base).values
        p, complete = values.shape[1], not np.isnan(values).any()
        storable = self.n <= MATRIX_ROWS
        yield replace(base, metric="gower")
        base = replace(base, weights=None)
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
        return list(METHOD_WORDS)[1:] if (usual or stated) and self.n <= MATRIX_ROWS else []

    def rank(self, recipe: Recipe, stated: Sequence[Recipe] = ()) -> tuple[int, ...]:
        """Sort first the stated recipes, then the plainest departures from them."""
        changes = [(recipe.metric != s.metric) + (recipe.scaling != s.scaling) for s in stated]
        quirks = len(recipe.quirks) + len(set(recipe.steps) ^ set(self.base.steps))
        return (
            stated.index(recipe) if recipe in stated else len(stated),
            recipe.method != "diana",
            quirks + min(changes, default=0),
            recipe.left_in is not None,
            quirks,
            list(METRIC_WORDS).index(recipe.metric),
            SCALINGS.index(recipe.scaling),
            list(METHOD_WORDS).index(recipe.method),
        )


def clear_of_departures(table: Table) -> Table:
    """Give R's types that mean the same to the columns which R's own would misread."""
    special = dict(table.schema.special)
    for k, column in special.items():
        if column.kind in ("asymm", "logical") and np.fmin.reduce(table.values[:, k]) == 1:
            special[k] = _ALWAYS_PRESENT
        elif column.kind == "ordratio":  # R would rank several such columns in one pool
            special[k] = column._replace(kind="ordered")
    return table._replace(schema=replace(table.schema, special=special))
