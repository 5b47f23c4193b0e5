"""Spectral clustering in three steps: a graph, its embedding, and labels."""

from pydiana._spectral import graph
from pydiana._spectral.embedding import embed
from pydiana._spectral.features import first_copies, scale_features
from pydiana._spectral.graph import KERNELS, ONE_WAY_STRENGTHS, neighbour_graph
from pydiana._spectral.labelling import eigengap, hierarchy_weights, kmeans_labels
from pydiana._spectral.precomputed import checked_affinity

__all__ = [
    "KERNELS",
    "ONE_WAY_STRENGTHS",
    "checked_affinity",
    "eigengap",
    "embed",
    "first_copies",
    "graph",
    "hierarchy_weights",
    "kmeans_labels",
    "neighbour_graph",
    "scale_features",
]
