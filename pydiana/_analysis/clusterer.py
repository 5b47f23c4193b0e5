"""`Clusterer`: any scikit-learn clusterer, with the data that it is to be run on."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from pydiana._analysis.fitted_tree import require_same_rows
from pydiana._analysis.resampling import seeded_clone
from pydiana._dissimilarity import Distances, first_duplicates
from pydiana._input import (
    Dissimilarity,
    Names,
    Table,
    as_native,
    first_row_of,
    index_names,
    is_pandas,
)
from pydiana._runtime import Indices
from pydiana._tree import SET_ASIDE, Tree, as_partition


def last_step(estimator: Any) -> Any:
    """Return the estimator in which a pipeline ends, or else the estimator itself."""
    return last_step(estimator[-1]) if hasattr(estimator, "steps") else estimator


@dataclass(frozen=True)
class Clusterer:
    template: Any  # seeded, and cloned for each run
    data: Any
    pairwise: bool
    n: int
    names: Names
    first_row: int | None

    @classmethod
    def of(cls, estimator: Any, data: Any, seed: int, **overrides: Any) -> Self:
        from sklearn.utils import get_tags

        template = seeded_clone(estimator, seed, **overrides)
        if isinstance(data, Table) and get_tags(template).input_tags.pairwise:
            data = data.values
        if isinstance(data, Table | Distances):
            return cls(template, data, False, data.n, data.names, data.first_row)
        data = data if hasattr(data, "toarray") else as_native(data)  # some take sparse rows
        names = index_names(data.index) if is_pandas(data, "DataFrame") else None
        if isinstance(data, Dissimilarity):
            names = data.names
            if getattr(template, "metric", "") is None:
                template.set_params(metric="precomputed")
        first_row, pairwise = first_row_of(data), get_tags(template).input_tags.pairwise
        pairwise |= getattr(template, "metric", None) == "precomputed"  # not all have the tag
        if isinstance(data, Dissimilarity) or (pairwise and np.ndim(data) == 1):
            if not pairwise:
                raise ValueError("For dissimilarities, give the estimator metric='precomputed'.")
            data = Dissimilarity(data).square()
        return cls(template, data, pairwise, data.shape[0], names, first_row)

    def __call__(self, rows: Indices) -> Indices:
        """Cluster some rows, and label them in that order."""
        from sklearn.base import clone
        from sklearn.utils import _safe_indexing  # public, despite its name

        if isinstance(data := self.data, Table | Distances):
            some = data.take_rows(rows) if isinstance(data, Table) else data.subset(rows)
        else:
            some = _safe_indexing(data, rows)
            some = _safe_indexing(some, rows, axis=1) if self.pairwise else some
        labels = clone(self.template).fit_predict(some)
        return np.maximum(labels, SET_ASIDE, dtype=np.intp)  # HDBSCAN has several labels for noise

    def labels(self, estimator: Any) -> NDArray[Any]:
        """Return the labels that a fitted estimator gave these rows, or else a clone's."""
        from sklearn.exceptions import NotFittedError

        last = last_step(estimator)
        if (fitted := getattr(last, "labels_", None)) is not None:
            if isinstance(tree := getattr(last, "tree_", None), Tree) and tree.n == self.n:
                # The steps of a pipeline may have dropped the names.
                require_same_rows(tree, self if last is estimator or tree.names else tree)
            return as_partition(np.maximum(fitted, SET_ASIDE), self).labels
        if hasattr(last, "predict") and hasattr(last, "n_features_in_"):  # a mixture keeps none
            with suppress(NotFittedError):
                return np.asarray(estimator.predict(self.data))
        return self(np.arange(self.n))

    def copies(self) -> NDArray[Any]:
        """Return a number for each row, which identical rows share."""
        if isinstance(self.data, Table):
            return first_duplicates(self.data.values)
        if isinstance(self.data, Distances):
            return self.data.duplicates().equal
        import pandas as pd

        with suppress(TypeError):  # cells may be lists
            if not hasattr(self.data, "toarray") and self.data.ndim <= 2:
                return pd.util.hash_pandas_object(pd.DataFrame(self.data), index=False).to_numpy()
        return np.arange(self.n)
