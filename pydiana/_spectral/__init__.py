"""Spectral clustering in three steps: a graph, its embedding, and labels."""

from pydiana._spectral import graph
from pydiana._spectral.embedding import embed
from pydiana._spectral.extension import extend
from pydiana._spectral.graph import KERNELS, ONE_WAY_STRENGTHS, neighbour_graph
from pydiana._spectral.labelling import eigengap, hierarchy_weights, kmeans_labels
from pydiana._spectral.precomputed import checked_affinity
from pydiana._spectral.scale_features import scale_features, scaling_for

__all__ = [
    "KERNELS",
    "ONE_WAY_STRENGTHS",
    "checked_affinity",
    "eigengap",
    "embed",
    "extend",
    "graph",
    "hierarchy_weights",
    "kmeans_labels",
    "neighbour_graph",
    "scale_features",
    "scaling_for",
]
