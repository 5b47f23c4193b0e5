"""The loading of DATA."""

import math
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from pydiana._cli.reading_options import as_options

if TYPE_CHECKING:
    from pydiana._files import Reading


class Input(NamedTuple):
    """DATA as loaded. `types` and `weights` are ready for `diana` and `daisy`."""

    data: Any  # a DataFrame or a Dissimilarity
    reading: "Reading"
    types: dict[str, list[str]] | None
    weights: dict[str, float] | None  # one for every column


def load_input(path: Any, reading: dict[str, Any]) -> Input:
    """Load DATA (a path, or - for standard input), and tell standard error how it was read."""
    from pydiana._files import load
    from pydiana._runtime import first_number

    weights = reading["weights"]
    numbering = first_number.set(1)
    try:
        data, record = load("-" if str(path) == "-" else path, as_options(reading))
    finally:
        first_number.reset(numbering)
    click.echo("\n  ".join(record.lines()), err=True)
    return Input(data, record, record.types or None, _weights(weights, list(record.columns)))


def _weights(pairs: list[list[str]], columns: list[str]) -> dict[str, float] | None:
    from pydiana._files import find

    if not pairs:
        return None
    if not columns:
        raise ValueError("--weight applies to columns of data, but the file holds distances.")
    weights = dict.fromkeys(columns, 1.0)
    for wanted, text in pairs:
        try:
            weight = float(text)
        except ValueError:
            weight = math.nan
        if not 0 <= weight < math.inf:
            raise ValueError(f"The weight of {wanted} is {text!r}. Give a number from 0, like 0.5.")
        if any(part.isdecimal() and part not in columns for part in wanted.split(",")):
            raise ValueError(f"Give the column of --weight {wanted}={text} by its heading.")
        for position in find(wanted, columns, "clustered column"):
            weights[columns[position]] = weight
    return weights
