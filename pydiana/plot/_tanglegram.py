"""Two trees face to face."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.ticker import MaxNLocator

from pydiana._analysis import even_edges, outline
from pydiana._comparison import matched_trees
from pydiana._runtime import Indices, Mask, truth_value
from pydiana._tree import Ancestry, Tree, cophenetic_correlation, crossed, partners, untangled
from pydiana.plot._style import NEUTRAL, axes, colour, name_leaves, short
from pydiana.plot._trees import _branches

_RULED_OUT = "#df536b"
_MOST_LEAVES, _MOST_LINKS = 200, 400
_OUTLINE_RUNS, _OUTLINE_TOP = 100, 30
_PAD = 0.008  # of the width, on each side of the names


def tanglegram(
    a: Any,
    b: Any,
    k: int | None = None,
    ax: Axes | None = None,
    *,
    titles: Sequence[str] | None = None,
    untangle: bool = True,
) -> Axes:
    """Draw two trees face to face, with a line from each row in one to the same row in the other.

    A dashed branch leads to a cluster that the other tree contradicts. Beyond 200 leaves the
    trees are summarised as in `dendrogram`, and beyond 400 an even sample of the rows is linked.

    Parameters
    ----------
    a, b : Tree, linkage matrix, fitted estimator or R object
        As for `pydiana.compare`. Rows are matched by name.
    k : int, optional
        Colour both trees' cuts into k clusters. Those of a, and the lines, are coloured to match
        ``a.cut(k)``; each of b's takes the colour of its partner in a.
    ax : matplotlib Axes, optional
        By default a new figure. Leaves are named if the axes are tall enough.
    titles : two strings, optional
        By default each tree's method and metric.
    untangle : bool, default True
        Turn branches so that fewer lines cross. Equal trees then have no crossing at all.

    Returns
    -------
    matplotlib Axes
    """
    a, b, _ = matched_trees(a, b)
    if titles is None:
        titles = [f"{t.method}, {t.metric}".removesuffix(", unspecified") for t in (a, b)]
    if isinstance(titles, str) or len(titles) != 2:
        raise ValueError(f"titles is {titles!r}. Give two, as in titles=('Python', 'R').")
    labels = [tree.cut(1 if k is None else k) for tree in (a, b)]
    labels = [each - 1 for each in labels] if k is None else _in_partners_colours(*labels)
    trees = untangled(a, b) if truth_value(untangle, "untangle") else (a, b)
    nodes = [Ancestry.of(tree) for tree in trees]

    if ax is None:
        ax = axes(None)
        ax.figure.set_size_inches(9, np.clip(1.2 + 0.14 * a.n, 3, 10) if a.n <= 90 else 6)  # type: ignore[union-attr]
    names = max(_name_rows(ax, trees[side], labels[side], side) for side in (0, 1))
    width = 0.36 * (1 - 2 * names)  # of a tree; the lines get what is left
    ticks: dict[float, str] = {}
    for side, tree in enumerate(trees):
        own, other = nodes[side], nodes[1 - side]
        ruled_out = crossed(own, own.tops(), other, other.tops())[own.children]
        ticks |= _draw_tree(ax, tree, labels[side], ruled_out, side, width, bool(names))
        ax.set_title(
            short(titles[side]), loc="right" if side else "left", parse_math=False, usetex=False
        )
    for text in ax.texts[-2 * a.n :] if names else ():
        text.set_x(1 - width - _PAD if text.get_horizontalalignment() == "right" else width + _PAD)
    _link_rows(ax, trees, labels[0], width + names + _PAD)

    correlation = cophenetic_correlation(*nodes)
    caption = ["Height"] + [f"{a.n:,} rows, summarised"] * (a.n > _MOST_LEAVES and not names)
    caption += [f"cophenetic correlation {correlation:.3f}"] * (not np.isnan(correlation))
    ax.set(xlim=(0, 1), ylim=(a.n - 0.5, -0.5), xlabel="; ".join(caption), yticks=[])
    ax.set_xticks(list(ticks), list(ticks.values()), fontsize="small")
    ax.spines[:].set_visible(False)
    return ax


def _in_partners_colours(ours: Indices, theirs: Indices) -> list[Indices]:
    k = int(ours.max()) + 1
    colours = partners(theirs, ours, k)
    colours[colours < 0] = k + np.arange((colours < 0).sum())
    return [ours, colours[theirs]]


def _name_rows(ax: Axes, tree: Tree, labels: Indices, side: int) -> float:
    """Write the names if they fit, and return the share of the width that they take."""
    if not name_leaves(ax, ax.yaxis, tree):
        return 0
    texts = [
        ax.text(
            0.5,
            position,
            tick.get_text(),
            size=tick.get_fontsize(),
            color=colour(labels[row]),
            ha="right" if side else "left",
            va="center_baseline",
            parse_math=False,
            usetex=False,
        )
        for position, (row, tick) in enumerate(zip(tree.order, ax.get_yticklabels(), strict=True))
    ]
    widest = max(text.get_window_extent().width for text in texts)
    return min(0.4, widest / ax.bbox.width + _PAD)


def _draw_tree(
    ax: Axes, tree: Tree, labels: Indices, ruled_out: Mask, side: int, width: float, named: bool
) -> dict[float, str]:
    """Draw a tree with its root at one edge, and return the ticks of its scale."""
    whole = named or tree.n <= _MOST_LEAVES
    drawn = outline(tree, tree.n if whole else _OUTLINE_RUNS, _OUTLINE_TOP)
    lines, clusters = _branches(drawn, labels[tree.order])
    dashed = np.zeros((len(lines) // 3, 3), np.bool_)  # a merge is two stems and their bar
    dashed[:, :2] = ruled_out if whole else False
    top = tree.height.max() or 1

    def across(height: Any) -> Any:
        return np.abs(side - width * (1 - height / top))

    marked = dashed.ravel() & (labels.max() < 0)
    branches = LineCollection(
        list(np.stack((across(lines[..., 1]), lines[..., 0]), axis=-1)),
        colors=np.where(marked, _RULED_OUT, [colour(cluster) for cluster in clusters]).tolist(),
        linestyles=[(0, (2, 1.2)) if each else "solid" for each in dashed.ravel()],
        linewidths=1.3 if named else 0.9,
        clip_on=False,
    )
    ax.add_collection(branches, autolim=False)
    ax.hlines(0, across(0), across(top), NEUTRAL, lw=0.8, transform=ax.transAxes, clip_on=False)
    heights = MaxNLocator(4).tick_values(0, top)
    return {across(height): f"{height:g}" for height in heights if height <= top}


def _link_rows(ax: Axes, trees: tuple[Tree, Tree], labels: Indices, edge: float) -> None:
    a, b = trees
    left = even_edges(a.n, _MOST_LINKS)[:-1]
    right = np.argsort(b.order)[a.order[left]]
    links = LineCollection(
        [[(edge, start), (1 - edge, end)] for start, end in zip(left, right, strict=True)],
        colors=[colour(cluster) for cluster in labels[a.order[left]]],
        linewidths=1.1 if a.n <= 100 else 0.5,
        alpha=0.6,
    )
    ax.add_collection(links, autolim=False)
