"""The `ApolloniusSpectral` estimator."""

from dataclasses import replace
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import coo_array, issparse
from scipy.sparse.csgraph import reverse_cuthill_mckee
from scipy.spatial import KDTree
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import check_random_state
from sklearn.utils._param_validation import HasMethods, Interval, StrOptions
from sklearn.utils.validation import check_is_fitted, validate_data

from pydiana._analysis import predictor_of
from pydiana._dissimilarity import (
    SCALINGS,
    Distances,
    Metric,
    Weights,
    as_distances,
    as_measure,
    distances_in,
    first_duplicates,
    settled,
)
from pydiana._divisive import diana
from pydiana._estimators.check_features import check_features
from pydiana._estimators.new_rows import new_rows, to_fitted_rows
from pydiana._input import (
    Dissimilarity,
    Names,
    Table,
    Types,
    as_native,
    as_table,
    first_row_of,
    gaps_in,
    index_names,
    is_pandas,
)
from pydiana._runtime import (
    Doubles,
    Indices,
    check_workers,
    listing,
    one_native_thread,
    place,
    warn,
    whole_number,
)
from pydiana._spectral import (
    KERNELS,
    ONE_WAY_STRENGTHS,
    checked_affinity,
    eigengap,
    embed,
    extend,
    hierarchy_weights,
    kmeans_labels,
    neighbour_graph,
    scale_features,
)
from pydiana._tree import SET_ASIDE

_GRAPH_OPTIONS = (
    "metric",
    "p",
    "types",
    "weights",
    "n_neighbors",
    "graph",
    "connect",
    "epsilon",
    "power",
    "scaling",
    "feature_weights",
)


class ApolloniusSpectral(ClusterMixin, BaseEstimator):
    """Spectral clustering on a sparse neighbour graph with Apollonius weights, 1 / (d + ε).

    The kernel was recovered by experiment from the figures of the paper that proposes it, whose
    formulas were not available. The defaults are not the paper's: see docs/spectral.md.

    Parameters
    ----------
    n_clusters : int or "auto", default=8
        "auto" takes the count, from 2 to `max_clusters`, after which the eigenvalues rise by
        the largest factor.
    affinity : {"apollonius", "gaussian", "unweighted", "precomputed"}, default="apollonius"
        An edge of length d weighs 1 / (d + ε), exp(-d² / 2ε²) or 1. With "precomputed", X is a
        dense or sparse symmetric matrix of similarities, such as a network's adjacency matrix;
        its diagonal is ignored. The options from `metric` to `feature_weights` are refused.
    metric, p, types, weights : optional
        As for `diana`: by default Euclidean for numbers and truth values, and Gower if there are
        categories. A matrix of distances needs "precomputed", and a `Dissimilarity` nothing.
        Numbers alone may have missing values only if a metric is named.
    n_neighbors : int, default=11
        The size of a neighbourhood. As in `SpectralClustering` it counts the row itself, so the
        default links each row to ten others. Copies of a row count once.
    graph : {"adaptive", "mutual", "average", "union"}, default="adaptive"
        A link that only one of its two rows makes counts 0 ("mutual"), ½ ("average") or 1
        ("union"). "adaptive" moves from 0 to ½ as the share of such links rises from 40% to 60%,
        which it does in many dimensions.
    connect : bool, default=True
        Add the edges of a spanning tree in full, so that the graph cannot fall apart.
    epsilon : float, optional
        The kernel's ε, in scaled units. By default, the median distance to the last neighbour.
    power : float or "auto", default="auto"
        Raises the Apollonius weights to this power, so that sparse valleys stay weak in large
        data. "auto" is 1 up to 1,000 rows, and grows with their logarithm to 3 at 10,000.
    scaling : str or None, default="trimmed"
        "trimmed", or a scaling of `diana`, where "standard" means "zscore_n" and None "none".
        "trimmed" is min-max scaling whose range leaves out far outliers: values beyond an empty
        stretch that is wider than the middle 90% of their column. It applies to the Euclidean,
        Manhattan, maximum and Minkowski metrics, and leaves the data as it is for the others.
    feature_weights : array-like of shape (n_features,), optional
        Factors for the scaled columns.
    laplacian : {"random_walk", "symmetric", "unnormalized"}, default="random_walk"
        I - D⁻¹W, whose embedding is scikit-learn's; I - D^-½ W D^-½; or D - W.
    drop_first : bool, default=False
        Embed with eigenvectors 2 to `n_clusters` + 1, as the paper does.
    assign_labels : {"kmeans", "diana"}, default="kmeans"
        "diana" also gives a hierarchy, `tree_`, in time that grows with the square of the rows.
    n_init : int, default=10
        The number of starts of k-means.
    max_clusters : int, default=20
        The most clusters that "auto" considers.
    max_iter : int, default=2000
        The eigensolver raises ValueError if it needs more iterations than this.
    random_state : int or RandomState, optional
        Seeds k-means. The graph and the embedding are not random.
    n_jobs : int, optional
        The number of threads; by default, every core. It does not change the result.

    Attributes
    ----------
    labels_ : ndarray of shape (n_samples,)
        The clusters, from 0. Equal rows have equal labels.
    n_clusters_ : int
        The number of clusters, as given or chosen.
    affinity_matrix_ : scipy.sparse.csr_array of shape (n_samples, n_samples)
        The graph, with an empty diagonal.
    embedding_ : ndarray of shape (n_samples, n_clusters_)
        The eigenvectors that were clustered. For DIANA those of small eigenvalues are stretched,
        so that the weakest cuts come first in the tree.
    eigenvalues_ : ndarray of shape (n_clusters_,)
        Their eigenvalues, ascending. `spectrum` gives more.
    tree_ : Tree or None
        With ``assign_labels="diana"``, the hierarchy of which `labels_` is a cut.
    effective_metric_ : str, callable or None
        The metric, as given or chosen; None for a network.
    n_iter_ : int
        The iterations that the eigensolver took; 1 for a direct solution.
    n_features_in_, feature_names_in_
        As in scikit-learn.

    Examples
    --------
    >>> from sklearn.datasets import make_moons
    >>> X, _ = make_moons(400, noise=0.05, random_state=0)
    >>> np.bincount(ApolloniusSpectral(2, random_state=0).fit_predict(X))
    array([200, 200])
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "n_clusters": [Interval(Integral, 1, None, closed="left"), StrOptions({"auto"})],
        "affinity": [StrOptions({*KERNELS, "precomputed"})],
        "metric": [str, callable, None],
        "p": [Real, None],
        "types": [HasMethods("items"), None],
        "weights": "no_validation",
        "n_neighbors": [Interval(Integral, 2, None, closed="left")],
        "graph": [StrOptions(set(ONE_WAY_STRENGTHS))],
        "connect": ["boolean"],
        "epsilon": [Interval(Real, 0, None, closed="neither"), None],
        "power": [Interval(Real, 1, 10, closed="both"), StrOptions({"auto"})],
        "scaling": [StrOptions({"trimmed", "standard", *SCALINGS}), None],
        "feature_weights": ["array-like", None],
        "laplacian": [StrOptions({"random_walk", "symmetric", "unnormalized"})],
        "drop_first": ["boolean"],
        "assign_labels": [StrOptions({"kmeans", "diana"})],
        "n_init": [Interval(Integral, 1, None, closed="left")],
        "max_clusters": [Interval(Integral, 2, None, closed="left")],
        "max_iter": [Interval(Integral, 1, None, closed="left")],
        "random_state": ["random_state"],
        "n_jobs": [Integral, None],
    }

    def __init__(
        self,
        n_clusters: int | str = 8,
        *,
        affinity: str = "apollonius",
        metric: Metric | None = None,
        p: float | None = None,
        types: Types | None = None,
        weights: Weights | None = None,
        n_neighbors: int = 11,
        graph: str = "adaptive",
        connect: bool = True,
        epsilon: float | None = None,
        power: float | str = "auto",
        scaling: str | None = "trimmed",
        feature_weights: ArrayLike | None = None,
        laplacian: str = "random_walk",
        drop_first: bool = False,
        assign_labels: str = "kmeans",
        n_init: int = 10,
        max_clusters: int = 20,
        max_iter: int = 2000,
        random_state: int | np.random.RandomState | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.affinity = affinity
        self.metric = metric
        self.p = p
        self.types = types
        self.weights = weights
        self.n_neighbors = n_neighbors
        self.graph = graph
        self.connect = connect
        self.epsilon = epsilon
        self.power = power
        self.scaling = scaling
        self.feature_weights = feature_weights
        self.laplacian = laplacian
        self.drop_first = drop_first
        self.assign_labels = assign_labels
        self.n_init = n_init
        self.max_clusters = max_clusters
        self.max_iter = max_iter
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: object = None) -> Self:
        """Cluster the rows of a table, a `Dissimilarity` or a network. `y` is ignored."""
        self._validate_params()
        check_workers(self.n_jobs)
        if self.n_clusters != "auto":
            whole_number(self.n_clusters, "n_clusters", 1)
        self.__dict__.pop("labels_", None)  # a failed fit must not leave a mixture of two models
        self.effective_metric_: Metric | None
        first_row, table, gaps = first_row_of(X), None, None
        with one_native_thread():
            if self.affinity == "precomputed":
                matrix, self._names, columns = self._network(X)
                _refuse_missing(matrix, self._names, columns)
                self.affinity_matrix_ = checked_affinity(matrix, self._names)
                first, self.effective_metric_ = np.arange(matrix.shape[0]), None
            else:
                among, table = self._distances(X)
                self._names = among.names
                self.effective_metric_ = "precomputed" if table is None else among.metric
                if table is not None and table.has_gaps:
                    gaps = gaps_in(table.values)
                first = self._build_graph(among, gaps)
            distinct = int(np.count_nonzero(first == np.arange(len(first))))
            self._embed(distinct)
            labels = self._label(first, distinct, None if self._names else first_row)
        self._predictor = None
        if table is not None:
            order = np.arange(table.n)
            if gaps is not None:  # gaps are filled from neighbours in the graph
                order = reverse_cuthill_mckee(self.affinity_matrix_, symmetric_mode=True)
            self._predictor = predictor_of(among, table, labels, order)
        self.labels_ = labels
        return self

    def predict(self, X: Any) -> Indices:
        """Give each new row the cluster of its nearest fitted row, as `Diana.predict` does.

        A new node of a network is placed in the embedding by Nyström's extension, and takes the
        cluster of the nearest node there. One without links gets -1, with a warning.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (m, p), or DataFrame
            After a fit on dissimilarities or affinities, the matrix of shape (m, n) from each
            new row to each fitted one.

        Returns
        -------
        ndarray of shape (m,)
        """
        check_is_fitted(self)
        if self.affinity == "precomputed":
            return self._label_nodes(X if issparse(X) else as_native(X))
        X = as_native(X, sparse=True)
        if self._predictor is None:
            return self.labels_[to_fitted_rows(self, X, self._names).argmin(axis=1)]
        table = new_rows(self, X, self._predictor.encoding.schema)
        self._check_plain(table)
        return self._predictor.label(table, self.n_jobs)

    def spectrum(self, count: int) -> Doubles:
        """Return the `count` smallest eigenvalues of the fitted graph, or all if it has fewer.

        Ask for more than `n_clusters_` to see the gap after them. Each call solves afresh.
        """
        check_is_fitted(self)
        if count < 1:
            raise ValueError(f"count must be 1 or more, not {count}.")
        W = self.affinity_matrix_
        with one_native_thread():
            return embed(W, min(count, W.shape[0]), self.laplacian, self.max_iter).values

    def _distances(self, X: Any) -> tuple[Distances, Table | None]:
        """Return the distances that the graph is built on and, if they have one, their table."""
        measure = as_measure(self.metric, p=self.p, weights=self.weights)
        first_row = X.first_row if isinstance(X, Table) else first_row_of(X)
        X = X if isinstance(X, Table | Distances) else as_native(X, sparse=True)
        if isinstance(X, Dissimilarity | Distances) or measure.metric == "precomputed":
            if self.scaling not in ("trimmed", "none", None) or self.feature_weights is not None:
                raise ValueError(
                    "The input is dissimilarities, so scaling and feature_weights can no longer "
                    "apply. Leave them out, or pass the data itself."
                )
            among = as_distances(X, measure, self.types, self.n_jobs)
            self.__dict__.pop("feature_names_in_", None)
            self.n_features_in_ = among.n
            return among, None
        if not isinstance(X, Table):
            check_features(self, X)
        table = as_table(X, self.types, sparse=True)._replace(first_row=first_row)
        self.n_features_in_ = table.schema.width
        plain = self._check_plain(table)
        measure = settled(table, measure._replace(metric="euclidean") if plain else measure)
        if measure.metric == "gower" and self.feature_weights is not None:
            raise ValueError("Gower's coefficient takes weights in place of feature_weights.")
        _refuse_huge(table.values, table, "is")
        weights = _checked_weights(self.feature_weights, table.schema.width)
        among = distances_in(table, scale_features(table, measure, self.scaling, weights))
        if measure.metric in ("euclidean", "manhattan", "maximum", "minkowski"):
            _refuse_huge(among.source.points, table, "is scaled to")
        return among, table

    def _check_plain(self, table: Table) -> bool:
        """Tell whether the table gets the default for numbers, which needs every value."""
        kinds = {table.schema.column(k).kind for k in table.schema.mixed}
        if plain := self.metric is None and self.weights is None and kinds <= {"logical"}:
            remedy = " To skip them pair by pair, name a metric, such as euclidean."
            _refuse_missing(table.values, table.names, table.schema.labels, remedy)
        return plain

    def _network(self, X: Any) -> tuple[Any, Names, Names]:
        """Return a matrix of affinities, and the names of its rows and columns."""
        defaults = ApolloniusSpectral().get_params()
        for name in _GRAPH_OPTIONS:
            if (value := getattr(self, name)) is not None and not np.array_equal(
                value, defaults[name]
            ):
                raise ValueError(
                    f"{name} is {value!r}, but a precomputed affinity is the graph itself, so "
                    "that would have no effect. Leave it out."
                )
        if isinstance(X, Table):
            X, rows, columns = X.values, X.names, X.schema.labels
        elif isinstance(X := X if issparse(X) else as_native(X), Dissimilarity):
            raise ValueError("An affinity holds similarities, but these are dissimilarities.")
        else:
            rows, columns = map(index_names, X.axes) if is_pandas(X, "DataFrame") else (None, None)
        checks: dict[str, Any] = {"ensure_all_finite": False, "ensure_min_samples": 2}
        matrix = validate_data(self, X, accept_sparse="csr", dtype=np.float64, **checks)
        if rows and columns and rows != columns and set(rows) == set(columns):
            return matrix[:, np.argsort(columns)[np.argsort(np.argsort(rows))]], rows, rows
        return matrix, rows, columns

    def _build_graph(self, among: Distances, gaps: Any) -> Indices:
        """Set the affinity, and return each row's first copy."""
        if among.source.points.size:
            first = first_duplicates(among.source.points + 0.0)  # which turns -0 into 0
        else:
            equal, near, _, _ = among.duplicates()
            first = equal if near is None else near
        self.affinity_matrix_ = neighbour_graph(
            among,
            first,
            gaps,
            n_neighbors=self.n_neighbors,
            graph=self.graph,
            affinity=self.affinity,
            epsilon=self.epsilon,
            power=self.power,
            connect=self.connect,
            n_jobs=self.n_jobs,
        )
        return first

    def _embed(self, distinct: int) -> None:
        W, skipped = self.affinity_matrix_, int(self.drop_first)
        if isinstance(self.n_clusters, str):
            count = min(self.max_clusters + 1, distinct)
        elif self.n_clusters > distinct:
            raise ValueError(
                f"n_clusters={self.n_clusters} is more than the number of distinct rows, which is "
                f"{distinct:,} of {W.shape[0]:,}. Ask for {distinct:,} or fewer."
            )
        else:
            count = self.n_clusters
        solved = embed(W, min(count + skipped, W.shape[0]), self.laplacian, self.max_iter)
        self.n_clusters_ = eigengap(solved.values[:count]) if self.n_clusters == "auto" else count
        used = slice(skipped, skipped + self.n_clusters_)
        self.eigenvalues_, self.embedding_ = solved.values[used], solved.vectors[:, used].copy()
        self.n_iter_ = solved.iterations
        if solved.parts > self.n_clusters_ > 1:
            remedy = "add edges" if self.affinity == "precomputed" else "use connect=True"
            warn(
                f"The graph falls into {solved.parts:,} parts with no edge between them, so it "
                f"cannot say how to group them into {self.n_clusters_} clusters. The largest parts "
                f"were kept apart. Ask for more clusters, or {remedy}."
            )

    def _label(self, first: Indices, distinct: int, first_row: int | None) -> Indices:
        if self.assign_labels == "diana":
            self.embedding_ *= hierarchy_weights(self.eigenvalues_)
        points = self.embedding_.take(first, axis=0)  # so that copies cannot be told apart
        self.tree_ = None
        if self.assign_labels == "diana":
            tree = diana(points, n_jobs=self.n_jobs)
            self.tree_ = replace(tree, names=self._names, first_row=first_row)
            return self.tree_.cut(self.n_clusters_)
        if self.n_clusters_ == distinct:
            return np.unique(first, return_inverse=True)[1]
        random = check_random_state(self.random_state)
        normalised = self.laplacian != "unnormalized"
        return kmeans_labels(points, self.n_clusters_, self.n_init, random, normalised)

    def _label_nodes(self, X: Any) -> Indices:
        links = to_fitted_rows(self, X, self._names, sparse=True)
        W, vectors = self.affinity_matrix_, self.embedding_
        placed = extend(links, W, self.eigenvalues_, vectors, self.laplacian)
        labels, linked = np.full(len(placed), SET_ASIDE), np.isfinite(placed).all(axis=1)
        labels[linked] = self.labels_[KDTree(vectors).query(placed[linked])[1]]
        if not linked.all():
            names = index_names(X.index) if is_pandas(X, "DataFrame") else None
            warn(
                f"Row {listing([place(i, names) for i in np.flatnonzero(~linked)])} has no link "
                f"to any fitted node, so it gets the label {SET_ASIDE}."
            )
        return labels

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "labels_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        inputs, network = tags.input_tags, self.affinity == "precomputed"
        inputs.pairwise = inputs.positive_only = (
            network or str(self.metric).lower() == "precomputed"
        )
        inputs.sparse = network or not inputs.pairwise
        inputs.allow_nan = self.metric is not None and not inputs.pairwise
        return tags


def _refuse_missing(X: Any, rows: Names, columns: Names, remedy: str = "") -> None:
    if np.isfinite(X.data if issparse(X) else X).all():
        return
    cells = coo_array(X)
    bad = np.flatnonzero(~np.isfinite(cells.data))
    value = cells.data[bad[0]]
    row, column = place(int(cells.row[bad[0]]), rows), place(int(cells.col[bad[0]]), columns)
    fault = "missing (NaN)" if np.isnan(value) else f"infinite ({value})"
    others = f", and {len(bad) - 1:,} more are missing or infinite" if len(bad) > 1 else ""
    raise ValueError(
        f"The value in row {row}, column {column} is {fault}{others}. "
        f"Fill such values in, or drop those rows.{remedy}"
    )


def _refuse_huge(X: Any, table: Table, verb: str) -> None:
    cells = X.data if issparse(X) else X
    if cells.size and max(np.fmax.reduce(cells, None), -np.fmin.reduce(cells, None)) >= 1e150:
        rows, columns = table.names, table.schema.labels
        row, column = map(int, np.transpose((abs(X) == np.nanmax(np.abs(cells))).nonzero())[0])
        raise ValueError(
            f"The value in row {place(row, rows)}, column {place(column, columns)} {verb} "
            f"{X[row, column]:g}, which is too large to square. Correct it or rescale the column."
        )


def _checked_weights(given: ArrayLike | None, width: int) -> Doubles | None:
    if given is None:
        return None
    weights = np.asarray(given, dtype=np.float64)
    if weights.shape != (width,):
        raise ValueError(
            f"feature_weights has shape {weights.shape}, but the data has {width} columns. "
            "Give one weight for each."
        )
    if not (np.isfinite(weights).all() and weights.min() >= 0 and weights.any()):
        raise ValueError(
            f"feature_weights must be finite, not negative and not all zero, but is {weights}."
        )
    return weights
