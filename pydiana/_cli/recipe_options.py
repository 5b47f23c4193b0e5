"""The options that state a recipe, which every command shares, and the loading of DATA."""

import functools
import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import click

from pydiana._cli.reading_options import as_options

if TYPE_CHECKING:
    from pydiana._dissimilarity import Distances
    from pydiana._files import Reading
    from pydiana._input import Table
    from pydiana._recipe import Recipe


def _column_values(_: click.Context, __: click.Parameter, given: Sequence[str]) -> Any:
    exclude: dict[str, list[str]] = {}
    for each in given:
        column, sign, value = each.partition("=")
        if not (column and sign):
            raise click.BadParameter(f"{each!r} is not of the form COLUMN=VALUE, or name=ROW.")
        exclude.setdefault(column, []).append(value)
    return exclude or None


_POSITIVE = click.FloatRange(min=0, min_open=True)
_OPTIONS: dict[str, dict[str, Any]] = {
    "exclude": {
        "metavar": "COLUMN=A,B",
        "multiple": True,
        "callback": _column_values,
        "help": "Leave out the rows with these values; name=A,B goes by row name. Repeatable.",
    },
    "only": {
        "metavar": "COLUMN=A,B",
        "multiple": True,
        "callback": _column_values,
        "help": "Keep only the rows with these values. Repeatable.",
    },
    "complete_rows": {"is_flag": True, "help": "Leave out the rows with a missing value."},
    "transpose": {"is_flag": True, "help": "Cluster the columns in place of the rows."},
    "transpose_scaled": {"is_flag": True, "help": "Transpose after the transform and the scaling."},
    "transform": {"metavar": "NAME", "help": "log, log1p, log2, log10 or sqrt of each value."},
    "stand": {"is_flag": True, "help": "R's stand=TRUE. Short for --scaling stand."},
    "scaling": {
        "metavar": "NAME",
        "help": "none, stand, zscore (R's scale), zscore_n (StandardScaler) or minmax.",
    },
    "metric": {
        "metavar": "NAME",
        "help": "euclidean, manhattan, gower, pearson, kendall, precomputed and others. By "
        "default euclidean for numbers and gower for mixed columns.",
    },
    "p": {"type": _POSITIVE, "metavar": "P", "help": "The power of the minkowski metric."},
    "power": {"type": _POSITIVE, "metavar": "N", "help": "Raise each distance to this power."},
    "platform": {
        "metavar": "NAME",
        "help": "Whose R to reproduce: x86-64 (the default), linux-arm64 or macos-arm64.",
    },
}


def recipe_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the recipe's options to a command, which gets them as one argument, `steps`."""

    @functools.wraps(command)
    def gathering(*arguments: Any, **keywords: Any) -> Any:
        steps = {name: keywords.pop(name) for name in _OPTIONS}
        if steps.pop("transpose_scaled"):
            steps["transpose"] = "scaled"
        return command(*arguments, steps=steps, **keywords)

    for name, settings in reversed(_OPTIONS.items()):
        flags = [f"--{name.replace('_', '-')}", *["-p"] * (name == "p")]
        gathering = click.option(*flags, name, **settings)(gathering)
    return gathering


def load_data(
    path: str, reading: dict[str, Any], steps: dict[str, Any]
) -> tuple[Any, "Reading", dict[str, Any]]:
    """Read DATA and tell standard error how. Return it, that record, and `steps` with weights."""
    from pydiana._files import load

    if str(steps["metric"]).lower() == "precomputed":
        reading = reading | {"kind": reading["kind"] or "distances"}
    options = as_options(reading)
    data, record = load(path, options)
    click.echo("\n  ".join(record.lines()), err=True)
    weights = _weights(reading["weights"], list(record.columns), options.find)
    return data, record, steps | {"weights": weights}


def load_recipe(
    path: str, reading: dict[str, Any], steps: dict[str, Any]
) -> tuple["Table | Distances", "Recipe", "Reading"]:
    """Read DATA, and check the recipe's options against it."""
    from pydiana._recipe import input_and_recipe

    found, record, steps = load_data(path, reading, steps)
    return *input_and_recipe(found, record, steps), record


def _weights(
    pairs: list[list[str]], columns: list[str], find: Callable[..., list[int]]
) -> dict[str, float] | None:
    if not pairs:
        return None
    if not columns:
        raise ValueError("--weight applies to columns of data, but the file holds distances.")
    weights: dict[str, float] = {}
    for wanted, text in pairs:
        try:
            weight = float(text)
        except ValueError:
            weight = math.nan
        if not 0 <= weight < math.inf:
            raise ValueError(f"The weight of {wanted} is {text!r}. Give a number from 0, like 0.5.")
        if any(part.isdecimal() and part not in columns for part in wanted.split(",")):
            raise ValueError(f"Give the column of --weight {wanted}={text} by its heading.")
        weights |= {columns[at]: weight for at in find(wanted, columns, "clustered column")}
    return weights
