"""What `pydiana cluster` computes: one clustering of one input, and the evidence for it."""

from pydiana._segmentation import evidence
from pydiana._segmentation.evidence import Evidence, gather
from pydiana._segmentation.methods import Segmentation, by_diana, by_spectral

__all__ = ["Evidence", "Segmentation", "by_diana", "by_spectral", "evidence", "gather"]
