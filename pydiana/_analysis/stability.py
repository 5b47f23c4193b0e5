"""Do the clusters come back when the rows are resampled or shuffled?"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pydiana._analysis.clusterer import Clusterer
from pydiana._analysis.fitted_tree import distances_and_tree
from pydiana._analysis.parted_copies import copies_in
from pydiana._analysis.resampling import cut_rows, resampled_rows, shuffled_rows
from pydiana._analysis.result import Result, Section
from pydiana._dissimilarity import Distances, Metric, Weights
from pydiana._input import Types
from pydiana._robjects import as_tree
from pydiana._runtime import Doubles, Indices, Mask, as_seed, counted, joblib_map, whole_number
from pydiana._tree import (
    SET_ASIDE,
    Nesting,
    Partition,
    Tree,
    best_jaccards,
    same_partition,
)

Refit = Callable[[Indices], NDArray[Any]]  # clusters some rows, and labels them in that order
_STABLE, _DISSOLVED = 0.75, 0.5  # Hennig's thresholds
_LEAST_TESTED = 0.2  # of the resamples; two rows are both in 40% of them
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
        Each cluster's Jaccard similarity to its best match in each resample; NaN where that
        tests nothing, as the resample holds fewer than two of its rows or no more rows than there
        are clusters. All NaN for a cluster that under a fifth of the resamples test, that shares
        identical rows with another, or that holds every row.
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
        """Each cluster's mean Jaccard similarity, over the resamples that test it."""
        with np.errstate(invalid="ignore"):
            return np.nansum(self.jaccards, axis=0) / np.isfinite(self.jaccards).sum(axis=0)

    @property
    def verdicts(self) -> tuple[str, ...]:
        """Each cluster's: "stable" from 0.75, "dissolved" up to 0.5, "doubtful" or "untested"."""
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
            if untested := self.verdicts.count("untested"):
                sentences.append(
                    f"{untested:,} cannot be tested: a test needs two or more rows in the cluster, "
                    "other rows outside it, no identical rows in another cluster, and resamples "
                    "with more rows than there are clusters."
                )
        if self.changed.size:
            sentences.append(
                f"Shuffling the rows changed the partition in {self.changed.sum():,} of "
                f"{counted(self.changed.size, 'run')}."
            )
        return " ".join(sentences)

    def to_frame(self) -> Any:
        """Return a DataFrame with each cluster's size, mean Jaccard similarity and verdict."""
        import pandas as pd

        columns = {"size": self.sizes, "jaccard": self.jaccard, "verdict": self.verdicts}
        return pd.DataFrame(columns, pd.Index(self.clusters, name="cluster"))

    def _sections(self) -> Iterator[Section]:
        means = (f"{mean:.3f}".replace("nan", "") for mean in self.jaccard)
        rows = zip(self.clusters, self.sizes, means, self.verdicts, strict=True)
        yield Section(self.summary, ("cluster", "rows", "Jaccard", "verdict"), rows)


def stability(
    data: Any,
    k: Any = None,
    metric: Metric | None = None,
    *,
    tree: Tree | None = None,
    nesting: Nesting = "r",
    resamples: int = 100,
    shuffles: int = 100,
    random_state: Any = 0,
    stand: bool | None = None,
    scaling: str | None = None,
    p: float | None = None,
    types: Types | None = None,
    weights: Weights | None = None,
    platform: str | None = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
    clusters: Any = None,
) -> Stability:
    """Cluster resampled and shuffled rows again, and compare with the partition of all rows.

    A resample is the distinct rows of a bootstrap sample, about 63% of all. Each cluster, reduced
    to those rows, is matched with the most similar new cluster. The runs go through joblib, on
    threads unless ``joblib.parallel_config`` names a backend. Each costs one fit.

    Parameters
    ----------
    data : array-like, DataFrame or Dissimilarity
        As for `diana`.
    k : int or scikit-learn clusterer
        The number of DIANA clusters, with the scaling learnt once from all rows. Or an estimator
        with its own settings, which is cloned for each run. If it is fitted, as a pipeline
        may be too, its own labels are the partition to test.
    tree : Tree, optional
        The tree of this data, if it has been fitted already. It supplies the settings that are
        not given. A tree of other rows, another row order or other settings is refused.
    nesting : {"r", "splits"}, default "r"
        As for `Tree.cut`.
    resamples, shuffles : int, default 100
        The number of runs of each kind. One of them may be 0.
    random_state : int, RandomState or None, default 0
        The result depends on this seed, and not on `n_jobs` or the backend.
    metric, stand, scaling, p, types, weights, platform, n_jobs, progress : optional
        As for `diana`.
    clusters : optional
        Another name for `k`.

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
    if (k is None) == (clusters is None):
        raise ValueError("Give k once: the number of clusters, or an estimator.")
    k, seed = clusters if k is None else k, as_seed(random_state)
    refit: Refit
    if hasattr(k, "fit_predict"):
        settings = (metric, scaling, p, tree, types, weights, platform)
        if stand or nesting != "r" or any(each is not None for each in settings):
            raise ValueError(
                "An estimator brings its own settings, so metric, stand, scaling, p, types, "
                "weights, platform, tree and nesting cannot apply. Set them on the estimator."
            )
        refit = clusterer = Clusterer.of(k, data, seed, n_jobs=1, progress=False)
        labels, copies = clusterer.labels(k), clusterer.copies()
    elif np.ndim(k) or isinstance(k, Tree):
        raise ValueError(
            "stability clusters the rows again, so labels or a tree are not enough. Give the "
            "number of clusters, as in stability(data, 3, tree=tree), or an estimator."
        )
    else:
        k = whole_number(k, "The number of clusters", 1)
        if tree is not None and (tree := as_tree(tree)).method != "diana":
            raise ValueError(
                f"The tree was made by the method {tree.method!r}, but the runs would use classic "
                "DIANA. Pass an estimator for that method in place of the number of clusters."
            )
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
        labels, copies = tree.cut(k, nesting=nesting), copies_in(tree)
        refit = partial(cut_rows, _stored_if_cheaper(distances, n_jobs), k=k, nesting=nesting)

    n, partition = len(labels), Partition.of(labels)
    codes = np.full(n, SET_ASIDE)
    codes[partition.rows] = partition.codes
    run = partial(_run, refit, codes, len(partition.clusters), seed, resamples)
    per_task = min(32, 1 + _TASK_PAIRS // n**2)
    found = joblib_map(run, range(resamples + shuffles), n_jobs, progress, "Stability", per_task)
    jaccards = np.array(found[:resamples]).reshape(resamples, len(partition.clusters))
    seldom = np.isfinite(jaccards).sum(axis=0) < _LEAST_TESTED * resamples
    jaccards[:, seldom | _arbitrary(partition, copies)] = np.nan
    changed = np.array(found[resamples:], bool)
    return Stability(partition.labels, partition.clusters, partition.sizes, jaccards, changed)


def _arbitrary(partition: Partition, copies: NDArray[Any]) -> Mask:
    """Mark the clusters that would come back whatever the data: by row order, or as the whole."""
    groups = np.unique(copies[partition.rows], return_inverse=True)[1]
    one_cluster = np.zeros(len(groups), np.intp)
    one_cluster[groups] = partition.codes
    parted = np.isin(groups, groups[one_cluster[groups] != partition.codes])
    arbitrary = partition.sizes == len(partition.labels)
    arbitrary[partition.codes[parted]] = True
    return arbitrary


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
    if len(rows) <= k:
        return np.full(k, np.nan)
    # One row is a perfect match for itself, which says nothing of the cluster that it is from.
    held = np.bincount(codes[rows] + 1, minlength=k + 1)[1:]
    return np.where(held > 1, best_jaccards(codes[rows], k, refit(rows)), np.nan)
