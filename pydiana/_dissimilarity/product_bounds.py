"""`ProductBounds`: squared Euclidean distances bracketed by a single-precision matrix product."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pydiana._runtime import Doubles, Indices

Singles = NDArray[np.float32]
_BLOCK_CELLS = 2**15


class ProductBounds(NamedTuple):
    """In whatever order it is summed, ``left[i] @ right[j]`` is at most the squared distance times
    ``unit**2``, and at most ``2 * (slack[i] + slack[j])`` below it.

    A row of `left` holds the centred row, then its squared length less the slack, and then 1.
    """

    left: Singles
    slack: Singles
    unit: float

    def right(self, rows: slice | Indices = slice(None)) -> Singles:
        right = -2 * self.left[rows]
        right[:, -2], right[:, -1] = 1, self.left[rows, -2]
        return right


def product_bounds(*tables: Doubles) -> ProductBounds:
    """Number the rows of the tables in turn. The first sets their common centre."""
    width, sample = tables[0].shape[1], np.sort(tables[0][:: 1 + len(tables[0]) // 8], axis=0)
    centre, step = sample[len(sample) // 2], 1 + _BLOCK_CELLS // width
    blocks = [each[at : at + step] for each in tables for at in range(0, len(each), step)]
    squares = np.concatenate([np.vecdot(moved := block - centre, moved) for block in blocks])
    unit = 2.0 ** -max(np.frexp(np.sqrt(squares.max()))[1], -500)  # for float32's range
    left, squares, at = np.ones((len(squares), width + 2), np.float32), squares * unit**2, 0
    for block in blocks:
        left[at : at + len(block), :width], at = (block - centre) * unit, at + len(block)
    # |x - y|² = |x|² + |y|² - 2 x·y. Rounding and underflow add less than the slack of x and y.
    slack = (squares * (width + 8) * 2.0**-23 + max(1e-30, 1e-300 * unit**2)).astype(np.float32)
    left[:, width] = squares - slack
    return ProductBounds(left, slack, unit)
