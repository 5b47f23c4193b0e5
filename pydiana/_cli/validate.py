"""`pydiana validate`: check someone else's DIANA."""

import pkgutil
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import click


@click.command(short_help="Check your own implementation of DIANA.")
@click.argument("target", metavar="MODULE:FUNCTION")
@click.option(
    "--metric",
    type=click.Choice(["euclidean", "manhattan"]),
    help="The distance that it is meant to use. By default euclidean.",
)
@click.option(
    "--takes",
    type=click.Choice(["table", "square", "condensed"]),
    help="Give it the rows (the default), or their distances as a matrix or a condensed vector.",
)
@click.option("--allow-ties", is_flag=True, help="Exit with 0 for differs_on_ties too.")
@click.option(
    "--max-rows",
    type=click.IntRange(20, 250),
    metavar="N",
    help="The rows of the largest table. By default 120.",
)
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    metavar="SECONDS",
    help="How long a call may take on up to 50 rows. By default 30.",
)
@click.option(
    "--seed",
    "random_state",
    type=click.IntRange(0, 2**32 - 1),
    metavar="N",
    help="Chooses the tables.",
)
def validate(target: str, allow_ties: bool, **options: Any) -> None:
    """Run a Python function over plain and tied tables, and compare its trees with R's.

    This imports MODULE, from the current folder or the installed packages, and so runs its code.
    It may also be a file, as in src/mine.py:diana. FUNCTION takes a NumPy array, and returns a
    linkage matrix or a pydiana.Tree. R is not needed.

    Exit status: 0 agrees, 1 differs_on_ties or differs, 2 the function cannot be loaded.
    """
    from pydiana._validation import validate

    given = {name: value for name, value in options.items() if value is not None}
    with redirect_stdout(sys.stderr):  # what the function prints is no part of the report
        result = validate(_load(target), **given)
    click.echo(repr(result))
    click.get_current_context().exit(result.verdict == "differs" if allow_ties else not result)


def _load(target: str) -> Callable[..., Any]:
    module, _, name = target.rpartition(":")
    if not (module and name):
        raise ValueError(f"{target!r} is not MODULE:FUNCTION. Give both, as in mine:diana.")
    folder = Path.cwd()
    if (path := Path(module).expanduser()).suffix == ".py" and not path.is_dir():
        if not path.exists():
            raise ValueError(f"There is no file {module}. Check the path.")
        folder, module = path.resolve().parent, path.stem
    sys.path.insert(0, str(folder))
    try:
        function = pkgutil.resolve_name(f"{module}:{name}")
    except (Exception, SystemExit) as error:
        raise ValueError(
            f"Cannot load {target}: {type(error).__name__}: {error}. "
            f"Check that `from {module} import {name}` works in {folder}."
        ) from error
    if not callable(function):
        raise ValueError(f"{target} is a {type(function).__name__}. Name a function.")
    return function  # type: ignore[no-any-return]
