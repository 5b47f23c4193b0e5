"""The mapping between R's objects and ours, for live R and for .rds files alike."""

from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from pydiana._dissimilarity import Dissimilarity
from pydiana._dissimilarity.table import is_pandas
from pydiana._tree import Tree
from pydiana.r._tables import decode_frame, decode_matrix, encode_array, encode_frame, labels
from pydiana.r._trees import decode_tree, encode_tree, metric_of
from pydiana.r._values import RValue, doubles, integers, logicals, strings

if TYPE_CHECKING:
    import pandas as pd

Convertible: TypeAlias = "Tree | Dissimilarity | pd.DataFrame"


def encode(obj: Any, *, text_as_factors: bool = False) -> RValue:
    """Describe a tree, a dissimilarity, a DataFrame or an array as R holds it."""
    if isinstance(obj, Tree):
        return encode_tree(obj)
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
            f"Cannot convert this {type(obj).__name__} for R. Give a Tree (an estimator's is its "
            "tree_), a Dissimilarity, a DataFrame, or a vector or matrix of numbers."
        )
    return encode_array(array)


def decode(value: RValue) -> Convertible:
    """Return the tree, dissimilarity or table that an R value holds."""
    classes = value.classes
    numeric = value.kind in ("double", "integer", "logical")
    if {"diana", "agnes", "hclust"}.intersection(classes):
        return decode_tree(value)
    if "dist" in classes and numeric:
        return Dissimilarity(
            value.floats(), labels(value.attribute("Labels")), metric_of(value) or "unspecified"
        )
    if "data.frame" in classes and value.kind == "list":
        return decode_frame(value)
    if numeric and len(value.attribute("dim").data) == 2:
        return decode_matrix(value)
    found = f"class {classes[0]!r}" if classes else f"type {value.kind!r}"
    remedy = "as.hclust(x)" if "dendrogram" in classes else "as.data.frame(x) or as.hclust(x)"
    raise ValueError(
        f"This R object has {found}, but only diana, agnes, hclust and dist objects, data frames "
        f"and numeric matrices can be read. In R, pick out that part or convert it with {remedy}."
    )
