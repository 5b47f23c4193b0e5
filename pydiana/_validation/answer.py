"""Read what a function returned as a tree."""

from graphlib import CycleError, TopologicalSorter
from typing import Any

import numpy as np

from pydiana._comparison import matched_trees
from pydiana._robjects import any_tree
from pydiana._runtime import Doubles, counted
from pydiana._tree import Tree

_WANTED = (
    "Return a Tree, or scipy's linkage matrix: a row for each of the n - 1 splits, holding its two "
    "parts, its height and its size. Rows count from 0, and row r makes cluster n + r."
)


def read_answer(answer: Any, expected: Tree) -> tuple[Tree, list[str]]:
    """Return the tree with its merges in the order given, and remarks on its form.

    The message of a ValueError continues "The function".
    """
    notes: list[str] = []
    try:
        if (matrix := _as_matrix(answer)) is None:
            tree = any_tree(answer, "It")
        else:
            tree = Tree.from_linkage(ordered := _children_first(matrix))
            if ordered is not matrix:
                notes.append("Its linkage uses clusters before it makes them, which scipy refuses.")
            if not np.array_equal(tree.linkage()[:, 3], ordered[:, 3]):
                notes.append(
                    "Its linkage's last column is not the clusters' sizes, as scipy needs."
                )
    except (TypeError, ValueError) as error:
        # An answer of the right form has a fault of its own, which is worth naming.
        right_form = getattr(matrix, "shape", ()) == (expected.n - 1, 4) or hasattr(answer, "fit")
        fault = f"{error} {_WANTED}" if right_form else _WANTED
        raise ValueError(
            f"returned {_described(answer, matrix)}, which is no tree. {fault}"
        ) from None
    if tree.n != expected.n:
        raise ValueError(f"returned a tree of {tree.n:,} leaves for {expected.n:,} rows. {_WANTED}")
    if not np.isfinite(tree.height).all():
        raise ValueError("returned a tree whose heights are not all finite.")
    return matched_trees(expected, tree)[1], notes


def _as_matrix(answer: Any) -> Doubles | None:
    if not (isinstance(answer, list | tuple) or hasattr(answer, "shape")):
        return None
    try:
        return np.array(answer, float)
    except (TypeError, ValueError):
        return None


def _described(answer: Any, matrix: Doubles | None) -> str:
    if matrix is not None:
        return f"an array of shape {matrix.shape}"
    items = f" of {counted(len(answer), 'item')}" if isinstance(answer, list | tuple) else ""
    return "None" if answer is None else f"a value of type {type(answer).__name__}{items}"


def _children_first(matrix: Doubles) -> Doubles:
    """Renumber a linkage that lists a split before its parts, as a divisive method makes them."""
    if matrix.ndim != 2 or matrix.shape[1] != 4:
        return matrix
    n, parts = len(matrix) + 1, matrix[:, :2]
    valid = np.isin(parts, np.arange(2 * n - 1)).all()
    if not valid or (parts < np.arange(n, 2 * n - 1)[:, None]).all():
        return matrix
    nodes = parts.astype(np.intp)
    if (nodes[nodes >= n] > n + np.nonzero(nodes >= n)[0]).all():  # in the order of splitting
        rows = np.arange(n - 1)[::-1]
    else:
        below = {row: [part - n for part in pair if part >= n] for row, pair in enumerate(nodes)}
        try:
            rows = np.array([*TopologicalSorter(below).static_order()])
        except CycleError:
            return matrix
    numbers = np.append(np.arange(n), n + np.argsort(rows))
    ordered = matrix[rows]
    ordered[:, :2] = numbers[nodes[rows]]
    return ordered
