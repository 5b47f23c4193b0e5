"""Agglomerative clustering, as R's ``hclust`` does it."""

from pydiana._agglomerative.agglomerate import METHODS, agglomerate
from pydiana._agglomerative.hclust import hclust

__all__ = ["METHODS", "agglomerate", "hclust"]
