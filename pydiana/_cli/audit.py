"""`pydiana audit`."""

from pathlib import Path
from typing import Any

import click

from pydiana._cli.inputs import load_input
from pydiana._cli.outputs import check_outputs
from pydiana._cli.reading_options import reading_options


@click.command(short_help="Check whether a published clustering reproduces.")
@click.argument("data", type=click.Path(dir_okay=False, allow_dash=True))
@click.option(
    "--claim",
    metavar="FILE",
    help="Labels, a saved R tree, a linkage matrix or printed figures; or a column of DATA.",
)
@click.option("--claim-column", metavar="COLUMN", help="The column of labels in the claim.")
@click.option("--sizes", metavar="N,N", help="The claimed cluster sizes, in any order.")
@click.option("--dc", metavar="NUMBER", help="The claimed divisive coefficient, as printed.")
@click.option("--silhouette", metavar="NUMBER", help="The claimed mean silhouette, as printed.")
@click.option("-k", metavar="K", help="The claimed number of clusters.")
@click.option("--metric", metavar="NAME", help="The stated metric, such as euclidean or gower.")
@click.option("--stand", is_flag=True, help="The authors state R's stand=TRUE.")
@click.option(
    "--scaling",
    metavar="NAME",
    help="The stated scaling: none, stand, zscore (R's scale), zscore_n (StandardScaler), minmax.",
)
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where to write audit.html, audit.json and audit.R.",
)
@click.option("--jobs", "n_jobs", type=int, metavar="N", help="Threads; every core by default.")
@reading_options
def audit(
    data: str,
    claim: str | None,
    claim_column: str | None,
    metric: str | None,
    stand: bool,
    scaling: str | None,
    out: Path,
    n_jobs: int | None,
    reading: dict[str, Any],
    **figures: str | None,
) -> None:
    """Check whether a clustering of DATA reproduces and, if not, find out why.

    The verdict is reproduced, other_settings, row_order or not_reproduced. Only the first exits
    with 0. Options from --sep on say how to read DATA.
    """
    if claim is None and claim_column is not None:
        claim, claim_column = claim_column, None
    if claim is None and not any(figures.values()):
        raise click.UsageError("Give --claim, or printed figures: --sizes, --dc or --silhouette.")
    check_outputs([data, claim or data], (out / f"audit.{end}" for end in ("html", "json", "R")))

    from pydiana import _audit
    from pydiana._audit import Loaded
    from pydiana._report import audit_files
    from pydiana._runtime import write_files

    if metric and metric.lower() == "precomputed":
        reading["kind"] = "distances"
    loaded = load_input(data, reading)
    result = _audit.audit(
        Loaded(loaded.data, loaded.reading),
        {"labels": claim, **figures},
        metric,
        stand=stand,
        scaling=scaling,
        weights=loaded.weights,
        claim_column=claim_column,
        n_jobs=n_jobs,
    )
    write_files({out / name: text for name, text in audit_files(result).items()})
    click.echo(f"{result}\nVerdict: {result.verdict}")
    click.echo(
        f"Wrote audit.html, audit.json and audit.R to {click.format_filename(out)}", err=True
    )
    raise click.exceptions.Exit(int(result.verdict != "reproduced"))
