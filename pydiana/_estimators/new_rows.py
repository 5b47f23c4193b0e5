"""Read what `predict` is given, in the terms of what `fit` was given."""

from typing import Any

from sklearn.utils import check_array
from sklearn.utils.validation import validate_data

from pydiana._estimators.check_features import check_features
from pydiana._input import (
    Dissimilarity,
    Names,
    Schema,
    Table,
    as_table_like,
    index_names,
    is_pandas,
)


def new_rows(estimator: Any, native: Any, schema: Schema) -> Table:
    """Read rows that have the fitted columns."""
    if not (schema.labels and is_pandas(native, "DataFrame")):  # which is matched by label instead
        check_features(estimator, native, reset=False)
    return as_table_like(native, schema)


def to_fitted_rows(estimator: Any, native: Any, names: Names, sparse: bool = False) -> Any:
    """Read the dissimilarities or affinities from new rows to the fitted ones, in their order."""
    if isinstance(native, Dissimilarity):
        given, native = native.names, native.square()
    else:
        given = index_names(native.columns) if is_pandas(native, "DataFrame") else None
    matrix = check_array(native, sparse and "csr", ensure_non_negative=True, estimator=estimator)
    if matrix.shape[1] != estimator.n_features_in_:
        validate_data(estimator, matrix, reset=False, skip_check_array=True)
    if given and names and given != names and sorted(given) == sorted(names):
        column = {name: k for k, name in enumerate(given)}
        return matrix[:, [column[name] for name in names]]
    return matrix
