"""`SparsePredictor`: a `Predictor` for rows that are mostly zeros."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pydiana._analysis.predictor import Predictor, canonical, filled_from_neighbours, known_rows
from pydiana._dissimilarity import Distances, distances_in, first_duplicates, quickest_sketch
from pydiana._input import Table, column_blocks, gaps_in
from pydiana._runtime import Indices, thread_map
from pydiana._tree import SET_ASIDE

_BLOCK_CELLS = 2**20


def predictor_of(distances: Distances, table: Table, labels: Indices, order: Indices) -> Predictor:
    """Do as `Predictor.of`, for either kind of rows."""
    encoding, rows = distances.encoding, np.sort(order)
    assert encoding is not None
    if not encoding.sparse:
        return Predictor.of(distances, table.dense(), labels, order)
    table = table.sparse()
    points = table.values[rows]
    if table.has_gaps:
        points = _filled(points.tocsc(), labels[rows], np.searchsorted(rows, order))
    known = known_rows(encoding, table, labels, rows)
    return SparsePredictor(encoding, points, labels[rows], known)


def _filled(columns: Any, labels: Indices, order: Indices) -> Any:
    blocks = column_blocks(columns, np.flatnonzero(gaps_in(columns).sum(axis=0)))
    values = [filled_from_neighbours(some, labels, order).T[np.isnan(some.T)] for _, some in blocks]
    columns.data[np.isnan(columns.data)] = np.concatenate([[], *values])
    columns.eliminate_zeros()
    return columns.tocsr()


@dataclass(frozen=True, eq=False)
class SparsePredictor(Predictor):
    """Its points are the fitted rows themselves, as a sparse array."""

    points: Any

    def _search(self, new: Table, n_jobs: int | None) -> Indices:
        from scipy.sparse import vstack

        new, n, found = new.sparse(), len(self.labels), np.full(new.n, SET_ASIDE)
        rows, bases = self.encoding.scaled_cells(new)
        self.encoding.refuse_unfit_cells(new, rows, bases)
        some = np.flatnonzero(~self.encoding.undefined(rows))
        both = Table(vstack((self.points, new.values[some]), "csr"), None, new.schema)
        among, step = distances_in(both, self.encoding), 1 + _BLOCK_CELLS // n
        sketch = quickest_sketch(among.source)
        quick = replace(among, source=sketch.source) if sketch else among

        def search(start: int) -> None:
            points = np.arange(n + start, min(n + start + step, both.n))
            block = quick.block(points, np.arange(n))
            block[np.isnan(block)] = np.inf
            least, labels = block.min(axis=1), self.labels[block.argmin(axis=1)]
            if sketch:
                close = block <= least[:, None] * (1 + 3 * sketch.ratio) + 2 * sketch.margin
                for r in np.flatnonzero((close & (self.labels != labels[:, None])).any(axis=1)):
                    rivals = np.flatnonzero(close[r])
                    labels[r] = self.labels[rivals[among.block(points[[r]], rivals).argmin()]]
            found[some[start : start + step]] = np.where(least < np.inf, labels, SET_ASIDE)

        thread_map(search, range(0, len(some), step), n_jobs)
        return found

    def _first_known(self, rows: Any, new: Table) -> Indices:
        from scipy.sparse import vstack

        both = vstack((rows, canonical(new.sparse().values)), "csr")
        return first_duplicates(both)[rows.shape[0] :]
