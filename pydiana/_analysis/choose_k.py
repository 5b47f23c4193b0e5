"""Choose the number of clusters, and say why."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any, Literal

import numpy as np

from pydiana._analysis.candidates import score_cuts, score_labels
from pydiana._analysis.choice import Choice
from pydiana._analysis.clusterer import Clusterer
from pydiana._analysis.cuts import count_parameter, cuts_by, cuts_like
from pydiana._analysis.fitted_tree import distances_and_tree
from pydiana._analysis.gap_statistic import gap_statistic, measurements
from pydiana._analysis.picks import pick_by_gap, pick_by_silhouette
from pydiana._dissimilarity import Distances, Metric, Weights, as_distances, as_measure
from pydiana._input import Types, as_table_like
from pydiana._runtime import Indices, as_seed, check_workers, whole_number
from pydiana._tree import Nesting, Partition, Tree

_DEFAULT_LARGEST_K = 10
_DEFAULT_REFERENCES = 100
_MOST_CANDIDATES = 500


def choose_k(
    data: Any,
    ks: Iterable[int] | None = None,
    metric: Metric | None = None,
    *,
    method: Literal["silhouette", "gap"] = "silhouette",
    tree: Tree | None = None,
    estimator: Any = None,
    nesting: Nesting = "r",
    references: int | None = None,
    d_power: int | None = None,
    random_state: Any = 0,
    stand: bool | None = None,
    scaling: str | None = None,
    p: float | None = None,
    types: Types | None = None,
    weights: Weights | None = None,
    platform: str | None = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Choice:
    """Compare numbers of clusters by their silhouettes or by the gap statistic, and pick one.

    The clusters are cuts of the DIANA tree, unless another `tree` or an `estimator` is given.
    Takes O(n²) time and no n by n matrix.

    Parameters
    ----------
    data : array-like, DataFrame or Dissimilarity
        As for `diana`.
    ks : iterable of int, optional
        Up to 500 numbers of clusters, each from 2 to n - 1. By default 2 to 10, or to n - 1.
        For the gap statistic they start from 1.
    method : {"silhouette", "gap"}, default "silhouette"
        "silhouette" picks the highest mean width, and the smaller k in a tie. A cut that only
        separates outliers is passed over if another has a mean width above 0.5.
        "gap" is R's ``clusGap`` on the scaled table, with the default rule of its ``maxSE``. It
        can answer 1, needs complete measurements, and costs a fit for each reference.
    tree : Tree, optional
        A tree of this data, by any method. It supplies the settings that are not given. A tree
        of other rows, another row order or other settings is refused.
    estimator : scikit-learn clusterer or pipeline, optional
        A clone is fitted for each k, to the data after any scaling given here. One that has no
        number of clusters to set, such as DBSCAN, is scored on its own labels. pydiana's
        estimators supply the settings if none is given.
    nesting : {"r", "splits"}, default "r"
        As for `Tree.cut`.
    references : int, default 100
        For "gap", the number of uniform tables to compare with: R's ``B``.
    d_power : {1, 2}, default 1
        For "gap", the power of the Euclidean distances in W: R's ``d.power``. The paper has 2.
    random_state : int, RandomState or None, default 0
        Seeds the references, and an estimator that has no seed.
    metric, stand, scaling, p, types, weights, platform, n_jobs, progress : optional
        As for `diana`.

    Returns
    -------
    Choice

    References
    ----------
    Tibshirani, Walther and Hastie (2001), Estimating the number of clusters in a data set via
    the gap statistic.

    Examples
    --------
    >>> import pydiana
    >>> pydiana.choose_k([[0], [1], [10], [11], [20], [21], [22]]).k
    3
    """
    check_workers(n_jobs, progress)
    references, d_power = _gap_settings(method, references, d_power)
    if estimator is None and hasattr(ks, "fit_predict"):  # where `stability` takes it
        estimator, ks = ks, None
    least, seed = 1 if method == "gap" else 2, as_seed(random_state)
    wanted = None if ks is None else _listed(ks, least)  # before a fit that may be long
    if method == "gap" and wanted and len(wanted) < 2:
        raise ValueError(f"ks lists only {wanted[0]}. Give several to compare, as in range(1, 11).")
    settings: dict[str, Any] = {"stand": stand, "scaling": scaling, "platform": platform}
    settings |= {"p": p, "types": types, "weights": weights}
    if estimator is None:
        distances, tree = distances_and_tree(data, tree, metric, n_jobs, progress, **settings)
    elif tree is not None or nesting != "r":
        raise ValueError("An estimator makes its own clusters, so leave out tree and nesting.")
    else:
        distances, seen = _for_estimator(data, estimator, settings | {"metric": metric}, n_jobs)
    values = measurements(data, distances) if method == "gap" else None

    if tree is not None:
        wanted = _within(wanted, least, tree.n)
        candidates, cophenetic = score_cuts(distances, tree, wanted, nesting, n_jobs, progress)
    else:
        wanted, labellings = _fits(Clusterer.of(estimator, seen, seed), estimator, wanted, least)
        score = partial(score_labels, distances, n_jobs=n_jobs, progress=progress)
        candidates, cophenetic = tuple(map(score, wanted, labellings)), np.nan
    if values is None:
        return Choice(*pick_by_silhouette(candidates, distances.n), candidates, cophenetic, tree)

    if tree is not None:
        cuts = cuts_like(tree, distances, wanted, nesting)
    else:
        cuts = partial(
            cuts_by, Clusterer.of(estimator, seen, seed, n_jobs=1, progress=False), wanted
        )
    labellings = [each.silhouette.labels for each in candidates]
    gaps = gap_statistic(values, labellings, cuts, references, d_power, seed, n_jobs, progress)
    candidates = tuple(
        replace(each, **dict(zip(gaps._fields, figures, strict=True)))
        for each, figures in zip(candidates, np.transpose(gaps).tolist(), strict=True)
    )
    return Choice(*pick_by_gap(wanted, gaps, references), candidates, cophenetic, tree)


def compare_cuts(
    distances: Distances,
    tree: Tree,
    ks: list[int] | None,
    nesting: Nesting,
    n_jobs: int | None,
    progress: bool | None = None,
) -> Choice:
    """Do the work of `choose_k`, for rising `ks`, on a tree known to be that of `distances`."""
    ks = _within(ks, 2, tree.n)
    candidates, cophenetic = score_cuts(distances, tree, ks, nesting, n_jobs, progress)
    return Choice(*pick_by_silhouette(candidates, tree.n), candidates, cophenetic, tree)


def _fits(
    clusterer: Clusterer, estimator: Any, ks: list[int] | None, least: int
) -> tuple[list[int], list[Indices]]:
    """Return each k, and the labels that an estimator gives for it."""
    if count_parameter(estimator):
        ks = _within(ks, least, clusterer.n)
        return ks, cuts_by(clusterer, ks)
    if ks or least == 1:
        raise ValueError(
            f"{estimator!r} has no n_clusters to set, so only its own labels can be scored. "
            "Leave out ks and method."
        )
    labels = clusterer.labels(estimator)
    return [len(Partition.of(labels).clusters)], [labels]


def _for_estimator(
    data: Any, estimator: Any, settings: dict[str, Any], n_jobs: int | None
) -> tuple[Distances, Any]:
    """Return the distances that an estimator's clusters are scored by, and what it is fitted to."""
    if not hasattr(estimator, "fit_predict"):
        raise ValueError(f"estimator is {estimator!r}. Give a clusterer, such as KMeans().")
    given = any(value is not None for value in settings.values())
    if not given and type(estimator).__module__.startswith("pydiana."):
        settings = {name: getattr(estimator, name, None) for name in settings}
        settings["stand"] = settings["stand"] or None
        if settings["scaling"] in ("trimmed", "standard"):  # the spectral method's own names
            settings["scaling"] = "zscore_n" if settings["scaling"] == "standard" else None
    types = settings.pop("types")
    distances = as_distances(data, as_measure(**settings), types, n_jobs)
    if not given or (encoding := distances.encoding) is None or encoding.measure.scaling == "none":
        return distances, data
    scaled = encoding.scaled(as_table_like(data, encoding.schema))
    return distances, scaled[:, ~np.isnan(scaled).all(axis=0)]  # less constant columns


def _gap_settings(method: str, references: Any, d_power: Any) -> tuple[int, int]:
    if method not in ("silhouette", "gap"):
        raise ValueError(
            f"Unknown method {method!r}. Use 'silhouette' or 'gap'. For other clusters than "
            "DIANA's, give tree=pydiana.hclust(data, ...) or an estimator."
        )
    if method != "gap" and (references is not None or d_power is not None):
        raise ValueError("references and d_power belong to the gap statistic. Give method='gap'.")
    if (d_power := whole_number(1 if d_power is None else d_power, "d_power", 1)) > 2:
        raise ValueError(f"d_power is {d_power}. Give 1, as R does, or 2, as the paper does.")
    references = _DEFAULT_REFERENCES if references is None else references
    return whole_number(references, "references", 2), d_power


def _listed(ks: Any, least: int) -> list[int]:
    if isinstance(ks, str) or not isinstance(ks, Iterable):
        raise ValueError(
            f"ks is {ks!r}. List the values of k to compare, as in range({least}, 11)."
        )
    wanted = sorted({whole_number(k, "A k", least) for k in islice(ks, _MOST_CANDIDATES + 1)})
    if not 0 < len(wanted) <= _MOST_CANDIDATES:
        raise ValueError(
            f"ks lists {'too many values' if wanted else 'no value'}. "
            f"Give from 1 to {_MOST_CANDIDATES}, as in range({least}, 11)."
        )
    return wanted


def _within(ks: list[int] | None, least: int, n: int) -> list[int]:
    """Return the values of k, by default from `least` to 10, if n rows allow them."""
    if n < 3:
        raise ValueError(f"The data has {n} rows, but choosing k needs at least 3.")
    if ks and ks[-1] >= n:
        raise ValueError(
            f"Cannot compare {ks[-1]:,} clusters of {n:,} rows. Give k from {least} to {n - 1:,}."
        )
    return ks or list(range(least, min(_DEFAULT_LARGEST_K, n - 1) + 1))
