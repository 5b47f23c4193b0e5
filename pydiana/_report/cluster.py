"""The page that `pydiana cluster --report` writes: the answer first, then the evidence."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes

from pydiana import plot
from pydiana._analysis import Explanation, number, percent, strength
from pydiana._files import Reading
from pydiana._input import own_names
from pydiana._recipe import Clustering, Evidence
from pydiana._report.figures import embed
from pydiana._report.render import render
from pydiana._runtime import counted, listing, versions
from pydiana.plot import colour

_MOST_CLUSTERS = 24
_MOST_COLUMNS = 30
_MOST_MEMBERS = 200
_MOST_NAMED_LEAVES = 60


class Cluster(NamedTuple):
    code: int  # from 0
    size: int
    members: list[str]  # the first few, most typical first
    width: float | None
    rule: Any


def cluster_page(
    found: Clustering, evidence: Evidence, reading: Reading, cautions: Sequence[str]
) -> str:
    """Return the page. It names the input without its folder, since pages get passed on."""
    reading = replace(reading, source=PurePath(reading.source).name)
    explanation = evidence.explanation
    return render(
        "cluster.html",
        found=found,
        evidence=evidence,
        reading=reading,
        cautions=[*cautions, *reading.warnings],
        clusters=list(_largest_clusters(found, evidence)),
        columns=_telling_columns(explanation) if explanation else [],
        figures=_figures(found, evidence),
        versions=versions(),
        colour=colour,
        counted=counted,
        listing=listing,
        number=number,
        percent=percent,
        strength=strength,
    )


def _largest_clusters(found: Clustering, evidence: Evidence) -> Iterator[Cluster]:
    widths = evidence.silhouette.widths if evidence.silhouette else None
    names = own_names(found.data.names)
    rules = evidence.explanation.rules if evidence.explanation else ()
    for code in sorted(np.argsort(-found.sizes, kind="stable")[:_MOST_CLUSTERS].tolist()):
        rows = np.flatnonzero(found.labels == code)
        if widths is not None:
            rows = rows[np.argsort(-widths[rows], kind="stable")]
        yield Cluster(
            code,
            len(rows),
            [names[i] if names else f"row\xa0{i + 1}" for i in rows[:_MOST_MEMBERS]],
            None if widths is None else widths[rows].mean(),
            next((rule for rule in rules if rule.cluster == code), None),
        )


def _telling_columns(explanation: Explanation) -> list[int]:
    """Return the positions of the columns to profile: of a wide table, those that separate most."""
    if (width := len(explanation.profiles.columns)) <= _MOST_COLUMNS:
        return list(range(width))
    return sorted(explanation.distinguishing[:_MOST_COLUMNS])


def _figures(found: Clustering, evidence: Evidence) -> dict[str, str]:
    figures, labels = {}, found.labels
    if evidence.distances is not None:
        figures["scatter"] = embed(lambda ax: plot.scatter(evidence.distances, labels + 1, ax))
    if silhouette := evidence.silhouette:
        from_one = replace(silhouette, labels=silhouette.labels + 1)
        figures["silhouette"] = embed(lambda ax: plot.silhouette(from_one, ax))
    if (tree := found.tree) is None:
        figures["eigenvalues"] = embed(lambda ax: plot.eigenvalues(found.model, ax))
        return figures

    named = tree.n <= _MOST_NAMED_LEAVES

    def dendrogram(ax: Axes) -> None:
        plot.dendrogram(
            tree, found.k, ax, nesting=found.recipe.nesting, first_cluster=1, orientation="left"
        )
        if named and (legend := ax.get_legend()):
            legend.remove()  # the names need the width

    height = max(3.6, 0.7 + 0.16 * tree.n) if named else 4.4
    figures["dendrogram"] = embed(dendrogram, height)
    figures["banner"] = embed(lambda ax: plot.banner(tree, ax), height)
    return figures
