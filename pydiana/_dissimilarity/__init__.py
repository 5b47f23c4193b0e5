"""A table becomes a validated source of distances."""

from pydiana._dissimilarity.condensed import Dissimilarity

__all__ = ["Dissimilarity"]
