"""`validate`: hold someone else's DIANA against R's answers, and explain any difference."""

from pydiana._validation.result import Validation
from pydiana._validation.validate import validate

__all__ = ["Validation", "validate"]
