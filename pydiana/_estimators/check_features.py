"""The checks that scikit-learn expects of an estimator, in its own words."""

from typing import Any

from sklearn.utils import check_array
from sklearn.utils.validation import validate_data


def check_features(estimator: Any, X: Any, reset: bool = True) -> None:
    """Check native rows, and record or compare their count of columns and their labels."""
    if not hasattr(X, "columns"):  # text may be categories
        least = 2 if reset else 1
        array = check_array(
            X, accept_sparse=True, dtype=None, ensure_all_finite=False, ensure_min_samples=least
        )
        if array.dtype == object and not any(isinstance(cell, str) for cell in array.flat):
            check_array(array, ensure_all_finite=False)
    validate_data(estimator, X, reset=reset, skip_check_array=True)
