"""`pydiana parity`: compare with R and scikit-learn, and write the report."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from pydiana._cli.outputs import check_outputs
from pydiana._cli.parity_script import run_script_check
from pydiana._cli.reading_options import reading_options
from pydiana._cli.recipe_options import load_recipe, recipe_options

_SUITE_OPTIONS = ("recorded", "cases", "seed", "jobs", "dask")
_SCRIPT_OPTIONS = ("script", "script_args")
_ALWAYS = ("data", "out", "timeout", "platform")


@click.command(short_help="Check the results against R and scikit-learn.")
@click.argument("data", required=False)
@click.option(
    "--script",
    metavar="FILE.R",
    help="EXECUTE this R script, and check every diana() call that it makes. It runs with your "
    "permissions, so read it first. No other option or command executes a file.",
)
@click.option(
    "--script-arg",
    "script_args",
    multiple=True,
    metavar="TEXT",
    help="Pass an argument to the script. Repeat it for several.",
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="parity-report",
    metavar="DIR",
    help="Where to write parity.html and parity.json. By default parity-report.",
)
@click.option(
    "--timeout",
    type=click.FloatRange(0, 10**6, min_open=True),
    default=600,
    metavar="SECONDS",
    help="How long R may take over one case, or over the script. By default 600.",
)
@click.option("--recorded", is_flag=True, help="Suite: use R's recorded answers, even if R runs.")
@click.option(
    "--cases",
    type=click.IntRange(0, 10**6),
    metavar="N",
    help="Suite: generate N cases for live R. By default 300.",
)
@click.option(
    "--seed",
    type=click.IntRange(min=0),
    default=0,
    metavar="N",
    help="Suite: the first case's seed.",
)
@click.option(
    "--jobs",
    type=click.IntRange(min=1),
    metavar="N",
    help="Suite: run N copies of R at once; one a core by default.",
)
@click.option("--dask", metavar="ADDRESS", help="Suite: spread the cases over this Dask cluster.")
@click.option(
    "-k",
    "--clusters",
    "k",
    type=click.IntRange(min=2),
    default=3,
    metavar="K",
    help="Clusters for the spectral check. By default 3. DIANA is checked at every k.",
)
@recipe_options
@reading_options
def parity(
    data: str | None,
    script: str | None,
    script_args: tuple[str, ...],
    out: Path,
    timeout: float,
    recorded: bool,
    cases: int | None,
    seed: int,
    jobs: int | None,
    dask: str | None,
    k: int,
    steps: dict[str, Any],
    reading: dict[str, Any],
) -> None:
    """Compare every field of the tree with R's, and the spectral method with scikit-learn's.

    With DATA (a file, or - for standard input), check that file against live R. Without it, run
    the built-in suite: against live R if there is one, and else against its recorded answers.
    With --script, run an R script and check each of its calls of diana(), inside packages too.
    Unless --platform is given, the comparison is under that R's own arithmetic.
    """
    context = click.get_current_context()
    if script is not None and data:
        raise click.UsageError("Give DATA or --script, not both. A script reads its own data.")
    for option in context.command.params:
        given = context.get_parameter_source(str(option.name)) == ParameterSource.COMMANDLINE
        if not given or option.name in _ALWAYS:
            continue
        if (option.name in _SCRIPT_OPTIONS) != (script is not None):
            needs = "needs" if script is None else "does not apply to"
            raise click.UsageError(f"{option.opts[0]} {needs} --script.")
        if script is None and (option.name in _SUITE_OPTIONS) == bool(data):
            needs = "applies to the built-in suite, not to" if data else "needs"
            raise click.UsageError(f"{option.opts[0]} {needs} a DATA file.")
    if script is not None:
        context.exit(run_script_check(script, script_args, out, steps["platform"], timeout))
    if recorded and cases:
        raise click.UsageError("Generated cases need live R. Drop --recorded or --cases.")
    check_outputs([data] if data else [], [out / f"parity.{end}" for end in ("html", "json", "md")])

    from pydiana._parity import check_data, check_suite
    from pydiana._report import parity_files
    from pydiana._runtime import write_files

    record, platform = None, steps.pop("platform")
    if data:
        table, recipe, record = load_recipe(data, reading, steps)
        result = check_data(table, recipe, Path(record.source).name, k, platform, timeout)
    else:
        click.echo("Running the built-in suite. The first run also compiles.", err=True)
        with _on_dask(dask) if dask else nullcontext():
            result = check_suite(
                recorded=recorded,
                generated=cases,
                first_seed=seed,
                platform=platform,
                timeout=timeout,
                n_jobs=jobs,
            )
    write_files({out / name: text for name, text in parity_files(result, record).items()})

    click.echo(repr(result))
    if not (result.live or recorded):
        click.echo(f"Live R was not used. {result.why_recorded}", err=True)
    click.echo(f"Report: {out / 'parity.html'}")
    context.exit(result.verdict != "agrees")


@contextmanager
def _on_dask(address: str) -> Iterator[None]:
    from joblib import parallel_config

    if find_spec("distributed") is None:
        raise ImportError('--dask needs Dask: python -m pip install "dask[distributed]"')
    from distributed import Client

    with Client(address), parallel_config(backend="dask", n_jobs=-1):
        yield
