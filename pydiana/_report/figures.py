"""Embed a plot in a page."""

import base64
import io
import warnings
from collections.abc import Callable
from typing import Any

from matplotlib import rc_context, rcParamsDefault
from matplotlib.figure import Figure

# Text stays text, so the browser finds a font for scripts that matplotlib's font lacks.
_STYLE: Any = {"svg.fonttype": "none", "svg.hashsalt": "pydiana", "font.size": 9.5}
_WIDTH = 4.8  # inches: half of a desktop page, and still legible on a phone


def embed(draw: Callable[..., object], height: float = 3.6) -> str:
    """Return a drawing as a data URI for an <img>, whatever the user's matplotlibrc says."""
    svg = io.BytesIO()
    with rc_context({**rcParamsDefault, **_STYLE}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = Figure((_WIDTH, height), layout="constrained")
        draw(ax=figure.subplots())
        figure.savefig(svg, format="svg", dpi=200, metadata={"Date": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}"
