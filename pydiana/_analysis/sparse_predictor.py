"""`SparsePredictor`: a `Predictor` for rows that are mostly zeros."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pydiana._analysis.predictor import Predictor
from pydiana._dissimilarity import Distances, distances_in, first_duplicates
from pydiana._input import Table
from pydiana._runtime import Indices, thread_map
from pydiana._tree import SET_ASIDE

_BLOCK_CELLS = 2**20


def predictor_of(distances: Distances, table: Table, labels: Indices, order: Indices) -> Predictor:
    """Do as `Predictor.of`, for either kind of rows."""
    assert distances.encoding is not None
    if not distances.encoding.sparse:
        return Predictor.of(distances, table.dense(), labels, order)
    values, rows = table.sparse().values.copy(), np.sort(order)
    known = (values, labels.copy()) if len(rows) < table.n else None
    return SparsePredictor(
        distances.encoding, values[rows] if known else values, labels[rows], known
    )


@dataclass(frozen=True, eq=False)
class SparsePredictor(Predictor):
    """Its points are the fitted rows themselves, as a sparse array."""

    points: Any

    def _search(self, new: Table, n_jobs: int | None) -> Indices:
        from scipy.sparse import vstack

        values, n = new.sparse().values, len(self.labels)
        found, counts = np.full(new.n, SET_ASIDE), np.diff(values.indptr)
        gaps = np.isin(np.arange(new.n), np.arange(new.n).repeat(counts)[np.isnan(values.data)])
        if gaps.any():  # only dense rows can skip missing values
            fitted = Table(self.points, None, new.schema).dense()
            plain = replace(self.encoding, sparse=False)
            dense = Predictor(plain, plain.points(fitted), self.labels, None)
            found[gaps] = dense._search(new.take_rows(np.flatnonzero(gaps)).dense(), n_jobs)
        some = np.flatnonzero(~gaps & ((counts > 0) | (self.encoding.metric != "cosine")))
        self.encoding.refuse_unfit(new._replace(values=values), but_empty_rows=True)
        both = Table(vstack((self.points, values[some]), "csr"), None, new.schema)
        among, step = distances_in(both, self.encoding), 1 + _BLOCK_CELLS // n

        def search(start: int) -> None:
            block = among.block(np.arange(n + start, min(n + start + step, both.n)), np.arange(n))
            block[np.isnan(block)] = np.inf
            nearest = np.where(
                block.min(axis=1) < np.inf, self.labels[block.argmin(axis=1)], SET_ASIDE
            )
            found[some[start : start + step]] = nearest

        thread_map(search, range(0, len(some), step), n_jobs)
        return found

    def _first_known(self, rows: Any, new: Table) -> Indices:
        from scipy.sparse import vstack

        return first_duplicates(vstack((rows, new.sparse().values), "csr"))[rows.shape[0] :]
