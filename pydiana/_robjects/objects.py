"""Any of our objects as an R value, and back."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from pydiana._input import Dissimilarity, as_native, decode_data, index_names, is_pandas
from pydiana._robjects.tables import encode_array, encode_frame
from pydiana._robjects.trees import decode_tree, encode_tree
from pydiana._rvalues import (
    RValue,
    doubles,
    integers,
    is_r_object,
    logicals,
    receive_from_r,
    strings,
)
from pydiana._tree import Tree, lowest_first

if TYPE_CHECKING:
    import pandas as pd

Convertible: TypeAlias = "Tree | Dissimilarity | pd.DataFrame"


def encode_object(obj: Any, *, text_as_factors: bool = False) -> RValue:
    """Describe a tree, a dissimilarity, a DataFrame or an array as R holds it."""
    if isinstance(obj, Tree):
        return encode_tree(obj)
    given, obj = type(obj).__name__, as_native(obj)
    if isinstance(obj, Dissimilarity):
        return doubles(obj.values).having(
            {
                "Size": integers(obj.n),
                "Labels": strings(obj.names),
                "Diag": logicals(False),
                "Upper": logicals(False),
                "method": strings([obj.metric]),
                "class": strings(["dist"]),
            }
        )
    if is_pandas(obj, "DataFrame"):
        return encode_frame(obj, text_as_factors)
    array = np.asarray(obj)
    if array.dtype.kind not in "biuf" or array.ndim > 2:
        raise TypeError(
            f"Cannot convert this {given} for R. Give a Tree (an estimator's is its "
            "tree_), a Dissimilarity, a DataFrame, or a vector or matrix of numbers."
        )
    names = index_names(obj.index) if is_pandas(obj, "Series") else None
    return encode_array(array).having({"names": strings(names)})


def decode_object(value: RValue) -> Convertible:
    """Return the tree, dissimilarity or table that an R value holds."""
    if {"diana", "agnes", "hclust"}.intersection(value.classes):
        return decode_tree(value)
    found = decode_data(value)
    if isinstance(found, Dissimilarity) or is_pandas(found, "DataFrame"):
        return found
    remedy = "as.hclust(x)" if "dendrogram" in value.classes else "as.data.frame(x) or as.hclust(x)"
    raise ValueError(
        f"This R object has {value.description}, but only diana, agnes, hclust and dist objects, "
        "data frames and numeric matrices can be read. In R, pick out that part or convert it "
        f"with {remedy}."
    )


def as_tree(tree: Any) -> Tree:
    """Return a `Tree`, given one of ours or a live R object."""
    if is_r_object(tree):
        tree = decode_object(receive_from_r(tree))
    if not isinstance(tree, Tree):
        raise TypeError(
            f"Expected a Tree, not a {type(tree).__name__}. Pass the result of pydiana.diana or "
            "pydiana.Tree.from_linkage, or the tree_ of a fitted estimator."
        )
    return tree


def any_tree(given: Any, name: str) -> Tree:
    """Return a `Tree`, given one, a live R object, a linkage matrix or a fitted estimator."""
    if isinstance(given, Tree) or (is_r_object(given) and "matrix" not in given.rclass):
        return as_tree(given)
    if hasattr(given, "fit"):
        return _tree_of_estimator(given, name)
    matrix = as_native(given) if is_r_object(given) or hasattr(given, "__len__") else None
    if isinstance(given, str | bytes | dict | Dissimilarity) or matrix is None:
        raise TypeError(
            f"{name} is a {type(given).__name__}. Give a Tree, a linkage matrix, a fitted "
            "hierarchical estimator or an R tree. pydiana.read_rds opens a saved one."
        )
    try:
        return lowest_first(Tree.from_linkage(matrix))
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} is no tree. {error}") from None


def _tree_of_estimator(model: Any, name: str) -> Tree:
    while hasattr(model, "steps"):  # a Pipeline
        model = model.steps[-1][1]
    if isinstance(tree := getattr(model, "tree_", None), Tree):
        rows = getattr(model, "tree_rows_", ())
        if tree.names is None and 0 < len(rows) < len(model.labels_):
            return replace(tree, names=tuple(rows))  # its leaves are only some of the rows
        return tree
    kind = type(model).__name__
    if not hasattr(model, "children_"):
        raise ValueError(
            f"{name}, a {kind}, holds no tree. Give a Diana or an AgglomerativeClustering that "
            "has been fitted."
        )
    if not hasattr(model, "distances_") or len(model.children_) < model.n_leaves_ - 1:
        raise ValueError(
            f"{name}, a {kind}, did not keep its whole tree with the heights. "
            "Fit it with compute_distances=True and compute_full_tree=True."
        )
    linkage = np.column_stack((model.children_, model.distances_, np.zeros(len(model.children_))))
    of_columns = hasattr(model, "pooling_func")  # FeatureAgglomeration
    names = getattr(model, "feature_names_in_", None) if of_columns else None
    return Tree.from_linkage(linkage, names, method=model.linkage)
