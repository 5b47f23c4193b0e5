"""The reading options that every command shares, and the loading of DATA."""

import functools
import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import click

if TYPE_CHECKING:
    from pydiana._files import Reading


class Input(NamedTuple):
    """DATA as loaded. `types` and `weights` are ready for `diana` and `daisy`."""

    data: Any  # a DataFrame or a Dissimilarity
    reading: "Reading"
    types: dict[str, list[str]] | None
    weights: dict[str, float] | None  # one for every column


def _pairs(_: click.Context, option: click.Parameter, values: Sequence[str]) -> list[list[str]]:
    # A heading may hold "=", but a type or a weight does not.
    pairs = [
        value.rsplit("=", 1) if option.name == "weights" else value.split("=", 1)
        for value in values
    ]
    for pair in pairs:
        if len(pair) != 2 or not all(pair):
            raise click.BadParameter(f"{'='.join(pair)!r} is not of the form {option.metavar}.")
    return pairs


_COUNT = click.IntRange(min=0)
_OPTIONS: dict[str, tuple[str, dict[str, Any]]] = {
    "sep": ("--sep", {"metavar": "CHAR", "help": "The separator: a character, tab or space."}),
    "decimal": ("--decimal", {"type": click.Choice([".", ","]), "help": "The decimal mark."}),
    "encoding": ("--encoding", {"metavar": "NAME", "help": "The text encoding, such as cp1250."}),
    "sheet": ("--sheet", {"metavar": "SHEET", "help": "A workbook's sheet, by name or number."}),
    "skip": ("--skip", {"type": _COUNT, "metavar": "N", "help": "Rows above the header."}),
    "footer": ("--footer", {"type": _COUNT, "metavar": "N", "help": "Rows below the data."}),
    "header": (
        "--header/--no-header",
        {"default": None, "help": "Whether the first row names the columns."},
    ),
    "names": ("--names", {"metavar": "COLUMN", "help": "The column of row names."}),
    "no_names": ("--no-names", {"is_flag": True, "help": "Take no column as row names."}),
    "keep": ("--keep", {"metavar": "A,B", "multiple": True, "help": "Use only these columns."}),
    "drop": ("--drop", {"metavar": "A,B", "multiple": True, "help": "Leave these columns out."}),
    "kind": (
        "--kind",
        {"type": click.Choice(["data", "distances"]), "help": "What the file holds."},
    ),
    "missing": (
        "--missing",
        {
            "metavar": "TEXT",
            "multiple": True,
            "help": "A spelling of missing, in place of NA and the like. Repeatable.",
        },
    ),
    "types": (
        "--type",
        {
            "metavar": "TYPE=A,B",
            "multiple": True,
            "callback": _pairs,
            "help": "Columns that are numeric, factor, ordered, symm, asymm, logratio or "
            "ordratio. Repeatable.",
        },
    ),
    "levels": (
        "--levels",
        {
            "metavar": "COLUMN=LOW,HIGH",
            "multiple": True,
            "callback": _pairs,
            "help": "An ordered column's levels, lowest first. Repeatable.",
        },
    ),
    "weights": (
        "--weight",
        {
            "metavar": "COLUMN=NUMBER",
            "multiple": True,
            "callback": _pairs,
            "help": "A column's weight in Gower's coefficient; the others weigh 1. Repeatable.",
        },
    ),
}


def reading_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the reading options to a command, which gets them as one argument, `reading`."""

    @functools.wraps(command)
    def gathering(*arguments: Any, **keywords: Any) -> Any:
        reading = {name: keywords.pop(name) for name in _OPTIONS}
        return command(*arguments, reading=reading, **keywords)

    for name, (flags, settings) in reversed(_OPTIONS.items()):
        gathering = click.option(flags, name, **settings)(gathering)
    return gathering


def load_input(path: Any, reading: dict[str, Any]) -> Input:
    """Load DATA (a path, or - for standard input), and tell standard error how it was read."""
    from pydiana._files import Options, load

    given = dict(reading)
    weights, declared = given.pop("weights"), given.pop("types")
    if given.pop("no_names"):
        if given["names"] is not None:
            raise click.UsageError("--names and --no-names contradict each other. Give one.")
        given["names"] = False
    types: dict[str, list[str]] = {}
    for kind, columns in declared:
        types.setdefault(kind.lower(), []).append(columns)
    given["levels"] = {column: levels.split(",") for column, levels in given["levels"]}
    given["missing"] = given["missing"] or None

    data, record = load("-" if str(path) == "-" else path, Options(types=types, **given))
    click.echo("\n  ".join(record.lines()), err=True)
    return Input(data, record, record.types or None, _weights(weights, list(record.columns)))


def _weights(pairs: list[list[str]], columns: list[str]) -> dict[str, float] | None:
    from pydiana._files.options import find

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
