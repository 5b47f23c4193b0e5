"""Newick text, written left to right in one pass: trees can be n levels deep."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pydiana._runtime import Indices
from pydiana._tree.gaps import close_gaps

# An unquoted underscore stands for a space, so it needs quotes too.
_NEEDS_QUOTES = re.compile(r"""[\s()\[\]{}'":;,_=\\]|^$""")


def newick(
    order: Indices, height: NDArray[np.float64], closing: Indices, names: Sequence[str]
) -> str:
    n = order.size
    merge, spans = close_gaps(order, closing)
    node_height = height[closing]
    # Each leaf's text is its opening brackets, its name, then every branch that ends with it.
    leaves = [_quoted(names[row]) for row in order.tolist()]
    below = np.where(merge < 0, 0.0, node_height[np.maximum(merge, 1) - 1])
    lengths = (node_height[:, None] - below) / 2
    ends = np.column_stack((closing, spans[:, 1] - 1)).ravel()
    branches = [":"] * (2 * n - 2)
    branches[0::2] = [f":{length!r}," for length in lengths[:, 0].tolist()]
    branches[1::2] = [f":{length!r})" for length in lengths[:, 1].tolist()]
    opening = np.bincount(spans[:, 0], minlength=n).tolist()
    pieces = ["(" * count + leaf for count, leaf in zip(opening, leaves, strict=True)] + branches
    sequence = np.argsort(np.concatenate((np.arange(n), ends)), kind="stable")
    return "".join([pieces[index] for index in sequence.tolist()]) + ";"


def _quoted(name: str) -> str:
    plain = name.isalnum() or not _NEEDS_QUOTES.search(name)
    return name if plain else "'" + name.replace("'", "''") + "'"
