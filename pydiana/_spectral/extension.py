"""Place new nodes in the embedding of a graph, by Nyström's extension."""

from typing import Any

import numpy as np

from pydiana._runtime import Doubles


def extend(links: Any, W: Any, values: Doubles, vectors: Doubles, laplacian: str) -> Doubles:
    """Solve each eigenvector's equation at new nodes, given their `links` to the nodes of W.

    A node of W comes out where it is. One without links comes out as NaN.
    """
    degrees = links @ np.ones((W.shape[0], 1))
    if laplacian == "symmetric":
        own = np.sqrt(W @ np.ones((W.shape[0], 1)))
        vectors = vectors / np.where(own > 0, own, 1)
    unit = np.sqrt(degrees) if laplacian == "symmetric" else degrees
    divisors = degrees - values if laplacian == "unnormalized" else unit * (1 - values)
    # Where the divisor vanishes, the equation says nothing of the node.
    placed = (links @ vectors) / np.where(np.abs(divisors) > 1e-9 * unit, divisors, np.inf)
    return np.where(degrees > 0, placed, np.nan)
