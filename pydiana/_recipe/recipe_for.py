"""Check what a user states, against the data, and make it a `Recipe`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pydiana._dissimilarity import (
    Distances,
    Weights,
    as_measure,
    metric_name,
    require_no_settings,
    weight_vector,
)
from pydiana._input import Table, tidy
from pydiana._recipe.fitting import distances_by
from pydiana._recipe.recipe import TRANSFORMS, Recipe
from pydiana._recipe.selection import cell_texts, column_names, selected
from pydiana._runtime import listing, positive_number, truth_value


def recipe_for(
    data: Table | Distances,
    metric: str | None = None,
    *,
    stand: bool = False,
    scaling: str | None = None,
    p: float | None = None,
    weights: Weights | None = None,
    exclude: Mapping[Any, Any] | None = None,
    only: Mapping[Any, Any] | None = None,
    drop: Sequence[str] = (),
    complete_rows: Any = False,
    transpose: Any = False,
    transform: str | None = None,
    power: float | None = None,
    platform: str | None = None,
) -> Recipe:
    """Without a metric, take the one that `diana` takes for the rows and columns that remain."""
    measure = as_measure(metric, stand, scaling, p, weights, platform)
    if transform is not None and (transform := str(transform).lower()) not in TRANSFORMS:
        raise ValueError(f"Unknown transform {transform!r}. Use one of {', '.join(TRANSFORMS)}.")
    recipe = Recipe(
        metric_name(measure.metric),
        measure.scaling,
        exclude=tuple(_values(data, "exclude", exclude)),
        only=tuple(_values(data, "only", only)),
        drop=tuple(drop),
        complete_rows="table"
        if complete_rows == "table"
        else truth_value(complete_rows, "complete_rows"),
        transpose="scaled"
        if transpose == "scaled"
        else truth_value(transpose, "transpose", ' Or give "scaled".'),
        transform=transform,
        p=measure.p,
        platform=measure.platform,
        power=1.0 if power is None else positive_number(power, "power"),
    )
    if isinstance(data, Distances):
        require_no_settings(measure, None, data.metric)
        if complete_rows or transpose or transform:
            raise ValueError(
                "The input is dissimilarities, which have no columns to transform, transpose or "
                "check for missing values. Leave that out, or give the table itself."
            )
        return replace(recipe, metric="precomputed")
    if measure.metric == "precomputed":
        raise ValueError("The metric is precomputed, but the data is a table. Give distances.")
    if weights is not None:
        pairs = zip(column_names(data), weight_vector(weights, data.schema).tolist(), strict=True)
        recipe = replace(recipe, weights=tuple(pair for pair in pairs if pair[1] != 1))
    if measure.metric == "jaccard":
        distances_by(selected(data, recipe), recipe)  # which refuses counts
        recipe = replace(recipe, metric="binary")
    if measure.metric is None:
        mixed = selected(data, recipe).schema.mixed  # type: ignore[union-attr]
        recipe = replace(recipe, metric="gower" if mixed else "euclidean")
    return recipe


def _values(data: Table | Distances, step: str, given: Any) -> Iterator[tuple[str | None, str]]:
    """Spell each column and value as the data does, and refuse those that it lacks."""
    if not isinstance(given, Mapping | None):
        raise ValueError(f"{step} is {given!r}. Give a mapping, as in {{'author': 'Jay'}}.")
    columns = column_names(data) if isinstance(data, Table) else []
    for wanted, values in (given or {}).items():
        column = None if wanted is None else _spelling(str(wanted), columns)
        if column is None and str(wanted).casefold() not in ("none", "name"):
            raise ValueError(
                f"Cannot choose rows by the column {wanted!r}. Choose from "
                f"{listing([repr(name) for name in ('name', *columns)], 20)}."
            )
        cells = cell_texts(data, column)
        present = [cell for cell in dict.fromkeys(cells) if cell is not None]
        for text in map(str, np.ravel(np.array(values, object)).tolist()):
            for part in [text] if _spelling(text, present) is not None else text.split(","):
                if (value := _spelling(part, present)) is None:
                    raise ValueError(
                        f"No row has the {column or 'name'} {part!r}. "
                        f"The values are {listing([repr(cell) for cell in present], 10)}."
                    )
                yield column, value


def _spelling(text: str, known: Sequence[str]) -> str | None:
    """Find text as it is or, failing that, in another letter case or form of a number."""
    if text in known:
        return text
    plain = tidy(text).casefold()
    if re.fullmatch(r"-?\d+\.\d+", plain):
        plain = plain.rstrip("0").rstrip(".")
    alike = [each for each in known if tidy(each).casefold() == plain]
    return alike[0] if len(alike) == 1 else None
