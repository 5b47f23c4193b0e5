"""What the authors say they found, and whether a tree gives it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pydiana._audit.figures import NOISE, Figures, shortfall
from pydiana._runtime import Doubles, Indices
from pydiana._tree import Hierarchy, Nesting, Tree, adjusted_rand

MOST_CLUSTERS = 10  # where a claim gives no k, the cuts from 2 to this are tried


class Judgement(NamedTuple):
    matches: bool
    closeness: float  # ranks the trees that do not match; higher is nearer
    k: int | None  # the cut that was judged, if the claim needs one


@dataclass(frozen=True, eq=False)
class Claim:
    """Labels or a tree, in the order of the data's rows, and printed figures. All must hold."""

    labels: Indices | None = None  # from 0 by first appearance, as `Tree.cut` numbers them
    label_names: tuple[str, ...] = ()
    tree: Tree | None = None
    figures: Figures = field(default_factory=Figures)
    rounding: Doubles | float = 0.0  # of the tree's heights in `hierarchy`, if they were printed
    listed: Indices | None = None  # the data's rows in the order in which the claim names them

    @property
    def kind(self) -> str:
        return "labels" if self.labels is not None else "tree" if self.tree else "figures"

    @property
    def k(self) -> int | None:
        return len(self.label_names) or self.figures.k

    @property
    def needs_a_cut(self) -> bool:
        return self.k is not None or self.figures.silhouette is not None

    @cached_property
    def hierarchy(self) -> Hierarchy:
        assert self.tree
        return Hierarchy.of(self.tree)

    @cached_property
    def tolerance(self) -> Doubles:
        """How far each height of `hierarchy` may lie from the recipe's."""
        heights = self.hierarchy.heights
        return np.zeros(len(heights)) + self.rounding + NOISE * heights.max()

    def cut(self, k: int) -> Indices | None:
        """Return the claimed labels, if the claim has any."""
        return self.tree.cut(k) if self.tree else self.labels

    def cluster_names(self, k: int) -> tuple[str, ...]:
        return self.label_names or tuple(str(number + 1) for number in range(k))

    def cuts(self, n: int) -> list[int]:
        """List the numbers of clusters that the claim may speak of."""
        return [self.k] if self.k else list(range(2, max(2, min(MOST_CLUSTERS, n - 1)) + 1))

    def judge(
        self, tree: Tree, nesting: Nesting, silhouettes: Callable[[list[Indices]], list[float]]
    ) -> Judgement:
        """Say whether `tree` gives every part of the claim, and how near it comes."""
        printed, miss, k = self.figures, 0.0, None
        if self.needs_a_cut:
            ks = self.cuts(tree.n)
            cuts = [tree.cut(k, nesting=nesting) for k in ks]
            misses = [self._miss_of_cut(labels) for labels in cuts]
            if printed.silhouette is not None and not any(misses):
                misses = [shortfall(width, printed.silhouette) for width in silhouettes(cuts)]
            elif printed.silhouette is not None:  # it costs a fit, and other clusters rank lower
                misses = [1 + each for each in misses]
            miss, k = min(zip(misses, ks, strict=True))
        if printed.dc is not None:
            miss += shortfall(tree.dc, printed.dc)
        if self.tree:
            miss += Hierarchy.of(tree, nesting).mismatch(self.hierarchy, self.tolerance)
        return Judgement(miss == 0, -miss, k)

    def _miss_of_cut(self, labels: Indices) -> float:
        miss = 0.0
        if self.labels is not None and not np.array_equal(labels, self.labels):
            miss += max(NOISE, 1 - adjusted_rand(labels, self.labels))
        if sizes := self.figures.sizes:
            miss += np.abs(np.sort(np.bincount(labels)) - sizes).sum() / len(labels)
        return float(miss)
