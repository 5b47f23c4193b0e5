"""DIANA divisive clustering, equal to R's bit for bit, and Apollonius spectral clustering."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pydiana._analysis import choose_k as choose_k
    from pydiana._analysis import explain as explain
    from pydiana._analysis import silhouette as silhouette
    from pydiana._analysis import stability as stability
    from pydiana._audit import audit as audit
    from pydiana._dissimilarity import daisy as daisy
    from pydiana._dissimilarity import dist as dist
    from pydiana._divisive import diana as diana
    from pydiana._estimators import ApolloniusSpectral as ApolloniusSpectral
    from pydiana._estimators import Diana as Diana
    from pydiana._files import read_rds as read_rds
    from pydiana._files import read_table as read_table
    from pydiana._files import write_rds as write_rds
    from pydiana._input import Dissimilarity as Dissimilarity
    from pydiana._tree import Tree as Tree

__version__ = "0.1.0"

# Names load on first use: scikit-learn alone takes longer to import than most fits take to run.
_HOMES = {
    "ApolloniusSpectral": "_estimators",
    "diana": "_divisive",
    "daisy": "_dissimilarity",
    "dist": "_dissimilarity",
    "Dissimilarity": "_input",
    "Tree": "_tree",
    "Diana": "_estimators",
    "choose_k": "_analysis",
    "explain": "_analysis",
    "silhouette": "_analysis",
    "stability": "_analysis",
    "audit": "_audit",
    "read_rds": "_files",
    "read_table": "_files",
    "write_rds": "_files",
}
_SUBMODULES = ("plot", "r")

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name in _SUBMODULES:
        return import_module(f"pydiana.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'pydiana' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"pydiana.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return [*_HOMES, *_SUBMODULES, "__version__"]
