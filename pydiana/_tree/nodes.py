"""`Nodes`: a tree as parents and children, numbered as in scipy's linkage matrix."""

import numbers
from typing import Any, NamedTuple, Self

import numpy as np

from pydiana._runtime import Indices
from pydiana._tree.gaps import close_gaps


class Nodes(NamedTuple):
    """Node i is row i. The arrays describe the n - 1 nodes after those, with the root last."""

    order: Indices
    gaps: Indices  # the gap between each one's children
    children: Indices
    spans: Indices  # its first leaf from the left, and one past its last

    @classmethod
    def of(cls, order: Indices, closing: Indices) -> Self:
        merge, spans = close_gaps(order, closing)
        return cls(order, closing, np.where(merge < 0, -merge - 1, order.size + merge - 1), spans)

    @property
    def sizes(self) -> Indices:
        return self.spans[:, 1] - self.spans[:, 0]

    def span(self, node: Any) -> tuple[int, int]:
        """Return any node's range of leaves."""
        n = self.order.size
        whole = isinstance(node, numbers.Integral) and not isinstance(node, bool)
        if not whole or not 0 <= node <= 2 * n - 2:
            raise ValueError(
                f"The tree has no node {node!r}. Its rows are the nodes 0 to {n - 1}, and its "
                f"clusters {n} to {2 * n - 2}, the root; to_frame() lists them."
            )
        if node < n:
            return (at := int(np.argmax(self.order == node))), at + 1
        start, stop = self.spans[node - n].tolist()
        return start, stop

    def to_frame(self, heading: str, heights: Any, seeds: Indices | None, names: Any) -> Any:
        """List the nodes from the root down. `heights` and `seeds` are by gap."""
        import pandas as pd

        n = self.order.size

        def numbers_or_na(values: Indices) -> Any:
            return pd.arrays.IntegerArray(values, values < 0)

        def inner(values: Indices | None) -> Any:
            column = np.full(2 * n - 1, -1)
            column[n:] = -1 if values is None else values
            return numbers_or_na(column)

        parents = np.full(2 * n - 1, -1)
        parents[self.children] = np.arange(n, 2 * n - 1)[:, None]
        columns = {
            "parent": numbers_or_na(parents),
            "left": inner(self.children[:, 0]),
            "right": inner(self.children[:, 1]),
            "size": np.append(np.ones(n, np.intp), self.sizes),
            heading: np.append(np.zeros(n), heights[self.gaps]),
            "seed": inner(None if seeds is None else seeds[self.gaps]),
            "name": pd.array([*names, *[None] * (n - 1)]),
        }
        return pd.DataFrame(columns).rename_axis("node").iloc[::-1]
