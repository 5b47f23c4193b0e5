"""`pydiana cluster`: from a file to clusters, their labels, the tree and a report."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from pydiana._cli.outputs import check_outputs
from pydiana._cli.reading_options import reading_options
from pydiana._cli.recipe_options import load_recipe, recipe_options

if TYPE_CHECKING:
    from pydiana._recipe import Clustering, Recipe

_NEWICK_SUFFIXES = (".nwk", ".newick", ".tre", ".tree")
_ONLY_FOR = {
    "diana": (
        "platform",
        "transpose_scaled",
        "height",
        "nesting",
        "trees",
        "power",
    ),
    "spectral": ("affinity", "neighbors"),
}
_NOT_FOR_NETWORKS = (
    "metric",
    "p",
    "weights",
    "stand",
    "scaling",
    "neighbors",
    "exclude",
    "only",
    "complete_rows",
)
_FILE = click.Path(dir_okay=False, readable=False, path_type=Path)
_STDOUT = Path("-")


@click.command(short_help="Cluster a table or a distance matrix.")
@click.argument("data")
@click.option(
    "-k", "--clusters", "k", type=click.IntRange(min=1), metavar="K", help="Make K clusters."
)
@click.option(
    "--height", type=click.FloatRange(min=0), metavar="H", help="Cut the tree at height H instead."
)
@click.option(
    "--method", type=click.Choice(list(_ONLY_FOR), False), default="diana", help="By default diana."
)
@click.option(
    "--nesting",
    type=click.Choice(["r", "splits"], False),
    default="r",
    help="At equal heights, cut as R does (the default) or follow the real splits.",
)
@click.option(
    "--affinity",
    type=click.Choice(["apollonius", "gaussian", "unweighted", "precomputed"], False),
    metavar="NAME",
    default="apollonius",
    help="Spectral: apollonius (the default), gaussian or unweighted edges, or precomputed if "
    "DATA is a network's matrix of similarities.",
)
@click.option(
    "--neighbors",
    type=click.IntRange(min=2),
    metavar="N",
    help="Spectral: the size of a neighbourhood.",
)
@click.option(
    "--labels", type=_FILE, metavar="FILE|-", help="Write a CSV of name,cluster; - prints it."
)
@click.option(
    "--tree",
    "trees",
    type=_FILE,
    multiple=True,
    help="Save the tree as FILE.rds for R, or as FILE.nwk in Newick. Repeatable.",
)
@click.option("--report", type=_FILE, metavar="FILE.html", help="Write a self-contained page.")
@click.option(
    "--resamples",
    type=click.IntRange(0, 10_000),
    metavar="N",
    help="Resamples for the report's stability test. By default as many as are quick, up to 100.",
)
@click.option(
    "--seed",
    type=click.IntRange(0, 2**32 - 1),
    metavar="N",
    default=0,
    help="Seeds the spectral method's k-means and the report's resamples. By default 0.",
)
@click.option(
    "--jobs", type=click.IntRange(min=1), metavar="N", help="Threads; every core by default."
)
@recipe_options
@reading_options
def cluster(
    data: str,
    labels: Path | None,
    trees: tuple[Path, ...],
    report: Path | None,
    resamples: int | None,
    steps: dict[str, Any],
    reading: dict[str, Any],
    **how: Any,
) -> None:
    """Cluster the rows of DATA, and print the divisive coefficient and the cluster sizes.

    DATA is a CSV, TSV, Excel, Parquet, .npy or .rds file that holds a table or a labelled distance
    matrix; - is standard input. With neither -k nor --height, the command picks k and says why.
    Rows and clusters count from 1.
    """
    _refuse_contradictions(click.get_current_context())
    piped = labels == _STDOUT
    labels = None if piped else labels
    check_outputs([data], filter(None, (labels, *trees, report)))
    if how["affinity"] == "precomputed":
        reading["kind"] = reading["kind"] or "data"

    from pydiana._files import labels_csv, rds_bytes
    from pydiana._input import own_names
    from pydiana._recipe import cautions_about, cluster_by, outlier_note
    from pydiana._runtime import warn, write_files

    table, recipe, record = load_recipe(data, reading, steps)
    with _noting_warnings() as cautions:
        found = cluster_by(table, _with_method(recipe, steps, **how), how["jobs"])
        for caution in cautions_about(found):
            warn(caution)
    headed = record.names_from and not record.names_from.startswith("the unheaded")
    names_heading = record.names_from if headed and not recipe.transpose else None
    notes = list(filter(None, (found.nesting_note, outlier_note(found, names_heading or "name"))))
    csv = labels_csv(found.data.names, found.labels + 1) if labels or piped else ""
    files: dict[Path, str | bytes] = {labels: csv} if labels else {}
    for path in trees:
        assert found.tree is not None
        if path.suffix.lower() == ".rds":
            files[path] = rds_bytes(replace(found.tree, names=own_names(found.tree.names)))
        else:
            files[path] = found.tree.to_newick(nesting=how["nesting"]) + "\n"
    if report:
        from pydiana._recipe import evidence_for
        from pydiana._report import cluster_page

        evidence = evidence_for(found, resamples, how["seed"], how["jobs"])
        files[report] = cluster_page(found, evidence, record, [*notes, *cautions])
    write_files(files)

    click.echo("\n".join([*_summary(found), *notes]), err=piped)
    for path in files:
        click.echo(f"Wrote {click.format_filename(path)}", err=True)
    if piped:  # as bytes, so that it is UTF-8 like the file whatever the terminal's encoding
        click.echo(csv.encode(), nl=False)


def _refuse_contradictions(context: click.Context) -> None:
    """No option is ever ignored in silence."""
    values = context.params
    flags = {
        option.name: option.opts[0]
        for option in context.command.params
        if context.get_parameter_source(option.name or "") is not ParameterSource.DEFAULT
    }
    if "k" in flags and "height" in flags:
        raise click.UsageError("-k and --height each settle the cut. Give one of them.")
    for method, names in _ONLY_FOR.items():
        if values["method"] != method and (given := [flags[n] for n in names if n in flags]):
            raise click.UsageError(f"{given[0]} applies only to --method {method}.")
    unused = [flags[name] for name in _NOT_FOR_NETWORKS if name in flags]
    if values["affinity"] == "precomputed" and unused:
        raise click.UsageError(f"{unused[0]} cannot apply to --affinity precomputed. Omit it.")
    if "seed" in flags and values["method"] != "spectral" and "report" not in flags:
        raise click.UsageError("--seed has no effect without --report: DIANA is not random.")
    if "resamples" in flags and "report" not in flags:
        raise click.UsageError("--resamples is for the report. Add --report FILE.html.")
    if values["report"] == _STDOUT:
        raise click.UsageError("Only --labels can be -. Give --report a name, such as report.html.")
    for path in values["trees"]:
        if path.suffix.lower() not in (".rds", *_NEWICK_SUFFIXES):
            raise click.UsageError(
                f"The name in --tree {path} does not tell the format. End it in .rds for R, or "
                f"for Newick in one of {', '.join(_NEWICK_SUFFIXES)}."
            )


@contextmanager
def _noting_warnings() -> Iterator[list[str]]:
    """Show warnings as usual, and keep their text for the report."""
    texts: list[str] = []
    show = warnings.showwarning

    def note(message: Any, *details: Any) -> None:
        texts.append(str(message))
        show(message, *details)

    with warnings.catch_warnings():
        warnings.showwarning = note  # type: ignore[assignment]
        yield texts


def _with_method(recipe: "Recipe", steps: dict[str, Any], **how: Any) -> "Recipe":
    recipe = replace(recipe, **{name: how[name] for name in ("method", "nesting", "k", "height")})
    if how["method"] != "spectral":
        return recipe
    settings = {"affinity": how["affinity"], "random_state": how["seed"]}
    if steps["metric"]:
        settings["metric"] = recipe.metric
    if how["neighbors"]:
        settings["n_neighbors"] = how["neighbors"]
    if steps["stand"] or steps["scaling"]:
        settings["scaling"] = recipe.scaling if steps["scaling"] else "standard"
    return replace(recipe, spectral=tuple(settings.items()))


def _summary(found: "Clustering") -> Iterator[str]:
    from pydiana._runtime import listing

    yield f"{found.method}, {len(found.labels):,} rows"
    if found.tree is not None:
        dc = f"{found.tree.dc:.4f}" if found.tree.height.any() else "undefined: all rows coincide"
        yield f"Divisive coefficient (dc): {dc}"
    yield found.reason if found.choice is None else repr(found.choice)
    yield f"Cluster sizes: {listing(found.sizes.tolist(), 50)}"
