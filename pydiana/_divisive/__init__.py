"""Exact DIANA in quadratic time and linear memory."""

from pydiana._divisive.fit import diana, fit

__all__ = ["diana", "fit"]
