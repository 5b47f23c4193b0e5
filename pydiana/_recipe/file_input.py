"""What the reader found in a file, as the input of a recipe."""

from collections.abc import Iterable, Mapping
from typing import Any

from pydiana._dissimilarity import Distances, as_distances
from pydiana._files import Reading
from pydiana._input import Dissimilarity, Table, as_table, content_of, row_numbers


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
        if isinstance(settings[step], Mapping)
        for key in settings[step]
    ]


def with_names_column(settings: Mapping[str, Any], heading: Any) -> dict[str, Any]:
    """Let the steps that choose rows call the row names by the `heading` that they had."""
    folded, renamed = str(heading).casefold(), dict(settings)
    for step in ("exclude", "only"):
        if heading is not None and isinstance(given := settings[step], Mapping):
            renamed[step] = {
                None if str(key).casefold() == folded else key: given[key] for key in given
            }
    return renamed
