"""The numbers that a recipe makes of a table's cells, as R would."""

import numpy as np

from pydiana._input import Column, Schema, Table
from pydiana._recipe.recipe import Recipe
from pydiana._runtime import Doubles, elementwise, place


def transformed(table: Table, recipe: Recipe) -> Table:
    """Return the numbers that are scaled and compared."""
    schema = table.schema
    if not (recipe.transform or recipe.categories == "codes"):
        return table
    values = table.values.copy()
    if recipe.transform:
        measured = measured_columns(schema)
        values[:, measured] = elementwise(recipe.transform, values[:, measured])
        if (undefined := np.isfinite(table.values) & ~np.isfinite(values)).any():
            i, k = np.argwhere(undefined)[0]
            remedy = (
                "Use log1p for counts, or" if table.values[i, k] == 0 else "Shift the column, or"
            )
            raise ValueError(
                f"Row {place(i, table.names)}, column {schema.named([k])} is "
                f"{table.values[i, k]:g}, which has no {recipe.transform}. {remedy} leave it out."
            )
    if recipe.categories == "codes":
        for k in schema.mixed:
            values[:, k] = numbers_in_r(values[:, k], schema.special[k])
        special = {k: column for k, column in schema.special.items() if column.is_interval}
        schema = Schema(schema.width, schema.labels, special)
    return table._replace(values=values, schema=schema)


def measured_columns(schema: Schema) -> list[int]:
    return [k for k in range(schema.width) if schema.column(k).is_interval]


def is_factor_in_r(column: Column) -> bool:
    """Whether R holds it as a factor. Categories that are numbers stay numbers until told."""
    if column.levels is None or column.kind in ("symm", "asymm"):
        return False
    return column.kind != "factor" or not all(
        type(level) in (int, float) for level in column.levels
    )


def numbers_in_r(values: Doubles, column: Column) -> Doubles:
    """Return a column as R's ``data.matrix`` does: a factor's codes count from 1."""
    if column.text:  # R makes a factor of the text that is there
        present = np.unique(values[~np.isnan(values)])
        return np.where(np.isnan(values), np.nan, np.searchsorted(present, values) + 1)
    if is_factor_in_r(column):
        return values + 1
    if column.kind == "factor":
        levels = np.append(np.array(column.levels, np.float64), np.nan)
        return levels[np.nan_to_num(values, nan=-1).astype(np.intp)]
    return values
