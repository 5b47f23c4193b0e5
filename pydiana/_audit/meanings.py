"""What the settings that authors state can mean in R."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pydiana._dissimilarity import Distances
from pydiana._input import Column, Table
from pydiana._recipe import Recipe, column_names, selected

_ALWAYS_PRESENT = Column("symm", ("never", "True"))


def meanings(data: Table | Distances, base: Recipe, metrics: Sequence[str]) -> list[Recipe]:
    """List the recipes that count as stated, likeliest first. `metrics` is empty if none is."""
    if isinstance(data, Distances):
        return [base]
    table = selected(data, replace(base, transpose=False, categories=None))
    mixed, width = len(table.schema.mixed), table.schema.width
    found: list[Recipe] = []
    if "gower" in metrics or (
        not metrics and (base.weights is not None or (mixed and not base.transpose))
    ):
        found += _gowers(table, replace(base, metric="gower", scaling="none"))  # R ignores stand
    for metric in metrics or ["euclidean"] * (base.weights is None):
        if metric != "gower":
            treatments = (
                [None]
                if not mixed
                else ["dropped", "codes"][mixed == width : 2 - bool(base.transpose)]
            )
            found += [
                replace(base, metric=metric, categories=each, weights=None) for each in treatments
            ]
    if np.isnan(table.values).any() and not base.complete_rows:
        by_dist = [
            replace(each, by_dist=True)
            for each in found
            if each.metric in ("euclidean", "manhattan")
        ]
        found += by_dist + [
            replace(each, complete_rows=how) for how in (True, "table") for each in found
        ]
    return found


def _gowers(table: Table, recipe: Recipe) -> list[Recipe]:
    """R takes a flag that is always set for always absent, which amounts to leaving it out."""
    special, names = table.schema.special, column_names(table)
    always = [names[k] for k, column in special.items() if column == _ALWAYS_PRESENT]
    return [replace(recipe, drop=(*recipe.drop, *always))] * bool(always) + [recipe]


def clear_of_departures(table: Table) -> Table:
    """Give R's types that mean the same to the columns which R's own would misread."""
    special = dict(table.schema.special)
    for k, column in special.items():
        if column.kind in ("asymm", "logical") and np.fmin.reduce(table.values[:, k]) == 1:
            special[k] = _ALWAYS_PRESENT
        elif column.kind == "ordratio":  # R would rank several such columns in one pool
            special[k] = column._replace(kind="ordered")
    return table._replace(schema=replace(table.schema, special=special))
