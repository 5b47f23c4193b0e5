"""`Measure`: the arguments that say how rows are compared, checked in one place."""

import difflib
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from pydiana._dissimilarity.platforms import DEFAULT_PLATFORM, known_platform
from pydiana._dissimilarity.scaling import SCALINGS
from pydiana._runtime import Doubles, positive_number, truth_value

Metric = str | Callable[[Doubles, Doubles], float]
Weights = Sequence[float] | Mapping[Any, float] | Doubles

CORRELATIONS = ("pearson", "spearman", "kendall")
R_METRICS = ("euclidean", "manhattan", "gower", "maximum", "canberra", "binary", "minkowski")
VEGAN_METRICS = ("bray", "ruzicka")
BUILT_IN_METRICS = (*R_METRICS, *VEGAN_METRICS, "cosine", *CORRELATIONS)
_SCIPY_NAMES = {"cityblock": "manhattan", "chebyshev": "maximum", "correlation": "pearson"}
_NAME_A_SCALING = f" To choose a scaling by name, give scaling= one of {', '.join(SCALINGS)}."


class Measure(NamedTuple):
    metric: Metric | None = None  # None until the table has been seen
    scaling: str = "none"
    p: float | None = None
    weights: Weights | None = None
    platform: str = DEFAULT_PLATFORM


def as_measure(
    metric: Metric | None = None,
    stand: Any = None,
    scaling: Any = None,
    p: Any = None,
    weights: Weights | None = None,
    platform: Any = None,
) -> Measure:
    """Check the arguments as far as is possible without the data."""
    metric = None if metric is None else known_metric(metric)
    name = "none" if scaling is None else str(scaling).lower()
    if name not in SCALINGS:
        raise ValueError(f"Unknown scaling {scaling!r}. Use one of {', '.join(SCALINGS)}.")
    if stand is not None and truth_value(stand, "stand", _NAME_A_SCALING):
        if scaling is not None and name != "stand":
            raise ValueError(f"stand and the scaling {name!r} contradict each other. Give one.")
        name = "stand"
    if p is not None:
        if metric != "minkowski":
            raise ValueError(
                f"p is {p!r}, but only the minkowski metric has a power p. "
                "Leave it out, or choose that metric."
            )
        p = positive_number(p, "Minkowski's power p")
    return Measure(metric, name, p, weights, known_platform(platform))


def metric_name(metric: Metric | None) -> str:
    return str(getattr(metric, "__name__", metric))


def known_metric(metric: Metric) -> Metric:
    """Return a metric under its one name, whichever alias or letter case it came in."""
    if callable(metric):
        return metric
    name = str(metric).lower()
    if (name := _SCIPY_NAMES.get(name, name)) in (*BUILT_IN_METRICS, "jaccard", "precomputed"):
        return name
    from scipy.spatial import distance

    # scipy has a function for each of its metrics, and a few others.
    if name in distance.__all__ and not name.endswith(("dist", "form")) and "_" not in name:
        return name
    close = difflib.get_close_matches(name, [*BUILT_IN_METRICS, "precomputed"], n=1, cutoff=0.5)
    raise ValueError(
        f"Unknown metric {metric!r}.{f' Did you mean {close[0]!r}?' if close else ''} Use one of "
        f"{', '.join(BUILT_IN_METRICS)}, precomputed, another metric of scipy's pdist, "
        "or a function."
    )
