"""Find the columns that separate two groups of clusters."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from pydiana._analysis.conditions import among, in_range, roundest_between
from pydiana._analysis.profiles import level_shares
from pydiana._input import Table, column_blocks, is_sparse
from pydiana._runtime import Doubles, Indices, Mask
from pydiana._tree import Nesting, Partition, Tree, same_partition

_MOST_CONTRASTS = 20
_MOST_DIFFERENCES = 5
_COMMON_SHARE = 0.05


class Difference(NamedTuple):
    """The condition on one column that best tells two sides apart.

    Attributes
    ----------
    column, condition : str
    left_share, right_share : float
        The share of each side that meets the condition, among its values that are present.
    """

    column: str
    condition: str
    left_share: float
    right_share: float

    @property
    def separation(self) -> float:
        """From 0 to 1, where the condition tells the sides apart without error."""
        return abs(self.left_share - self.right_share)


class Contrast(NamedTuple):
    """Two groups of clusters, and what sets them apart.

    Attributes
    ----------
    left, right : tuple
        The clusters on each side.
    height : float or None
        The height of the split between them; None without a tree.
    differences : tuple of Difference
        Up to five columns, by falling separation.
    """

    left: tuple[Any, ...]
    right: tuple[Any, ...]
    height: float | None
    differences: tuple[Difference, ...]


def contrast(table: Table, partition: Partition, tree: Tree | None) -> tuple[Contrast, ...]:
    """Contrast the sides of each top split or, without a tree, each cluster with the rest."""
    clusters, codes = partition.clusters, partition.codes
    sides = list(_against_the_rest(partition) if tree is None else _top_splits(partition, tree))
    masks = [(left[codes], right[codes]) for left, right, _ in sides]
    found: list[list[tuple[float, int, Any]]] = [[] for _ in sides]
    ordered: Any = [k for k in range(len(table.schema.headings)) if k not in table.schema.nominal]
    if is_sparse(table.values):
        ordered = np.flatnonzero(np.any([_may_lead(table.values, *each) for each in masks], 0))
    for block, columns in column_blocks(table.values, ordered):
        values = np.ascontiguousarray(columns.T)
        order = np.argsort(values)
        values = np.take_along_axis(values, order, 1)
        for some, (left, right) in zip(found, masks, strict=True):
            some += _thresholds(table, block, values, left[order], right[order])
    for some, (left, right) in zip(found, masks, strict=True):
        some += (_categories(table, k, left, right) for k in table.schema.nominal)
    return tuple(
        Contrast(
            tuple(clusters[left].tolist()),
            tuple(clusters[right].tolist()),
            height,
            tuple(each for score, _, each in sorted(some)[:_MOST_DIFFERENCES] if score < 0),
        )
        for (left, right, height), some in zip(sides, found, strict=True)
    )


def _against_the_rest(partition: Partition) -> Iterator[tuple[Mask, Mask, float | None]]:
    codes = np.arange(len(partition.clusters))
    largest = np.sort(np.argsort(-partition.sizes, kind="stable")[:_MOST_CONTRASTS])
    for code in largest[:1] if len(codes) == 2 else largest:
        yield codes == code, codes != code, None


def _top_splits(partition: Partition, tree: Tree) -> Iterator[tuple[Mask, Mask, float | None]]:
    k, codes = len(partition.clusters), partition.codes
    nestings: list[Nesting] = ["r"] if tree.depths is None else ["splits", "r"]
    if tree.n != len(codes) or not (
        fitting := [each for each in nestings if same_partition(codes, tree.cut(k, nesting=each))]
    ):
        raise ValueError(
            f"The labels of these {len(codes):,} rows are not the cut of the tree's {tree.n:,} "
            f"leaves into {k:,} clusters. Pass tree.cut({k}), or leave the tree out."
        )
    leaves, edges = codes[tree.order], np.array([0, tree.n])
    for count in range(2, min(k, _MOST_CONTRASTS + 1) + 1):
        starts = np.flatnonzero(np.diff(tree.cut(count, nesting=fitting[0])[tree.order])) + 1
        middle = np.setdiff1d(starts, edges)[0]
        at = np.searchsorted(edges, middle)
        left, right = leaves[edges[at - 1] : middle], leaves[middle : edges[at]]
        yield np.isin(range(k), left), np.isin(range(k), right), float(tree.height[middle - 1])
        edges = np.insert(edges, at, middle)


def _may_lead(rows: Any, left: Mask, right: Mask) -> Mask:
    """Mark the sparse columns that could be among those that separate the sides best.

    A column does at least as well as its threshold 0, and no better than its share of cells.
    """
    sides = np.array([left / left.sum(), right / right.sum()])
    least, most = np.ptp(sides @ (rows > 0), axis=0), (sides @ (rows != 0)).max(axis=0)
    return (most > 0) & (most >= np.sort(least)[-_MOST_DIFFERENCES:][0] * (1 - 1e-9))


def _thresholds(
    table: Table, block: Indices, values: Doubles, left: Mask, right: Mask
) -> Iterator[tuple[float, int, Difference]]:
    """Find each column's best threshold: its separation is the Kolmogorov-Smirnov statistic.

    The arrays have a line for each column of `block`, sorted by value.
    """
    either, shape = left | right, (len(block), -1)
    values, left = values[either].reshape(shape), left[either].reshape(shape)
    present = ~np.isnan(values)
    lefts, rights = np.cumsum(left & present, axis=1), np.cumsum(~left & present, axis=1)
    left_count, right_count = lefts[:, -1:], rights[:, -1:]
    # Whole numbers, so that equal separations tie exactly.
    gaps = np.abs(lefts * right_count - rights * left_count)[:, :-1]
    gaps *= values[:, 1:] > values[:, :-1]
    scores = gaps.max(axis=1) / np.maximum(left_count * right_count, 1)[:, 0]
    for line in np.argsort(-scores, kind="stable")[:_MOST_DIFFERENCES]:
        if scores[line]:
            k, at = int(block[line]), gaps[line].argmax()
            threshold = roundest_between(*values[line, at : at + 2].tolist())
            below = np.array([lefts[line, at], rights[line, at]])
            counts = np.array([lefts[line, -1], rights[line, -1]])
            if below[0] * counts[1] > below[1] * counts[0]:
                condition, shares = in_range(table, k, -np.inf, threshold), below / counts
            else:
                condition = in_range(table, k, threshold, np.inf)
                shares = (counts - below) / counts
            yield (
                -scores[line],
                k,
                Difference(table.schema.headings[k], condition, *shares.tolist()),
            )


def _categories(table: Table, k: int, left: Mask, right: Mask) -> tuple[float, int, Any]:
    """Collect the categories that lean to one side."""
    codes, levels = table.values[:, k], table.schema.categories[k]
    a, b = (level_shares(codes[side], len(levels)) for side in (left, right))
    if not (a.any() and b.any()):
        return 0.0, k, None
    # Rare categories would let a column of identifiers separate anything.
    repeated = np.bincount(codes[~np.isnan(codes)].astype(np.intp), minlength=len(levels)) > 1
    common = repeated & (np.maximum(a, b) >= _COMMON_SHARE)
    options = [
        Difference(
            table.schema.headings[k],
            among(table.schema.headings[k], [levels[code] for code in np.flatnonzero(chosen)]),
            round(float(a[chosen].sum()), 12),
            round(float(b[chosen].sum()), 12),
        )
        for chosen in (common & (a > b), common & (b > a))
    ]
    best = max(options, key=lambda each: round(each.separation, 9))
    return -best.separation, k, best
