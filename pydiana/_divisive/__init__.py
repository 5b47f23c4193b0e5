"""Exact DIANA in quadratic time and linear memory."""

from pydiana._divisive import plan, top
from pydiana._divisive.diana import diana
from pydiana._divisive.fit import fit
from pydiana._divisive.median import fit_median
from pydiana._divisive.no_splinter import fit_no_splinter
from pydiana._divisive.top import cut_top

__all__ = ["cut_top", "diana", "fit", "fit_median", "fit_no_splinter", "plan", "top"]
