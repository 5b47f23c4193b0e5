"""`Partition`: the one form that labels take, and their numbering."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pydiana._input import (
    HasRows,
    Names,
    as_native,
    first_row_of,
    index_names,
    is_pandas,
    match_rows,
    row_numbers,
)
from pydiana._runtime import Indices, counted, listing, place, warn

SET_ASIDE = -1  # scikit-learn's label for a row in no cluster


class Partition(NamedTuple):
    labels: NDArray[Any]  # as given, in the order of the data's rows
    clusters: NDArray[Any]  # the distinct labels, sorted
    sizes: Indices
    rows: Indices  # the rows that are not set aside
    codes: Indices  # for each of those, its position in `clusters`

    @classmethod
    def of(cls, labels: NDArray[Any]) -> "Partition":
        """Describe complete labels that are in the order of the rows already."""
        rows = np.flatnonzero(labels != SET_ASIDE)
        try:
            clusters, codes, sizes = np.unique(
                labels[rows], return_inverse=True, return_counts=True
            )
        except TypeError:
            raise ValueError("The labels mix numbers and text. Use one or the other.") from None
        return cls(labels, clusters, sizes, rows, codes)


def as_partition(labels: Any, data: HasRows) -> Partition:
    """Read one label for each row of the data. Labels that have names are matched by name."""
    return Partition.of(matched_labels(labels, data, "The list of labels")[0])


def matched_labels(
    labels: Any, data: HasRows, subject: str, by_number: bool = False
) -> tuple[NDArray[Any], Indices, str]:
    """Return a copy of the labels in the data's order, then what `match_rows` returns."""
    values, names = _values_and_names(labels, data)
    if values.ndim != 1:
        what = f"the shape {values.shape}" if values.ndim else f"the type {type(labels).__name__}"
        raise ValueError(
            f"The data has {data.n:,} rows, but the labels have {what}. Give one label for each "
            "row, such as tree.cut(3) or model.labels_."
        )
    rows, how = match_rows(names, len(values), data, subject, "labels", by_number)
    values = values[np.argsort(rows)] if names else values.copy()
    if values.dtype.kind not in "biuU":
        import pandas as pd

        if (gaps := np.flatnonzero(pd.isna(values))).size:
            raise ValueError(
                f"{subject} has missing labels, for row "
                f"{listing([place(row, data.names) for row in gaps])}. Give each row a label, or "
                "drop those rows from both it and the data."
            )
    return values, rows, how


def _values_and_names(labels: Any, data: HasRows) -> tuple[NDArray[Any], Names]:
    if isinstance(labels, Mapping):
        return as_native(list(labels.values())), tuple(map(str, labels))
    given = as_native(labels)
    if is_pandas(given, "DataFrame") and given.shape[1] == 1:
        given = given.iloc[:, 0]
    if not is_pandas(given, "Series"):
        return np.asarray(given), None
    names = index_names(given.index)
    if names is None and data.names and first_row_of(labels) == 0:
        # An index that counts from 0 does name rows where the data's is the same, reordered.
        counted = row_numbers(len(given), 0)
        if data.names != counted and set(data.names) == set(counted):
            names = counted
            if is_pandas(given.index, "RangeIndex"):
                warn(
                    "The labels have a default index, and the data has those row numbers in "
                    "another order. As in pandas, they are matched by index. To match them by "
                    "position, pass labels.to_numpy()."
                )
    return np.asarray(given), names


def require_clusters(partition: Partition, most: int, purpose: str) -> None:
    if not 2 <= (k := len(partition.clusters)) <= most:
        aside = len(partition.rows) < len(partition.labels)
        raise ValueError(
            f"The labels put {len(partition.rows):,} rows into {counted(k, 'cluster')}"
            f"{f', apart from those set aside as {SET_ASIDE}' if aside else ''}. {purpose}"
        )


def by_first_appearance(labels: NDArray[Any]) -> Indices:
    """Number the clusters from 0 as R's ``cutree`` does, in the order of their first rows."""
    _, firsts, codes = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[codes]


def same_partition(a: NDArray[Any], b: NDArray[Any]) -> bool:
    """Say whether two lists of labels group the rows alike, whatever they call the groups."""
    return np.array_equal(by_first_appearance(a), by_first_appearance(b))
