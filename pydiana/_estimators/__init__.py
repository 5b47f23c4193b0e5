"""Estimators with the interface of scikit-learn."""

from pydiana._estimators import spectral
from pydiana._estimators.diana import Diana
from pydiana._estimators.spectral import ApolloniusSpectral

__all__ = ["ApolloniusSpectral", "Diana", "spectral"]
