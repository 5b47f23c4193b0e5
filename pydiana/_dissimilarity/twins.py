"""Find twins: objects at distance 0 whose distances to all others are the same.

Twins tie in every sum, so a fit need recheck only one of them. Each function labels an object
with its lowest twin. A twin that goes unnoticed costs time, never correctness.
"""

import numpy as np

from pydiana._dissimilarity.formulas import Source, stored_index
from pydiana._runtime import Doubles, Indices, inlined, kernel

_MIXER = np.uint64(0x9E3779B97F4A7C15)


@kernel
def label_equal_rows(bits: np.ndarray, slots: Indices, twins: Indices) -> None:
    """Label rows of equal bits. `slots` is a zeroed hash table with room to spare."""
    n, p = bits.shape
    for i in range(n):
        code = np.uint64(0)
        for k in range(p):
            code = (code ^ bits[i, k]) * _MIXER
            code ^= code >> np.uint64(32)
        slot = np.intp(code % np.uint64(slots.size))
        while slots[slot]:
            k = 0
            while k < p and bits[i, k] == bits[slots[slot] - 1, k]:
                k += 1
            if k == p:
                break
            slot = (slot + 1) % slots.size
        else:
            slots[slot] = i + 1
        twins[i] = slots[slot] - 1


@inlined
def _stored(stored: Doubles, a: Doubles, i: int, j: int) -> float:
    return stored[int(stored_index(a, min(i, j), max(i, j)))] if i != j else 0.0


@kernel
def label_stored_twins(source: Source, start: int, stop: int, twins: Indices) -> None:
    """Label the twins of the objects from `start` to `stop`. `twins` starts as 0, 1, 2, ..."""
    stored, a, n = source.stored, source.parameters, twins.size
    for i in range(start, stop):
        for j in range(i + 1, n if twins[i] == i else 0):
            if _stored(stored, a, i, j) == 0 and twins[j] == j:
                k = 0
                while k < n and _stored(stored, a, i, k) == _stored(stored, a, j, k):
                    k += 1
                if k == n:
                    twins[j] = i
