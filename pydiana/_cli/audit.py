"""`pydiana audit`."""

from pathlib import Path
from typing import Any

import click

from pydiana._cli.outputs import check_outputs
from pydiana._cli.reading_options import as_options, reading_options
from pydiana._cli.recipe_options import load_data, recipe_options


@click.command(short_help="Check whether a published clustering reproduces.")
@click.argument("data", type=click.Path(dir_okay=False, allow_dash=True))
@click.option(
    "--claim",
    metavar="FILE",
    help="A file of labels, a saved R tree, a linkage matrix or printed output; that output "
    "itself, in quotes; or a column of DATA.",
)
@click.option("--claim-column", metavar="COLUMN", help="The column of labels in the claim.")
@click.option("--sizes", metavar="N,N", help="The claimed cluster sizes, in any order.")
@click.option("--dc", metavar="NUMBER", help="The claimed divisive coefficient, as printed.")
@click.option("--silhouette", metavar="NUMBER", help="The claimed mean silhouette, as printed.")
@click.option("--cophenetic", metavar="NUMBER", help="The claimed cophenetic correlation.")
@click.option("--height", metavar="H|dc", help="The height at which the tree was cut.")
@click.option("--min-size", metavar="N", help="Smaller clusters were dropped.")
@click.option("-k", metavar="K", help="The claimed number of clusters.")
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where to write audit.html, audit.json and audit.R.",
)
@click.option(
    "--effort",
    type=click.FloatRange(0, 10_000, min_open=True),
    default=1.0,
    metavar="N",
    help="Search N times as far before giving up. By default 1.",
)
@click.option("--jobs", "n_jobs", type=int, metavar="N", help="Threads; every core by default.")
@recipe_options
@reading_options
def audit(
    data: str,
    claim: str | None,
    claim_column: str | None,
    out: Path,
    effort: float,
    n_jobs: int | None,
    steps: dict[str, Any],
    reading: dict[str, Any],
    **figures: str | None,
) -> None:
    """Check whether a clustering of DATA reproduces and, if not, find out why.

    The verdict is reproduced, other_settings, row_order, inconclusive or not_reproduced. Only
    the first exits with 0. Options from --exclude to --platform state the authors' recipe, and
    those from --sep on say how to read DATA.
    """
    if claim is None and claim_column is not None:
        claim, claim_column = claim_column, None
    if claim is None and not any(figures.values()):
        raise click.UsageError("Give --claim, or printed figures: --sizes, --dc or --silhouette.")
    check_outputs([data, claim or data], (out / f"audit.{end}" for end in ("html", "json", "R")))

    from pydiana._audit import Workers, audit_input
    from pydiana._report import audit_files
    from pydiana._runtime import write_files

    given, workers = {"labels": claim, **figures}, Workers(n_jobs, None)
    loaded = load_data(data, reading | {"keep_doubtful": True}, steps)
    result = audit_input(*loaded, given, claim_column, as_options(reading), effort, workers)
    write_files({out / name: text for name, text in audit_files(result).items()})
    click.echo(f"{result}\nVerdict: {result.verdict}")
    click.echo(
        f"Wrote audit.html, audit.json and audit.R to {click.format_filename(out)}", err=True
    )
    raise click.exceptions.Exit(int(result.verdict != "reproduced"))
