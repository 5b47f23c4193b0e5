"""Plots on matplotlib. Each draws on `ax`, or on a new figure, and returns the axes."""

from pydiana.plot._clusters import eigenvalues, scatter, silhouette
from pydiana.plot._style import colour as colour  # for the reports; not public
from pydiana.plot._tanglegram import tanglegram
from pydiana.plot._trees import banner, dendrogram

__all__ = ["banner", "dendrogram", "eigenvalues", "scatter", "silhouette", "tanglegram"]
