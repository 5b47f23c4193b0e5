"""Gather the evidence for a clustering, leaving out what would not be quick, and saying so."""

import warnings
from dataclasses import dataclass, field

from pydiana._analysis import (
    Choice,
    Explanation,
    Silhouette,
    Stability,
    compare_cuts,
    explain,
    silhouette,
    stability,
)
from pydiana._dissimilarity import Distances
from pydiana._recipe.clustering import Clustering

_MOST_CLUSTERS = 50  # for stability and explanation, which nobody could read for more
_COMPARED_KS = range(2, 11)
_MOST_SPECTRAL_SILHOUETTES = 50_000  # the fit is nearly linear in the rows; they are quadratic
_WIDE, _MOST_STORED = 32, 10_000
_LEAST_RESAMPLES, _MOST_RESAMPLES = 10, 100
_RESAMPLES_PER_SHUFFLE = 5
# Work, not seconds, so that the same input gives the same report on any machine.
_DIANA_BUDGET, _SPECTRAL_BUDGET = 1e11, 4e6


@dataclass
class Evidence:
    """Each part is None where it does not apply. `omitted` says why, by the part's name."""

    seed: int
    distances: Distances | None
    choice: Choice | None = None
    silhouette: Silhouette | None = None
    stability: Stability | None = None
    explanation: Explanation | None = None
    omitted: dict[str, str] = field(default_factory=dict)


def evidence_for(
    found: Clustering, resamples: int | None, seed: int, n_jobs: int | None
) -> Evidence:
    """`resamples` is by default as many as are quick."""
    distances = found.distances
    n, k = len(found.labels), found.k
    if distances and distances.source.points.shape[1] > _WIDE and n <= _MOST_STORED:
        distances = distances.stored(n_jobs)  # every pass below would compare the wide rows anew
    evidence = Evidence(seed, distances, found.choice)
    omitted = evidence.omitted
    trivial = {1: "All rows are in one cluster.", n: "Each row is a cluster of its own."}.get(k)
    many = f"There are more than {_MOST_CLUSTERS} clusters." if k > _MOST_CLUSTERS else None

    if found.tree is not None and distances and found.choice is None and n > 2:
        ks = sorted(each for each in {*_COMPARED_KS, k} if 1 < each < n)
        evidence.choice = compare_cuts(distances, found.tree, ks, found.recipe.nesting, n_jobs)

    if trivial or distances is None:
        omitted["silhouette"] = trivial or "A network has no distances."
    elif evidence.choice is not None:
        evidence.silhouette = next(c.silhouette for c in evidence.choice.candidates if c.k == k)
    elif n > _MOST_SPECTRAL_SILHOUETTES:
        omitted["silhouette"] = f"There are more than {_MOST_SPECTRAL_SILHOUETTES:,} rows."
    else:
        evidence.silhouette = silhouette(distances, found.labels, n_jobs=n_jobs)

    if why := trivial or many or _test_stability(found, evidence, resamples, n_jobs):
        omitted["stability"] = why

    if isinstance(found.data, Distances) or distances is None:
        omitted["explanation"] = "The input compares rows, and has no columns to describe them."
    elif why := trivial or many:
        omitted["explanation"] = why
    else:
        evidence.explanation = explain(
            found.data,
            found.labels,
            tree=found.tree,
            random_state=seed,
            n_jobs=n_jobs,
        )
    return evidence


def _test_stability(
    found: Clustering, evidence: Evidence, resamples: int | None, n_jobs: int | None
) -> str | None:
    """Set the stability, or return why it was not tested."""
    if resamples == 0:
        return "No resamples were asked for."
    resamples = resamples or _affordable_resamples(found, evidence.distances)
    if resamples == 0:
        return "Each resample is a new fit, which is slow at this size. Ask with --resamples 20."
    by_tree = found.tree is not None
    try:
        with warnings.catch_warnings(action="ignore"):  # they would be about resamples
            evidence.stability = stability(
                evidence.distances if by_tree else found.features,
                found.k if by_tree else found.model,
                tree=found.tree,
                nesting=found.recipe.nesting,
                resamples=resamples,
                shuffles=-(-resamples // _RESAMPLES_PER_SHUFFLE),
                random_state=evidence.seed,
                n_jobs=n_jobs,
            )
    except ValueError as error:  # such as a resample with fewer distinct rows than clusters
        return f"A resample could not be clustered: {error}"
    return None


def _affordable_resamples(found: Clustering, distances: Distances | None) -> int:
    n = len(found.labels)
    if found.tree is not None and distances is not None:
        width = distances.source.points.shape[1] or _WIDE  # looking a distance up is not free
        count = _DIANA_BUDGET / (n * n * (width + 8))
    else:
        count = _SPECTRAL_BUDGET / ((n + 2000) * (min(found.model.n_features_in_, 100) + 32))
        if found.model.effective_metric_ not in ("euclidean", None):  # all pairs are compared
            count = min(count, _DIANA_BUDGET / (n * n * _WIDE))
    return min(int(count), _MOST_RESAMPLES) if count >= _LEAST_RESAMPLES else 0
