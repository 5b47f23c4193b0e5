"""Plots of a partition: silhouettes, a scatter, and the spectral method's eigenvalues."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from pydiana._analysis import Silhouette, coordinates, even_edges, representatives
from pydiana._dissimilarity import Metric, Weights, as_distances, as_measure
from pydiana._input import Types
from pydiana._tree import Partition, as_partition
from pydiana.plot._style import NEUTRAL, axes, cluster_legend, colour

_MOST_BARS = 500
_MOST_POINTS = 5000


def silhouette(widths: Silhouette, ax: Axes | None = None) -> Axes:
    """Draw each row's silhouette width, cluster by cluster and widest first, as R does.

    Parameters
    ----------
    widths : Silhouette
        As `pydiana.silhouette` returns it. Rows that were set aside are not drawn.
    ax : matplotlib Axes, optional
        By default a new figure.

    Returns
    -------
    matplotlib Axes
    """
    if not isinstance(widths, Silhouette):
        raise TypeError(
            f"Expected a Silhouette, not a {type(widths).__name__}. "
            "Pass the result of pydiana.silhouette(data, labels)."
        )
    _, names, sizes, rows, clusters = Partition.of(widths.labels)
    values, n, ax = widths.widths[rows], len(rows), axes(ax)
    ranked = np.lexsort((-values, clusters))
    # One bar for each run of rows, and a run never straddles two clusters while they are few.
    ends = np.cumsum(sizes)
    edges = np.union1d(even_edges(n, _MOST_BARS), ends if len(sizes) <= _MOST_BARS else n)
    bars = np.add.reduceat(values[ranked], edges[:-1]) / np.diff(edges)
    owners, firsts = np.unique(clusters[ranked[edges[:-1]]], return_index=True)
    for cluster, first, stop in zip(owners, firsts, [*firsts[1:], len(bars)], strict=True):
        ax.stairs(
            bars[first:stop],
            edges[first : stop + 1],
            orientation="horizontal",
            fill=True,
            color=colour(cluster),
        )
    ax.axvline(0, color=NEUTRAL, lw=0.8)
    ax.axvline(widths.mean, color=NEUTRAL, ls="--", lw=0.8)
    ax.set(xlim=(min(0, values.min() - 0.05), 1), ylim=(n, 0), yticks=[], xlabel="Silhouette width")
    ax.set_title(f"Mean width = {widths.mean:.2f}", loc="left", fontsize="medium")
    ax.spines[["left", "top", "right"]].set_visible(False)
    cluster_legend(ax, names, sizes)
    return ax


def scatter(
    data: Any,
    labels: Any,
    ax: Axes | None = None,
    *,
    metric: Metric | None = None,
    stand: bool = False,
    scaling: str | None = None,
    p: float | None = None,
    types: Types | None = None,
    weights: Weights | None = None,
    platform: str | None = None,
) -> Axes:
    """Draw the rows on the two axes that hold most of their spread, coloured by cluster.

    The axes are principal components for complete Euclidean data of up to 500 columns, and
    otherwise principal coordinates, learnt from at most 500 rows. About 5,000 rows are drawn
    at most, with some from every cluster.

    Parameters
    ----------
    data : array-like of shape (n, p), DataFrame or Dissimilarity
        What was clustered.
    labels : array-like of shape (n,)
        The cluster of each row, matched by name if it has names. Rows labelled -1 are grey.
    ax : matplotlib Axes, optional
        By default a new figure.
    metric, stand, scaling, p, types, weights, platform
        The dissimilarity, as for `pydiana.diana`.

    Returns
    -------
    matplotlib Axes
    """
    data = as_distances(data, as_measure(metric, stand, scaling, p, weights, platform), types)
    partition = as_partition(labels, data)
    groups = np.zeros(data.n, np.intp)  # 0 for the rows set aside
    groups[partition.rows] = partition.codes + 1
    company, rows = np.bincount(groups)[groups], representatives(groups, _MOST_POINTS)
    rows = rows[np.argsort(-company[rows], kind="stable")]  # small clusters on top
    points, shares, axis = coordinates(data, rows)
    ax = axes(ax)
    ax.scatter(
        points[:, 0],
        points[:, 1],
        c=[colour(group - 1) for group in groups[rows]],
        s=np.clip(4000 / company[rows] / max(1, len(partition.sizes)), 4, 30),
        alpha=0.8,
        linewidths=0,
        rasterized=len(rows) > 300,  # in SVG or PDF each dot would be a path of its own
    )
    ax.set(xlabel=f"{axis} 1 ({shares[0]:.0%})", ylabel=f"{axis} 2 ({shares[1]:.0%})")
    ax.set_aspect("equal", adjustable="datalim")
    if len(rows) < data.n:
        ax.set_title(f"{len(rows):,} of {data.n:,} rows", loc="left", fontsize="medium")
    cluster_legend(ax, partition.clusters, partition.sizes)
    return ax


def eigenvalues(model: Any, ax: Axes | None = None, *, count: int | None = None) -> Axes:
    """Draw the smallest eigenvalues of a fitted spectral model's Laplacian.

    A rise by a large factor after the k-th suggests k clusters. A dashed line marks the
    model's own number.

    Parameters
    ----------
    model : ApolloniusSpectral
        It must be fitted.
    ax : matplotlib Axes, optional
        By default a new figure.
    count : int, optional
        How many to draw. By default five more than the clusters, and at least ten.

    Returns
    -------
    matplotlib Axes
    """
    from sklearn.utils.validation import check_is_fitted

    check_is_fitted(model)
    k = model.n_clusters_
    values = model.spectrum(max(10, k + 5) if count is None else count)
    ax = axes(ax)
    ax.plot(np.arange(1, len(values) + 1), values, "o-", color=colour(0), ms=5, lw=1)
    ax.axvline(k + 0.5, color=NEUTRAL, ls="--", lw=0.8)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set(xlabel="Rank, smallest first", ylabel="Eigenvalue")
    ax.set_title(f"{k} cluster{'s' * (k != 1)}", loc="left", fontsize="medium")
    return ax
