"""Do the clusters come back when the rows are resampled or shuffled?"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pydiana._analysis.inputs import (
    SET_ASIDE,
    as_partition,
    distances_of,
    require_tree_of,
    seeded_clone,
)
from pydiana._analysis.results import Result, text_table
from pydiana._analysis.runs import cut_rows, resampled_rows, same_partition, shuffled_rows
from pydiana._dissimilarity import Distances, Metric, Weights
from pydiana._divisive import fit
from pydiana._input import Dissimilarity, Types
from pydiana._runtime import Doubles, Indices, counted, joblib_map, whole_number
from pydiana._tree import Nesting, Tree

Refit = Callable[[Indices], NDArray[Any]]  # clusters some rows, and labels them in that order
_STABLE, _DISSOLVED = 0.75, 0.5  # Hennig's thresholds
_STORED_FROM_FEATURES, _STORED_UP_TO_ROWS = 100, 5000  # 100 MB
_TASK_PAIRS = 2**23  # some tens of milliseconds


@dataclass(frozen=True, eq=False, repr=False)
class Stability(Result):
    """How well a partition survives resampling and shuffling, as `stability` returns it.

    Attributes
    ----------
    labels : ndarray of shape (n,)
        The partition that was tested.
    clusters, sizes : ndarray of shape (k,)
        Its distinct labels, sorted, and the number of rows with each.
    jaccards : ndarray of shape (resamples, k)
        Each cluster's Jaccard similarity to its best match in each resample; NaN where the
        resample holds none of its rows.
    changed : ndarray of shape (shuffles,)
        Whether each order of the rows gave another partition.
    """

    labels: NDArray[Any]
    clusters: NDArray[Any]
    sizes: Indices
    jaccards: Doubles
    changed: NDArray[np.bool_]

    @property
    def jaccard(self) -> Doubles:
        """Each cluster's mean Jaccard similarity, over the resamples that hold some of it."""
        with np.errstate(invalid="ignore"):
            return np.nansum(self.jaccards, axis=0) / np.isfinite(self.jaccards).sum(axis=0)

    @property
    def verdicts(self) -> tuple[str, ...]:
        """For each cluster: "stable" from 0.75, "dissolved" up to 0.5, or "doubtful" between."""
        mean = self.jaccard
        tests = [mean >= _STABLE, mean > _DISSOLVED, mean <= _DISSOLVED]
        return tuple(np.select(tests, ["stable", "doubtful", "dissolved"], "untested").tolist())

    @property
    def change_rate(self) -> float:
        """The share of shuffles that changed the partition; NaN if none was run."""
        return float(self.changed.mean()) if self.changed.size else np.nan

    @property
    def summary(self) -> str:
        """The findings, in a sentence each."""
        sentences = []
        if len(self.jaccards):
            stable = self.verdicts.count("stable")
            sentences.append(
                f"{stable} of {counted(len(self.clusters), 'cluster')} "
                f"{'is' if stable == 1 else 'are'} stable (mean Jaccard similarity of at least "
                f"{_STABLE} over {counted(len(self.jaccards), 'resample')})."
            )
        if self.changed.size:
            sentences.append(
                f"Shuffling the rows changed the partition in {self.changed.sum():,} of "
                f"{counted(self.changed.size, 'run')}."
            )
        return " ".join(sentences)

    def __repr__(self) -> str:
        means = (f"{mean:.3f}" for mean in self.jaccard)
        rows = zip(self.clusters, self.sizes, means, self.verdicts, strict=True)
        return f"{self.summary}\n{text_table(('cluster', 'rows', 'Jaccard', 'verdict'), rows)}"


def stability(
    data: Any,
    clusters: Any,
    metric: Metric | None = None,
    *,
    tree: Tree | None = None,
    nesting: Nesting = "r",
    resamples: int = 100,
    shuffles: int = 100,
    random_state: int | None = 0,
    stand: bool = False,
    types: Types | None = None,
    weights: Weights | None = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Stability:
    """Cluster resampled and shuffled rows again, and compare with the partition of all rows.

    A resample is the distinct rows of a bootstrap sample, about 63% of all. Each cluster, reduced
    to those rows, is matched with the most similar new cluster. The runs go through joblib, on
    threads unless ``joblib.parallel_config`` names a backend. Each costs one fit.

    Parameters
    ----------
    data : array-like, DataFrame or Dissimilarity
        As for `diana`.
    clusters : int or scikit-learn clusterer
        The number of DIANA clusters, with the scaling learnt once from all rows. Or an estimator
        with its own settings, which is cloned for each run. If it is fitted, its ``labels_``
        are the partition to test.
    tree : Tree, optional
        The tree of this data under these settings, if it has been fitted already.
    nesting : {"r", "splits"}, default "r"
        As for `Tree.cut`.
    resamples, shuffles : int, default 100
        The number of runs of each kind. One of them may be 0.
    random_state : int or None, default 0
        The result depends on this seed, and not on `n_jobs` or the backend.
    metric, stand, types, weights, n_jobs, progress : optional
        As for `diana`.

    Returns
    -------
    Stability

    References
    ----------
    Hennig (2007), Cluster-wise assessment of cluster stability.

    Examples
    --------
    >>> import pydiana
    >>> pydiana.stability([[x] for x in [*range(10), *range(50, 60)]], 2).verdicts
    ('stable', 'stable')
    """
    if not whole_number(resamples, "resamples", 0) + whole_number(shuffles, "shuffles", 0):
        raise ValueError("resamples and shuffles are both 0, so nothing would be tested.")
    if random_state is None:
        random_state = int(np.random.default_rng().integers(2**32))
    seed = whole_number(random_state, "random_state", 0)
    refit: Refit
    if hasattr(clusters, "fit_predict"):
        if stand or nesting != "r" or any(x is not None for x in (metric, tree, types, weights)):
            raise ValueError(
                "An estimator brings its own settings, so metric, stand, types, weights, tree "
                "and nesting cannot apply. Set them on the estimator."
            )
        refit, labels = _by_estimator(clusters, data, seed)
    elif np.ndim(clusters) or isinstance(clusters, Tree):
        raise ValueError(
            "stability clusters the rows again, so labels or a tree are not enough. Give the "
            "number of clusters, as in stability(data, 3, tree=tree), or an estimator."
        )
    else:
        k = whole_number(clusters, "The number of clusters", 1)
        distances = distances_of(data, metric, stand, types, weights, n_jobs)
        if tree is None:
            tree = fit(distances, n_jobs, progress)
        elif tree.method != "diana":
            raise ValueError(
                f"The tree was made by the method {tree.method!r}, but the runs would use classic "
                "DIANA. Pass an estimator for that method in place of the number of clusters."
            )
        else:
            require_tree_of(distances, tree)
        labels = tree.cut(k, nesting=nesting)
        refit = partial(cut_rows, _stored_if_cheaper(distances, n_jobs), k=k, nesting=nesting)

    n = len(labels)
    partition = as_partition(labels, n)
    codes = np.full(n, SET_ASIDE)
    codes[partition.rows] = partition.codes
    run = partial(_run, refit, codes, len(partition.clusters), seed, resamples)
    per_task = min(32, 1 + _TASK_PAIRS // n**2)
    found = joblib_map(run, range(resamples + shuffles), n_jobs, progress, "Stability", per_task)
    jaccards = np.array(found[:resamples]).reshape(resamples, len(partition.clusters))
    changed = np.array(found[resamples:], bool)
    return Stability(partition.labels, partition.clusters, partition.sizes, jaccards, changed)


def _stored_if_cheaper(distances: Distances, n_jobs: int | None) -> Distances:
    """Keep the distances of wide rows, which cost more to compare again than to look up."""
    n, p = distances.source.points.shape
    if p < _STORED_FROM_FEATURES or n > _STORED_UP_TO_ROWS:
        return distances
    stored = distances.stored(n_jobs)
    # Only the rows themselves can explain a fault.
    return stored if stored.source.stored.max() < np.inf else distances


def _run(refit: Refit, codes: Indices, k: int, seed: int, resamples: int, run: int) -> Any:
    if run >= resamples:
        rows = shuffled_rows(len(codes), seed, run - resamples)
        return not same_partition(codes[rows], refit(rows))
    rows = resampled_rows(len(codes), seed, run)
    return _best_jaccards(codes[rows], k, refit(rows))


def _best_jaccards(codes: Indices, k: int, labels: Indices) -> Doubles:
    """Match each of k old clusters with a new one. Rows set aside are no cluster to match."""
    width = max(int(labels.max()), 0) + 2
    counts = np.bincount((codes + 1) * width + labels + 1, minlength=(k + 1) * width)
    shared = counts.reshape(k + 1, width)
    old, new = shared.sum(axis=1, keepdims=True), shared.sum(axis=0)
    best = (shared / np.maximum(old + new - shared, 1))[1:, 1:].max(axis=1)
    return np.where(old[1:, 0], best, np.nan)


def _by_estimator(estimator: Any, data: Any, seed: int) -> tuple[Refit, NDArray[Any]]:
    from sklearn.utils import get_tags

    template = seeded_clone(estimator, seed % 2**32, n_jobs=1, progress=False)
    if isinstance(data, Dissimilarity) and getattr(template, "metric", "") is None:
        template.set_params(metric="precomputed")
    pairwise = get_tags(template).input_tags.pairwise
    if isinstance(data, Dissimilarity) or (pairwise and np.ndim(data) == 1):
        if not pairwise:
            raise ValueError("For dissimilarities, give the estimator metric='precomputed'.")
        data = Dissimilarity(data).square()
    if not hasattr(data, "shape"):
        data = np.asarray(data)
    refit = partial(_fit_predict, template, data, pairwise)
    fitted = getattr(estimator, "labels_", None)
    labels = refit(np.arange(data.shape[0])) if fitted is None else fitted
    return refit, as_partition(labels, data.shape[0]).labels


def _fit_predict(template: Any, data: Any, pairwise: bool, rows: Indices) -> Indices:
    from sklearn.base import clone
    from sklearn.utils import _safe_indexing  # public, despite its name

    some = _safe_indexing(data, rows)
    labels = clone(template).fit_predict(_safe_indexing(some, rows, axis=1) if pairwise else some)
    return np.maximum(labels, SET_ASIDE, dtype=np.intp)  # HDBSCAN has several labels for noise
