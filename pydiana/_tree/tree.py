"""The `Tree` value."""

import math
import numbers
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, fields, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pydiana._dissimilarity import DEFAULT_PLATFORM
from pydiana._input import row_numbers
from pydiana._runtime import Indices, allocate, display, whole_number
from pydiana._tree.gaps import close_gaps, fill_cophenetic
from pydiana._tree.hierarchy import identity
from pydiana._tree.merges import parse_linkage
from pydiana._tree.newick import newick
from pydiana._tree.nodes import Nodes
from pydiana._tree.partition import SET_ASIDE
from pydiana._tree.splits import Split, Splits

Nesting = Literal["r", "splits"]
_SHOWN_SPLITS = 10


def _frozen(values: Any, dtype: type) -> NDArray[Any]:
    array: NDArray[Any] = np.array(values, dtype=dtype)
    array.flags.writeable = False
    return array


@dataclass(frozen=True, eq=False, repr=False)
class Tree(display.Tabular):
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
        k: int | Iterable[int] | None = None,
        *,
        height: float | Iterable[float] | None = None,
        min_size: int = 1,
        nesting: Nesting = "r",
        n_clusters: int | None = None,
    ) -> Indices:
        """Label each row by its cluster: R's ``cutree`` minus one.

        Parameters
        ----------
        k : int or list of int, optional
            The number of clusters, from 1 to n. It is met exactly, even at tied heights.
        height : float or list of float, optional
            Keep together the clusters whose height is at most this. Give it or `k`.
        min_size : int, default 1
            The rows of smaller clusters get the label -1. The others keep their numbers.
        nesting : {"r", "splits"}, default "r"
            Where a cluster has its parent's diameter, R may nest the two the wrong way round
            and return a group that DIANA never formed. "splits" follows the real splits.
        n_clusters : int, optional
            scikit-learn's name for `k`.

        Returns
        -------
        ndarray of shape (n,) or (n, cuts)
            Labels from 0, numbered by first appearance in the input. A list gives a column for
            each of its values, as in R.
        """
        if (k is None) + (n_clusters is None) + (height is None) != 2:
            raise ValueError("Give either k or height, as in cut(3) or cut(height=2.5).")
        k = n_clusters if k is None else k
        closing, least = self._closing(nesting), whole_number(min_size, "min_size", 1)
        given = height if k is None else k
        if (
            not isinstance(given, Iterable)
            or isinstance(given, str)
            or not getattr(given, "ndim", 1)
        ):
            return self._cut(closing, k, height, least)
        pairs = [(None, each) if k is None else (each, None) for each in given]
        cuts = [self._cut(closing, count, level, least) for count, level in pairs]
        if not cuts:
            raise ValueError("The list of cuts is empty. Give some, as in cut([2, 3, 4]).")
        return np.column_stack(cuts)

    def _cut(self, closing: Indices, k: Any, height: Any, min_size: int) -> Indices:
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
            k = 1 + np.count_nonzero(self.height > float(height))
        if isinstance(k, bool) or not isinstance(k, numbers.Integral) or not 1 <= int(k) <= self.n:
            raise ValueError(
                f"Cannot cut {self.n:,} rows into {k!r} clusters. "
                f"Give a whole number from 1 to {self.n:,}."
            )
        k = int(k)
        edges = np.concatenate(([0], np.sort(closing[self.n - k :]) + 1, [self.n]))
        label_of_run = np.empty(k, np.intp)
        label_of_run[np.argsort(np.minimum.reduceat(self.order, edges[:-1]))] = np.arange(k)
        labels, sizes = np.empty(self.n, np.intp), np.diff(edges)
        label_of_run[sizes < min_size] = SET_ASIDE
        labels[self.order] = np.repeat(label_of_run, sizes)
        return labels

    def clusters(
        self,
        k: int | None = None,
        *,
        height: float | None = None,
        min_size: int = 1,
        nesting: Nesting = "r",
    ) -> dict[int, list[Any]]:
        """Name the members of each cluster of one `cut`.

        Parameters
        ----------
        k, height, min_size, nesting
            As for `cut`.

        Returns
        -------
        dict
            Maps each label but -1 to its rows, as `members` lists them.

        Examples
        --------
        >>> import pandas as pd, pydiana
        >>> pydiana.diana(pd.Series({"a": 0, "b": 9, "c": 1})).clusters(2)
        {0: ['a', 'c'], 1: ['b']}
        """
        labels = self.cut(k, height=height, min_size=min_size, nesting=nesting)
        if labels.ndim > 1:
            raise ValueError("clusters takes one k or one height. Call it once for each.")
        found: dict[int, list[Any]] = {}
        for label, name in zip(labels.tolist(), self._index, strict=True):
            found.setdefault(label, []).append(name)
        found.pop(SET_ASIDE, None)
        return found

    def to_frame(self, *, nesting: Nesting | None = None) -> Any:
        """Return the hierarchy as a table, with a row for each node, from the root down.

        Nodes are numbered as in `linkage`: node i is row i, and the root is node 2n - 2.

        Parameters
        ----------
        nesting : {"r", "splits"}, optional
            See `cut`. By default the real splits, if the tree records them: only then is each
            node a cluster that DIANA formed, with its own diameter and seed.

        Returns
        -------
        DataFrame
            With the columns parent, left, right, size, diameter (height, for a method other than
            DIANA), seed (the row that left first) and name (of a leaf).
        """
        return self._nodes(nesting).to_frame(self._heading, self.height, self.seeds, self._index)

    def members(self, node: int, *, nesting: Nesting | None = None) -> list[Any]:
        """Name the rows under a node, in the order of the input.

        Parameters
        ----------
        node : int
            As numbered by `to_frame`.
        nesting : {"r", "splits"}, optional
            As for `to_frame`.

        Returns
        -------
        list
            Their names, for ``frame.loc``; their numbers if they have none.
        """
        start, stop = self._nodes(nesting).span(node)
        return [self._index[row] for row in np.sort(self.order[start:stop]).tolist()]

    def subtree(self, node: int, *, nesting: Nesting | None = None) -> "Tree":
        """Return the tree under a node. Its rows are the node's `members`, in that order.

        Parameters
        ----------
        node : int
            As numbered by `to_frame`. It may not be a single row.
        nesting : {"r", "splits"}, optional
            As for `to_frame`.

        Returns
        -------
        Tree
            Its heights keep the scaling of the whole data. Rows without names take their
            numbers as names.
        """
        nodes = self._nodes(nesting)
        start, stop = nodes.span(node)
        if stop - start == 1:
            raise ValueError(
                f"Node {node} is the single row {self._index[node]!r}, and a tree needs two. "
                f"Give a node from {self.n} to {2 * self.n - 2}."
            )
        if stop - start == self.n:
            return self
        rows, order = np.unique(self.order[start:stop], return_inverse=True)
        gaps, merge_gaps, seeds, depths = slice(start, stop - 1), None, None, None
        if self.merge_gaps is not None:
            merge_gaps = nodes.gaps[(start <= nodes.gaps) & (nodes.gaps < stop - 1)] - start
        # Under R's nesting a node can be a group that DIANA never formed, and so never split.
        formed = (self._nodes(None).spans == (start, stop)).all(axis=1).any()
        if self.seeds is not None and self.depths is not None and formed:
            seeds = np.searchsorted(rows, self.seeds[gaps])
            depths = self.depths[gaps] - self.depths[gaps].min()
        names = tuple(str(self._index[row]) for row in rows.tolist())
        recorded: dict[str, Any] = {"seeds": seeds, "depths": depths, "merge_gaps": merge_gaps}
        return replace(
            self, order=order, height=self.height[gaps], names=names, first_row=None, **recorded
        )

    def _nodes(self, nesting: Nesting | None) -> Nodes:
        if nesting is None:
            return self._real_nodes
        return Nodes.of(self.order, self._closing(nesting))

    @cached_property
    def _real_nodes(self) -> Nodes:
        return self._nodes("r" if self.depths is None else "splits")

    @cached_property
    def _index(self) -> Sequence[Any]:
        first = self.first_row or 0
        return display.row_index(self.names) or range(first, first + self.n)

    @property
    def _heading(self) -> str:
        return "diameter" if self.method.startswith("diana") else "height"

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
        nodes = Nodes.of(self.order, self._closing(nesting))
        heights = np.maximum(self.height[nodes.gaps], 0)  # scipy refuses R's -2e-16 of rounding
        return np.column_stack((nodes.children, heights, nodes.sizes))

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

    def _sections(self) -> Iterator[display.Section]:
        nodes, n, rows = self._nodes(None), self.n, []
        for at in range(n - 2, -1, -1)[:_SHOWN_SPLITS]:
            gap, (start, stop) = int(nodes.gaps[at]), nodes.spans[at].tolist()
            parts = [
                f"{child} ({size:,} rows)" if child >= n else self._index[child]
                for child, size in zip(
                    nodes.children[at], (gap + 1 - start, stop - gap - 1), strict=True
                )
            ]
            seed = [] if self.seeds is None else [self._index[self.seeds[gap]]]
            rows.append((n + at, f"{stop - start:,}", f"{self.height[gap]:.6g}", *parts, *seed))
        header = ["node", "size", self._heading, "left", "right"] + ["seed"] * len(seed)
        settings = f"method {self.method}, metric {self.metric}, scaling {self.scaling}"
        kind = "divisive" if self.method.startswith("diana") else "agglomerative"
        caption = f"A tree of {n:,} rows ({settings}), with the {kind} coefficient {self.dc:.4f}"
        yield display.Section(caption, header, rows, n - 1)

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
