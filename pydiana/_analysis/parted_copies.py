"""Tell when a cut has to part rows that nothing tells apart."""

import numpy as np

from pydiana._dissimilarity import CORRELATIONS
from pydiana._runtime import Indices
from pydiana._tree import Tree

# What rounding leaves of the distance between rows of one shape, or of one direction.
_ROUNDING = {**dict.fromkeys(CORRELATIONS, 2.0**-49), "cosine": 2.0**-96}


def copies_in(tree: Tree) -> Indices:
    """Return a number for each row, from 0 up, which the rows that join at height 0 share."""
    apart = tree.height > _ROUNDING.get(tree.metric, 0)
    return np.cumsum(np.append(0, apart))[np.argsort(tree.order)]


def parted_copies(tree: Tree, k: int) -> str | None:
    """Return the warning for a cut into k clusters, if it parts identical rows."""
    if k <= (distinct := int(copies_in(tree).max()) + 1):
        return None
    return (
        f"Only {distinct:,} of the rows {'is' if distinct == 1 else 'are'} distinct, so {k:,} "
        "clusters must part identical rows. Ask for fewer."
    )
