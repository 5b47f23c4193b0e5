"""`compare` and its result."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from pydiana._analysis import Result, distances_and_tree
from pydiana._comparison.decision import Decision, contested_decision
from pydiana._divisive import fit
from pydiana._input import Names, match_rows, row_numbers
from pydiana._robjects import any_tree
from pydiana._runtime import Indices, display, listing, place, positive_number
from pydiana._tree import (
    Ancestry,
    Fork,
    Hierarchy,
    Nesting,
    Tree,
    compare_trees,
    cophenetic_correlation,
    first_fork,
    rand_by_cut,
)

if TYPE_CHECKING:
    import pandas as pd

_SHOWN_CUTS = 10
_ROUNDING = 1e-9  # of a height: below this, a margin is reported as rounding
_SETTINGS = ("stand", "scaling", "p", "types", "weights", "platform")


@dataclass(frozen=True, eq=False, repr=False)
class Disagreement(Result):
    """The first split of tree a, from the root, that tree b contradicts. Rows are numbered as in a.

    Attributes
    ----------
    cause : {"rows", "height"}
        "height" only if no split anywhere puts rows on the wrong side.
    members : ndarray
        The rows of the cluster that is split.
    labels : ndarray of shape (2, len(members))
        The part that each member goes to, in a and in b.
    heights : tuple of two floats
        The height of the split in a and in b.
    pair : tuple of two ints
        Two rows that show the difference.
    margin : float
        For "rows", how far below its own split b still keeps `pair` together, which a separates
        here. For "height", the difference between the heights.
    decision : Decision or None
        For "rows" with `data`: the step at which DIANA departs from b, and how clear it was.
    description : str
    """

    cause: Literal["rows", "height"]
    members: Indices
    labels: Indices
    heights: tuple[float, float]
    pair: tuple[int, int]
    margin: float
    decision: Decision | None
    description: str

    def _sections(self) -> Iterator[display.Section]:
        yield display.Section(self.description)


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Result):
    """How two trees differ. It is true in an ``if`` or ``assert`` when they are `equal`.

    Attributes
    ----------
    equal : bool
        Whether every two rows part at the same height in both, whatever the order of branches.
    same_clusters : bool
        Whether they hold the same clusters, at whatever heights.
    identical : bool
        Whether R's ``order``, ``height``, ``dc`` and ``merge`` are all the same, bit for bit.
    first_difference : Disagreement or None
        Where they first part; None if they are `equal`.
    cophenetic_correlation : float
        Pearson's correlation of the two trees' cophenetic distances. NaN if either tree has
        only one height.
    ari : dict
        For each k from 1 to n, the adjusted Rand index of the two cuts into k clusters.
    matched : str
        How the rows were paired, such as "by row name".
    """

    equal: bool
    same_clusters: bool
    identical: bool
    first_difference: Disagreement | None
    cophenetic_correlation: float
    ari: dict[int, float]
    matched: str

    def __bool__(self) -> bool:
        return self.equal

    def to_frame(self) -> "pd.DataFrame":
        """Return the adjusted Rand index at each k."""
        import pandas as pd

        return pd.DataFrame({"ari": self.ari}).rename_axis("k")

    def _sections(self) -> Iterator[display.Section]:
        n, differing = len(self.ari), [k for k, index in self.ari.items() if index < 1]
        verdict = "hold the same clusters at other heights" if self.same_clusters else "differ"
        if self.equal:
            verdict = "are identical" if self.identical else "are the same hierarchy"
        yield display.Section(f"The trees {verdict} ({n:,} rows, matched {self.matched}).")
        if not self.first_difference:
            if differing:
                yield display.Section(
                    "They order splits of equal height differently, so their cuts differ at "
                    f"k = {listing(differing)}. Cuts by height do not."
                )
            return
        yield from self.first_difference._sections()
        cuts = f"The cuts first differ at k = {differing[0]:,}" if differing else "Every cut agrees"
        yield display.Section(f"Cophenetic correlation {self.cophenetic_correlation:.4f}. {cuts}.")
        if differing:
            ks = sorted({*range(2, min(n, _SHOWN_CUTS + 1)), differing[0]})
            yield display.Section("", ("k", "ARI"), [(k, f"{self.ari[k]:.3f}") for k in ks])


def compare(
    a: Any, b: Any, *, tolerance: float = 0, nesting: Nesting = "r", data: Any = None
) -> Comparison:
    """Say whether two trees are the same hierarchy and, if not, where they first part.

    Takes O(n) memory and O(n log³ n) time at worst: no cophenetic matrix is formed.

    Parameters
    ----------
    a, b : Tree, linkage matrix, fitted estimator or R object
        The estimator may be `Diana`, or scikit-learn's ``AgglomerativeClustering`` with
        ``compute_distances=True``. R's may be of class ``diana``, ``agnes`` or ``hclust``.
        Rows are matched by name if both trees have names, and else by position.
    tolerance : float, default 0
        By how much two heights may differ, as a share of the largest height.
    nesting : {"r", "splits"}, default "r"
        Which cuts `ari` compares; see `Tree.cut`. It has no effect on `equal`.
    data : array-like, DataFrame or Dissimilarity, optional
        What DIANA made tree `a` from. With it, the first difference tells whether a tie decided
        that split. This takes O(n²) time.

    Returns
    -------
    Comparison

    Examples
    --------
    >>> import pydiana
    >>> tree = pydiana.diana([[0], [20], [1], [22], [50]])
    >>> pydiana.compare(tree, tree.linkage()[:, [1, 0, 2, 3]])
    The trees are the same hierarchy (5 rows, matched by position).
    """
    if tolerance != 0 or isinstance(tolerance, bool):
        positive_number(tolerance, "tolerance")
    a, b, matched = matched_trees(a, b)
    ours, theirs = Ancestry.of(a, nesting), Ancestry.of(b, nesting)
    tied = 2 * tolerance * max(ours.height.max(), theirs.height.max())
    fork = first_fork(a, b, tied)
    decision = None if data is None else _decision(data, a, b, fork, tied)
    correlation = cophenetic_correlation(ours, theirs)
    if not (fork or tolerance or math.isnan(correlation)):
        correlation = 1.0  # not its rounded sum
    names = a.names or (row_numbers(a.n, 1) if a.first_row else None)
    return Comparison(
        equal=fork is None,
        same_clusters=fork is None or (fork.cause == "height" and _same_clusters(a, b, tied)),
        identical=not any(compare_trees(a, b).values()),
        first_difference=fork and _disagreement(fork, decision, names),
        cophenetic_correlation=correlation,
        ari=dict(enumerate(rand_by_cut(ours, theirs).tolist(), 1)),
        matched=matched,
    )


def matched_trees(first: Any, second: Any) -> tuple[Tree, Tree, str]:
    """Return both as trees whose rows are numbered as in the first, and how they were matched."""
    a, b = any_tree(first, "Tree a"), any_tree(second, "Tree b")
    for name, tree in (("a", a), ("b", b)):
        if not np.isfinite(tree.height).all():
            height = tree.height[~np.isfinite(tree.height)][0]
            raise ValueError(f"Tree {name} has a height of {height}. Give finite heights.")
    named, other = (b, a) if b.names else (a, b)
    try:
        rows, how = match_rows(named.names, named.n, other, "A tree", "leaves")
    except ValueError:
        raise ValueError(_unmatched(a, b)) from None
    rows = rows if named is b else np.argsort(rows)
    names = a.names or (b.names if how.startswith("by position") else None)
    seeds = None if b.seeds is None else rows[b.seeds]
    b = replace(b, order=rows[b.order], seeds=seeds, names=names, first_row=a.first_row)
    return a if names is a.names else replace(a, names=names), b, how.split(",")[0]


def _unmatched(a: Tree, b: Tree) -> str:
    ours, theirs = (Counter(t.names or row_numbers(t.n, t.first_row or 0)) for t in (a, b))
    faults = [f"Tree a has {a.n:,} leaves, and tree b {b.n:,}."] * (a.n != b.n)
    if a.n == b.n or (a.names and b.names):
        lists = {
            "Only tree a has": ours - theirs,
            "Only tree b has": theirs - ours,
            "Several rows are named": [
                name for name, times in (ours | theirs).items() if times > 1
            ],
        }
        faults += [f"{lead} {listing([*map(repr, each)])}." for lead, each in lists.items() if each]
    remedy = (
        "Fit both on the same rows"
        + ", or give one as tree.linkage() to match by position" * (a.n == b.n)
    )
    return f"The trees have different rows. {' '.join(faults)} {remedy}."


def _same_clusters(a: Tree, b: Tree, tied: float) -> bool:
    """Whether some way of nesting each tree's equal heights gives both the same clusters."""
    ours, theirs = (
        {Hierarchy.flattened(tree, tied).joins.tobytes(), Hierarchy.of(tree).joins.tobytes()}
        | (set() if tree.depths is None else {Hierarchy.of(tree, "splits").joins.tobytes()})
        for tree in (a, b)
    )
    return not ours.isdisjoint(theirs)


def _decision(data: Any, a: Tree, b: Tree, fork: Fork | None, tied: float) -> Decision | None:
    distances, _ = distances_and_tree(data, a, None, None, None, **dict.fromkeys(_SETTINGS))
    if a.seeds is None or a.method != "diana":  # R and scipy do not record the splits
        own = fit(distances)
        if first_fork(own, a, max(tied, _ROUNDING * own.height.max())):
            raise ValueError(
                "data= explains DIANA's decisions, but tree a is not DIANA's tree of this data. "
                "Put DIANA's tree first, or leave data out."
            )
        a, fork = own, fork and first_fork(own, b, tied)
    if fork is None or fork.cause == "height":
        return None
    return contested_decision(distances, a.splits[fork.split], fork.parts[1])


def _disagreement(fork: Fork, decision: Decision | None, names: Names) -> Disagreement:
    text, noise = f"First difference: {fork.words(names, 'a', 'b')}.", _ROUNDING * fork.heights[0]
    if fork.margin <= noise:
        text += f" That is only rounding, which tolerance={_ROUNDING:g} allows."
    if decision:
        step = "moves {} to the splinter group" if decision.cause == "moves" else "leaves {} behind"
        tie = min(decision.margin, decision.seed_margin) <= noise
        text += (
            f" DIANA starts from row {place(decision.seed, names)} by a margin of "
            f"{decision.seed_margin:.3g}, and {step.format(f'row {place(decision.row, names)}')} "
            f"by {decision.margin:.3g}, in mean dissimilarity."
        ) + " That is a tie, which rounding or the order of the rows decides." * tie
    labels = np.array(fork.parts)
    return Disagreement(
        fork.cause, fork.members, labels, fork.heights, fork.pair, fork.margin, decision, text
    )
