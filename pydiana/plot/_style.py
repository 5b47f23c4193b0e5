"""What the plots share: axes, cluster colours, the legend and the names of rows."""

import re
from typing import Any

import numpy as np
from matplotlib import colormaps, rcParams
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import to_hex
from matplotlib.patches import Patch
from numpy.typing import NDArray

from pydiana._tree import Tree

NEUTRAL = "#444444"
# matplotlib's usual colours less the grey, which could pass for NEUTRAL, then darker ones.
_PALETTE = [to_hex(colormaps["tab10"](i)) for i in (0, 1, 2, 3, 4, 5, 6, 8, 9)] + [
    to_hex(colormaps["tab20b"](i)) for i in (0, 8, 5, 16, 14, 2, 10, 18, 4, 12, 7)
]
_LEGEND_ENTRIES = 12
_LONGEST_NAME, _LONGEST_WIDE_NAME = 24, 16
_SMALLEST_FONT = 6


def axes(ax: Axes | None) -> Axes:
    if ax is not None:
        return ax
    from matplotlib import pyplot

    return pyplot.subplots(layout="constrained")[1]


def colour(cluster: int) -> str:
    """Return a cluster's colour, which is the same in every plot. -1 is no cluster."""
    return NEUTRAL if cluster < 0 else _PALETTE[cluster % len(_PALETTE)]


def short(name: object) -> str:
    """Fit a name on one line. Control characters have no glyph, and are not allowed in SVG."""
    text = re.sub(r"[\x00-\x20\x7f-\x9f\ufffe\uffff]+", " ", str(name))
    # Scripts past Arabic are wide, or are measured by matplotlib's wide stand-in for a glyph.
    longest = _LONGEST_NAME if len(re.findall(r"[^\x00-\u08ff]", text)) < 6 else _LONGEST_WIDE_NAME
    half = longest // 2  # long names often differ only at the end
    return text if len(text) <= longest else f"{text[:half]}…{text[1 - half :]}"


def cluster_legend(
    ax: Axes, names: NDArray[Any], sizes: NDArray[Any], on_right: bool = True
) -> None:
    """List the clusters and their sizes beside the axes, where they hide nothing."""
    if not 1 < len(names) <= _LEGEND_ENTRIES:
        return
    legend = ax.legend(
        [Patch(color=colour(cluster)) for cluster in range(len(names))],
        [f"{short(name)} ({size:,})" for name, size in zip(names, sizes, strict=True)],
        title="Cluster\n(rows)",
        loc="upper left" if on_right else "upper right",
        bbox_to_anchor=(int(on_right), 1),
        alignment="left",
        frameon=False,
        handlelength=0.8,
        handletextpad=0.5,
        borderaxespad=0.2,
    )
    for text in legend.get_texts():
        text.set(parse_math=False, usetex=False)


def name_leaves(ax: Axes, axis: Axis, tree: Tree) -> bool:
    """Put the leaves' names at 0, 1, ... if they fit along `axis`, and say whether they do."""
    upright = axis is ax.xaxis
    inches = (ax.bbox.width if upright else ax.bbox.height) / ax.figure.dpi
    size = min(72 * inches / tree.n / 1.15, rcParams["font.size"])
    if size < _SMALLEST_FONT:
        axis.set_ticks([])
        return False
    labels = [
        short(tree.names[row]) if tree.names else str(row + (tree.first_row or 0))
        for row in tree.order
    ]
    turned = upright and max(map(len, labels)) > 2
    axis.set_ticks(
        np.arange(tree.n),
        labels,
        fontsize=size,
        rotation=90 * turned,
        parse_math=False,
        usetex=False,
    )
    return True
