"""Checks against R and scikit-learn. They return plain results, which reports render."""

from pydiana._parity import check, spectral
from pydiana._parity.check import check_data, check_suite
from pydiana._parity.judge import CaseResult
from pydiana._parity.parity import parity
from pydiana._parity.platform_dependence import dependence_in_words, platform_dependence
from pydiana._parity.result import Parity
from pydiana._parity.script import CallResult, ScriptParity, check_script

__all__ = [
    "CallResult",
    "CaseResult",
    "Parity",
    "ScriptParity",
    "check",
    "check_data",
    "check_script",
    "check_suite",
    "dependence_in_words",
    "parity",
    "platform_dependence",
    "spectral",
]
