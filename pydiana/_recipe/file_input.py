"""A file, or an object, as the input of a recipe."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from pydiana._dissimilarity import Distances, Measure, as_distances
from pydiana._files import Options, Reading, load
from pydiana._input import Dissimilarity, Table, Types, as_native, as_table, content_of, row_numbers
from pydiana._recipe.recipe import Recipe
from pydiana._recipe.recipe_for import recipe_for


def given_input(
    data: Any, types: Types | None, settings: Mapping[str, Any], **reading: Any
) -> tuple[Any, Reading | None, dict[str, Any]]:
    """Read a path as `read_table` does, and take an object as given.

    Return the data, the record of any file, and the `settings` as they apply to it.
    """
    precomputed = str(settings["metric"]).lower() == "precomputed"
    if isinstance(data, str | os.PathLike):
        options = Options(kind="distances" if precomputed else None, types=types or {}, **reading)
        return *load(data, options), dict(settings)
    if precomputed or isinstance(as_native(data), Dissimilarity):
        return as_distances(data, Measure("precomputed"), types), None, dict(settings)
    heading = getattr(getattr(data, "index", None), "name", None)
    return as_table(data, types), None, with_names_column(settings, heading)


def input_and_recipe(
    data: Any, reading: Reading | None, settings: Mapping[str, Any]
) -> tuple[Table | Distances, Recipe]:
    """Check the settings against what `given_input` returns."""
    if reading is None:
        return data, recipe_for(data, **settings)
    data, aside = file_input(data, reading, choosing_columns(settings))
    return data, recipe_for(data, **with_names_column(settings, reading.names_from), drop=aside)


def file_input(
    data: Any, reading: Reading, carried: Iterable[object] = ()
) -> tuple[Table | Distances, list[str]]:
    """Return the input, with unnamed rows numbered from 1, and the columns to drop from it.

    Those are the `carried` columns that the reader set aside, which a recipe still needs.
    """
    if isinstance(data, Dissimilarity):
        names = data.names or row_numbers(data.n)
        return as_distances(Dissimilarity(data.values, names, data.metric, first_row=1)), []
    wanted = {str(heading).casefold() for heading in carried}
    extra = [heading for heading in reading.set_aside if heading.casefold() in wanted]
    if extra:
        aside = reading.aside[extra]
        words = [heading for heading in extra if content_of(aside[heading]) != "number"]
        aside = aside.astype(dict.fromkeys(words, "string")).astype(
            dict.fromkeys(words, "category")
        )
        data = data.copy(deep=False)
        for at, heading in enumerate(extra):
            data.insert(at, heading, aside[heading].array)
    if data.index.dtype.kind in "iu":
        data = data.set_axis(data.index + 1)
    return as_table(data, reading.types)._replace(first_row=1), extra


def choosing_columns(settings: Mapping[str, Any]) -> list[Any]:
    """List the columns by which some settings choose rows."""
    return [
        key
        for step in ("exclude", "only")
        if isinstance(settings.get(step), Mapping)
        for key in settings[step]
    ]


def with_names_column(settings: Mapping[str, Any], heading: Any) -> dict[str, Any]:
    """Let the steps that choose rows call the row names by the `heading` that they had."""
    folded, renamed = str(heading).casefold(), dict(settings)
    for step in ("exclude", "only"):
        if heading is not None and isinstance(given := settings.get(step), Mapping):
            renamed[step] = {
                None if str(key).casefold() == folded else key: given[key] for key in given
            }
    return renamed
