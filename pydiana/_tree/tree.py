"""The `Tree` value."""

import math
import numbers
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, fields
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pydiana._dissimilarity import DEFAULT_PLATFORM
from pydiana._input import row_numbers
from pydiana._runtime import Indices, allocate
from pydiana._tree.gaps import close_gaps, fill_cophenetic
from pydiana._tree.hierarchy import identity
from pydiana._tree.merges import parse_linkage
from pydiana._tree.newick import newick
from pydiana._tree.splits import Split, Splits

Nesting = Literal["r", "splits"]


def _frozen(values: Any, dtype: type) -> NDArray[Any]:
    array: NDArray[Any] = np.array(values, dtype=dtype)
    array.flags.writeable = False
    return array


@dataclass(frozen=True, eq=False, repr=False)
class Tree:
    """A hierarchy of n objects, as `diana` returns it. It cannot be changed.

    Gap g lies between ``order[g]`` and ``order[g + 1]``, and belongs to the split that
    separates those two leaves.

    Attributes
    ----------
    order : ndarray of shape (n,)
        The leaves from left to right, counted from 0.
    height : ndarray of shape (n - 1,)
        The height of each gap's split: R's ``height``, which is not sorted.
    names : tuple of str or None
        The row names, in the order of the input.
    metric : str
        The dissimilarity that the tree was built on.
    scaling : str
        How the columns were scaled first. `stand` says whether that is "stand".
    p : float or None
        The power of a Minkowski distance, if one was given.
    types : tuple
        The position and the declared type of each column that has one.
    weights : tuple of float or None
        Each column's weight in Gower's coefficient, if weights were given.
    platform : str
        The machine whose R it reproduces.
    first_row : int or None
        Without names, the number of the first row: 0 for a DataFrame's default index.
    method : str
        "diana", or the method that made a tree from elsewhere.
    seeds, depths : ndarray of shape (n - 1,) or None
        For each gap's split, the row that left first and the number of splits above it.
        None for a tree from elsewhere: R does not record them.
    merge_gaps : ndarray of shape (n - 1,) or None
        For a tree made by another method, the gap that each row of `merge` closes.
        None where R's rule for diana gives it: lowest first, rightmost among equals.
    """

    order: Indices
    height: NDArray[np.float64]
    names: tuple[str, ...] | None = None
    _: KW_ONLY
    metric: str = "unspecified"
    stand: bool = False
    scaling: str = "none"
    p: float | None = None
    types: tuple[tuple[int, str], ...] = ()
    weights: tuple[float, ...] | None = None
    platform: str = DEFAULT_PLATFORM
    first_row: int | None = None
    method: str = "diana"
    seeds: Indices | None = None
    depths: Indices | None = None
    merge_gaps: Indices | None = None

    def __post_init__(self) -> None:
        for name in ("order", "height", "seeds", "depths", "merge_gaps"):
            if (values := getattr(self, name)) is not None:
                dtype = np.float64 if name == "height" else np.intp
                object.__setattr__(self, name, _frozen(values, dtype))
        if self.stand or self.scaling == "stand":
            vars(self).update(stand=True, scaling="stand")
        n = self.n
        if n < 2 or self.order.ndim != 1:
            raise ValueError(f"A tree needs a list of at least two leaves, but this has {n}.")
        # Compiled loops index with these, and they may come from a damaged file.
        for name, size in (("order", n), ("merge_gaps", n - 1)):
            values = getattr(self, name)
            if values is not None and np.sort(values).tobytes() != np.arange(size).tobytes():
                raise ValueError(f"A tree's {name} must hold each of 0 to {size - 1} once.")
        for name in ("height", "seeds", "depths"):
            if (values := getattr(self, name)) is not None and values.shape != (n - 1,):
                raise ValueError(f"{n} leaves need {n - 1} values of {name}, not {values.size}.")
        if self.names is not None:
            object.__setattr__(self, "names", tuple(map(str, self.names)))
            if len(self.names) != n:
                raise ValueError(f"Got {len(self.names)} names for {n} leaves. Give one each.")

    @classmethod
    def from_linkage(
        cls,
        linkage: ArrayLike,
        names: Iterable[object] | None = None,
        *,
        method: str = "linkage",
        metric: str = "unspecified",
    ) -> "Tree":
        """Build a tree from scipy's linkage matrix, for the banner, coefficient and R's cuts.

        Parameters
        ----------
        linkage : array-like of shape (n - 1, 4)
            As ``scipy.cluster.hierarchy.linkage`` returns it. The last column is not used.
        names : iterable of str, optional
            The row names, in the order of the input.
        method, metric : str, optional
            How the hierarchy was made, for titles and saved files.

        Returns
        -------
        Tree
            Its leaves and merges keep scipy's order, so `linkage` gives the matrix back.
            Its `dc` is what R's ``agnes`` calls the agglomerative coefficient.
        """
        order, height, gaps = parse_linkage(linkage)
        labels = None if names is None else tuple(map(str, names))
        return cls(order, height, labels, method=method, metric=metric, merge_gaps=gaps)

    @property
    def n(self) -> int:
        """The number of objects."""
        return self.order.size

    @cached_property
    def dc(self) -> float:
        """The divisive coefficient; NaN, as in R, when every height is 0."""
        top = self.height.max()
        if top == 0:
            return math.nan
        walls = np.concatenate(([np.inf], self.height, [np.inf]))
        terms = 1 - np.minimum(walls[:-1], walls[1:]) / top
        return float(np.cumsum(terms)[-1] / self.n)  # np.sum adds pairwise; R adds in order

    @cached_property
    def merge(self) -> Indices:
        """R's merge matrix: -i is row i counted from 1, and +r the cluster made in row r."""
        return _frozen(close_gaps(self.order, self._closing("r"))[0], np.intp)

    @cached_property
    def splits(self) -> Sequence[Split]:
        """The splits really made, widest first: members, splinter, seed and diameter."""
        if self.seeds is None:
            raise ValueError(
                "This tree does not record its splits, as it was not fitted by pydiana. "
                "Fit it again with pydiana.diana, or use its merge matrix."
            )
        closing = self._closing("splits")
        spans = close_gaps(self.order, closing)[1]
        return Splits(self.order, closing[::-1], spans[::-1], self.seeds, self.height)

    def _closing(self, nesting: Nesting) -> Indices:
        """Return the gaps in the order in which they close, from the leaves to the root."""
        if nesting not in ("r", "splits"):
            raise ValueError(f"Unknown nesting {nesting!r}. Use 'r' or 'splits'.")
        if self.merge_gaps is not None:
            return self.merge_gaps
        if nesting == "r":
            return self._closing_as_r
        return self._closing_as_split

    @cached_property
    def _closing_as_r(self) -> Indices:
        return _frozen(self.n - 2 - np.argsort(self.height[::-1], kind="stable"), np.intp)

    @cached_property
    def _closing_as_split(self) -> Indices:
        if self.depths is None:
            raise ValueError(
                "This tree does not record how its splits nest, as R keeps no such record. "
                "Use nesting='r', or fit it again with pydiana.diana."
            )
        # A parent opens before its children; otherwise the leftmost tied gap opens, as in R.
        deepest_first = np.argsort(-self.depths, kind="stable")
        starts = np.empty(self.n - 1, np.intp)
        starts[deepest_first] = close_gaps(self.order, _frozen(deepest_first, np.intp))[1][:, 0]
        return _frozen(np.lexsort((-self.depths, -starts, self.height)), np.intp)

    def cut(
        self,
        k: int | None = None,
        *,
        height: float | None = None,
        nesting: Nesting = "r",
        n_clusters: int | None = None,
    ) -> Indices:
        """Label each row by its cluster: R's ``cutree`` minus one.

        Parameters
        ----------
        k : int, optional
            The number of clusters, from 1 to n. It is met exactly, even at tied heights.
        height : float, optional
            Keep together the clusters whose height is at most this. Give it or `k`.
        nesting : {"r", "splits"}, default "r"
            Where a cluster has its parent's diameter, R may nest the two the wrong way round
            and return a group that DIANA never formed. "splits" follows the real splits.
        n_clusters : int, optional
            scikit-learn's name for `k`.

        Returns
        -------
        ndarray of shape (n,)
            Labels from 0, numbered by first appearance in the input.
        """
        if (k is None) + (n_clusters is None) + (height is None) != 2:
            raise ValueError("Give either k or height, as in cut(3) or cut(height=2.5).")
        k = n_clusters if k is None else k
        closing = self._closing(nesting)
        if height is not None:
            if not isinstance(height, numbers.Real) or math.isnan(height):
                raise ValueError(
                    f"height is {'NaN' if height != height else repr(height)}. "
                    "Give the largest diameter that a cluster may have."
                )
            if (np.diff(self.height[closing]) < 0).any():
                raise ValueError(
                    f"The heights of this {self.method} tree do not rise from leaves to root, "
                    "so no height cuts it. Cut it by k or n_clusters."
                )
            k = 1 + int((self.height > height).sum())
        if isinstance(k, bool) or not isinstance(k, numbers.Integral) or not 1 <= k <= self.n:
            raise ValueError(
                f"Cannot cut {self.n:,} rows into {k!r} clusters. "
                f"Give a whole number from 1 to {self.n:,}."
            )
        k = int(k)
        edges = np.concatenate(([0], np.sort(closing[self.n - k :]) + 1, [self.n]))
        label_of_run = np.empty(k, np.intp)
        label_of_run[np.argsort(np.minimum.reduceat(self.order, edges[:-1]))] = np.arange(k)
        labels = np.empty(self.n, np.intp)
        labels[self.order] = np.repeat(label_of_run, np.diff(edges))
        return labels

    def linkage(self, *, nesting: Nesting = "r") -> NDArray[np.float64]:
        """Return the tree as scipy's linkage matrix, with the leaves in the same order.

        Parameters
        ----------
        nesting : {"r", "splits"}, default "r"
            How splits of equal height nest; see `cut`.

        Returns
        -------
        ndarray of shape (n - 1, 4)
        """
        closing = self._closing(nesting)
        merge, spans = close_gaps(self.order, closing)
        children = np.where(merge < 0, -merge - 1, self.n + merge - 1)
        heights = np.maximum(self.height[closing], 0)  # scipy refuses R's -2e-16 of rounding
        return np.column_stack((children, heights, spans[:, 1] - spans[:, 0]))

    def cophenetic(self) -> NDArray[np.float64]:
        """Return, for each pair of rows, the height of the split that separates them.

        Returns
        -------
        ndarray of shape (n * (n - 1) / 2,)
            A condensed vector, as R's ``cophenetic`` and scipy's ``cophenet`` give.
        """
        out = allocate(
            self.n * (self.n - 1) // 2,
            f"The cophenetic distances of {self.n:,} rows",
            "Each is the largest of tree.height between two positions of tree.order.",
        )
        closing = self._closing("r")
        fill_cophenetic(self.order, np.argsort(closing), self.height[closing], out)
        return out

    def to_newick(self, *, nesting: Nesting = "r") -> str:
        """Return the tree as Newick text, which R's ape and other phylogeny tools read.

        As in ape's ``as.phylo``, a branch is half the difference in height, so the path between
        two tips is their cophenetic distance. Unlike ape, this quotes names instead of altering
        them, and keeps every digit. A DataFrame's rows go by their index, even the default one.
        Other rows without names are numbered from 1, as in R.

        Parameters
        ----------
        nesting : {"r", "splits"}, default "r"
            How splits of equal height nest; see `cut`.

        Returns
        -------
        str
        """
        names = self.names or row_numbers(self.n, 0 if self.first_row == 0 else 1)
        return newick(self.order, np.maximum(self.height, 0), self._closing(nesting), names)

    def __eq__(self, other: object) -> bool:
        """Whether the same rows part at exactly the same heights; see `pydiana.compare`."""
        return self._identity == other._identity if isinstance(other, Tree) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._identity)

    @cached_property
    def _identity(self) -> tuple[object, ...]:
        return identity(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuild, ({field.name: getattr(self, field.name) for field in fields(self)},)

    def __repr__(self) -> str:
        sizes = "; ".join(
            f"k={k}: {np.bincount(self.cut(k)).tolist()}" for k in range(2, min(self.n, 4) + 1)
        )
        return (
            f"Tree({self.n:,} objects, method={self.method!r}, metric={self.metric!r}, "
            f"stand={self.stand}, dc={self.dc:.4f}, top height={self.height.max():.6g}; "
            f"sizes at {sizes})"
        )


def _rebuild(state: dict[str, Any]) -> Tree:
    """Unpickle through the constructor, so that the arrays are read-only again."""
    return Tree(**state)
