"""The splits that DIANA really made."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from pydiana._runtime import Indices


class Split(NamedTuple):
    """One division of a cluster. Rows count from 0 and are listed in ascending order.

    Attributes
    ----------
    members : ndarray
        The rows of the cluster that was split.
    splinter : ndarray
        The rows that left it.
    seed : int
        The row that left first.
    diameter : float
        The largest dissimilarity among `members`.
    """

    members: Indices
    splinter: Indices
    seed: int
    diameter: float


@dataclass(frozen=True, eq=False, repr=False)
class Splits(Sequence[Split]):
    """A tree's splits, made on demand: a deep tree's member lists would fill n² cells."""

    _order: Indices
    _gaps: Indices
    _spans: Indices
    _seeds: Indices
    _diameters: np.ndarray

    def __len__(self) -> int:
        return len(self._gaps)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[i] for i in range(len(self))[index]]
        gap, (start, stop) = self._gaps[index], self._spans[index]
        left, right = self._order[start : gap + 1], self._order[gap + 1 : stop]
        seed = int(self._seeds[gap])
        splinter = left if seed in left else right
        members = np.sort(self._order[start:stop])
        return Split(members, np.sort(splinter), seed, float(self._diameters[gap]))

    def __repr__(self) -> str:
        return f"<{len(self):,} splits, widest first>"
