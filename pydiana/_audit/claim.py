"""What the authors say they found among some rows, and whether a tree gives it."""

import zlib
from bisect import bisect_left
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np

from pydiana._audit.figures import NOISE, Figures, rounded_as, shortfall
from pydiana._recipe import Recipe
from pydiana._runtime import Doubles, Indices, printed_rounding
from pydiana._tree import Hierarchy, Tree, adjusted_rand, by_first_appearance

MOST_CLUSTERS = 10  # where a claim gives no k, the cuts from 2 to this are tried
_MOST_DROPPED = 12  # small clusters, where only sizes show that some were dropped


class Fitted(Protocol):
    """A tree, with the figures that need its distances."""

    @property
    def tree(self) -> Tree: ...
    @property
    def recipe(self) -> Recipe: ...
    def cut(self, k: int) -> Indices: ...
    def silhouettes(self, cuts: Sequence[Indices]) -> list[float]: ...
    def cophenetic(self) -> float: ...


class Judgement(NamedTuple):
    matches: bool
    closeness: float  # ranks the trees that do not match; higher is nearer
    k: int | None  # the cut that was judged, if the claim needs one
    # What a claim of this form would have had to say to match: one entry for each such claim.
    outcomes: tuple[Hashable, ...] = ()


@dataclass(frozen=True, eq=False)
class Claim:
    """Labels or a tree, in the order of `n` clustered rows, and printed figures. All must hold."""

    n: int
    labels: Indices | None = None  # from 0 by first appearance, and -1 for a row that has none
    label_names: tuple[str, ...] = ()
    tree: Tree | None = None
    figures: Figures = field(default_factory=Figures)
    rounded: bool = False  # whether the tree's heights were printed
    listed: Indices | None = None  # the rows in the order in which the claim names them

    @property
    def kind(self) -> str:
        return "labels" if self.labels is not None else "tree" if self.tree else "figures"

    @property
    def k(self) -> int | None:
        return len(self.label_names) or self.figures.k

    @cached_property
    def covered(self) -> int:
        """The number of rows that the claim puts in clusters."""
        if self.labels is not None:
            return int((self.labels >= 0).sum())
        return sum(self.figures.sizes or (self.n,))

    @cached_property
    def hierarchy(self) -> Hierarchy:
        assert self.tree
        return Hierarchy.of(self.tree)

    @cached_property
    def tolerance(self) -> Doubles:
        """How far each height of `hierarchy` may lie from the recipe's."""
        return self.slack(self.hierarchy.heights)

    def slack(self, heights: Doubles) -> Doubles:
        rounding = printed_rounding(heights) if self.rounded else np.zeros(len(heights))
        return rounding + NOISE * heights.max()

    def cut(self, k: int) -> Indices | None:
        """Return the claimed labels, if the claim has any."""
        return self.tree.cut(k) if self.tree else self.labels

    def cluster_names(self, k: int) -> tuple[str, ...]:
        return self.label_names or tuple(str(number + 1) for number in range(k))

    def cuts(self, ours: Fitted) -> list[int]:
        """List the numbers of clusters that the claim may speak of."""
        if self.figures.height is not None:
            return [clusters_at(ours.tree, self.figures.height)]
        if self.k is None:
            return list(range(2, max(2, min(MOST_CLUSTERS, self.n - 1)) + 1))
        if self.covered == self.n:
            return [min(self.k, self.n)]
        if self.labels is None:
            more = range(self.k + 1, min(self.k + _MOST_DROPPED, self.n) + 1)
            return sorted({clusters_at(ours.tree, "dc"), *more})
        labelled, ks = self.labels >= 0, range(self.k, self.k + self.n - self.covered + 1)
        at = bisect_left(ks, self.k, key=lambda k: len(np.unique(ours.cut(k)[labelled])))
        return [ks[at]]

    def judge(self, ours: Fitted) -> Judgement:
        """Say whether a tree gives every part of the claim, and how near it comes."""
        printed, tree = self.figures, ours.tree
        miss = shortfall(tree.dc, printed.dc)
        found: list[Hashable] = [rounded_as(tree.dc, printed.dc)]
        if self.tree:
            miss += Hierarchy.of(tree, ours.recipe.nesting).mismatch(self.hierarchy, self.tolerance)
        if printed.cophenetic is not None:  # it costs as much as a fit, so it waits for the rest
            correlation = tree.dc + 2 if miss else ours.cophenetic()
            miss += min(1, shortfall(correlation, printed.cophenetic))
            found.append(rounded_as(correlation, printed.cophenetic))
        if self.k is None and printed.silhouette is None:
            return Judgement(miss == 0, -miss, None, (tuple(found),))

        ks = self.cuts(ours)
        cuts = [ours.cut(k) for k in ks]
        misses, outcomes = map(list, zip(*map(self.miss_of_cut, cuts), strict=True))
        if printed.silhouette is not None and not miss and not all(misses):
            for at, width in enumerate(ours.silhouettes(cuts)):
                misses[at] += shortfall(width, printed.silhouette)
                outcomes[at] = outcomes[at], rounded_as(width, printed.silhouette)
        elif printed.silhouette is not None:
            misses, found = [1 + each for each in misses], [tree.dc]
        least, k = min(zip(misses, ks, strict=True))
        miss += least
        return Judgement(miss == 0, -miss, k, tuple((*found, each) for each in outcomes))

    def reported_sizes(self, sizes: Indices) -> Indices:
        """Return the sizes of the clusters that the authors would have kept, ascending."""
        if self.figures.min_size:
            return np.sort(sizes[sizes >= self.figures.min_size])
        return np.sort(sizes)[-self.k if self.k and self.covered < self.n else 0 :]

    def miss_of_cut(self, labels: Indices) -> tuple[float, Hashable]:
        """Return how far a cut is from the claim's, and what the claim would have had to say."""
        miss, printed, sizes = 0.0, self.figures, np.bincount(labels)
        outcome: Hashable = len(sizes) if self.k else None
        kept = self.reported_sizes(sizes)
        if printed.sizes:
            outcome = kept.tobytes()
            same_count = len(kept) == len(printed.sizes)
            miss += np.abs(kept - printed.sizes).sum() / self.n if same_count else 1
            if not miss and len(kept) < len(sizes) and np.sort(sizes)[-len(kept) - 1] == kept[0]:
                miss += NOISE  # a cluster as large as a claimed one was not dropped for its size
        elif self.labels is None and self.k:
            miss += float(len(kept) != self.k)
        if self.labels is not None:
            ours, theirs = labels, self.labels
            if self.covered < self.n:
                ours, theirs = by_first_appearance(labels[theirs >= 0]), theirs[theirs >= 0]
            if not np.array_equal(ours, theirs):
                miss += max(NOISE, 1 - adjusted_rand(ours, theirs))
            if printed.min_size:
                miss += ((sizes[labels] >= printed.min_size) != (self.labels >= 0)).mean()
            outcome = zlib.crc32(ours.tobytes())
        return float(miss), outcome


def clusters_at(tree: Tree, height: Any) -> int:
    """Count the clusters of a cut at a height, or at "dc"."""
    return 1 + int((tree.height > (tree.dc if height == "dc" else height)).sum())
