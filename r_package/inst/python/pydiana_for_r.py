"""The Python half of the R package: one call for each tree, as each costs reticulate some time."""

import warnings
from typing import Any

import numpy as np

from pydiana import Dissimilarity, daisy, diana
from pydiana._dissimilarity import Arithmetic, nearest_platform
from pydiana._rvalues import shipped_path

ARITHMETIC_PROBE = str(shipped_path("r_reference/arithmetic.R"))


def platform_of(fused: bool, bits: float) -> str:
    """Name the platform on which R rounds as the probe found."""
    return nearest_platform(Arithmetic(fused, int(bits)))


def fit(
    values: np.ndarray,
    metric: str,
    platform: str,
    keep_diss: bool,
    threads: int | None,
    progress: bool,
) -> dict[str, Any] | None:
    """Return the fields of R's diana object, or None if pydiana refuses the input."""
    options: dict[str, Any] = {"platform": platform, "n_jobs": threads}
    try:
        with warnings.catch_warnings(action="ignore"):  # cluster::diana gives none
            tree = diana(_as_read(values, metric), metric, progress=progress, **options)
            diss = daisy(values, metric, **options).values if keep_diss else None
    except ValueError:
        return None
    return {
        "order": (tree.order + 1).astype(np.int32),
        "height": tree.height,
        "dc": tree.dc,
        "merge": tree.merge.astype(np.int32),
        "diss": diss,
    }


def refusal(
    values: np.ndarray, metric: str, platform: str, threads: int | None, names: list[str]
) -> str:
    """Return why `fit` refused, with rows and columns named as R names them."""
    import pandas as pd

    if (values := _as_read(values, metric)).ndim == 1:
        n = Dissimilarity(values).n
        data = Dissimilarity(values, names if len(names) == n else range(1, n + 1))
    else:
        n, p = values.shape
        data = pd.DataFrame(values, names or range(1, n + 1), range(1, p + 1))
    try:
        with warnings.catch_warnings(action="ignore"):
            diana(data, metric, platform=platform, n_jobs=threads)
    except ValueError as error:
        return str(error).replace("np.maximum", "pmax")
    return "pydiana refused this input."


def _as_read(values: np.ndarray, metric: str) -> np.ndarray:
    """Of a matrix of dissimilarities, R reads the lower triangle, whatever the rest holds."""
    if metric == "precomputed" and values.ndim == 2:
        return np.concatenate([column[j + 1 :] for j, column in enumerate(values.T)])
    return values
