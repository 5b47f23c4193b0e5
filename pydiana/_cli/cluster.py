"""`pydiana cluster`: from a file to clusters, their labels, the tree and a report."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from pydiana._cli.inputs import Input, load_input
from pydiana._cli.outputs import check_outputs
from pydiana._cli.reading_options import reading_options

if TYPE_CHECKING:
    from pydiana._segmentation import Segmentation

_NEWICK_SUFFIXES = (".nwk", ".newick", ".tre", ".tree")
_ONLY_FOR = {
    "diana": ("height", "nesting", "trees", "weights"),
    "spectral": ("affinity", "neighbors"),
}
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
    "--metric",
    metavar="NAME",
    help="euclidean, manhattan, gower, cosine, kendall, precomputed and others. By default "
    "euclidean for numbers and gower for mixed columns.",
)
@click.option("--stand", is_flag=True, help="Standardise the columns first.")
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
@reading_options
def cluster(
    data: str,
    labels: Path | None,
    trees: tuple[Path, ...],
    report: Path | None,
    resamples: int | None,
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
    elif str(how["metric"]).lower() == "precomputed":
        reading["kind"] = reading["kind"] or "distances"

    from pydiana._files import labels_csv, rds_bytes
    from pydiana._runtime import write_files

    source = load_input(data, reading)
    with _noting_warnings() as cautions:
        found = _segment(source, **how)
    files: dict[Path, str | bytes] = {}
    if labels:
        files[labels] = labels_csv(found.names, found.labels + 1)
    for path in trees:
        assert found.tree is not None
        as_rds = path.suffix.lower() == ".rds"
        files[path] = (
            rds_bytes(found.tree) if as_rds else found.tree.to_newick(nesting=found.nesting) + "\n"
        )
    if report:
        from pydiana._report import cluster_page
        from pydiana._segmentation import gather

        evidence = gather(found, resamples, how["seed"], how["jobs"])
        files[report] = cluster_page(found, evidence, source.reading, cautions)
    write_files(files)

    click.echo("\n".join(_summary(found)), err=piped)
    for path in files:
        click.echo(f"Wrote {click.format_filename(path)}", err=True)
    if piped:  # as bytes, so that it is UTF-8 like the file whatever the terminal's encoding
        click.echo(labels_csv(found.names, found.labels + 1).encode(), nl=False)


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
    if values["method"] == "spectral" and (values["metric"] or "euclidean").lower() != "euclidean":
        raise click.UsageError(
            f"The spectral method is Euclidean, so --metric {values['metric']} cannot apply. Use "
            "--method diana or, for a matrix of similarities, --affinity precomputed."
        )
    unused = [flags[name] for name in ("metric", "stand", "neighbors") if name in flags]
    if values["affinity"] == "precomputed" and unused:
        raise click.UsageError(f"{unused[0]} cannot apply to --affinity precomputed. Omit it.")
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


def _segment(source: Input, **how: Any) -> "Segmentation":
    from pydiana._segmentation import by_diana, by_spectral

    if how["method"] == "spectral":
        settings = {"affinity": how["affinity"], "random_state": how["seed"], "n_jobs": how["jobs"]}
        if how["neighbors"]:
            settings["n_neighbors"] = how["neighbors"]
        if how["stand"]:
            settings["scaling"] = "standard"
        return by_spectral(source.data, how["k"], source.types, **settings)
    return by_diana(
        source.data,
        how["k"],
        how["height"],
        metric=how["metric"],
        stand=how["stand"],
        types=source.types,
        weights=source.weights,
        nesting=how["nesting"],
        n_jobs=how["jobs"],
    )


def _summary(found: "Segmentation") -> Iterator[str]:
    from pydiana._runtime import listing

    yield f"{found.method}, {len(found.labels):,} rows"
    if found.tree is not None:
        dc = f"{found.tree.dc:.4f}" if found.tree.height.any() else "undefined: all rows coincide"
        yield f"Divisive coefficient (dc): {dc}"
    yield found.reason if found.choice is None else repr(found.choice)
    yield f"Cluster sizes: {listing(found.sizes.tolist(), 50)}"
    if note := found.nesting_note:
        yield note
