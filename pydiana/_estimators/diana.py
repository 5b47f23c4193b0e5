"""DIANA as a scikit-learn estimator."""

from numbers import Integral, Real
from typing import Any, ClassVar, Literal, Self

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin, is_outlier_detector
from sklearn.utils import _safe_indexing, get_tags
from sklearn.utils._param_validation import HasMethods, Interval, StrOptions
from sklearn.utils.random import sample_without_replacement
from sklearn.utils.validation import check_is_fitted

from pydiana._analysis import (
    Predictor,
    comparable_rows,
    compare_cuts,
    detector_input,
    detector_scaling,
    fit_detector,
    parted_copies,
    predictor_of,
    seeded_clone,
    with_indicators,
)
from pydiana._dissimilarity import (
    Distances,
    Measure,
    Metric,
    Weights,
    as_distances,
    as_measure,
    is_too_large_to_fill,
    settled,
)
from pydiana._divisive import fit, fit_median
from pydiana._estimators.check_features import check_features
from pydiana._estimators.new_rows import new_rows, to_fitted_rows
from pydiana._input import (
    Dissimilarity,
    Table,
    Types,
    as_native,
    as_table,
    first_row_of,
    is_pandas,
)
from pydiana._runtime import Indices, warn
from pydiana._tree import SET_ASIDE, Nesting, Tree

_MANY_TIED = 10  # splits; a few equal heights are common, and change little


class Diana(ClusterMixin, BaseEstimator):
    """Divisive clustering. By default the labels are R's ``cutree(diana(x), k)`` minus one.

    Parameters
    ----------
    n_clusters : int or "auto", optional
        From 1 to the number of rows; "auto" asks `choose_k`. 2 if neither this nor
        `distance_threshold` is given.
    distance_threshold : float, optional
        Split until no cluster's diameter exceeds this, in place of `n_clusters`.
    metric, stand, scaling, p, types, weights, platform : optional
        As for `diana`. By default Euclidean for numeric data and Gower for a mixed DataFrame.
    nesting : {"r", "splits"}, default "r"
        As for `Tree.cut`.
    splinter : {"mean", "median"}, default "mean"
        "median" compares median distances, which is not classic DIANA. It stores all distances,
        and takes at most 10,000 rows.
    outlier_detector : scikit-learn outlier detector, optional
        A clone marks the rows to set aside as -1, and the rest are scaled and clustered without
        them. This is not classic DIANA. It sees categories as 0/1 columns, and numbers scaled
        if the metric scales them. A ``Pipeline`` sees the data as it was given.
    max_samples : int or float, optional
        Approximate: fit at most this many random rows, or this share of them, and label the
        others with `predict`. Not for dissimilarities.
    random_state : int, RandomState or None, default 0
        Seeds that sample, and a detector that has no seed.
    n_jobs, progress : optional
        As for `diana`.

    Attributes
    ----------
    labels_ : ndarray of shape (n,)
        From 0, by first appearance among the tree's rows; -1 for a row that was set aside.
    n_clusters_ : int
    tree_ : Tree
        The whole hierarchy, whichever cut was asked for.
    tree_rows_ : ndarray
        The rows that `tree_` was fitted on, ascending: all but outliers and unsampled rows.
    choice_ : Choice or None
        The evidence for ``n_clusters="auto"``.
    outlier_detector_ : estimator or None
        The fitted detector.
    n_features_in_ : int
    feature_names_in_ : ndarray
        Only for a DataFrame whose column labels are all text.

    Examples
    --------
    >>> import pydiana
    >>> model = pydiana.Diana(n_clusters=3).fit([[0], [20], [1], [21], [50]])
    >>> model.labels_, model.predict([[18], [40]])
    (array([0, 1, 0, 1, 2]), array([1, 2]))
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "n_clusters": [Interval(Integral, 1, None, closed="left"), StrOptions({"auto"}), None],
        "distance_threshold": [Interval(Real, 0, np.inf, closed="both"), None],
        "metric": [str, callable, None],
        "stand": "no_validation",
        "scaling": [str, None],
        "p": [Real, None],
        "types": [HasMethods("items"), None],
        "weights": "no_validation",
        "platform": [str, None],
        "nesting": [StrOptions({"r", "splits"})],
        "splinter": [StrOptions({"mean", "median"})],
        "outlier_detector": [HasMethods("fit"), None],
        "max_samples": [
            Interval(Integral, 2, None, closed="left"),
            Interval(Real, 0, 1, closed="right"),
            None,
        ],
        "random_state": ["random_state"],
        "n_jobs": [Integral, None],
        "progress": ["boolean", None],
    }

    def __init__(
        self,
        n_clusters: int | Literal["auto"] | None = None,
        *,
        distance_threshold: float | None = None,
        metric: Metric | None = None,
        stand: bool = False,
        scaling: str | None = None,
        p: float | None = None,
        types: Types | None = None,
        weights: Weights | None = None,
        platform: str | None = None,
        nesting: Nesting = "r",
        splinter: Literal["mean", "median"] = "mean",
        outlier_detector: Any = None,
        max_samples: float | None = None,
        random_state: Any = 0,
        n_jobs: int | None = None,
        progress: bool | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.distance_threshold = distance_threshold
        self.metric = metric
        self.stand = stand
        self.scaling = scaling
        self.p = p
        self.types = types
        self.weights = weights
        self.platform = platform
        self.nesting = nesting
        self.splinter = splinter
        self.outlier_detector = outlier_detector
        self.max_samples = max_samples
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.progress = progress

    def fit(self, X: Any, y: object = None) -> Self:
        """Build the tree and cut it.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n, p), DataFrame or Dissimilarity
            As for `diana`, which refuses two rows that have no observed column in common. Here
            the emptier row is set aside as -1 with a warning, for up to a tenth of the rows.
        y : ignored

        Returns
        -------
        Diana
        """
        self._validate_params()
        if self.n_clusters is not None and self.distance_threshold is not None:
            raise ValueError(
                f"Both n_clusters={self.n_clusters!r} and distance_threshold="
                f"{self.distance_threshold} are set. Give one, and leave the other as None."
            )
        self.__dict__.pop("labels_", None)  # a failed fit must not leave a mixture of two models
        self.outlier_detector_: Any = None
        if self.outlier_detector is not None:
            if not is_outlier_detector(self.outlier_detector):
                raise ValueError(
                    f"outlier_detector is {self.outlier_detector!r}, which detects no outliers. "
                    "Give a detector such as IsolationForest() or LocalOutlierFactor()."
                )
            self.outlier_detector_ = seeded_clone(self.outlier_detector, self.random_state)
        measure = as_measure(
            self.metric, self.stand, self.scaling, self.p, self.weights, self.platform
        )
        native = as_native(X, sparse=True)
        if self._precomputed or isinstance(native, Dissimilarity):
            labels = self._fit_dissimilarities(native, measure)
        else:
            labels = self._fit_table(native, measure, first_row_of(X))
        self.labels_ = labels
        return self

    def predict(self, X: Any) -> Indices:
        """Give each new row the cluster of its nearest fitted row, the first if several tie.

        Distances use the scaling and the Gower ranges learnt in `fit`. A fitted row keeps its
        label, and its gaps are filled from its neighbours in the tree. An unseen category differs
        from every known one; in an ordered or binary column it is an error. A row gets -1 if
        the outlier detector rejects it or, with a warning, if the metric is undefined for it.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (m, p), or DataFrame
            A DataFrame needs the fitted columns, in any order. After a fit on dissimilarities,
            the matrix of shape (m, n) from each new row to each row given to `fit`.

        Returns
        -------
        ndarray of shape (m,)
        """
        check_is_fitted(self)
        X = as_native(X, sparse=True)
        if self._predictor is None:
            return self._label_dissimilarities(X)
        return self._label_table(X, new_rows(self, X, self._predictor.encoding.schema))

    @property
    def _precomputed(self) -> bool:
        return str(self.metric).lower() == "precomputed"

    def _fit_table(self, X: Any, measure: Measure, first_row: int | None) -> Indices:
        check_features(self, X)
        table = as_table(X, self.types, sparse=True)._replace(first_row=first_row)
        n, measure = table.n, settled(table, measure)
        sample = self._draw(n)
        rows = comparable_rows(table, sample)
        self._detector_scaling = None
        if (detector := self.outlier_detector_) is not None:
            if hasattr(detector, "steps"):
                seen = _safe_indexing(X, rows)
            else:
                candidates = table.take_rows(rows)
                self._detector_scaling = detector_scaling(candidates, measure)
                self._detector_sparse = (
                    is_too_large_to_fill(table.values)
                    and not table.has_gaps
                    and get_tags(detector).input_tags.sparse
                )
                seen = detector_input(self._detector_scaling, candidates, self._detector_sparse)
                self.outlier_detector_ = with_indicators(detector, table.schema)
            rows = rows[~fit_detector(self.outlier_detector_, seen)]
        self._require_rows(len(rows), n)
        some = table.take_rows(rows) if len(rows) < n else table
        distances = as_distances(some, measure, n_jobs=self.n_jobs)
        self._grow(distances, rows)
        labels = np.full(n, SET_ASIDE)
        labels[rows] = self._tree_labels
        own, order = labels[sample], np.searchsorted(sample, rows[self.tree_.order])
        fitted = table if len(sample) == n else table._replace(values=table.values[sample])
        self._predictor: Predictor | None = predictor_of(distances, fitted, own, order)
        if len(sample) < n:
            labels = self._label_table(X, table)
            labels[sample] = own
        return labels

    def _fit_dissimilarities(self, X: Any, measure: Measure) -> Indices:
        if self.max_samples is not None:
            raise ValueError(
                "max_samples saves nothing once all dissimilarities are computed. "
                "Leave it out, or pass the data itself."
            )
        distances = as_distances(X, measure, self.types, self.n_jobs)
        n, rows = distances.n, np.arange(distances.n)
        self.__dict__.pop("feature_names_in_", None)
        self.n_features_in_, self._names, self._predictor = n, distances.names, None
        if (detector := self.outlier_detector_) is not None:
            if getattr(detector, "metric", None) != "precomputed":
                raise ValueError(
                    f"The input is dissimilarities, which {type(detector).__name__} would take "
                    "for data. Use a detector such as LocalOutlierFactor(metric='precomputed')."
                )
            rows = rows[~fit_detector(detector, distances.block(rows, rows))]
        self._require_rows(len(rows), n)
        self._grow(distances.subset(rows) if len(rows) < n else distances, rows)
        labels = np.full(n, SET_ASIDE)
        labels[rows] = self._tree_labels
        return labels

    def _label_table(self, X: Any, table: Table) -> Indices:
        assert self._predictor is not None
        outliers = None
        if hasattr(self.outlier_detector_, "predict") and table.n:
            if self._detector_scaling is not None:
                X = detector_input(self._detector_scaling, table, self._detector_sparse)
            elif table.schema.labels and is_pandas(X, "DataFrame"):
                X = X[list(table.schema.labels)]
            outliers = self.outlier_detector_.predict(X) == SET_ASIDE
        return self._predictor.label(table, self.n_jobs, outliers)

    def _label_dissimilarities(self, X: Any) -> Indices:
        matrix = to_fitted_rows(self, X, self._names)
        labels = self._tree_labels[matrix[:, self.tree_rows_].argmin(axis=1)]
        if hasattr(self.outlier_detector_, "predict"):
            labels[self.outlier_detector_.predict(matrix) == SET_ASIDE] = SET_ASIDE
        return labels

    def _draw(self, n: int) -> Indices:
        """Return the rows to fit, in their original order."""
        wanted = self.max_samples
        size = (
            n if wanted is None else wanted if isinstance(wanted, Integral) else round(wanted * n)
        )
        if size >= n:
            return np.arange(n)
        return np.sort(sample_without_replacement(n, size, random_state=self.random_state))

    def _require_rows(self, kept: int, n: int) -> None:
        k = self.n_clusters if isinstance(self.n_clusters, Integral) else 2
        if kept < max(k, 2):
            why = f" that are sampled and not set aside, of {n:,}" if kept < n else ""
            raise ValueError(
                f"Cannot make {k:,} clusters of the {kept:,} rows{why}. A tree needs at least 2 "
                "rows, and one for each cluster: lower n_clusters, or fit more rows."
            )

    def _grow(self, distances: Distances, rows: Indices) -> None:
        if self.splinter == "median":
            tree = fit_median(distances, self.n_jobs)
        else:
            tree = fit(distances, self.n_jobs, self.progress)
        self.tree_, self.tree_rows_, self.choice_ = tree, rows, None
        if self.n_clusters == "auto":
            self.choice_ = compare_cuts(
                distances, tree, None, self.nesting, self.n_jobs, self.progress
            )
            self._tree_labels = self.choice_.labels
        elif self.distance_threshold is not None:
            self._tree_labels = tree.cut(height=self.distance_threshold, nesting=self.nesting)
        else:
            self._tree_labels = tree.cut(self.n_clusters or 2, nesting=self.nesting)
        self.n_clusters_ = int(self._tree_labels.max()) + 1
        if caution := parted_copies(tree, self.n_clusters_) or _tied_top(tree, self._tree_labels):
            warn(caution)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "labels_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = tags.input_tags.positive_only = self._precomputed
        tags.input_tags.allow_nan = tags.input_tags.sparse = not self._precomputed
        return tags


def _tied_top(tree: Tree, labels: Indices) -> str | None:
    """Return the warning for a cut that R's nesting alone decides, as among short texts."""
    k, tied = int(labels.max()) + 1, int((tree.height == tree.height.max()).sum())
    if tied < max(k, _MANY_TIED) or np.array_equal(labels, tree.cut(k, nesting="splits")):
        return None
    return (
        f"{tied:,} splits share the top height, so R's cutree picks among them by position, and "
        "these clusters differ from those that DIANA formed. For those, give nesting='splits'."
    )
