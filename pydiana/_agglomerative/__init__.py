"""Agglomerative clustering, as R's ``hclust`` does it."""

from pydiana._agglomerative.agglomerate import agglomerate

__all__ = ["agglomerate"]
