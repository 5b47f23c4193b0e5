"""Choose the number of clusters, and say why."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from pydiana._analysis.fitted_tree import distances_and_tree
from pydiana._analysis.result import Result, Section
from pydiana._analysis.separation import dunn_and_cophenetic
from pydiana._analysis.silhouette import Silhouette, silhouettes
from pydiana._dissimilarity import Distances, Metric, Weights
from pydiana._input import Types
from pydiana._runtime import Indices, counted, listing, whole_number
from pydiana._tree import Nesting, Partition, Tree

_DEFAULT_LARGEST_K = 10
_MOST_CANDIDATES = 500
_STRAY_SHARE = 0.01
_REASONABLE = 0.5
# Kaufman and Rousseeuw's reading of the mean silhouette width.
_STRENGTHS = (
    (0.7, "That is a strong structure (above 0.70)."),
    (_REASONABLE, "That is a reasonable structure (above 0.50)."),
    (0.25, "That is a weak structure (0.50 or less), which could be artificial."),
    (-np.inf, "That is no substantial structure (0.25 or less): the clusters are not distinct."),
)


@dataclass(frozen=True, eq=False, repr=False)
class Candidate(Result):
    """One cut that `choose_k` compared.

    Attributes
    ----------
    k : int
    silhouette : Silhouette
        It holds the cut's labels too.
    dunn : float
        The least distance between two clusters over the greatest within one.
    """

    k: int
    silhouette: Silhouette
    dunn: float

    @property
    def sizes(self) -> Indices:
        """The number of rows in each cluster."""
        return self.silhouette.sizes

    def to_frame(self) -> Any:
        """Return a DataFrame with each row's cluster, neighbor and silhouette width."""
        return self.silhouette.to_frame()

    def _sections(self) -> Iterator[Section]:
        yield Section(f"k = {self.k}, Dunn index {self.dunn:.4g}")
        yield from self.silhouette._sections()

    def __repr__(self) -> str:
        return f"Candidate(k={self.k}, silhouette={self.silhouette.mean:.4f}, dunn={self.dunn:.4g})"


@dataclass(frozen=True, eq=False, repr=False)
class Choice(Result):
    """The number of clusters that `choose_k` picked, with the evidence.

    Attributes
    ----------
    k : int
    reason : str
        Why this k was picked and how far to trust it, in a few sentences.
    candidates : tuple of Candidate
        Every cut that was compared, by rising k.
    cophenetic_correlation : float
        Between the distances and the heights at which the tree separates the same pairs.
        NaN if all heights are equal.
    tree : Tree
    """

    k: int
    reason: str
    candidates: tuple[Candidate, ...]
    cophenetic_correlation: float
    tree: Tree

    @property
    def silhouette(self) -> Silhouette:
        """The silhouette of the cut into `k` clusters."""
        return next(each.silhouette for each in self.candidates if each.k == self.k)

    @property
    def labels(self) -> Indices:
        """The cut into `k` clusters."""
        return self.silhouette.labels

    def to_frame(self) -> Any:
        """Return a DataFrame with each k's mean silhouette width, Dunn index and sizes."""
        import pandas as pd

        rows = [(c.k, c.silhouette.mean, c.dunn, c.sizes.tolist()) for c in self.candidates]
        return pd.DataFrame(rows, columns=["k", "silhouette", "dunn", "sizes"]).set_index("k")

    def _sections(self) -> Iterator[Section]:
        rows = (
            (
                f"{c.k}{' *' * (c.k == self.k)}",
                f"{c.silhouette.mean:.4f}",
                f"{c.dunn:.4f}",
                listing(c.sizes.tolist(), 10),
            )
            for c in self.candidates
        )
        yield Section(self.reason, ("k", "silhouette", "Dunn", "sizes"), rows)
        yield Section(f"Cophenetic correlation {self.cophenetic_correlation:.4f}")


def choose_k(
    data: Any,
    ks: Iterable[int] | None = None,
    metric: Metric | None = None,
    *,
    tree: Tree | None = None,
    nesting: Nesting = "r",
    stand: bool | None = None,
    scaling: str | None = None,
    p: float | None = None,
    types: Types | None = None,
    weights: Weights | None = None,
    platform: str | None = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Choice:
    """Compare cuts of the DIANA tree, and pick the one with the highest mean silhouette width.

    Ties go to the smaller k. A cut that only separates outliers is passed over if
    another has a mean width above 0.5. Takes O(n²) time and no n by n matrix.

    Parameters
    ----------
    data : array-like, DataFrame or Dissimilarity
        As for `diana`.
    ks : iterable of int, optional
        Up to 500 numbers of clusters, each from 2 to n - 1. By default 2 to 10, or to n - 1.
    tree : Tree, optional
        The tree of this data, if it has been fitted already. It supplies the settings that are
        not given. A tree of other rows, another row order or other settings is refused.
    nesting : {"r", "splits"}, default "r"
        As for `Tree.cut`.
    metric, stand, scaling, p, types, weights, platform, n_jobs, progress : optional
        As for `diana`.

    Returns
    -------
    Choice

    Examples
    --------
    >>> import pydiana
    >>> pydiana.choose_k([[0], [1], [10], [11], [20], [21], [22]]).k
    3
    """
    wanted = None if ks is None else _listed(ks)  # before a fit that may be long
    distances, tree = distances_and_tree(
        data,
        tree,
        metric,
        n_jobs,
        progress,
        stand=stand,
        scaling=scaling,
        platform=platform,
        p=p,
        types=types,
        weights=weights,
    )
    return compare_cuts(distances, tree, wanted, nesting, n_jobs, progress)


def compare_cuts(
    distances: Distances,
    tree: Tree,
    ks: list[int] | None,
    nesting: Nesting,
    n_jobs: int | None,
    progress: bool | None = None,
) -> Choice:
    """Do the work of `choose_k`, for rising `ks`, on a tree known to be that of `distances`."""
    if (n := tree.n) < 3:
        raise ValueError(f"The data has {n} rows, but choosing k needs at least 3.")
    wanted = ks or list(range(2, min(_DEFAULT_LARGEST_K, n - 1) + 1))
    if wanted[-1] >= n:
        raise ValueError(
            f"Cannot compare {wanted[-1]:,} clusters of {n:,} rows. Give k from 2 to {n - 1:,}."
        )
    partitions = [Partition.of(tree.cut(k, nesting=nesting)) for k in wanted]
    widths = silhouettes(distances, partitions, n_jobs, progress)
    cuts = [partition.codes for partition in partitions]
    dunn, cophenetic = dunn_and_cophenetic(distances, tree, cuts, n_jobs, progress)
    candidates = tuple(map(Candidate, wanted, widths, dunn.tolist()))
    return Choice(*_pick(candidates, tree.n), candidates, cophenetic, tree)


def _listed(ks: Any) -> list[int]:
    if isinstance(ks, str) or not isinstance(ks, Iterable):
        raise ValueError(f"ks is {ks!r}. List the values of k to compare, as in range(2, 11).")
    wanted = sorted({whole_number(k, "A k", 2) for k in islice(ks, _MOST_CANDIDATES + 1)})
    if not 0 < len(wanted) <= _MOST_CANDIDATES:
        raise ValueError(
            f"ks lists {'too many values' if wanted else 'no value'}. "
            f"Give from 1 to {_MOST_CANDIDATES}, as in range(2, 11)."
        )
    return wanted


def strength(width: float) -> str:
    """Say in a sentence how much structure a mean silhouette width shows."""
    return next(text for floor, text in _STRENGTHS if width > floor)


def _strays(candidate: Candidate, n: int) -> int:
    """Count the rows outside the largest cluster, if they all lie in tiny ones."""
    others = np.sort(candidate.sizes)[:-1]
    return int(others.sum()) if others[-1] < max(2, _STRAY_SHARE * n) else 0


def _pick(candidates: Sequence[Candidate], n: int) -> tuple[int, str]:
    def scored(candidate: Candidate) -> str:
        return f"k = {candidate.k} ({candidate.silhouette.mean:.3f})"

    ranked = sorted(candidates, key=lambda each: -each.silhouette.mean)
    sound = (c for c in ranked if not _strays(c, n) and c.silhouette.mean > _REASONABLE)
    best = next(sound, ranked[0])
    ks, width = [each.k for each in candidates], best.silhouette.mean
    tried = f"{ks[0]} to {ks[-1]}" if ks[-1] - ks[0] == len(ks) - 1 else listing(ks)
    if len(ks) == 1:
        opening = f"k = {best.k} is the only candidate; its mean silhouette width is {width:.3f}."
    else:
        opening = f"k = {best.k} has the highest mean silhouette width, {width:.3f}, of k = {tried}"
        if best is ranked[0]:
            opening += f"; next is {scored(ranked[1])}."
        else:
            passed = listing([scored(each) for each in ranked[: ranked.index(best)]], 3)
            opening += f", apart from cuts that only separate outliers: {passed}."
    sentences = [opening, strength(width)]
    if strays := _strays(best, n):
        sentences.append(
            f"However, this cut only separates {counted(strays, 'row')} from the rest: "
            "check for outliers."
        )
    if len(ks) > 1 and best.k == ks[-1] < n - 1:
        sentences.append("It is the largest k that was tried, so a larger one may be better.")
    return best.k, " ".join(sentences)
