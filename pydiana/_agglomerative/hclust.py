"""R's ``stats::hclust``."""

from typing import Any

from pydiana._agglomerative.agglomerate import METHODS, agglomerate
from pydiana._dissimilarity import Metric, Weights, as_distances, as_measure
from pydiana._input import Types
from pydiana._runtime import check_workers
from pydiana._tree import Tree

_REMEDIES = {
    "ward": "R has two: 'ward.D2' is Ward's criterion, which scipy and agnes call ward.",
    "weighted": "R's name for it is 'mcquitty'.",
}


def hclust(
    data: Any,
    method: str = "complete",
    metric: Metric | None = None,
    *,
    stand: bool = False,
    scaling: str | None = None,
    p: float | None = None,
    types: Types | None = None,
    weights: Weights | None = None,
    platform: str | None = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Tree:
    """Build the agglomerative hierarchy of R's ``hclust(dist(x), method)``, bit for bit.

    Ties fall as in R, where scipy's ``linkage`` gives other trees. Takes O(n²) memory and
    usually O(n²) time.

    Parameters
    ----------
    data : array-like of shape (n, p), DataFrame, R object or Dissimilarity
        As for `diana`.
    method : str, default "complete"
        "complete", "average", "single", "mcquitty", "ward.D2", "ward.D", "centroid" or "median".
        As in R, the last three are meant for squared Euclidean distances: ``dist(x) ** 2``.
    metric, stand, scaling, p, types, weights, platform, n_jobs, progress : optional
        As for `diana`. Missing values are made up for as in `dist`.

    Returns
    -------
    Tree
        Its `merge` and `order` are R's, and R's ``height`` is ``tree.height[tree.merge_gaps]``.
        Its `dc` is what ``agnes`` calls the agglomerative coefficient.

    Examples
    --------
    >>> import pydiana
    >>> pydiana.hclust([[0], [20], [1], [21], [50]], "average").cut(3)
    array([0, 1, 0, 1, 2])
    """
    check_workers(n_jobs, progress)
    asked = str(method).lower()
    if (name := {each.lower(): each for each in METHODS}.get(asked)) is None:
        remedy = f"Use one of {', '.join(METHODS)}, and choose the distance with metric=."
        raise ValueError(f"Unknown method {method!r}. {_REMEDIES.get(asked, remedy)}")
    measure = as_measure(metric, stand, scaling, p, weights, platform)
    return agglomerate(as_distances(data, measure, types, n_jobs, "dist"), name, n_jobs, progress)
