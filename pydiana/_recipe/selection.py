"""A recipe's first steps: which rows and columns are clustered."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pydiana._dissimilarity import Distances, Measure, learn_encoding
from pydiana._input import Column, Schema, Table, row_numbers, unique_names
from pydiana._recipe.recipe import Recipe
from pydiana._recipe.transformation import transformed
from pydiana._runtime import Doubles, Indices, Mask, counted


def selected(data: Any, recipe: Recipe) -> Any:
    """Return what a recipe clusters: a `Table` with one name for each column, or `Distances`."""
    rows = kept_rows(data, recipe)
    if isinstance(data, Distances):
        named = replace(data, names=data.names or row_numbers(data.n, data.first_row or 0))
        return data if len(rows) == data.n else named.subset(rows)
    names = column_names(data)
    table = data._replace(schema=replace(data.schema, labels=tuple(names)))
    if recipe.drop:
        table = without_columns(table, recipe.drop)
    if len(rows) < table.n:
        table = table.take_rows(rows)
    if recipe.categories == "dropped":
        table = without_columns(table, [table.schema.labels[k] for k in table.schema.mixed])
    if recipe.factors:
        table = _with_factors(table, recipe.factors)
    if recipe.transpose == "scaled":
        table = transformed(_plain_numbers(table), recipe)
        measure = Measure("euclidean", recipe.scaling, platform=recipe.platform)
        table = table._replace(values=learn_encoding(table, measure, "diana").scaled(table))
    if recipe.transpose:
        table = _transposed(_plain_numbers(table))
    if recipe.left_in in ("row_numbers", "row_names"):
        table = _led_by(table, recipe.left_in.replace("_", " "), identifying_numbers(table, recipe))
    return table


def after_selection(recipe: Recipe) -> Recipe:
    """Return the recipe without the steps that `selected` has taken ahead of their turn."""
    return (
        replace(recipe, transform=None, scaling="none") if recipe.transpose == "scaled" else recipe
    )


def kept_columns(table: Table, recipe: Recipe) -> list[int]:
    categories = table.schema.mixed if recipe.categories == "dropped" else ()
    dropped, names = set(recipe.drop), enumerate(column_names(table))
    return [k for k, name in names if name not in dropped and k not in categories]


def kept_rows(data: Table | Distances, recipe: Recipe) -> Indices:
    kept = ~_holding(data, recipe.exclude)
    kept[recipe.first_rows or data.n :] = False
    if recipe.only:
        kept &= _holding(data, recipe.only)
    if recipe.complete_rows and isinstance(data, Table):
        used = slice(None) if recipe.complete_rows == "table" else kept_columns(data, recipe)
        kept &= ~np.isnan(data.values[:, used]).any(axis=1)
    if (count := int(kept.sum())) < 2:
        raise ValueError(
            f"With {' and '.join(recipe.steps)}, {counted(count, 'row')} of {data.n:,} would be "
            "left, but at least 2 are needed. Leave fewer out."
        )
    return np.flatnonzero(kept)


def _holding(data: Table | Distances, pairs: Sequence[tuple[str | None, str]]) -> Mask:
    found = np.zeros(data.n, bool)
    for column in dict.fromkeys(column for column, _ in pairs):
        values = {value for each, value in pairs if each == column}
        found |= [cell in values for cell in cell_texts(data, column)]
    return found


def column_names(table: Table) -> list[str]:
    """Return the names by which a recipe knows the columns."""
    return unique_names(map(str, table.schema.labels or range(table.schema.width)))


def cell_texts(data: Table | Distances, column: str | None) -> Sequence[str | None]:
    """Return a column's cells, or the rows' names, as a user would type them."""
    if column is None or isinstance(data, Distances):
        return data.names or row_numbers(data.n, data.first_row or 0)
    k = column_names(data).index(column)
    levels = data.schema.categories.get(k)
    return [
        None if cell != cell else levels[int(cell)] if levels else repr(cell).removesuffix(".0")
        for cell in data.values[:, k].tolist()
    ]


def identifying_numbers(table: Table, recipe: Recipe) -> Doubles:
    """Return the row numbers or row names as R would cluster them: text by its rank."""
    if recipe.left_in == "row_numbers" or table.names is None:
        return np.arange(1, table.n + 1, dtype=np.float64)
    try:
        values = np.array(table.names, np.float64)
    except ValueError:
        values = np.array([np.nan])
    if np.isfinite(values).all():
        return values
    return np.unique([name.casefold() for name in table.names], return_inverse=True)[
        1
    ] + np.float64(1)


def without_columns(table: Table, dropped: Sequence[str]) -> Table:
    positions = [k for k, name in enumerate(column_names(table)) if name not in dropped]
    if not positions:
        raise ValueError("No column is left to cluster. Leave fewer out.")
    return table.take_columns(positions)


def _with_factors(table: Table, names: Sequence[str]) -> Table:
    schema, values = table.schema, table.values.copy()
    special, declared = dict(schema.special), dict(schema.declared)
    for k in (k for k, name in enumerate(column_names(table)) if name in names):
        known = ~np.isnan(values[:, k])
        levels, values[known, k] = np.unique(values[known, k], return_inverse=True)
        special[k], declared[k] = Column("factor", tuple(levels.tolist())), "factor"
    return table._replace(values=values, schema=replace(schema, special=special, declared=declared))


def _plain_numbers(table: Table) -> Table:
    schema = table.schema
    if others := [k for k in schema.special if schema.column(k).kind not in ("numeric", "logical")]:
        raise ValueError(
            f"Only a table of plain numbers can be transposed, and column {schema.named(others)} "
            "is not. Leave it out, or make it the row names."
        )
    return table


def _transposed(table: Table) -> Table:
    schema = table.schema
    if schema.width < 2:
        raise ValueError("The table has 1 column, so transposed it has nothing to cluster.")
    labels = unique_names(table.names or row_numbers(table.n, table.first_row or 0))
    values = np.ascontiguousarray(table.values.T)
    return Table(values, schema.labels, Schema(table.n, tuple(labels), {}), table.first_row)


def _led_by(table: Table, label: str, numbers: Doubles) -> Table:
    old = table.schema
    special = {k + 1: column for k, column in old.special.items()}
    schema = Schema(old.width + 1, (label, *(old.labels or ())), special)
    return table._replace(values=np.column_stack((numbers, table.values)), schema=schema)
