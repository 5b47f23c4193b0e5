"""Scalings and correlations that round as the R script's own lines do.

The last bit decides ties, so a recipe that was merely close could name a result that R never gives.
"""

import numpy as np

from pydiana._dissimilarity import allocate_condensed, column_means, learn_scaling
from pydiana._runtime import Doubles, place

_KENDALL_COLUMN_LIMIT = 200


def scale(values: Doubles, scaling: str) -> Doubles:
    return learn_scaling(values, scaling).apply(values)


@np.errstate(all="ignore")
def correlation_distances(values: Doubles, method: str) -> Doubles:
    """Return R's ``as.dist(1 - cor(t(x), method = method))``.

    `pydiana.dist` takes a faster route, which differs from this in the last bit.
    """
    n, p = values.shape
    if (unusable := ~(values.min(axis=1) < values.max(axis=1))).any():
        raise ValueError(
            f"Row {place(np.argmax(unusable), None)} has a missing value, or no two values that "
            "differ, so it has no correlation. Drop it, or state another metric."
        )
    out = allocate_condensed(n, method)
    if method == "kendall":
        if p > _KENDALL_COLUMN_LIMIT:
            raise ValueError(
                f"An audit takes Kendall's correlation over at most {_KENDALL_COLUMN_LIMIT} "
                f"columns, and the data has {p:,}. Give the dissimilarities as the data."
            )
        first, second = np.triu_indices(p, 1)
        features = np.sign(values[:, first] - values[:, second])
        divisor = 0.5  # R counts each pair of columns both ways round
    else:
        if method == "spearman":
            from scipy.stats import rankdata

            values = rankdata(values, axis=1)
        features = values.astype(np.longdouble) - column_means(values.T, refined=True)[:, None]
        divisor = p - 1
    # numpy adds long doubles in order, as R does, and sums of signs are exact in any order.
    spreads = np.sqrt((np.cumsum(features * features, axis=1)[:, -1] / divisor).astype(np.float64))
    for i in range(n - 1):
        covariances = (np.dot(features[i + 1 :], features[i]) / divisor).astype(np.float64)
        row = out[i * (2 * n - i - 1) // 2 :][: n - i - 1]
        row[:] = 1 - np.clip(covariances / (spreads[i + 1 :] * spreads[i]), -1, 1)
    return out
