"""Live R objects through rpy2. Nothing here starts R until it is called."""

from typing import Any

from pydiana._robjects import Convertible, decode_object, encode_object
from pydiana._rvalues import receive_from_r, send_to_r

__all__ = ["from_r", "to_r"]


def to_r(obj: Any, *, text_as_factors: bool = False) -> Any:
    """Hand a tree, a dissimilarity, a table or an array to R.

    Parameters
    ----------
    obj : Tree, Dissimilarity, DataFrame or array-like
        A DIANA tree becomes a ``diana`` object, on which R's ``plot``, ``print``, ``cutree``,
        ``as.hclust`` and ``as.dendrogram`` work, and any other tree an ``hclust`` object.
        The rest become a ``dist``, a ``data.frame``, and a vector or matrix.
        Numbers travel as binary doubles, so no bit changes.
    text_as_factors : bool, default False
        Send text columns as factors, which R's ``daisy`` needs.

    Returns
    -------
    rpy2.robjects.RObject

    Raises
    ------
    ImportError
        If R or rpy2 is missing or they do not match, with the command that fixes it.
    """
    return send_to_r(encode_object(obj, text_as_factors=text_as_factors))


def from_r(obj: Any) -> Convertible:
    """Take a tree, a dissimilarity, a data frame or a matrix from R, with its names.

    Parameters
    ----------
    obj : rpy2 object
        Of class ``diana``, ``agnes``, ``hclust``, ``dist`` or ``data.frame``, or a matrix.
        Fetch it with rpy2's default converter: the NumPy and pandas ones drop the class.

    Returns
    -------
    Tree, Dissimilarity or DataFrame
        A copy, which does not depend on R's memory.
    """
    return decode_object(receive_from_r(obj))
