"""Spectral clustering in three steps: a graph, its embedding, and labels."""
