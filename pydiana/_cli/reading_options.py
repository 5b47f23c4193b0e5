"""The options that say how to read DATA, which every command shares."""

import functools
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from pydiana._files import Options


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
    "units": (
        "--units/--no-units",
        {"default": None, "help": "Whether the row under the header holds units."},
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


def as_options(reading: dict[str, Any]) -> "Options":
    """Turn the reading options, less --weight, into the reader's own."""
    from pydiana._files import Options

    given = {name: value for name, value in reading.items() if name != "weights"}
    if given.pop("no_names"):
        if given["names"] is not None:
            raise click.UsageError("--names and --no-names contradict each other. Give one.")
        given["names"] = False
    types: dict[str, list[str]] = {}
    for kind, columns in given.pop("types"):
        types.setdefault(kind.lower(), []).append(columns)
    given["levels"] = {column: levels.split(",") for column, levels in given["levels"]}
    given["missing"] = given["missing"] or None
    return Options(types=types, command_line=True, **given)
