"""Run an R script, and check each call of diana() that it makes."""

from pydiana._parity.script.check_script import check_script
from pydiana._parity.script.result import CallResult, ScriptParity

__all__ = ["CallResult", "ScriptParity", "check_script"]
