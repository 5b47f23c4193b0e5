"""The banner and the dendrogram."""

from typing import Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import Rectangle

from pydiana._analysis import Outline, even_edges, outline
from pydiana._robjects import as_tree
from pydiana._runtime import Indices, truth_value
from pydiana._tree import Nesting, Tree
from pydiana.plot._style import NEUTRAL, axes, cluster_legend, colour, name_leaves

_R_RED = "#df536b"
_MOST_BARS = 200
_MOST_LEAVES = 200  # a larger dendrogram is a block of ink
_OUTLINE_RUNS, _OUTLINE_TOP = 100, 30


def banner(tree: Tree, ax: Axes | None = None) -> Axes:
    """Draw the banner as R does: one bar between each two neighbouring leaves.

    Height falls from left to right, and a bar lasts while its two leaves are still together.
    Beyond 200 bars, each stands for a run of leaves and ends at the run's highest split.

    Parameters
    ----------
    tree : Tree
    ax : matplotlib Axes, optional
        By default a new figure. Leaves are named if the axes are tall enough.

    Returns
    -------
    matplotlib Axes
    """
    tree = as_tree(tree)
    ax, top = axes(ax), tree.height.max()
    if name_leaves(ax, ax.yaxis, tree):
        centres = np.arange(tree.n - 1) + 0.5
        ax.barh(centres, top - tree.height, 1, tree.height, color=_R_RED, edgecolor="white", lw=0.6)
    else:
        edges = even_edges(tree.n - 1, _MOST_BARS)
        ends = np.maximum.reduceat(tree.height, edges[:-1])
        ax.stairs(ends, edges, baseline=top, orientation="horizontal", fill=True, color=_R_RED)
        ax.set_ylabel(_leaf_caption(tree.n, len(edges)))
    ax.set(xlim=(top or 1, 0), ylim=(tree.n - 1, 0), xlabel="Height")
    kind = "Divisive" if tree.method == "diana" else "Agglomerative"
    ax.set_title(f"{kind} coefficient = {tree.dc:.2f}", loc="right", fontsize="medium")
    return ax


def dendrogram(
    tree: Tree,
    k: int | None = None,
    ax: Axes | None = None,
    *,
    height: float | None = None,
    nesting: Nesting = "r",
    orientation: Literal["top", "left"] = "top",
    first_cluster: int = 0,
    boxes: bool = False,
) -> Axes:
    """Draw the tree in R's leaf order, coloured to match ``tree.cut(k)``.

    Beyond 200 leaves the tree is summarised: its top splits are drawn, with the highest split in
    each hundredth of the leaves. Clusters keep widths in proportion to their sizes.

    Parameters
    ----------
    tree : Tree
    k : int, optional
        The number of clusters to colour, from 1 to n.
    ax : matplotlib Axes, optional
        By default a new figure. Leaves are named if the axes have room for them.
    height : float, optional
        Colour the clusters of ``tree.cut(height=height)`` instead.
    nesting : {"r", "splits"}, default "r"
        How splits of equal height nest; see `Tree.cut`.
    orientation : {"top", "left"}, default "top"
        Where the root is. With "left", the leaves run downwards as in the banner.
    first_cluster : int, default 0
        The legend's number for the first cluster. R's ``cutree`` counts from 1.
    boxes : bool, default False
        Mark the cut by a box around each cluster, as R's ``rect.hclust`` does, and not by a
        dashed line. Only the 200 largest clusters get one.

    Returns
    -------
    matplotlib Axes
    """
    tree = as_tree(tree)
    if orientation not in ("top", "left"):
        raise ValueError(f"Unknown orientation {orientation!r}. Use 'top' or 'left'.")
    labels = tree.cut(1 if k is None and height is None else k, height=height, nesting=nesting)
    if labels.ndim > 1:
        raise ValueError("A dendrogram shows one cut. Give one k or one height.")
    if truth_value(boxes, "boxes") and k is None and height is None:
        raise ValueError("boxes go around the clusters of a cut. Give k or height too.")
    sizes = np.bincount(labels)
    ax, upright = axes(ax), orientation == "top"
    leaf_axis, height_axis = (ax.xaxis, ax.yaxis) if upright else (ax.yaxis, ax.xaxis)
    if not upright:
        ax.yaxis.tick_right()
    named = name_leaves(ax, leaf_axis, tree)
    runs = tree.n if named or tree.n <= _MOST_LEAVES else _OUTLINE_RUNS
    drawn = outline(tree, runs, max(_OUTLINE_TOP, min(len(sizes) - 1, _MOST_LEAVES)), nesting)
    lines, clusters = _branches(drawn, labels[tree.order])
    colours = [colour(cluster) for cluster in clusters]
    branches = LineCollection(
        list(lines if upright else lines[..., ::-1]),
        colors=colours,
        linewidths=1.4 if named else 0.9,
        capstyle="projecting",
        clip_on=False,  # splits of height 0 lie on the edge
    )
    ax.add_collection(branches, autolim=False)

    if named:
        for text, cluster in zip(leaf_axis.get_ticklabels(), labels[tree.order], strict=True):
            text.set_color(colour(cluster))
    else:
        leaf_axis.set_label_text(_leaf_caption(tree.n, drawn.tree.n))
    top = 1.03 * tree.height.max() or 1
    between = np.sort(np.append(tree.height, [0, top]))[tree.n - len(sizes) :][:2].mean()
    if boxes:
        _draw_boxes(ax, labels[tree.order], between, upright)
    elif len(sizes) > 1:
        level = between if height is None else height
        (ax.axhline if upright else ax.axvline)(level, color=NEUTRAL, ls="--", lw=0.8)
    cluster_legend(ax, np.arange(len(sizes)) + first_cluster, sizes, on_right=upright or not named)

    leaves = (-0.5, tree.n - 0.5)
    ax.set(xlim=leaves if upright else (top, 0), ylim=(0, top) if upright else leaves[::-1])
    height_axis.set_label_text("Height")
    leaf_axis.set_tick_params(length=0)
    for side, spine in ax.spines.items():
        spine.set_visible(side == ("left" if upright else "bottom"))
    return ax


def _draw_boxes(ax: Axes, leaf_labels: Indices, level: float, upright: bool) -> None:
    clusters, starts, sizes = np.unique(leaf_labels, return_index=True, return_counts=True)
    for at in np.sort(np.argsort(-sizes, kind="stable")[:_MOST_LEAVES]):
        # A sixth of a leaf is left free on each side, so that neighbouring boxes do not touch.
        corner, extent = (starts[at] - 1 / 3, 0.0), (sizes[at] - 1 / 3, level)
        if not upright:
            corner, extent = corner[::-1], extent[::-1]
        tint = colour(clusters[at])
        box = Rectangle(corner, *extent, edgecolor=tint, facecolor=(tint, 0.08), clip_on=False)
        ax.add_patch(box)


def _branches(drawn: Outline, leaf_labels: Indices) -> tuple[np.ndarray, list[int]]:
    """Return line segments in (leaf, height), and the cluster of each, or -1 above the cut."""
    starts, stops = drawn.edges[:-1], drawn.edges[1:]
    lowest, highest = (f.reduceat(leaf_labels, starts) for f in (np.minimum, np.maximum))
    cluster = np.where(lowest == highest, lowest, -1).tolist()
    x, y = ((starts + stops - 1) / 2).tolist(), [0.0] * len(starts)
    lines, clusters = [], []
    for first, second, level, _ in drawn.tree.linkage().tolist():
        left, right = int(first), int(second)
        x.append((x[left] + x[right]) / 2)
        y.append(level)
        cluster.append(cluster[left] if cluster[left] == cluster[right] else -1)
        lines += [[(x[child], y[child]), (x[child], level)] for child in (left, right)]
        lines.append([(x[left], level), (x[right], level)])
        clusters += [cluster[left], cluster[right], cluster[-1]]
    return np.array(lines), clusters


def _leaf_caption(n: int, drawn: int) -> str:
    return f"{n:,} rows{', summarised' * (drawn < n)}"
