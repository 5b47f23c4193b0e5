"""Checks against R and scikit-learn. They return plain results, which reports render."""

from pydiana._parity import check, spectral
from pydiana._parity.case import CaseResult
from pydiana._parity.check import Parity, check_data, check_suite

__all__ = ["CaseResult", "Parity", "check", "check_data", "check_suite", "spectral"]
