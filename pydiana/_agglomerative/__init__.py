"""Agglomerative clustering, as R's ``hclust`` does it."""

from pydiana._agglomerative.agglomerate import rival_tree

__all__ = ["rival_tree"]
